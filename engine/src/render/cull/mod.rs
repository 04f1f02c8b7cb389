//! The first stage: what each camera sees, and which sprites may be in it.
//!
//! Tiles, emitters and lights are few, so their extractors query the index themselves.

mod nearby_sprites;

use std::mem::{replace, swap};

use nearby_sprites::NearbySprites;
use web_time::Instant;

use super::view::RenderView;
use super::{Culling, FrameRequest, PrepareStats};
use crate::base::collections::SlotSet;
use crate::base::math::{Rect, Vec2};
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
                scene.find_sprites(
                    world,
                    request.culling,
                    &mut self.slot_sorter,
                    &mut stats.entries_tested,
                );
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
    nearby: NearbySprites,
    /// The result, unless it is just the nearby sprites.
    listed: Vec<u32>,
    is_listed: bool,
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

    /// The slots whose sprites may be in any of the views, in ascending order.
    pub(super) fn slots(&self) -> &[u32] {
        if self.is_listed { &self.listed } else { &self.nearby.slots }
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

    /// Adds the entries of the index that it tests to `tested`.
    fn find_sprites(
        &mut self,
        world: &World,
        culling: Culling,
        sorter: &mut SlotSet,
        tested: &mut usize,
    ) {
        let settings = &world.render_settings;
        // Snapping can move a sprite by up to a pixel.
        let visible = |view: &RenderView| -> Rect {
            view.pass.visible.expanded(f32::from(settings.pixel_snap))
        };
        let areas = self.views.iter().map(visible);
        let is_listed = culling != Culling::Quadtree || self.has_parallax();
        let was_listed = replace(&mut self.is_listed, is_listed);
        self.listed.clear();
        match culling {
            Culling::None => return self.listed.extend(0..world.slot_count()),
            Culling::Linear => {
                areas.for_each(|area| *tested += world.index.sprites_in(area, &mut self.listed))
            }
            Culling::Quadtree => {
                let has_changed = self.nearby.update(world, areas, tested);
                if !is_listed {
                    return self.slots_changed = has_changed || was_listed;
                }
                self.listed.extend(&self.nearby.slots);
            }
        }
        for view in &self.views {
            let layers = settings.parallax.iter().map(|&(layer, _)| layer);
            for layer in layers.filter(|&layer| view.viewport.shows_layer(layer)) {
                let area =
                    visible(view).translated(-settings.parallax_offset(layer, &view.pass.camera));
                *tested += world.parallax_candidates(layer, area, |slot| self.listed.push(slot));
            }
        }
        if !self.listed.is_sorted_by(|a, b| a < b) {
            sorter.set_capacity(world.slot_count());
            sorter.assign(&mut self.listed);
        }
    }
}
