//! What is taken from one scene's world, and made into instances once that has been given back.

use std::mem::{replace, swap, take};

use web_time::Instant;

use super::gather::SpriteCache;
use super::shots::{DrawList, RenderView};
use super::{Culling, FrameRequest, PrepareStats, RenderAssets};
use crate::base::collections::SlotSet;
use crate::base::math::Vec2;
use crate::world::World;

#[derive(Default)]
pub(super) struct SceneExtractor {
    /// One for each viewport, the main one first.
    pub(super) shots: Vec<RenderView>,
    pub(super) gatherer: SpriteCache,
    /// How far each view sees each parallax layer from where it is, in the order of both.
    shifts: Vec<((usize, i16), Vec2)>,
    /// The slots that may be in any view, in rising order.
    slots: Vec<u32>,
    marks: SlotSet,
    unlit: Vec<i16>,
    /// The last frame's.
    earlier_shots: Vec<RenderView>,
    earlier_shifts: Vec<((usize, i16), Vec2)>,
}

impl SceneExtractor {
    /// Takes a shot through each viewport. Their views are numbered from `first`.
    pub(super) fn aim(&mut self, world: &World, first: usize, request: &FrameRequest) {
        let stage = &world.render_settings;
        self.unlit.clone_from(&stage.unlit);
        swap(&mut self.shots, &mut self.earlier_shots);
        swap(&mut self.shifts, &mut self.earlier_shifts);
        self.shots.clear();
        self.shifts.clear();
        for (index, lens) in (first..).zip(stage.cameras()) {
            let shot = RenderView::of_lens(index, lens, world, request);
            let shift = |&(layer, _): &(i16, Vec2)| {
                ((index, layer), stage.parallax_offset(layer, &shot.view.camera))
            };
            self.shifts.extend(stage.parallax.iter().map(shift));
            self.shots.push(shot);
        }
    }

    /// Finds and reads the sprites in view, and returns whether anything about them differs from the last frame.
    pub(super) fn read(
        &mut self,
        world: &mut World,
        art: &RenderAssets,
        request: &FrameRequest,
        stats: &mut PrepareStats,
    ) -> bool {
        let same_views = self.gatherer.catch_up(world, art, request.number)
            && self.shots == self.earlier_shots
            && self.shifts == self.earlier_shifts;
        let same_slots = replace(&mut world.index.as_culled, true) && same_views;
        if !same_slots {
            self.cull(world, request.culling, stats);
        } else if self.gatherer.at_rest {
            return false;
        }
        puffin::profile_scope!("gather");
        self.gatherer.gather(world, art, &self.slots, request.alpha) || !same_views
    }

    fn cull(&mut self, world: &World, culling: Culling, stats: &mut PrepareStats) {
        puffin::profile_scope!("cull");
        let (start, stage) = (Instant::now(), &world.render_settings);
        self.slots.clear();
        if culling == Culling::None {
            self.slots.extend(0..world.slot_count());
        }
        for shot in self.shots.iter().filter(|_| culling != Culling::None) {
            let seen = shot.view.visible.expanded(f32::from(stage.pixel_snap));
            stats.entries_tested += world.index.sprites_in(seen, &mut self.slots);
            for &(layer, _) in
                stage.parallax.iter().filter(|&&(layer, _)| shot.viewport.shows_layer(layer))
            {
                let area = seen.translated(-stage.parallax_offset(layer, &shot.view.camera));
                stats.entries_tested +=
                    world.parallax_candidates(layer, area, |slot| self.slots.push(slot));
            }
        }
        self.marks.sort(&mut self.slots, world.slot_count());
        stats.cull += start.elapsed();
    }

    /// Adds each sprite once for each view that it is in.
    pub(super) fn place_sprites(&self, heap: &mut DrawList) {
        for shot in &self.shots {
            // Filling vectors that are ours alone keeps their lengths in registers.
            let (mut keys, mut instances) = (take(&mut heap.keys), take(&mut heap.instances));
            let (before, limit) = (keys.len(), shot.limit);
            let plain = self.shifts.is_empty()
                && shot.viewport.shows_layer(i16::MIN)
                && shot.viewport.shows_layer(i16::MAX);
            for (key, mut instance) in self.gatherer.sprites() {
                if !plain {
                    let Some(shift) = self.shift(shot, key.layer()) else { continue };
                    instance.quad.origin += shift;
                }
                if instance.quad.bounds().touches(limit) {
                    keys.push(key.in_view(shot.index));
                    instances.push(instance);
                }
            }
            heap.counts[shot.index] += (keys.len() - before) as u32;
            (heap.keys, heap.instances) = (keys, instances);
        }
    }

    /// Marks all that its lights fall on.
    pub(super) fn light_up(&self, heap: &mut DrawList) {
        let Some(first) = self.shots.first().filter(|shot| shot.lit) else { return };
        let views = first.index..first.index + self.shots.len();
        for (key, instance) in heap.keys.iter().zip(&mut heap.instances) {
            if views.contains(&key.view()) && self.unlit.binary_search(&key.layer()).is_err() {
                instance.light_up();
            }
        }
    }

    /// `None` if the view does not show the layer.
    fn shift(&self, shot: &RenderView, layer: i16) -> Option<Vec2> {
        let found = self.shifts.binary_search_by_key(&(shot.index, layer), |&(of, _)| of);
        shot.viewport
            .shows_layer(layer)
            .then(|| found.map_or(Vec2::ZERO, |found| self.shifts[found].1))
    }
}
