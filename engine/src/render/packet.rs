//! One frame, ready for the GPU.

use std::ops::Range;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};

use crate::assets::{
    AtlasRegion, MAX_STANDALONE_TEXTURES, Material, MaterialData, TextureLocation, TextureUpload,
};
use crate::base::hash::StableHasher;
use crate::base::math::{Color, Quad, Rect, UVec2, Vec2, uvec2};
use crate::draw::{Camera, CompactSprite, SpriteFlags};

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
    const LIT: u16 = 1 << 5;
    const CLOUD: u16 = 1 << 6;
    /// The bits from here up hold the number of its material.
    const MATERIAL_SHIFT: u32 = 7;

    #[inline]
    pub(crate) fn new(sprite: &CompactSprite, region: &AtlasRegion, quad: Quad) -> Self {
        Self::from_frame(region, sprite.frame, quad, sprite.tint, sprite.flags)
    }

    #[inline]
    pub(crate) fn from_frame(
        region: &AtlasRegion,
        frame: [u16; 4],
        quad: Quad,
        tint: Color,
        style: SpriteFlags,
    ) -> Self {
        let [x, y, width, height] = frame;
        let (frame, quad) = match region.packing {
            None => ([region.origin[0] + x, region.origin[1] + y, width, height], quad),
            Some(_) => unpacked(region, frame, quad),
        };
        let (home, alone) = match region.location {
            TextureLocation::AtlasPage(page) => (page.into(), 0),
            TextureLocation::Standalone(number) => (number, Self::ALONE),
        };
        Self {
            quad,
            frame,
            tint,
            flags: u16::from((style & (SpriteFlags::LINEAR | SpriteFlags::ADDITIVE)).bits())
                | alone,
            home,
        }
    }

    /// A plain quad, given where the white texel is.
    pub(crate) fn solid(white: &AtlasRegion, quad: Quad, tint: Color, style: SpriteFlags) -> Self {
        Self::from_frame(white, [0, 0, 1, 1], quad, tint, style)
    }

    /// Only the half of the quad that is nearer its origin.
    pub(crate) fn triangle(self) -> Self {
        Self { flags: self.flags | Self::TRIANGLE, ..self }
    }

    /// Makes a plain rectangle one with round corners, of which `stroke` inside the outline is drawn.
    pub(crate) fn rounded(self, radius: f32, stroke: f32) -> Self {
        Self { frame: bytemuck::cast([radius, stroke]), flags: self.flags | Self::ROUNDED, ..self }
    }

    /// What adds light is not lit itself.
    #[inline]
    pub(crate) fn light_up(&mut self) {
        if self.flags & u16::from(SpriteFlags::ADDITIVE.bits()) == 0 {
            self.flags |= Self::LIT;
        }
    }

    pub(crate) fn shade(&mut self, material: Material) {
        self.flags |= material.gpu_index() << Self::MATERIAL_SHIFT;
    }

    /// Its number, or 0.
    #[inline]
    pub(crate) fn material(&self) -> u16 {
        self.flags >> Self::MATERIAL_SHIFT
    }

    /// Stands for all of an emitter's particles while the frame is sorted.
    pub(crate) fn of_cloud(number: usize, quad: Quad, style: SpriteFlags) -> Self {
        let flags =
            u16::from((style & (SpriteFlags::LINEAR | SpriteFlags::ADDITIVE)).bits()) | Self::CLOUD;
        Self { quad, frame: bytemuck::cast(number as u64), tint: Color::CLEAR, flags, home: 0 }
    }

    #[inline]
    pub(crate) fn cloud(&self) -> Option<usize> {
        (self.flags & Self::CLOUD != 0).then(|| bytemuck::cast::<_, u64>(self.frame) as usize)
    }

    /// Drawn as the cloud that it is part of.
    pub(crate) fn in_cloud(self, cloud: &Self) -> Self {
        Self { flags: self.flags | cloud.flags & !Self::CLOUD, ..self }
    }

    #[inline]
    pub(crate) fn with(self, quad: Quad, tint: Color) -> Self {
        Self { quad, tint, ..self }
    }

    /// The texture outside the atlas that it needs, if any.
    #[inline]
    pub(crate) fn standalone_texture(&self) -> Option<u16> {
        (self.flags & Self::ALONE != 0).then_some(self.home)
    }
}

/// The texels that a trimmed or turned region has of `frame`, and the part of `quad` that they fill.
#[inline(never)]
fn unpacked(region: &AtlasRegion, frame: [u16; 4], quad: Quad) -> ([u16; 4], Quad) {
    let [x, y, width, height] = frame.map(u32::from);
    let cut = region.packed_rect().subrect(uvec2(x, y), uvec2(width, height));
    let texel = Quad { x: quad.x / width.max(1) as f32, y: quad.y / height.max(1) as f32, ..quad };
    let kept = if cut.is_plain() {
        quad
    } else {
        texel.sub_quad(cut.trim_offset.as_vec2(), cut.trimmed_size.as_vec2())
    };
    let turned = Quad { origin: kept.origin + kept.y, x: -kept.y, y: kept.x };
    let texels = [cut.position.x, cut.position.y, cut.packed_size().x, cut.packed_size().y];
    (texels.map(|number| number as u16), if cut.rotated { turned } else { kept })
}

