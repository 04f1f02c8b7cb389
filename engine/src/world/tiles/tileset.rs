//! The tiles that a tilemap's cells can hold.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::assets::{Animation, Properties, Reel, Texture, Textures, Tile};
use crate::base::math::{Color, Rect, Vec2, are_sane, is_sane, vec2};
use crate::world::Collider;

/// A tile's picture, and where it lies.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Face {
    pub(crate) texture: Texture,
    pub(crate) frame: [u16; 4],
    pub(crate) tint: Color,
    /// Half of the size at which it is drawn.
    pub(crate) half: Vec2,
    /// From its cell's bottom left corner.
    center: Vec2,
    /// How far the centre goes right and down when x and y are swapped, so that the corner stays.
    swing: f32,
}

impl Face {
    /// A picture drawn at `size`, in the middle of `room` that stands on its cell's bottom left corner.
    pub(crate) fn new(
        texture: Texture,
        frame: [u16; 4],
        size: Vec2,
        room: Vec2,
        offset: Vec2,
    ) -> Self {
        let (center, swing) = (room * vec2(0.5, -0.5) + offset, (room.y - room.x) / 2.0);
        Self { texture, frame, tint: Color::WHITE, half: size / 2.0, center, swing }
    }

    fn whole(texture: Texture, textures: &Textures) -> Option<Self> {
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
        if x.x == 0.0 { self.center + self.swing } else { self.center }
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
pub(crate) struct Details {
    /// Its frames are tiles' indices.
    pub(crate) reel: Option<Reel>,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) sort_offset: f32,
    pub(crate) info: TileInfo,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Kind {
    pub(crate) face: Option<Face>,
    pub(crate) details: Option<Box<Details>>,
}

impl Kind {
    /// Only one from a file can fail this.
    pub(super) fn is_sound(&self) -> bool {
        let face = |face: Face| are_sane(face.half) && are_sane(face.center) && is_sane(face.swing);
        let details = |details: &Details| {
            is_sane(details.sort_offset) && details.reel.as_ref().is_none_or(Reel::has_beats)
        };
        self.face.is_none_or(face) && self.details.as_deref().is_none_or(details)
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
    pub(super) kinds: Arc<Vec<Kind>>,
    /// The editor's tilesets that it is made of, and the index at which each begins.
    pub(super) parts: Arc<[(String, u32)]>,
    /// All that any tile can cover, flipped or not, from its cell's bottom left corner.
    pub(super) reach: Rect,
    pub(super) has_colliders: bool,
    /// Whether each tile is all of a texture.
    pub(super) of_textures: bool,
    pub(crate) fault: Option<String>,
}

impl Tileset {
    pub(crate) fn new(kinds: Vec<Kind>, parts: Vec<(String, u32)>) -> Self {
        let faces = kinds.iter().filter_map(|kind| kind.face);
        let reaches = faces.map(|face| {
            Rect::from_corners(face.center, face.center + face.swing)
                .expanded(face.half.max_element())
        });
        let mut details = kinds.iter().filter_map(|kind| kind.details.as_ref());
        Self {
            reach: reaches.fold(Rect::default(), |all, one| all.union(one)),
            has_colliders: details.any(|details| !details.colliders.is_empty()),
            kinds: Arc::new(kinds),
            parts: parts.into(),
            of_textures: false,
            fault: None,
        }
    }

    /// Each texture at its own size.
    pub(crate) fn of_textures(tiles: &[Texture], textures: &Textures) -> Self {
        let kinds = tiles
            .iter()
            .map(|&texture| Kind { face: Face::whole(texture, textures), details: None });
        Self { of_textures: true, ..Self::new(kinds.collect(), Vec::new()) }
    }

    /// With the sizes that its textures now have, if any has changed.
    pub(super) fn refitted(&self, textures: &Textures) -> Option<Self> {
        let now = |kind: &Kind| {
            kind.face.and_then(|face| Face::whole(face.texture, textures)).or(kind.face)
        };
        let changed =
            |kind: &Kind| now(kind).map(|face| face.frame) != kind.face.map(|face| face.frame);
        (self.of_textures && self.kinds.iter().any(changed)).then(|| {
            let kinds = self.kinds.iter().map(|kind| Kind { face: now(kind), ..kind.clone() });
            Self { of_textures: true, ..Self::new(kinds.collect(), Vec::new()) }
        })
    }

    /// Gives these tiles a collider, besides any that they have. Its shape is around the middle of a
    /// tile's picture and is flipped with it, unless it is [`Collider::cell`].
    pub fn collider(mut self, tiles: impl IntoIterator<Item = u32>, collider: Collider) -> Self {
        if let Err(fault) = collider.in_cell(|| Collider::circle(1.0)).pieces() {
            self.fault = Some(format!("a tile's collider: {fault}"));
        }
        self.has_colliders = true;
        self.edit(tiles, |details| details.colliders.push(collider.clone()))
    }

    /// Makes a tile show others in turn. All of a scene's animated tiles keep time together.
    pub fn animation(mut self, tile: u32, animation: &Animation) -> Self {
        let reel = Reel::new(animation, |frame| {
            Ok(self.face(frame).ok_or_else(|| self.lack(frame))?.texture)
        });
        self.fault =
            reel.as_ref().err().map(|fault| format!("a tile's animation: {fault}")).or(self.fault);
        self.edit([tile], |details| details.reel = reel.clone().ok())
    }

    /// On a y-sorted layer, sorts these tiles as if they stood `pixels` lower: a tree's crown with its trunk.
    pub fn sort_offset(mut self, tiles: impl IntoIterator<Item = u32>, pixels: f32) -> Self {
        if !is_sane(pixels) {
            self.fault = Some(format!("a tile's sort offset is {pixels}"));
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
        let index = self.parts.iter().find(|(name, _)| name == tileset)?.1.checked_add(id)?;
        self.face(index).map(|_| Tile::new(index))
    }

    #[inline]
    pub(crate) fn face(&self, index: u32) -> Option<&Face> {
        self.kinds.get(index as usize)?.face.as_ref()
    }

    #[inline]
    pub(crate) fn details(&self, index: u32) -> Option<&Details> {
        self.kinds.get(index as usize)?.details.as_deref()
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.kinds, &other.kinds)
    }

    fn lack(&self, tile: u32) -> String {
        format!("its tileset has no tile {tile}")
    }

    fn edit(mut self, tiles: impl IntoIterator<Item = u32>, edit: impl Fn(&mut Details)) -> Self {
        for tile in tiles {
            match Arc::make_mut(&mut self.kinds).get_mut(tile as usize) {
                Some(kind) => edit(kind.details.get_or_insert_default()),
                None => return Self { fault: Some(self.lack(tile)), ..self },
            }
        }
        self
    }
}

impl std::fmt::Debug for Tileset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tileset({} tiles)", self.kinds.len())
    }
}
