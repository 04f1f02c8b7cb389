//! One frame, ready for the GPU.

use std::ops::Range;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};

use super::{Camera, CompactSprite, Style};
use crate::assets::{Home, Region, Upload};
use crate::math::{Color, Quad, Rect, StableHasher, Vec2, uvec2};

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
    const TRIANGLE: u16 = 1 << 3;
    const ROUNDED: u16 = 1 << 4;

    #[inline]
    pub(crate) fn new(sprite: &CompactSprite, region: &Region, quad: Quad) -> Self {
        Self::of_frame(region, sprite.frame, quad, sprite.tint, sprite.style)
    }

    #[inline]
    pub(crate) fn of_frame(
        region: &Region,
        frame: [u16; 4],
        quad: Quad,
        tint: Color,
        style: Style,
    ) -> Self {
        let [x, y, width, height] = frame;
        let (frame, quad) = match region.packing {
            None => ([region.origin[0] + x, region.origin[1] + y, width, height], quad),
            Some(_) => unpacked(region, frame, quad),
        };
        let (home, alone) = match region.home {
            Home::Page(page) => (page.into(), 0),
            Home::Alone(number) => (number, Self::ALONE),
        };
        Self {
            quad,
            frame,
            tint,
            flags: u16::from((style & (Style::LINEAR | Style::ADDITIVE)).bits()) | alone,
            home,
        }
    }

    /// A plain quad, given where the white texel is.
    pub(crate) fn solid(white: &Region, quad: Quad, tint: Color, style: Style) -> Self {
        Self::of_frame(white, [0, 0, 1, 1], quad, tint, style)
    }

    /// Only the half of the quad that is nearer its origin.
    pub(crate) fn triangle(self) -> Self {
        Self { flags: self.flags | Self::TRIANGLE, ..self }
    }

    /// Makes a plain rectangle one with round corners, of which `stroke` inside the outline is drawn.
    pub(crate) fn rounded(self, radius: f32, stroke: f32) -> Self {
        Self { frame: bytemuck::cast([radius, stroke]), flags: self.flags | Self::ROUNDED, ..self }
    }

    /// The texture outside the atlas that it needs, if any.
    #[inline]
    pub(crate) fn alone(&self) -> Option<u16> {
        (self.flags & Self::ALONE != 0).then_some(self.home)
    }
}

/// The texels that a trimmed or turned region has of `frame`, and the part of `quad` that they fill.
#[inline(never)]
fn unpacked(region: &Region, frame: [u16; 4], quad: Quad) -> ([u16; 4], Quad) {
    let [x, y, width, height] = frame.map(u32::from);
    let cut = region.cut().part(uvec2(x, y), uvec2(width, height));
    let texel = Quad { x: quad.x / width.max(1) as f32, y: quad.y / height.max(1) as f32, ..quad };
    let kept =
        if cut.is_plain() { quad } else { texel.part(cut.offset.as_vec2(), cut.kept.as_vec2()) };
    let turned = Quad { origin: kept.origin + kept.y, x: -kept.y, y: kept.x };
    let texels = [cut.corner.x, cut.corner.y, cut.footprint().x, cut.footprint().y];
    (texels.map(|number| number as u16), if cut.turned { turned } else { kept })
}

/// One draw call. The atlas is always bound, beside at most one texture that stands alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Batch {
    pub(crate) instances: Range<u32>,
    pub(crate) alone: Option<u16>,
    pub(crate) view: usize,
}

/// A camera, and the part of the target that shows what it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub(crate) camera: Camera,
    /// In physical pixels of the packet's target.
    pub(crate) area: Rect,
    /// Physical pixels per pixel of the world.
    pub(crate) scale: f32,
    /// The part of the world that the game's camera sees, however far the view is pulled back.
    pub(crate) seen: Rect,
}

impl View {
    /// A power of two, in the world's pixels, that is too small to see: at most 1/512 of a pixel of the target.
    pub(crate) fn grain(&self) -> f32 {
        const MANTISSA: u32 = (1 << 23) - 1;
        f32::from_bits((512.0 * self.scale).recip().to_bits() & !MANTISSA)
    }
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
    /// In drawing order: `sprites` of them from the game, and then the debug overlay.
    pub(crate) instances: Vec<Instance>,
    pub(crate) sprites: usize,
    /// The frame in which the instances and batches were made. They serve until something changes.
    pub(crate) made_in: u64,
    pub(crate) batches: Vec<Batch>,
    /// To be applied even if the packet is not drawn.
    pub(crate) uploads: Vec<Upload>,
    pub(crate) views: Vec<View>,
    /// The size in physical pixels that it was prepared for. A window may have changed since.
    pub(crate) target: Vec2,
    pub(crate) background: Color,
    pub(crate) stats: PrepareStats,
}

impl FramePacket {
    /// Takes over the instances of the packet before, if it has been left to.
    pub(crate) fn inherit(&mut self, before: &mut Self) {
        if self.made_in == before.made_in {
            std::mem::swap(&mut self.instances, &mut before.instances);
            std::mem::swap(&mut self.batches, &mut before.batches);
            self.sprites = before.sprites;
        }
    }

    /// A fingerprint of the sprites that reach the screen, in order.
    pub(crate) fn draw_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        for batch in &self.batches {
            let drawn = batch
                .instances
                .clone()
                .map(|index| index as usize)
                .filter(|&index| index < self.sprites);
            for instance in drawn
                .map(|index| self.instances[index])
                .filter(|instance| instance.quad.bounds().touches(self.views[batch.view].seen))
            {
                bytemuck::cast::<_, [u64; 5]>(instance)
                    .into_iter()
                    .for_each(|word| hasher.word(word));
            }
        }
        hasher.finish()
    }
}