/// One draw call. The atlas is always bound, beside at most one texture that stands alone. Those of its
/// instances that have a material have the same one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DrawBatch {
    pub(crate) instances: Range<u32>,
    pub(crate) standalone_texture: Option<u16>,
    pub(crate) material: u16,
    pub(crate) view: usize,
}

/// A camera, and the part of the target that shows what it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PassView {
    pub(crate) camera: Camera,
    /// In physical pixels of the packet's target.
    pub(crate) area: Rect,
    /// Physical pixels per pixel of the world.
    pub(crate) scale: f32,
    /// The part of the world that the game's camera sees, however far the view is pulled back.
    pub(crate) visible: Rect,
}

impl PassView {
    /// A power of two, in the world's pixels, that is too small to see: at most 1/512 of a pixel of the target.
    pub(crate) fn snap_unit(&self) -> f32 {
        const MANTISSA: u32 = (1 << 23) - 1;
        f32::from_bits((512.0 * self.scale).recip().to_bits() & !MANTISSA)
    }
}

/// What a view is drawn to. Each is cleared when the views turn to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PassTarget {
    /// A render target, by its number among the textures that stand alone. These are drawn first.
    Target(u16),
    /// A picture between effects: 0 and 1 are as large as the frame, and 2 and 3 a quarter as wide.
    Scratch(u16),
    Frame,
}

impl PassTarget {
    /// Its number among the textures that stand alone.
    pub(crate) fn standalone_texture(self) -> Option<u16> {
        match self {
            Self::Target(number) => Some(number),
            Self::Scratch(number) => Some(MAX_STANDALONE_TEXTURES + number),
            Self::Frame => None,
        }
    }

    /// That of a scratch picture, for a frame of `size`.
    pub(crate) fn size(self, size: Vec2) -> UVec2 {
        let shrink = if matches!(self, Self::Scratch(2..)) { 4.0 } else { 1.0 };
        (size / shrink).ceil().as_uvec2().max(UVec2::ONE)
    }
}

/// A view, and all else that drawing it needs.
#[derive(Clone)]
pub(crate) struct ViewPass {
    pub(crate) view: PassView,
    pub(crate) target: PassTarget,
    /// In physical pixels, of all that the view's area is part of. A window may have changed since.
    pub(crate) target_size: Vec2,
    /// Its scene's, in seconds.
    pub(crate) time: f32,
    pub(crate) lighting: Option<PassLighting>,
}

#[derive(Clone)]
pub(crate) struct PassLighting {
    pub(crate) ambient: Color,
    /// Among the packet's.
    pub(crate) lights: Range<u32>,
    /// That of the light map, which covers the view.
    pub(crate) size: UVec2,
}

/// One light, as `light.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightInstance {
    pub(crate) position: Vec2,
    pub(crate) facing: Vec2,
    pub(crate) color: [f32; 3],
    pub(crate) radius: f32,
    /// The cosines at which its cone begins, and is full.
    pub(crate) cone: [f32; 2],
    pub(crate) softness: f32,
    pub(crate) depth: f32,
    /// The first of the packet's, and one past the last.
    pub(crate) edges: [u32; 2],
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
    pub(crate) sprite_count: usize,
    /// Beside the instances, if any has a material.
    pub(crate) material_values: Vec<[f32; 4]>,
    /// The frame in which the instances and batches were made. They serve until something changes.
    pub(crate) built_in_frame: u64,
    pub(crate) batches: Vec<DrawBatch>,
    /// To be applied even if the packet is not drawn.
    pub(crate) uploads: Vec<TextureUpload>,
    /// By view.
    pub(crate) passes: Vec<ViewPass>,
    pub(crate) lights: Vec<LightInstance>,
    /// What casts shadows, each from its light.
    pub(crate) shadow_edges: Vec<[Vec2; 2]>,
    /// The game's own.
    pub(crate) materials: Vec<MaterialData>,
    /// What the picture is cleared to at first, and after an effect.
    pub(crate) background: Color,
    pub(crate) margin: Color,
    pub(crate) stats: PrepareStats,
}

impl FramePacket {
    /// Takes over the instances of the packet before, if it has been left to.
    pub(crate) fn reuse_instances_of(&mut self, before: &mut Self) {
        if self.built_in_frame == before.built_in_frame {
            std::mem::swap(&mut self.instances, &mut before.instances);
            std::mem::swap(&mut self.batches, &mut before.batches);
            std::mem::swap(&mut self.material_values, &mut before.material_values);
            self.sprite_count = before.sprite_count;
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
                .filter(|&index| index < self.sprite_count);
            for instance in drawn.map(|index| self.instances[index]).filter(|instance| {
                instance.quad.bounds().touches(self.passes[batch.view].view.visible)
            }) {
                bytemuck::cast::<_, [u64; 5]>(instance)
                    .into_iter()
                    .for_each(|word| hasher.write_u64(word));
            }
        }
        hasher.finish()
    }
}
