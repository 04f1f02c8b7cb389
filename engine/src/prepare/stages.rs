//! The stages that turn the world into a packet.

use std::mem::take;

use web_time::Instant;

use super::Culling;
use super::gather::{Gatherer, SortKey};
use super::marks::Marks;
use super::overlay::{Overlay, PULL_BACK};
use crate::assets::Textures;
use crate::draw::{Batch, FramePacket, Instance};
use crate::math::{Rect, Sorter, Vec2};
use crate::quadtree::Lane;
use crate::world::World;

/// What the game thread lends for the cull and the gather.
#[derive(Default)]
pub(crate) struct Lent {
    pub(crate) world: World,
    pub(crate) textures: Textures,
}

/// Which frame to prepare.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request {
    /// No two frames have the same.
    pub(crate) number: u64,
    /// How far through the last step to draw, from 0 to 1.
    pub(crate) alpha: f32,
    /// In logical pixels.
    pub(crate) screen_size: Vec2,
    pub(crate) culling: Culling,
    pub(crate) overlay: Overlay,
}

/// The stages' buffers, kept from frame to frame.
#[derive(Default)]
pub(super) struct Preparer {
    marks: Marks,
    slots: Vec<u32>,
    gatherer: Gatherer,
    /// Beside the packet's instances.
    keys: Vec<SortKey>,
    sorter: Sorter,
    unsorted: Vec<Instance>,
    overlay: Vec<Instance>,
}

impl Preparer {
    /// Fills `packet`, and hands the world to `give_back` as soon as it has been read.
    pub(super) fn prepare(
        &mut self,
        mut lent: Lent,
        request: Request,
        packet: &mut FramePacket,
        give_back: impl FnOnce(Lent),
    ) {
        puffin::profile_scope!("prepare");
        let start = Instant::now();
        Self::aim(&lent.world, request, packet);
        self.cull(&lent.world, request.culling, packet);
        packet.stats.cull = start.elapsed();
        self.gather(&mut lent, request, packet);
        request.overlay.draw(&lent, request.alpha, packet, &mut self.overlay);
        packet.uploads.append(&mut lent.textures.uploads);
        let any_alone = lent.textures.any_stand_alone();
        give_back(lent);
        self.sort();
        self.pack(packet);
        Self::batch(packet, any_alone);
        packet.stats.prepare = start.elapsed() - packet.stats.cull;
    }

    fn aim(world: &World, request: Request, packet: &mut FramePacket) {
        packet.camera = world.stage.interpolated_camera(request.alpha);
        packet.screen_size = request.screen_size;
        packet.view = packet.camera.bounds(request.screen_size);
        packet.background = world.stage.background;
        if request.overlay.pull_back {
            packet.camera.zoom /= PULL_BACK;
        }
    }

    /// Lists the slots that may be in view.
    fn cull(&mut self, world: &World, culling: Culling, packet: &mut FramePacket) {
        puffin::profile_scope!("cull");
        self.slots.clear();
        packet.stats.entries_tested = match culling {
            Culling::Quadtree => {
                self.marks.cover(world.slot_count());
                let tested = world
                    .index
                    .candidates(Lane::Sprites, packet.view, |slot| self.marks.mark(slot));
                self.marks.drain_into(&mut self.slots);
                tested
            }
            Culling::Linear => {
                world.index.candidates(Lane::Sprites, packet.view, |slot| self.slots.push(slot))
            }
            Culling::None => {
                self.slots.extend(0..world.slot_count());
                0
            }
        };
    }

    /// Makes an instance and a sort key of each sprite that really is in view.
    fn gather(&mut self, lent: &mut Lent, request: Request, packet: &mut FramePacket) {
        puffin::profile_scope!("gather");
        // Filling vectors that are ours alone keeps their lengths in registers.
        let (mut keys, mut instances) = (take(&mut self.keys), take(&mut packet.instances));
        keys.clear();
        instances.clear();
        let view = if request.culling == Culling::None {
            Rect::default().expanded(f32::INFINITY)
        } else {
            packet.view
        };
        self.gatherer.gather(lent, &self.slots, request, |key, instance| {
            if instance.quad.bounds().touches(view) {
                keys.push(key);
                instances.push(instance);
            }
        });
        (self.keys, packet.instances) = (keys, instances);
    }

    fn sort(&mut self) {
        puffin::profile_scope!("sort");
        self.sorter.start(self.keys.len());
        self.sorter.sort_by(|i| self.keys[i].serial);
        self.sorter.sort_by(|i| self.keys[i].level);
    }

    /// Puts the instances in drawing order, with the overlay last.
    fn pack(&mut self, packet: &mut FramePacket) {
        puffin::profile_scope!("pack");
        self.sorter.arrange(&mut packet.instances, &mut self.unsorted);
        packet.sprites = packet.instances.len();
        packet.instances.append(&mut self.overlay);
    }

    /// Starts a new draw call only where one texture that stands alone follows another.
    fn batch(packet: &mut FramePacket, any_alone: bool) {
        puffin::profile_scope!("batch");
        packet.batches.clear();
        let (mut start, mut bound) = (0, None);
        let to_scan = if any_alone { &packet.instances[..] } else { &[] };
        for (instance, index) in to_scan.iter().zip(0..) {
            let Some(needed) = instance.alone() else { continue };
            if bound.is_some_and(|bound| bound != needed) {
                packet.batches.push(Batch { instances: start..index, alone: bound });
                start = index;
            }
            bound = Some(needed);
        }
        if !packet.instances.is_empty() {
            packet
                .batches
                .push(Batch { instances: start..packet.instances.len() as u32, alone: bound });
        }
    }
}
