//! A tilemap as its file gave it, and carrying the game's changes to it over to a new version. The names of the
//! fields are stored in saves.

use serde::{Deserialize, Serialize};

use super::record::merged;
use crate::assets::server::TileNumbering;
use crate::assets::{Animation, MAX_TILES, Texture, TileGrid, Tiling};
use crate::base::math::Color;
use crate::draw::{Blend, Sampling};
use crate::world::{Collider, ObjectId, Tilemap, Tileset};

#[derive(Serialize, Deserialize)]
pub(super) struct TilemapRecord {
    pub(super) object: ObjectId,
    cells: TileGrid,
    numbering: TileNumbering,
    /// Of the first tile that has one. If it differs, the game has put another tileset in the file's place.
    texture: Option<Texture>,
    /// By index, the tiles that have any.
    extras: Vec<(u32, TileExtras)>,
    tiling: Tiling,
    tint: Color,
    layer: i16,
    depth: f32,
    sampling: Sampling,
    blend: Blend,
    visible: bool,
    solid: Option<Collider>,
    collides: bool,
}

/// What a game can give a tile of a tileset.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct TileExtras {
    /// How many it has. A game can only add more.
    colliders: usize,
    sort_offset: f32,
    animation: Option<Animation>,
}

impl TileExtras {
    /// Those of the first `count` tiles that have any.
    fn all_of(tileset: &Tileset, count: u32) -> impl Iterator<Item = (u32, Self)> {
        let all = (0..count.min(MAX_TILES)).filter_map(|index| {
            let details = tileset.details(index)?;
            let (colliders, sort_offset) = (details.colliders.len(), details.sort_offset);
            let animation = details.clip.as_ref().map(|clip| clip.to_animation());
            Some((index, Self { colliders, sort_offset, animation }))
        });
        all.filter(|(_, extras)| *extras != Self::default())
    }
}

impl TilemapRecord {
    pub(super) fn new(object: ObjectId, map: &Tilemap, numbering: &TileNumbering) -> Self {
        Self {
            object,
            cells: map.cells.clone(),
            numbering: numbering.clone(),
            texture: first_texture(&map.tileset, numbering.count),
            extras: TileExtras::all_of(&map.tileset, numbering.count).collect(),
            tiling: map.tiling,
            tint: map.tint,
            layer: map.layer,
            depth: map.depth,
            sampling: map.sampling,
            blend: map.blend,
            visible: map.visible,
            solid: map.solid.clone(),
            collides: map.collides,
        }
    }

    /// Makes in `new`, whose tiles go by `numbering`, the changes that turned the recorded tilemap into `present`.
    pub(super) fn carry_over(
        &self,
        present: &Tilemap,
        new: &mut Tilemap,
        numbering: &TileNumbering,
    ) {
        let has_own_tileset = first_texture(&present.tileset, self.numbering.count) != self.texture;
        let renumber = |index| match has_own_tileset {
            true => index,
            false => self.numbering.renumber(index, numbering),
        };
        for (cell, tile) in present.cells.changes_since(&self.cells) {
            new.set(cell, tile.map(|tile| tile.with_index(renumber(tile.index()))));
        }
        new.tileset = match has_own_tileset {
            true => present.tileset.clone(),
            false => self.with_added_extras(&present.tileset, new.tileset.clone(), renumber),
        };
        // A collider has no equality of its own.
        if format!("{:?}", present.solid) != format!("{:?}", self.solid) {
            new.solid.clone_from(&present.solid);
        }
        new.tiling = merged(self.tiling, present.tiling, new.tiling);
        new.tint = merged(self.tint, present.tint, new.tint);
        new.layer = merged(self.layer, present.layer, new.layer);
        new.depth = merged(self.depth, present.depth, new.depth);
        new.sampling = merged(self.sampling, present.sampling, new.sampling);
        new.blend = merged(self.blend, present.blend, new.blend);
        new.visible = merged(self.visible, present.visible, new.visible);
        new.collides = merged(self.collides, present.collides, new.collides);
        new.began = present.began;
    }

    /// Gives `new` what the game has given the tiles of `present`, for those tiles that it still has.
    fn with_added_extras(
        &self,
        present: &Tileset,
        mut new: Tileset,
        renumber: impl Fn(u32) -> u32,
    ) -> Tileset {
        let none = TileExtras::default();
        for (index, extras) in TileExtras::all_of(present, self.numbering.count) {
            let found = self.extras.binary_search_by_key(&index, |(index, _)| *index);
            let (given, tile) = (found.map_or(&none, |at| &self.extras[at].1), renumber(index));
            if new.sprite(tile).is_none() {
                continue;
            }
            let colliders = present.details(index).into_iter().flat_map(|tile| &tile.colliders);
            for collider in colliders.skip(given.colliders) {
                new = new.collider([tile], collider.clone());
            }
            if extras.sort_offset != given.sort_offset {
                new = new.sort_offset([tile], extras.sort_offset);
            }
            if extras.animation != given.animation
                && let Some(animation) = extras.animation.map(|own| own.renumbered(&renumber))
                && animation.frames().all(|(frame, _)| new.sprite(frame).is_some())
            {
                new = new.animation(tile, &animation);
            }
        }
        new
    }
}

fn first_texture(tileset: &Tileset, count: u32) -> Option<Texture> {
    (0..count.min(MAX_TILES)).find_map(|index| Some(tileset.sprite(index)?.texture))
}
