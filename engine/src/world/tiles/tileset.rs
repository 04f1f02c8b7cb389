//! The tiles that a tilemap's cells can hold.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::assets::{Animation, ClipData, Properties, Texture, Textures, Tile};
use crate::base::math::{Color, Rect, Vec2, is_in_range, vec_in_range, vec2};
use crate::world::Collider;

/// A tile's picture, and where it lies.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TileSprite {
    pub(crate) texture: Texture,
    pub(crate) frame: [u16; 4],
    pub(crate) tint: Color,
    /// Half of the size at which it is drawn.
    #[serde(rename = "half")]
    pub(crate) half_size: Vec2,
    /// From its cell's bottom left corner.
    center: Vec2,
    /// How far the centre goes right and down when x and y are swapped, so that the corner stays.
    #[serde(rename = "swing")]
    diagonal_shift: f32,
}

impl TileSprite {
    /// A picture drawn at `size`, in the middle of `room` that stands on its cell's bottom left corner.
    pub(crate) fn new(
        texture: Texture,
        frame: [u16; 4],
        size: Vec2,
        room: Vec2,
        offset: Vec2,
    ) -> Self {
        let (center, swing) = (room * vec2(0.5, -0.5) + offset, (room.y - room.x) / 2.0);
        Self {
            texture,
            frame,
            tint: Color::WHITE,
            half_size: size / 2.0,
            center,
            diagonal_shift: swing,
        }
    }

    fn from_texture(texture: Texture, textures: &Textures) -> Option<Self> {
        let ([width, height], size) =
            (textures.region(texture)?.size, textures.size(texture).as_vec2());
        Some(Self::new(texture, [0, 0, width, height], size, size, Vec2::ZERO))
    }

    pub(crate) fn size_in_texels(&self) -> Vec2 {
        vec2(self.frame[2].into(), self.frame[3].into())
    }

    /// Its middle, for a picture whose x axis points along `x`.
    #[inline]
    pub(crate) fn center(&self, x: Vec2) -> Vec2 {
        if x.x == 0.0 { self.center + self.diagonal_shift } else { self.center }
    }
}

/// What an editor's user has attached to a tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TileInfo {
    /// Tiled's class, or the name of an IntGrid value.
    pub class: String,
    /// LDtk's enum tags.
    pub tags: Vec<String>,
    /// Tiled's properties. LDtk's custom data is the text `data`.
    pub properties: Properties,
}

/// What few tiles have.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TileDetails {
    /// Its frames are tiles' indices.
    #[serde(rename = "reel")]
    pub(crate) clip: Option<ClipData>,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) sort_offset: f32,
    pub(crate) info: TileInfo,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TileDef {
    #[serde(rename = "face")]
    pub(crate) sprite: Option<TileSprite>,
    pub(crate) details: Option<Box<TileDetails>>,
}

impl TileDef {
    /// Only one from a file can fail this.
    pub(super) fn is_valid(&self) -> bool {
        let face = |face: TileSprite| {
            vec_in_range(face.half_size)
                && vec_in_range(face.center)
                && is_in_range(face.diagonal_shift)
        };
        let details = |details: &TileDetails| {
            is_in_range(details.sort_offset)
                && details.clip.as_ref().is_none_or(ClipData::has_frames)
        };
        self.sprite.is_none_or(face) && self.details.as_deref().is_none_or(details)
    }
}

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
    /// All that any tile can cover, flipped or not, from its cell's bottom left corner.
    pub(super) bounds: Rect,
    pub(super) has_colliders: bool,
    /// Whether each tile is all of a texture.
    pub(super) whole_textures: bool,
    pub(crate) error: Option<String>,
}

