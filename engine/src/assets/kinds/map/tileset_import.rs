//! Converting an editor's tilesets into the engine's, once the sizes of their images are known.

use serde::{Deserialize, Serialize};

use super::colliders::{collider_from_shape, is_solid, with_properties};
use crate::assets::{
    Animation, ClipData, MAX_TILES, Texture, Textures, TileData, TilesetData, Value,
};
use crate::base::collections::get_or_grow;
use crate::base::error::FileError;
use crate::base::math::{Color, Repeat, UVec2, Vec2, direction, vec2};
use crate::world::{Collider, TileDef, TileDetails, TileInfo, TileSprite, Tileset};

/// A group of editor tilesets that share one range of tile indices, and the engine's tileset made from
/// them.
pub(super) struct ImportedTileset {
    pub(super) tileset: Tileset,
    pub(super) numbering: TileNumbering,
    sources: Vec<TilesetData>,
}

/// How the tiles of a group are numbered. The names of the fields are stored in saves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TileNumbering {
    /// The name of each of the editor's tilesets, and the index of its first tile.
    pub(super) tilesets: Vec<(String, u32)>,
    pub(crate) count: u32,
}

impl TileNumbering {
    /// The index in `new` of the tile that has `index` here. One whose tileset is gone keeps its index.
    pub(crate) fn renumber(&self, index: u32, new: &Self) -> u32 {
        let renumbered = || {
            let at = self.tilesets.iter().rposition(|&(_, first)| first <= index)?;
            let (name, first) = &self.tilesets[at];
            let namesakes = self.tilesets[..at].iter().filter(|(other, _)| other == name).count();
            let (_, new_first) =
                new.tilesets.iter().filter(|(other, _)| other == name).nth(namesakes)?;
            new_first.checked_add(index - first)
        };
        renumbered().unwrap_or(index)
    }
}

/// Imports the tileset groups of one file.
pub(super) struct TilesetImporter<'a> {
    pub(super) textures: &'a Textures,
    pub(super) images: &'a [Texture],
    /// The tiles in all the groups so far, which count towards a limit for the whole file.
    pub(super) tile_count: u64,
}

impl ImportedTileset {
    /// The editor's tileset that a tile is from.
    pub(super) fn source_of(&self, index: u32) -> Option<&TilesetData> {
        self.sources[..self.sources.partition_point(|source| source.first_index <= index)].last()
    }
}

impl TilesetImporter<'_> {
    pub(super) fn import(
        &mut self,
        sources: Vec<TilesetData>,
    ) -> Result<ImportedTileset, FileError> {
        let mut defs = Vec::new();
        for source in &sources {
            // A tileset whose image has grown ends where the next begins.
            defs.resize(source.first_index as usize, TileDef::default());
            let source_defs = self
                .tile_defs(source)
                .map_err(|cause| cause.context(format_args!("its tileset {:?}", source.name)))?;
            defs.extend(source_defs);
        }
        self.tile_count += sources.last().map_or(0, |source| source.first_index.into());
        let names: Vec<_> =
            sources.iter().map(|source| (source.name.clone(), source.first_index)).collect();
        let numbering = TileNumbering { tilesets: names.clone(), count: defs.len() as u32 };
        Ok(ImportedTileset { tileset: Tileset::new(defs, names), numbering, sources })
    }

    fn tile_defs(&mut self, source: &TilesetData) -> Result<Vec<TileDef>, FileError> {
        let sheet = source.sheet.map(|(image, grid, count)| {
            (image, grid, count.unwrap_or(grid.count(self.textures.size(self.images[image]))))
        });
        let has_sprite = |tile: &TileData| tile.image.is_some() || tile.color.is_some();
        let listed = source
            .tiles
            .iter()
            .rfind(|(_, tile)| has_sprite(tile))
            .map_or(0, |(&id, _)| u64::from(id) + 1);
        let length = listed.max(sheet.map_or(0, |(.., count)| count.element_product().into()));
        self.tile_count += length;
        if u64::from(source.first_index) + length > MAX_TILES.into()
            || self.tile_count > 2 * u64::from(MAX_TILES)
        {
            return Err(FileError::too_large(format!(
                "its tiles' numbers pass the limit of {MAX_TILES}"
            )));
        }
        let mut defs: Vec<_> = (sheet.into_iter())
            .flat_map(|(image, grid, count)| {
                grid.corners(count).map(move |corner| (image, corner, grid.cell))
            })
            .map(|(image, corner, size)| TileDef {
                sprite: self.tile_sprite(source, image, corner, size),
                details: None,
            })
            .collect();
        for (&id, tile) in source.tiles.iter().filter(|(_, tile)| has_sprite(tile)) {
            get_or_grow(&mut defs, id as usize, TileDef::default()).sprite = match tile.image {
                Some((image, Some([x, y, width, height]))) => {
                    self.tile_sprite(source, image, [x, y].into(), [width, height].into())
                }
                Some((image, None)) => self.tile_sprite(
                    source,
                    image,
                    UVec2::ZERO,
                    self.textures.size(self.images[image]),
                ),
                None => Some(solid_color(
                    tile.color.unwrap_or_default(),
                    source.drawn_size.unwrap_or_default(),
                )),
            };
        }
        for (&id, tile) in &source.tiles {
            if let Some(sprite) = defs.get(id as usize).and_then(|def| def.sprite) {
                defs[id as usize].details =
                    Some(Box::new(tile_details(source, (id, tile), &sprite, &defs)));
            }
        }
        Ok(defs)
    }

    /// The sprite of a rectangle in an image, cropped to the image's edges.
    fn tile_sprite(
        &self,
        source: &TilesetData,
        image: usize,
        corner: UVec2,
        size: UVec2,
    ) -> Option<TileSprite> {
        let texture = self.images[image];
        let cropped = Some(size.min(self.textures.size(texture).saturating_sub(corner)))
            .filter(|cropped| cropped.min_element() > 0)?;
        let target = source.drawn_size.unwrap_or(size.as_vec2());
        let scale = fit_scale(source, target, size.as_vec2());
        let offset = (source.offset - (size - cropped).as_vec2() / 2.0) * scale;
        let frame = [corner.x, corner.y, cropped.x, cropped.y].map(|number| number as u16);
        Some(TileSprite::new(texture, frame, cropped.as_vec2() * scale, target, offset))
    }
}

