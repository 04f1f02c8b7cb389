//! The ways in which a frame can be prepared. All of them draw the same picture.

use std::fmt;

/// How the sprites in view are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Culling {
    /// Ask the quadtree.
    #[default]
    Quadtree,
    /// Test every sprite's packed bounds. Sprites are taken out of the tree, so none of the cost of
    /// updating it is paid.
    Linear,
    /// Draw everything. Sprites are taken out of the tree here too.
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

/// Where and when a frame is prepared. In a browser it is always inline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PrepareMode {
    /// On its own thread. While a frame has time to spare before the display's refresh, it waits for that and shows the step
    /// that it has just run. Otherwise the game goes on meanwhile, and the picture is one frame behind.
    #[default]
    Threaded,
    /// On its own thread and always one frame behind, with one more frame queued for the display. That absorbs a longer hitch,
    /// and adds two frames of latency.
    Buffered,
    /// On the game thread.
    Inline,
}

impl PrepareMode {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Threaded, Self::Buffered, Self::Inline];

    /// The most frames after its step that a picture is drawn.
    pub fn frames_behind(self) -> usize {
        usize::from(self != Self::Inline)
    }

    /// How many drawn pictures the display is asked to keep waiting. A frame may run that many
    /// refreshes late before one is missed. Metal and GL keep no more than two.
    pub fn frames_queued(self) -> usize {
        if self == Self::Buffered { 3 } else { 2 }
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
