//! One tile of a tileset: its image, animation, colliders and properties.

use serde::{Deserialize, Serialize};

use crate::assets::{ClipData, Properties, Texture, Textures};
use crate::base::math::{Color, Vec2, is_in_range, vec_in_range, vec2};
use crate::world::Collider;

/// A tile's image, and where it is drawn relative to its cell.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TileSprite {
    pub(crate) texture: Texture,
    pub(crate) frame: [u16; 4],
    pub(crate) tint: Color,
    /// Half of the size at which it is drawn.
    #[serde(rename = "half")]
    pub(crate) half_size: Vec2,
    /// From its cell's bottom left corner.
    pub(super) center: Vec2,
    /// How far a diagonal flip moves the centre right and down, so that the bottom left corner
    /// stays in place.
    #[serde(rename = "swing")]
    pub(super) diagonal_shift: f32,
}

impl TileSprite {
    /// An image drawn at `size`, centred in a box of the size `frame_box` that stands on its cell's
    /// bottom left corner.
    pub(crate) fn new(
        texture: Texture,
        frame: [u16; 4],
        size: Vec2,
        frame_box: Vec2,
        offset: Vec2,
    ) -> Self {
        let (center, diagonal_shift) =
            (frame_box * vec2(0.5, -0.5) + offset, (frame_box.y - frame_box.x) / 2.0);
        Self { texture, frame, tint: Color::WHITE, half_size: size / 2.0, center, diagonal_shift }
    }

    pub(super) fn from_texture(texture: Texture, textures: &Textures) -> Option<Self> {
        let ([width, height], size) =
            (textures.region(texture)?.size, textures.size(texture).as_vec2());
        Some(Self::new(texture, [0, 0, width, height], size, size, Vec2::ZERO))
    }

    pub(crate) fn size_in_texels(&self) -> Vec2 {
        vec2(self.frame[2].into(), self.frame[3].into())
    }

    /// Its centre, when the image's x axis points along `x`.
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

/// The data that most tiles lack, which is boxed to keep [`TileDef`] small.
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
    pub(super) fn has_same_geometry(&self, other: &Self) -> bool {
        let place = |def: &Self| def.sprite.map(|sprite| (sprite.center, sprite.diagonal_shift));
        let colliders = [self, other]
            .map(|def| def.details.as_ref().map_or(&[][..], |details| &details.colliders));
        place(self) == place(other)
            && colliders[0].len() == colliders[1].len()
            && colliders[0].iter().zip(colliders[1]).all(|(own, other)| own.is_same_as(other))
    }

    /// Only a tile from a damaged save can fail this.
    pub(super) fn is_valid(&self) -> bool {
        let sprite = |sprite: TileSprite| {
            vec_in_range(sprite.half_size)
                && vec_in_range(sprite.center)
                && is_in_range(sprite.diagonal_shift)
        };
        let details = |details: &TileDetails| {
            is_in_range(details.sort_offset)
                && details.clip.as_ref().is_none_or(ClipData::has_frames)
        };
        self.sprite.is_none_or(sprite) && self.details.as_deref().is_none_or(details)
    }
}
