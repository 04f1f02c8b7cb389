//! What drawing has worked out about tilesets and chunks, kept for as long as those stay as they are.

mod overviews;

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::assets::Textures;
use crate::base::math::Color;
use crate::world::{TileDef, TileSprite, Tileset};
use overviews::ChunkOverviews;

/// How a tile looks from afar, and whether it hides what is behind it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TileSummary {
    pub(super) is_opaque: bool,
    /// Its premultiplied mean colour, from 0 to 255, times its area in pixels.
    color_sum: [f32; 4],
    /// Its longer side in pixels. It is infinite if its colour is not known.
    extent: f32,
}

impl TileSummary {
    fn new(sprite: &TileSprite, textures: &Textures) -> Self {
        if textures.region(sprite.texture).is_none() {
            return Self::default();
        }
        let (size, mean) =
            (2.0 * sprite.half_size.abs(), textures.mean_color(sprite.texture, sprite.frame));
        let Color { r, g, b, a } = sprite.tint.premultiplied();
        let weights =
            [r, g, b, a].map(|channel| f32::from(channel) / 255.0 * size.element_product());
        Self {
            is_opaque: textures.is_opaque(sprite.texture, sprite.frame),
            color_sum: std::array::from_fn(|channel| {
                mean.unwrap_or_default()[channel] * weights[channel]
            }),
            extent: mean.map_or(f32::INFINITY, |_| size.max_element()),
        }
    }
}

struct TilesetSummary {
    /// It keeps the address from being used for another tileset.
    defs: Weak<Vec<TileDef>>,
    texture_revision: Option<u64>,
    tiles: Arc<[TileSummary]>,
}

#[derive(Default)]
pub(crate) struct TileCache {
    /// By the address of their tiles.
    tilesets: FxHashMap<usize, TilesetSummary>,
    /// How many of those there may be before the dropped ones are looked for.
    tileset_limit: usize,
    pub(super) overviews: ChunkOverviews,
}

impl TileCache {
    /// By the tiles' indices. It is the same allocation for as long as the tiles look the same.
    pub(super) fn summaries(
        &mut self,
        tileset: &Tileset,
        textures: &Textures,
    ) -> Arc<[TileSummary]> {
        if self.tilesets.len() > self.tileset_limit {
            self.tilesets.retain(|_, summary| summary.defs.strong_count() > 0);
            self.tileset_limit = 2 * self.tilesets.len() + 4;
        }
        let defs = tileset.defs();
        let summary =
            self.tilesets.entry(Arc::as_ptr(defs).addr()).or_insert_with(|| TilesetSummary {
                defs: Arc::downgrade(defs),
                texture_revision: None,
                tiles: Arc::default(),
            });
        if summary.texture_revision.replace(textures.revision) != Some(textures.revision) {
            let summarize =
                |def: &TileDef| def.sprite.map(|sprite| TileSummary::new(&sprite, textures));
            let tiles: Arc<[_]> =
                defs.iter().map(|def| summarize(def).unwrap_or_default()).collect();
            if tiles != summary.tiles {
                summary.tiles = tiles;
            }
        }
        summary.tiles.clone()
    }
}
