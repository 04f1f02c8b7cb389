//! The ways in which a frame can be prepared. All of them draw the same picture.

use std::fmt;

/// How the sprites in view are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Culling {
    /// Ask the quadtree.
    #[default]
    Quadtree,
    /// Test every sprite's packed bounds. Sprites leave the tree, so this pays for none of its upkeep.
    Linear,
    /// Draw everything. Sprites leave the tree here too.
    None,
}

impl Culling {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Quadtree, Self::Linear, Self::None];
}

impl fmt::Display for Culling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Quadtree => "quadtree",
            Self::Linear => "linear",
            Self::None => "none",
        })
    }
}

/// Where and when a frame is prepared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PrepareMode {
    /// On its own thread, while the game goes on. The picture is one frame behind.
    #[default]
    Threaded,
    /// The same with one more frame queued, to absorb hitches. The picture is two frames behind.
    Buffered,
    /// On the game thread, with the least latency.
    Inline,
}

impl PrepareMode {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Threaded, Self::Buffered, Self::Inline];

    /// How many prepared frames wait to be drawn.
    pub(crate) fn queued_frames(self) -> usize {
        match self {
            Self::Inline => 0,
            Self::Threaded => 1,
            Self::Buffered => 2,
        }
    }
}

impl fmt::Display for PrepareMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Threaded => "threaded",
            Self::Buffered => "buffered",
            Self::Inline => "inline",
        })
    }
}
