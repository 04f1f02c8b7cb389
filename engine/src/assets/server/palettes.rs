//! From an editor's tilesets to the engine's, now that their images' sizes are known.

use super::solidity::{collider_from_shape, is_solid, with_properties};
use crate::assets::{
    Animation, ClipData, MAX_TILES, Texture, Textures, TileData, TilesetData, Value,
};
use crate::base::collections::get_or_grow;
use crate::base::error::FileError;
use crate::base::math::{Color, Repeat, UVec2, Vec2, direction, vec2};
use crate::world::{Collider, TileDef, TileDetails, TileInfo, TileSprite, Tileset};

/// The editor's tilesets that number their tiles together, and what the engine makes of them.
pub(super) struct ImportedTileset {
    pub(super) tileset: Tileset,
    sources: Vec<TilesetData>,
}

/// Makes one file's palettes. Errors are causes alone.
pub(super) struct TilesetImporter<'a> {
    pub(super) textures: &'a Textures,
    pub(super) images: &'a [Texture],
    /// In the palettes so far.
    pub(super) tile_count: u64,
}

impl ImportedTileset {
    /// The editor's tileset that a tile is from.
    pub(super) fn source_of(&self, index: u32) -> Option<&TilesetData> {
        self.sources[..self.sources.partition_point(|part| part.first_index <= index)].last()
    }
}

impl TilesetImporter<'_> {
    pub(super) fn import(&mut self, parts: Vec<TilesetData>) -> Result<ImportedTileset, FileError> {
        let mut kinds = Vec::new();
        for part in &parts {
            // A tileset whose image has grown ends where the next begins.
            kinds.resize(part.first_index as usize, TileDef::default());
            let own = self
                .tile_defs(part)
                .map_err(|cause| format!("its tileset {:?}: {cause}", part.name))?;
            kinds.extend(own);
        }
        self.tile_count += parts.last().map_or(0, |part| part.first_index.into());
        let names = parts.iter().map(|part| (part.name.clone(), part.first_index)).collect();
        Ok(ImportedTileset { tileset: Tileset::new(kinds, names), sources: parts })
    }

    fn tile_defs(&mut self, part: &TilesetData) -> Result<Vec<TileDef>, FileError> {
        let sheet = part.sheet.map(|(image, grid, count)| {
            (image, grid, count.unwrap_or(grid.count(self.textures.size(self.images[image]))))
        });
        let has_picture = |tile: &TileData| tile.image.is_some() || tile.color.is_some();
        let listed = part
            .tiles
            .iter()
            .rfind(|(_, tile)| has_picture(tile))
            .map_or(0, |(&id, _)| u64::from(id) + 1);
        let length = listed.max(sheet.map_or(0, |(.., count)| count.element_product().into()));
        self.tile_count += length;
        if u64::from(part.first_index) + length > MAX_TILES.into()
            || self.tile_count > 2 * u64::from(MAX_TILES)
        {
            return Err(format!("its tiles' numbers pass the limit of {MAX_TILES}").into());
        }
        let mut kinds: Vec<_> = (sheet.into_iter())
            .flat_map(|(image, grid, count)| {
                grid.corners(count).map(move |corner| (image, corner, grid.cell))
            })
            .map(|(image, corner, size)| TileDef {
                sprite: self.tile_image(part, image, corner, size),
                details: None,
            })
            .collect();
        for (&id, tile) in part.tiles.iter().filter(|(_, tile)| has_picture(tile)) {
            get_or_grow(&mut kinds, id as usize, TileDef::default()).sprite = match tile.image {
                Some((image, Some([x, y, width, height]))) => {
                    self.tile_image(part, image, [x, y].into(), [width, height].into())
                }
                Some((image, None)) => self.tile_image(
                    part,
                    image,
                    UVec2::ZERO,
                    self.textures.size(self.images[image]),
                ),
                None => Some(solid_color(
                    tile.color.unwrap_or_default(),
                    part.drawn_size.unwrap_or_default(),
                )),
            };
        }
        for (&id, tile) in &part.tiles {
            if let Some(face) = kinds.get(id as usize).and_then(|kind| kind.sprite) {
                kinds[id as usize].details =
                    Some(Box::new(tile_details(part, (id, tile), &face, &kinds)));
            }
        }
        Ok(kinds)
    }

    /// The face of a part of an image. What the image's edge cuts off is left out.
    fn tile_image(
        &self,
        part: &TilesetData,
        image: usize,
        corner: UVec2,
        size: UVec2,
    ) -> Option<TileSprite> {
        let texture = self.images[image];
        let kept = Some(size.min(self.textures.size(texture).saturating_sub(corner)))
            .filter(|kept| kept.min_element() > 0)?;
        let room = part.drawn_size.unwrap_or(size.as_vec2());
        let scale = fit_scale(part, room, size.as_vec2());
        let offset = (part.offset - (size - kept).as_vec2() / 2.0) * scale;
        let frame = [corner.x, corner.y, kept.x, kept.y].map(|number| number as u16);
        Some(TileSprite::new(texture, frame, kept.as_vec2() * scale, room, offset))
    }
}

