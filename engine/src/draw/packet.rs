//! One frame, ready for the GPU.

use std::ops::Range;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};

use super::compact::Style;
use super::{Camera, CompactSprite};
use crate::assets::{Home, Region, Upload};
use crate::math::{Color, Quad, Rect, StableHasher, Vec2};

/// One textured quad, as `sprite.wgsl` reads it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// In world pixels. Its origin shows the frame's top left corner.
    pub(crate) quad: Quad,
    /// x, y, width and height, in texels of the home.
    frame: [u16; 4],
    pub(crate) tint: Color,
    flags: u16,
    /// The atlas page, or the number of the texture that stands alone.
    home: u16,
}

const _: () = assert!(size_of::<Instance>() <= 40);

impl Instance {
    const ALONE: u16 = 1 << 2;

    #[inline]
    pub(crate) fn new(sprite: &CompactSprite, region: &Region, quad: Quad) -> Self {
        let [x, y, width, height] = sprite.frame;
        let (home, alone) = match region.home {
            Home::Page(page) => (page.into(), 0),
            Home::Alone(number) => (number, Self::ALONE),
        };
        Self {
            quad,
            frame: [region.origin[0] + x, region.origin[1] + y, width, height],
            tint: sprite.tint,
            flags: u16::from((sprite.style & (Style::LINEAR | Style::ADDITIVE)).bits()) | alone,
            home,
        }
    }

    /// A plain quad, given where the white texel is.
    pub(crate) fn solid(white: &Region, quad: Quad, tint: Color) -> Self {
        Self::new(&CompactSprite { frame: [0, 0, 1, 1], tint, ..CompactSprite::NONE }, white, quad)
    }

    /// The texture outside the atlas that it needs, if any.
    #[inline]
    pub(crate) fn alone(&self) -> Option<u16> {
        (self.flags & Self::ALONE != 0).then_some(self.home)
    }
}

/// One draw call. The atlas is always bound, beside at most one texture that stands alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Batch {
    pub(crate) instances: Range<u32>,
    pub(crate) alone: Option<u16>,
}

/// What it took to prepare a packet.
#[derive(Clone, Copy, Default)]
pub(crate) struct PrepareStats {
    pub(crate) cull: Duration,
    pub(crate) prepare: Duration,
    pub(crate) entries_tested: usize,
}

/// Everything that the GPU pass needs. Packets go round between the threads and keep their buffers.
#[derive(Default)]
pub(crate) struct FramePacket {
    /// In drawing order: `sprites` of them from the world, and then the debug overlay.
    pub(crate) instances: Vec<Instance>,
    pub(crate) sprites: usize,
    pub(crate) batches: Vec<Batch>,
    /// To be applied even if the packet is not drawn.
    pub(crate) uploads: Vec<Upload>,
    pub(crate) camera: Camera,
    /// In logical pixels.
    pub(crate) screen_size: Vec2,
    /// The part of the world that the game's camera sees.
    pub(crate) view: Rect,
    pub(crate) background: Color,
    pub(crate) stats: PrepareStats,
}

impl FramePacket {
    /// A fingerprint of the sprites that reach the screen, in order.
    pub(crate) fn draw_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        let sprites = &self.instances[..self.sprites];
        for instance in sprites.iter().filter(|instance| instance.quad.bounds().touches(self.view))
        {
            bytemuck::cast::<_, [u64; 5]>(*instance).into_iter().for_each(|word| hasher.word(word));
        }
        hasher.finish()
    }
}
