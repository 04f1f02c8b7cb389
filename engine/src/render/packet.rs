//! One frame, ready for the GPU.

use std::ops::Range;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};

use super::{BlendFunction, Instance, InstanceDetails};
use crate::assets::{MAX_STANDALONE_TEXTURES, MaterialData, TextureUpload};
use crate::base::hash::StableHasher;
use crate::base::math::{Color, Rect, UVec2, Vec2};
use crate::draw::Camera;

/// One draw call. It binds the atlas, at most one standalone texture, and at most one material. Not
/// every instance has to use those.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DrawBatch {
    pub(crate) instances: Range<u32>,
    pub(crate) standalone_texture: Option<u16>,
    /// See `Material::index`. It is 0 for none.
    pub(crate) material: u16,
    /// Whether any of its instances has details.
    pub(crate) has_details: bool,
    pub(crate) blend: BlendFunction,
    /// Whether each of its instances [is lean](Instance::is_lean), in a view whose scale is whole.
    pub(crate) is_lean: bool,
    pub(crate) mode: BatchMode,
    /// An index into [`FramePacket::passes`].
    pub(crate) view: usize,
}

/// How a batch reaches its target. The picture is the same in each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BatchMode {
    Blended,
    /// Its instances are opaque, so they are not blended.
    Opaque,
    /// It is drawn with one pixel for each of the game's screen, and then enlarged. Only a frame's first batch may be.
    Upscaled,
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
    /// Whether a pixel of the world is a whole number of the target's. `sprite.wgsl` makes the same test.
    pub(super) fn has_whole_scale(&self) -> bool {
        (self.scale - self.scale.round().max(1.0)).abs() < 1e-3
    }

    /// A point as a multiple of [`Self::snap_unit`]. Sums of those are exact, so a corner that two instances share
    /// lands in one place, and no seam opens.
    #[inline]
    pub(super) fn snap(point: Vec2, unit: f32) -> Vec2 {
        let units = point / unit;
        Vec2::new(units.x as i64 as f32, units.y as i64 as f32) * unit
    }

    /// A distance in world pixels that is too small to see: a power of two, at most 1/512 of a
    /// target pixel.
    pub(crate) fn snap_unit(&self) -> f32 {
        const MANTISSA: u32 = (1 << 23) - 1;
        f32::from_bits((512.0 * self.scale).recip().to_bits() & !MANTISSA)
    }
}

/// What a pass draws to. It is cleared whenever the passes switch to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PassTarget {
    /// A render target, by its index among the standalone textures. These are drawn first.
    Target(u16),
    /// An intermediate picture for effects: 0 and 1 are as large as the frame, and 2 and 3 a
    /// quarter as wide.
    Scratch(u16),
    Frame,
}

impl PassTarget {
    /// Its index among the standalone textures.
    pub(crate) fn standalone_texture(self) -> Option<u16> {
        match self {
            Self::Target(number) => Some(number),
            Self::Scratch(number) => Some(MAX_STANDALONE_TEXTURES + number),
            Self::Frame => None,
        }
    }

    /// The size of a scratch picture, for a frame of `size`.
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
    /// The size of the whole target in physical pixels, when the frame was prepared. A window may
    /// have been resized since.
    pub(crate) target_size: Vec2,
    /// The target's pixels for each of the game's screen.
    pub(crate) pixel_size: f32,
    /// The time of its scene, in seconds.
    pub(crate) time: f32,
    pub(crate) lighting: Option<PassLighting>,
}

