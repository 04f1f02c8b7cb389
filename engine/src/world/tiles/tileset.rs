//! The tiles that a tilemap's cells can hold.

use std::sync::Arc;

use super::{TileDef, TileDetails, TileInfo, TileSprite, TilemapError};
use crate::assets::{Animation, ClipData, Texture, Textures, Tile};
use crate::base::error::FileError;
use crate::base::math::{Rect, is_in_range};
use crate::world::Collider;

/// Tiles by their index: how each looks, moves and collides. Cloning one copies nothing.
///
/// [`GameManager::tileset`](crate::GameManager::tileset) makes one of a sheet. A tile stands on its
/// cell's bottom left corner, and may be larger than the cell. A tilemap whose tileset was given an
/// index that it lacks, or a faulty collider or animation, is refused with a warning.
#[derive(Clone)]
#[must_use]
pub struct Tileset {
    pub(super) tiles: Arc<Vec<TileDef>>,
    /// The editor's tilesets that it is made of, and the index at which each begins.
    pub(super) sources: Arc<[(String, u32)]>,
    /// The bounds of every tile, flipped or not, from its cell's bottom left corner.
    pub(super) bounds: Rect,
    pub(super) has_colliders: bool,
    /// Whether each tile is all of a texture.
    pub(super) whole_textures: bool,
    /// The last mistake made in building it, which is reported when a tilemap uses it.
    pub(super) error: Option<TilemapError>,
}

impl Tileset {
    pub(crate) fn new(defs: Vec<TileDef>, sources: Vec<(String, u32)>) -> Self {
        let faces = defs.iter().filter_map(|def| def.sprite);
        let bounds = faces.map(|sprite| {
            Rect::from_corners(sprite.center, sprite.center + sprite.diagonal_shift)
                .expanded(sprite.half_size.max_element())
        });
        let mut details = defs.iter().filter_map(|def| def.details.as_ref());
        Self {
            bounds: bounds.fold(Rect::default(), |all, one| all.union(one)),
            has_colliders: details.any(|details| !details.colliders.is_empty()),
            tiles: Arc::new(defs),
            sources: sources.into(),
            whole_textures: false,
            error: None,
        }
    }

    /// One tile for each texture, at the texture's own size.
    pub(crate) fn from_textures(tiles: &[Texture], textures: &Textures) -> Self {
        let defs = tiles.iter().map(|&texture| TileDef {
            sprite: TileSprite::from_texture(texture, textures),
            details: None,
        });
        Self { whole_textures: true, ..Self::new(defs.collect(), Vec::new()) }
    }

    /// A copy with the present sizes of its textures, or `None` if a reload has changed none.
    pub(super) fn with_current_sizes(&self, textures: &Textures) -> Option<Self> {
        let now = |def: &TileDef| {
            def.sprite
                .and_then(|sprite| TileSprite::from_texture(sprite.texture, textures))
                .or(def.sprite)
        };
        let changed = |def: &TileDef| {
            now(def).map(|sprite| sprite.frame) != def.sprite.map(|sprite| sprite.frame)
        };
        (self.whole_textures && self.tiles.iter().any(changed)).then(|| {
            let defs = self.tiles.iter().map(|def| TileDef { sprite: now(def), ..def.clone() });
            Self { whole_textures: true, ..Self::new(defs.collect(), Vec::new()) }
        })
    }

    /// Gives these tiles a collider, besides any that they have. Its shape is around the middle of a
    /// tile's picture and is flipped with it, unless it is [`Collider::cell`].
    pub fn collider(mut self, tiles: impl IntoIterator<Item = u32>, collider: Collider) -> Self {
        if let Err(error) = collider.in_cell(|| Collider::circle(1.0)).pieces() {
            self.error = Some(TilemapError::TileCollider(error));
        }
        self.has_colliders = true;
        self.edit(tiles, |details| details.colliders.push(collider.clone()))
    }

    /// Makes a tile show others in turn. All of a scene's animated tiles keep time together.
    pub fn animation(mut self, tile: u32, animation: &Animation) -> Self {
        let clip = ClipData::new(animation, |frame| {
            let missing = || FileError::invalid(TilemapError::MissingTile(frame));
            Ok(self.sprite(frame).ok_or_else(missing)?.texture)
        });
        self.error = clip.as_ref().err().cloned().map(TilemapError::TileAnimation).or(self.error);
        self.edit([tile], |details| details.clip = clip.clone().ok())
    }

    /// On a y-sorted layer, sorts these tiles as if they stood `pixels` lower, so that a tree's
    /// crown can sort with its trunk.
    pub fn sort_offset(mut self, tiles: impl IntoIterator<Item = u32>, pixels: f32) -> Self {
        if !is_in_range(pixels) {
            self.error = Some(TilemapError::SortOffset(pixels));
        }
        self.edit(tiles, |details| details.sort_offset = pixels)
    }

    /// A tile's class, tags and properties, if its editor gave it anything.
    pub fn info(&self, tile: Tile) -> Option<&TileInfo> {
        Some(&self.details(tile.index())?.info)
    }

    /// The tile with this id in the editor's tileset of this name. A Tiled map numbers the tiles of
    /// all its tilesets together.
    pub fn find(&self, tileset: &str, id: u32) -> Option<Tile> {
        let index = self.sources.iter().find(|(name, _)| name == tileset)?.1.checked_add(id)?;
        self.sprite(index).map(|_| Tile::new(index))
    }

    #[cfg(feature = "app")]
    pub(crate) fn defs(&self) -> &Arc<Vec<TileDef>> {
        &self.tiles
    }

    #[inline]
    pub(crate) fn sprite(&self, index: u32) -> Option<&TileSprite> {
        self.tiles.get(index as usize)?.sprite.as_ref()
    }

    #[inline]
    pub(crate) fn details(&self, index: u32) -> Option<&TileDetails> {
        self.tiles.get(index as usize)?.details.as_deref()
    }

    /// Whether the tiles of both have the same places and colliders. It goes by value, since a tileset that
    /// was loaded from a save shares no memory with the game's own.
    pub(super) fn has_same_geometry(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tiles, &other.tiles)
            || (self.bounds, self.tiles.len()) == (other.bounds, other.tiles.len())
                && self
                    .tiles
                    .iter()
                    .zip(other.tiles.iter())
                    .all(|(own, other)| own.has_same_geometry(other))
    }

    fn edit(
        mut self,
        tiles: impl IntoIterator<Item = u32>,
        edit: impl Fn(&mut TileDetails),
    ) -> Self {
        for tile in tiles {
            match Arc::make_mut(&mut self.tiles).get_mut(tile as usize) {
                Some(def) => edit(def.details.get_or_insert_default()),
                None => return Self { error: Some(TilemapError::MissingTile(tile)), ..self },
            }
        }
        self
    }
}

impl std::fmt::Debug for Tileset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tileset({} tiles)", self.tiles.len())
    }
}