/// The scale at which an image of `size` fills `target`.
pub(super) fn fit_scale(source: &TilesetData, target: Vec2, size: Vec2) -> Vec2 {
    if source.keeps_aspect { Vec2::splat((target / size).min_element()) } else { target / size }
}

fn solid_color(color: Color, size: Vec2) -> TileSprite {
    let mut sprite = TileSprite::new(Texture::WHITE, [0, 0, 1, 1], size, size, Vec2::ZERO);
    sprite.tint = color;
    sprite
}

fn tile_details(
    source: &TilesetData,
    (id, tile): (u32, &TileData),
    sprite: &TileSprite,
    defs: &[TileDef],
) -> TileDetails {
    let frames =
        tile.frames.iter().map(|&(id, seconds)| (id.saturating_add(source.first_index), seconds));
    let texture_of = |index: u32| {
        let sprite = defs.get((index - source.first_index) as usize).and_then(|def| def.sprite);
        sprite.map(|sprite| sprite.texture).ok_or_else(|| {
            FileError::damaged(format!(
                "its animation names the tile {}, which is missing",
                index - source.first_index
            ))
        })
    };
    let clip = (!tile.frames.is_empty())
        .then(|| ClipData::new(&Animation::timed(frames).repeat(Repeat::Loop), texture_of));
    // Tiled leaves such an animation in a tileset that has been cropped, where no map may even use it.
    let warn =
        |cause| log::warn!("tile {id} of the tileset {:?} stands still: {cause}", source.name);
    TileDetails {
        clip: clip.and_then(|clip| clip.map_err(warn).ok()),
        colliders: tile_colliders(source, tile, sprite.size_in_texels(), |point| {
            point * sprite.half_size * 2.0 / sprite.size_in_texels()
        }),
        sort_offset: tile.properties.float("sort_offset").unwrap_or(0.0).clamp(-1e9, 1e9),
        info: TileInfo {
            class: tile.class.clone(),
            tags: tile.tags.clone(),
            properties: tile.properties.clone(),
        },
    }
}

/// A tile's colliders, relative to the centre of its image of `size`, and then mapped by the linear
/// `transform`.
pub(super) fn tile_colliders(
    source: &TilesetData,
    tile: &TileData,
    size: Vec2,
    transform: impl Fn(Vec2) -> Vec2,
) -> Vec<Collider> {
    let mut properties = tile.properties.clone();
    for (tag, name) in [("Solid", "solid"), ("OneWay", "one_way"), ("Sensor", "sensor")] {
        let tagged = tile.tags.iter().any(|given| given.replace('_', "").eq_ignore_ascii_case(tag));
        properties.0.extend(tagged.then(|| (name.into(), Value::Bool(true))));
    }
    let corner = vec2(0.0, source.isometric_height.map_or(0.0, |cell| size.y - cell)) - size / 2.0;
    let shapes = tile.shapes.iter().filter_map(|shape| {
        let facing = direction(shape.rotation);
        let collider = collider_from_shape(
            &shape.shape.transformed(|point| transform(facing.rotate(point))),
            transform(corner + shape.position),
        )?;
        let collider = with_properties(with_properties(collider, &properties), &shape.properties);
        let warn = |cause| {
            log::warn!("a shape of a tile in the tileset {:?} is left out: {cause}", source.name)
        };
        collider.pieces().map_err(warn).is_ok().then_some(collider)
    });
    match is_solid(&properties) {
        Some(false) => Vec::new(),
        Some(true) if tile.shapes.is_empty() => {
            vec![with_properties(Collider::cell(), &properties)]
        }
        _ => shapes.collect(),
    }
}
