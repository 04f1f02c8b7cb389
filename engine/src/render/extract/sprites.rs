//! From objects' sprites to instances. Plain sprites go through the [`SpriteCache`]. Texts, and
//! sprites with materials, are read in every frame.

use std::mem::take;

use super::sprite_cache::{MIN_SHARED_SPRITES, SpriteCache};
use super::text::GlyphQuads;
use super::{ExtractContext, unit_quad};
use crate::base::pool::WorkerPool;
use crate::draw::SpriteFlags;
use crate::render::Instance;
use crate::render::cull::CulledScene;
use crate::render::draw_list::DrawList;
use crate::render::sort::SortKey;
use crate::render::view::RenderView;

/// The sprites of one scene.
#[derive(Default)]
pub(super) struct SpriteExtractor {
    cache: SpriteCache,
    /// A copy of the world's, for use after the world has been given back.
    unlit_layers: Vec<i16>,
    /// What other threads add to.
    later_lists: Vec<DrawList>,
}

impl SpriteExtractor {
    /// Updates the cache, and adds the sprites that it does not hold to the context's list.
    /// Returns whether [`Self::add_cached`] may add anything other than in the last frame.
    pub(super) fn extract(
        &mut self,
        scene: &CulledScene,
        context: &mut ExtractContext<'_>,
    ) -> bool {
        let (world, alpha) = (context.world, context.request.alpha);
        let lighting_changed = self.unlit_layers != world.render_settings.unlit;
        self.unlit_layers.clone_from(&world.render_settings.unlit);
        let cache_changed = self.cache.update(world, (context.assets, context.pool), scene, alpha);
        for &(slot, key) in self.cache.uncached() {
            add_uncached(slot, key, &scene.views, context);
        }
        cache_changed || lighting_changed || scene.views_changed
    }

    /// Adds each cached sprite once for each view that it is in. This needs no world.
    pub(super) fn add_cached(
        &mut self,
        scene: &CulledScene,
        pool: &WorkerPool,
        list: &mut DrawList,
    ) {
        let Self { cache, later_lists, .. } = self;
        list.has_plain |= cache.has_had_plain;
        for view in &scene.views {
            let (first, size) = (list.keys.len(), (cache.len(), MIN_SHARED_SPRITES));
            let add =
                |range, list: &mut DrawList| add_to_view(cache.instances(range), scene, view, list);
            for later in pool.fill(size, (list, later_lists), add) {
                list.keys.append(&mut later.keys);
                list.instances.append(&mut later.instances);
            }
            list.counts[view.pass_index] += (list.keys.len() - first) as u32;
        }
    }

    pub(super) fn unlit_layers(&self) -> &[i16] {
        &self.unlit_layers
    }
}

/// Adds those of `sprites` that are in the view, but does not count them.
#[inline]
fn add_to_view(
    sprites: impl Iterator<Item = (SortKey, Instance)>,
    scene: &CulledScene,
    view: &RenderView,
    list: &mut DrawList,
) {
    // The compiler keeps the lengths of local vectors in registers.
    let (mut keys, mut instances) = (take(&mut list.keys), take(&mut list.instances));
    let (bounds, pass_index) = (view.cull_bounds, view.pass_index);
    let layers_matter = scene.has_parallax()
        || !view.viewport.shows_layer(i16::MIN)
        || !view.viewport.shows_layer(i16::MAX);
    for (key, mut instance) in sprites {
        if layers_matter {
            if !view.viewport.shows_layer(key.layer()) {
                continue;
            }
            instance.quad.origin += scene.parallax_offset(view, key.layer());
        }
        if instance.quad.bounds().touches(bounds) {
            keys.push(key.in_pass(pass_index));
            instances.push(instance);
        }
    }
    (list.keys, list.instances) = (keys, instances);
}

/// Adds a text, or a sprite with a material, to each view that shows its layer.
fn add_uncached(slot: u32, key: SortKey, views: &[RenderView], context: &mut ExtractContext<'_>) {
    let ExtractContext { world, assets, request, list, .. } = context;
    let settings = &world.render_settings;
    let Some(drawn) = world.drawn_sprite(slot, request.alpha) else { return };
    for view in views.iter().filter(|view| view.viewport.shows_layer(key.layer())) {
        let offset = settings.parallax_offset(key.layer(), &view.pass.camera);
        // Culling lets some through that are out of view, and text is costly to shape.
        if !drawn.quad().translated(offset).bounds().expanded(2.0).touches(view.cull_bounds) {
            continue;
        }
        list.with_material(world.material(slot), |list| {
            if let Some(text) = world.text_object(slot) {
                let Some(typeset) = text.typeset(&assets.typesetter) else { return };
                let transform = world.drawn_transform(slot, request.alpha);
                let axes = unit_quad(transform, settings.pixel_snap).translated(offset);
                let color = drawn.sprite.tint;
                GlyphQuads { typeset, axes, color, flags: SpriteFlags::empty(), key }
                    .add(view, assets, list);
            } else {
                let texture = world.current_texture(slot, drawn.sprite, &assets.sheets);
                if let Some(region) = assets.textures.region(texture) {
                    let quad = drawn.quad().translated(offset);
                    list.add(view, key, Instance::from_sprite(drawn.sprite, region, quad));
                }
            }
        });
    }
}