impl Tileset {
    pub(crate) fn new(kinds: Vec<TileDef>, parts: Vec<(String, u32)>) -> Self {
        let faces = kinds.iter().filter_map(|kind| kind.sprite);
        let reaches = faces.map(|face| {
            Rect::from_corners(face.center, face.center + face.diagonal_shift)
                .expanded(face.half_size.max_element())
        });
        let mut details = kinds.iter().filter_map(|kind| kind.details.as_ref());
        Self {
            bounds: reaches.fold(Rect::default(), |all, one| all.union(one)),
            has_colliders: details.any(|details| !details.colliders.is_empty()),
            tiles: Arc::new(kinds),
            sources: parts.into(),
            whole_textures: false,
            error: None,
        }
    }

    /// Each texture at its own size.
    pub(crate) fn from_textures(tiles: &[Texture], textures: &Textures) -> Self {
        let kinds = tiles.iter().map(|&texture| TileDef {
            sprite: TileSprite::from_texture(texture, textures),
            details: None,
        });
        Self { whole_textures: true, ..Self::new(kinds.collect(), Vec::new()) }
    }

    /// With the sizes that its textures now have, if any has changed.
    pub(super) fn with_current_sizes(&self, textures: &Textures) -> Option<Self> {
        let now = |kind: &TileDef| {
            kind.sprite
                .and_then(|face| TileSprite::from_texture(face.texture, textures))
                .or(kind.sprite)
        };
        let changed =
            |kind: &TileDef| now(kind).map(|face| face.frame) != kind.sprite.map(|face| face.frame);
        (self.whole_textures && self.tiles.iter().any(changed)).then(|| {
            let kinds = self.tiles.iter().map(|kind| TileDef { sprite: now(kind), ..kind.clone() });
            Self { whole_textures: true, ..Self::new(kinds.collect(), Vec::new()) }
        })
    }

    /// Gives these tiles a collider, besides any that they have. Its shape is around the middle of a
    /// tile's picture and is flipped with it, unless it is [`Collider::cell`].
    pub fn collider(mut self, tiles: impl IntoIterator<Item = u32>, collider: Collider) -> Self {
        if let Err(fault) = collider.in_cell(|| Collider::circle(1.0)).pieces() {
            self.error = Some(format!("a tile's collider: {fault}"));
        }
        self.has_colliders = true;
        self.edit(tiles, |details| details.colliders.push(collider.clone()))
    }

    /// Makes a tile show others in turn. All of a scene's animated tiles keep time together.
    pub fn animation(mut self, tile: u32, animation: &Animation) -> Self {
        let reel = ClipData::new(animation, |frame| {
            Ok(self.sprite(frame).ok_or_else(|| self.missing_tile(frame))?.texture)
        });
        self.error =
            reel.as_ref().err().map(|fault| format!("a tile's animation: {fault}")).or(self.error);
        self.edit([tile], |details| details.clip = reel.clone().ok())
    }

    /// On a y-sorted layer, sorts these tiles as if they stood `pixels` lower: a tree's crown with its trunk.
    pub fn sort_offset(mut self, tiles: impl IntoIterator<Item = u32>, pixels: f32) -> Self {
        if !is_in_range(pixels) {
            self.error = Some(format!("a tile's sort offset is {pixels}"));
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

    #[inline]
    pub(crate) fn sprite(&self, index: u32) -> Option<&TileSprite> {
        self.tiles.get(index as usize)?.sprite.as_ref()
    }

    #[inline]
    pub(crate) fn details(&self, index: u32) -> Option<&TileDetails> {
        self.tiles.get(index as usize)?.details.as_deref()
    }

    pub(super) fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tiles, &other.tiles)
    }

    fn missing_tile(&self, tile: u32) -> String {
        format!("its tileset has no tile {tile}")
    }

    fn edit(
        mut self,
        tiles: impl IntoIterator<Item = u32>,
        edit: impl Fn(&mut TileDetails),
    ) -> Self {
        for tile in tiles {
            match Arc::make_mut(&mut self.tiles).get_mut(tile as usize) {
                Some(kind) => edit(kind.details.get_or_insert_default()),
                None => return Self { error: Some(self.missing_tile(tile)), ..self },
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