/// The scale at which a picture of `size` fills `room`.
pub(super) fn fit_scale(part: &TilesetData, room: Vec2, size: Vec2) -> Vec2 {
    if part.keeps_aspect { Vec2::splat((room / size).min_element()) } else { room / size }
}

fn solid_color(color: Color, size: Vec2) -> TileSprite {
    let mut face = TileSprite::new(Texture::WHITE, [0, 0, 1, 1], size, size, Vec2::ZERO);
    face.tint = color;
    face
}

fn tile_details(
    part: &TilesetData,
    (id, tile): (u32, &TileData),
    face: &TileSprite,
    kinds: &[TileDef],
) -> TileDetails {
    let frames =
        tile.frames.iter().map(|&(id, seconds)| (id.saturating_add(part.first_index), seconds));
    let texture_of = |index: u32| {
        let face = kinds.get((index - part.first_index) as usize).and_then(|kind| kind.sprite);
        face.map(|face| face.texture).ok_or(
            format!("its animation names the tile {}, which is missing", index - part.first_index)
                .into(),
        )
    };
    let reel = (!tile.frames.is_empty())
        .then(|| ClipData::new(&Animation::timed(frames).repeat(Repeat::Loop), texture_of));
    // Tiled leaves such an animation in a tileset that has been cropped, where no map may even use it.
    let warn = |cause| log::warn!("tile {id} of the tileset {:?} stands still: {cause}", part.name);
    TileDetails {
        clip: reel.and_then(|reel| reel.map_err(warn).ok()),
        colliders: tile_colliders(part, tile, face.size_in_texels(), |point| {
            point * face.half_size * 2.0 / face.size_in_texels()
        }),
        sort_offset: tile.properties.float("sort_offset").unwrap_or(0.0).clamp(-1e9, 1e9),
        info: TileInfo {
            class: tile.class.clone(),
            tags: tile.tags.clone(),
            properties: tile.properties.clone(),
        },
    }
}

/// A tile's colliders, around the middle of its picture of `size` and then moved by a linear `map`.
pub(super) fn tile_colliders(
    part: &TilesetData,
    tile: &TileData,
    size: Vec2,
    map: impl Fn(Vec2) -> Vec2,
) -> Vec<Collider> {
    let mut properties = tile.properties.clone();
    for (tag, name) in [("Solid", "solid"), ("OneWay", "one_way"), ("Sensor", "sensor")] {
        let tagged = tile.tags.iter().any(|own| own.replace('_', "").eq_ignore_ascii_case(tag));
        properties.0.extend(tagged.then(|| (name.into(), Value::Bool(true))));
    }
    let corner = vec2(0.0, part.isometric_height.map_or(0.0, |cell| size.y - cell)) - size / 2.0;
    let shapes = tile.shapes.iter().filter_map(|shape| {
        let facing = direction(shape.rotation);
        let collider = collider_from_shape(
            &shape.shape.transformed(|point| map(facing.rotate(point))),
            map(corner + shape.position),
        )?;
        let collider = with_properties(with_properties(collider, &properties), &shape.properties);
        let fault = |fault| {
            log::warn!("a shape of a tile in the tileset {:?} is left out: {fault}", part.name)
        };
        collider.pieces().map_err(fault).is_ok().then_some(collider)
    });
    match is_solid(&properties) {
        Some(false) => Vec::new(),
        Some(true) if tile.shapes.is_empty() => {
            vec![with_properties(Collider::cell(), &properties)]
        }
        _ => shapes.collect(),
    }
}
