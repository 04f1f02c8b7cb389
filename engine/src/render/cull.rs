//! The first stage: what each camera sees, and which sprites may be in it.
//!
//! Tiles, emitters and lights are few, so their extractors query the index themselves.

use std::mem::{replace, swap};

use web_time::Instant;

use super::view::RenderView;
use super::{Culling, FrameRequest, PrepareStats};
use crate::base::collections::SlotSet;
use crate::base::math::Vec2;
use crate::world::World;

/// Keeps each scene's results, which are reused while neither the views nor the index change.
#[derive(Default)]
pub(super) struct Culler {
    scenes: Vec<CulledScene>,
    slot_sorter: SlotSet,
}

impl Culler {
    /// Returns a result for each of the worlds.
    pub(super) fn cull(
        &mut self,
        worlds: &[World],
        request: &FrameRequest,
        stats: &mut PrepareStats,
    ) -> &mut [CulledScene] {
        self.scenes.resize_with(worlds.len(), CulledScene::default);
        for (index, (world, scene)) in worlds.iter().zip(&mut self.scenes).enumerate() {
            scene.update_views(world, &request.for_scene(index, worlds.len()));
            let version = world.index_version();
            let index_changed = replace(&mut scene.index_version, version) != version;
            scene.slots_changed = index_changed || scene.views_changed;
            if scene.slots_changed {
                puffin::profile_scope!("cull");
                let start = Instant::now();
                stats.entries_tested += scene.find_sprites(world, request.culling);
                self.slot_sorter.sort(&mut scene.slots, world.slot_count());
                stats.cull += start.elapsed();
            }
        }
        &mut self.scenes
    }
}

/// The offset of one parallax layer in one view, keyed by the view's place in its scene and the layer.
type ParallaxOffset = ((usize, i16), Vec2);

/// What may be visible of one scene.
#[derive(Default)]
pub(super) struct CulledScene {
    /// One for each viewport, the main one first.
    pub(super) views: Vec<RenderView>,
    /// The slots whose sprites may be in any of the views, in ascending order.
    pub(super) slots: Vec<u32>,
    /// Whether the views, and whether the slots, may differ from the last frame's.
    pub(super) views_changed: bool,
    pub(super) slots_changed: bool,
    /// The packet's pass for the first view.
    first_pass: usize,
    /// Sorted by key.
    parallax: Vec<ParallaxOffset>,
    pixel_snap: bool,
    index_version: (u64, u64),
    previous_views: Vec<RenderView>,
    previous_parallax: Vec<ParallaxOffset>,
}

impl CulledScene {
    /// Numbers the views' passes from `first`, which depends on how many passes the effects and
    /// canvases of the scenes behind have added.
    pub(super) fn number_passes(&mut self, first: usize) {
        self.views_changed |= replace(&mut self.first_pass, first) != first;
        (first..).zip(&mut self.views).for_each(|(pass, view)| view.pass_index = pass);
    }

    pub(super) fn has_parallax(&self) -> bool {
        !self.parallax.is_empty()
    }

    /// How far parallax displaces `layer` in one of the views.
    pub(super) fn parallax_offset(&self, view: &RenderView, layer: i16) -> Vec2 {
        let key = (view.pass_index - self.first_pass, layer);
        let found = self.parallax.binary_search_by_key(&key, |&(key, _)| key);
        found.map_or(Vec2::ZERO, |found| self.parallax[found].1)
    }

    fn update_views(&mut self, world: &World, request: &FrameRequest) {
        let settings = &world.render_settings;
        swap(&mut self.views, &mut self.previous_views);
        swap(&mut self.parallax, &mut self.previous_parallax);
        self.views.clear();
        self.parallax.clear();
        for (index, camera) in settings.cameras().enumerate() {
            let view = RenderView::for_camera(self.first_pass + index, camera, world, request);
            self.parallax.extend(settings.parallax.iter().map(|&(layer, _)| {
                ((index, layer), settings.parallax_offset(layer, &view.pass.camera))
            }));
            self.views.push(view);
        }
        self.views_changed = replace(&mut self.pixel_snap, settings.pixel_snap) != self.pixel_snap
            || self.views != self.previous_views
            || self.parallax != self.previous_parallax;
    }

    /// Fills `slots` in no particular order, and returns how many entries of the index it tested.
    fn find_sprites(&mut self, world: &World, culling: Culling) -> usize {
        self.slots.clear();
        if culling == Culling::None {
            self.slots.extend(0..world.slot_count());
            return 0;
        }
        let (settings, mut tested) = (&world.render_settings, 0);
        for view in &self.views {
            // Snapping can move a sprite by up to a pixel.
            let visible = view.pass.visible.expanded(f32::from(settings.pixel_snap));
            tested += world.index.sprites_in(visible, &mut self.slots);
            let layers = settings.parallax.iter().map(|&(layer, _)| layer);
            for layer in layers.filter(|&layer| view.viewport.shows_layer(layer)) {
                let area = visible.translated(-settings.parallax_offset(layer, &view.pass.camera));
                tested += world.parallax_candidates(layer, area, |slot| self.slots.push(slot));
            }
        }
        tested
    }
}