#[derive(Clone)]
pub(crate) struct PassLighting {
    pub(crate) ambient: Color,
    /// A range of [`FramePacket::lights`].
    pub(crate) lights: Range<u32>,
    /// The size of the light map, which covers the view.
    pub(crate) size: UVec2,
    /// Whether normal maps need to know which way the light comes.
    pub(crate) has_directions: bool,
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
    /// Where its table of sectors begins in [`FramePacket::shadow_edges`], and how many that has.
    pub(crate) sectors: [u32; 2],
    pub(crate) height: f32,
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
    /// In drawing order: `sprite_count` of them from the game, and then the debug overlay.
    pub(crate) instances: Vec<Instance>,
    pub(crate) sprite_count: usize,
    /// The first is the default. It is empty if no instance has any.
    pub(crate) details: Vec<InstanceDetails>,
    /// For each of the game's instances, the place of its details. It is empty if those are.
    pub(crate) detail_indices: Vec<u32>,
    /// For each of the first instances, where it was in the drawing order before batching regrouped any.
    pub(super) regrouped_from: Vec<u32>,
    /// The frame in which the instances and batches were built. They are reused until something
    /// changes.
    pub(crate) built_in_frame: u64,
    pub(crate) batches: Vec<DrawBatch>,
    /// To be applied even if the packet is not drawn.
    pub(crate) uploads: Vec<TextureUpload>,
    /// How many pages the atlas has, until the GPU has been told.
    pub(crate) atlas_pages: Option<u32>,
    /// One for each view, effect step and overlay.
    pub(crate) passes: Vec<ViewPass>,
    pub(crate) lights: Vec<LightInstance>,
    /// For each light, a table of sectors, and then the edges that cast shadows in each, relative to the light.
    pub(crate) shadow_edges: Vec<[Vec2; 2]>,
    /// The materials that the game has loaded.
    pub(crate) materials: Vec<MaterialData>,
    /// The colour that the picture is cleared to at first, and `margin` that after an effect.
    pub(crate) background: Color,
    pub(crate) margin: Color,
    pub(crate) stats: PrepareStats,
}

impl FramePacket {
    /// Clears what every frame fills anew. The instances and batches may be reused, so they stay.
    pub(super) fn begin_frame(&mut self) {
        (self.background, self.margin) = (Color::BLACK, Color::BLACK);
        self.stats = PrepareStats::default();
        self.passes.clear();
        self.lights.clear();
        self.shadow_edges.clear();
    }

    /// A fingerprint of the sprites that reach the screen, in order.
    pub(crate) fn draw_hash(&self) -> u64 {
        /// Rounding moves a larger quad's edges by whole pixels, so the cullings may disagree on whether it is in view.
        const MAX_EXACT_SIDE: f32 = (1 << f32::MANTISSA_DIGITS) as f32;
        let mut drawn = Vec::new();
        for batch in &self.batches {
            let visible = self.passes[batch.view].view.visible;
            for index in batch.instances.clone().filter(|&index| index < self.sprite_count as u32) {
                let bounds = self.instances[index as usize].quad.bounds();
                if bounds.touches(visible) && bounds.size().max_element() < MAX_EXACT_SIDE {
                    let place = self.regrouped_from.get(index as usize).copied().unwrap_or(index);
                    drawn.push((place, index));
                }
            }
        }
        drawn.sort_unstable();
        let mut hasher = StableHasher::default();
        for (_, index) in drawn {
            self.instances[index as usize].hash_into(&mut hasher);
            if let Some(details) = self.details_of(index) {
                let words = bytemuck::cast::<_, [u64; 12]>(*details);
                words.into_iter().for_each(|word| hasher.write_u64(word));
            }
        }
        hasher.finish()
    }

    #[inline]
    pub(super) fn details_of(&self, instance: u32) -> Option<&InstanceDetails> {
        let index = self.detail_indices.get(instance as usize).filter(|&&index| index > 0)?;
        Some(&self.details[*index as usize])
    }

    /// Takes over the previous packet's instances and batches, if nothing has changed since.
    pub(crate) fn reuse_instances_of(&mut self, previous: &mut Self) {
        if self.built_in_frame == previous.built_in_frame {
            std::mem::swap(&mut self.instances, &mut previous.instances);
            std::mem::swap(&mut self.batches, &mut previous.batches);
            std::mem::swap(&mut self.details, &mut previous.details);
            std::mem::swap(&mut self.detail_indices, &mut previous.detail_indices);
            std::mem::swap(&mut self.regrouped_from, &mut previous.regrouped_from);
            self.sprite_count = previous.sprite_count;
        }
    }
}
