//! Building a map prefab: a map with its images loaded and its tiles checked, ready to be spawned.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::tileset_import::{
    ImportedTileset, TileNumbering, TilesetImporter, fit_scale, tile_colliders,
};
use crate::assets::kinds::document::LoadedDocument;
use crate::assets::{
    Animation, Clip, ClipData, ImageFill, LayerContent, LayerData, MapData, MapInfo, MapObjectData,
    MapVisual, Shape, Texture, Tile, TileGrid, TilesetData, Tiling,
};
use crate::base::error::FileError;
use crate::base::math::{Rect, UVec2, Vec2, angle_of, uvec2, vec2};
use crate::draw::{Frame, NineSlice, Sprite};
use crate::render::RenderAssets;
use crate::world::{Collider, Tilemap, Tileset};

/// The template from which a map is spawned.
pub(crate) struct MapPrefab {
    pub(crate) info: MapInfo,
    /// Of all the text that its file was read from, and the sizes of its images.
    pub(crate) fingerprint: u64,
    /// The background sprites, each drawn at the map's origin.
    pub(crate) backdrop: Vec<Sprite>,
    pub(crate) layers: Vec<LayerPrefab>,
}

pub(crate) struct LayerPrefab {
    /// Its cells and objects have moved to the fields below, so its content only tells the type of
    /// layer.
    pub(crate) data: LayerData,
    /// The layer's tilemap. An IntGrid layer with auto-layer rules has a second one for the tiles that
    /// they place.
    pub(crate) tilemaps: Vec<Tilemap>,
    /// For each of the tilemaps.
    pub(crate) numbering: Vec<TileNumbering>,
    pub(crate) objects: Vec<ObjectPrefab>,
}

pub(crate) struct ObjectPrefab {
    pub(crate) data: MapObjectData,
    pub(crate) sprite: Option<Sprite>,
    /// What shows in place of the sprite, and the area that it fills.
    pub(crate) nine_slice: Option<(Rect, NineSlice)>,
    pub(crate) clip: Option<Clip>,
    /// The collision shapes of its tile.
    pub(crate) colliders: Vec<Collider>,
}

/// All that the clip of an animated tile object is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::assets::kinds) struct TileAnimation {
    /// The name of its tileset, and its id there.
    pub(super) tile: (String, u32),
    size: UVec2,
    /// The id of each frame's tile and the bits of its seconds, with the image and the part of that which it shows.
    frames: Vec<(u32, u32, Texture, [u16; 4])>,
}

/// Builds the prefabs of one file.
pub(super) struct PrefabBuilder<'a> {
    tilesets: Vec<ImportedTileset>,
    render: &'a mut RenderAssets,
    document: &'a mut LoadedDocument,
    /// The clips made so far, by tileset group and tile index.
    clips: FxHashMap<(usize, u32), Clip>,
    /// Those of the file's earlier versions. A reload takes the ones that still fit, since no clip is freed before its file is.
    old_clips: FxHashMap<&'a TileAnimation, Clip>,
}

impl<'a> PrefabBuilder<'a> {
    pub(super) fn new(
        groups: Vec<Vec<TilesetData>>,
        render: &'a mut RenderAssets,
        old: &'a LoadedDocument,
        document: &'a mut LoadedDocument,
    ) -> Result<Self, FileError> {
        let mut importer =
            TilesetImporter { textures: &render.textures, images: &document.images, tile_count: 0 };
        let tilesets =
            groups.into_iter().map(|sources| importer.import(sources)).collect::<Result<_, _>>()?;
        let old_clips = old.tile_clips.iter().map(|(clip, animation)| (animation, *clip)).collect();
        Ok(Self { tilesets, render, document, clips: FxHashMap::default(), old_clips })
    }

    pub(super) fn map(
        &mut self,
        MapData { info, backdrop, layers }: MapData,
        fingerprint: u64,
    ) -> Result<MapPrefab, FileError> {
        // Only LDtk levels have a backdrop. Their file holds several, so its errors name the level.
        let level =
            if backdrop.is_empty() { String::new() } else { format!("level {:?}: ", info.name) };
        let layers = layers.into_iter().map(|layer| {
            let name = layer.name.clone();
            self.layer(layer).map_err(|cause| cause.context(format_args!("{level}layer {name:?}")))
        });
        let layers = layers.collect::<Result<_, _>>()?;
        Ok(MapPrefab {
            info,
            fingerprint,
            layers,
            backdrop: backdrop.into_iter().filter_map(|visual| self.sprite(visual)).collect(),
        })
    }

    fn layer(&mut self, mut data: LayerData) -> Result<LayerPrefab, FileError> {
        let (mut tilemaps, mut object_prefabs) = (Vec::new(), Vec::new());
        match &mut data.content {
            LayerContent::Tiles { tiling, group, cells } => {
                tilemaps.push(self.tilemap(*tiling, *group, cells, (&data.name, true)))
            }
            LayerContent::IntGrid { tiling, group, cells, tiles } => {
                tilemaps.push(self.tilemap(*tiling, *group, cells, (&data.name, false)));
                if let Some((group, cells)) = tiles {
                    tilemaps.push(self.tilemap(*tiling, *group, cells, (&data.name, true)));
                }
            }
            LayerContent::Image { image: Some(image), repeat } => {
                let texture = self.document.images[*image];
                let size = self.render.textures.size(texture).as_vec2();
                let tileset = Tileset::from_textures(&[texture], &self.render.textures);
                let numbering = TileNumbering { tilesets: Vec::new(), count: 1 };
                tilemaps.push((Tilemap::repeating(tileset, size, *repeat), numbering));
            }
            LayerContent::Image { .. } => {}
            LayerContent::Objects { objects, .. } => {
                for object in objects.drain(..) {
                    let id = object.id.clone();
                    object_prefabs.push(
                        self.object(object)
                            .map_err(|cause| cause.context(format_args!("object {id}")))?,
                    );
                }
            }
        }
        let (tilemaps, numbering) = tilemaps.into_iter().unzip();
        Ok(LayerPrefab { data, tilemaps, numbering, objects: object_prefabs })
    }

    /// Takes a layer's cells. A `visible` layer loses those whose tiles have no sprite, with a warning.
    fn tilemap(
        &self,
        tiling: Tiling,
        group: usize,
        cells: &mut TileGrid,
        (name, visible): (&str, bool),
    ) -> (Tilemap, TileNumbering) {
        let mut map = Tilemap::new(self.tilesets[group].tileset.clone(), tiling).visible(visible);
        map.cells = take(cells);
        let is_missing = |tile: &Tile| visible && map.tileset.sprite(tile.index()).is_none();
        let any_missing =
            map.cells.chunks().any(|(_, chunk)| chunk.tiles.iter().flatten().any(is_missing));
        let stale: Vec<_> =
            map.tiles().take_while(|_| any_missing).filter(|(_, tile)| is_missing(tile)).collect();
        if let Some(&(cell, tile)) = stale.first() {
            let (count, cause) = (stale.len(), self.missing_tile(group, tile));
            log::warn!(
                "the layer {name:?} has cells that are left empty, {count} in all; in the first, {cell}, {cause}"
            );
        }
        stale.into_iter().for_each(|(cell, _)| map.set(cell, None));
        (map, self.tilesets[group].numbering.clone())
    }

    fn missing_tile(&self, group: usize, tile: Tile) -> FileError {
        match self.tilesets[group].source_of(tile.index()) {
            Some(source) => FileError::damaged(format!(
                "the tileset {:?} has no tile {}",
                source.name,
                tile.index() - source.first_index
            )),
            None => FileError::damaged(format!("the tile {} is in no tileset", tile.index() + 1)),
        }
    }

    /// An object that shows no tile of Tiled's.
    fn plain_object(&self, data: MapObjectData) -> ObjectPrefab {
        let sprite = data.visual.and_then(|visual| self.sprite(visual));
        let nine_slice = match (data.visual, sprite) {
            (
                Some(MapVisual::ImageRegion {
                    area,
                    fill: ImageFill::NineSlice([left, top, right, bottom]),
                    ..
                }),
                Some(sprite),
            ) => Some((
                area,
                NineSlice::new(sprite, 0).borders(left, top, right, bottom).tiled(true),
            )),
            _ => None,
        };
        ObjectPrefab { data, sprite, nine_slice, clip: None, colliders: Vec::new() }
    }

    fn object(&mut self, mut data: MapObjectData) -> Result<ObjectPrefab, FileError> {
        let Some(MapVisual::Tile { group, tile, pivot, hexagonal }) = data.visual else {
            return Ok(self.plain_object(data));
        };
        let (imported, index) = (&self.tilesets[group], tile.index());
        let Some((tile_sprite, source)) =
            imported.tileset.sprite(index).zip(imported.source_of(index))
        else {
            log::warn!("the object {} shows nothing: {}", data.id, self.missing_tile(group, tile));
            if let Shape::Rect(area) = &mut data.shape {
                *area = area.translated(-pivot * area.size());
            }
            return Ok(self.plain_object(MapObjectData { visual: None, ..data }));
        };
        let texels = tile_sprite.size_in_texels();
        let object_size = if let Shape::Rect(area) = data.shape { area.size() } else { Vec2::ZERO };
        let size = Vec2::select(object_size.cmpgt(Vec2::ZERO), object_size, texels);
        let bounds =
            Rect { min: Vec2::ZERO, max: size }.translated(-source.pivot.unwrap_or(pivot) * size);
        let scale = fit_scale(source, size, texels);
        // A rotated tile rotates its object.
        let [x, y] = tile.axes(hexagonal);
        let facing = if x.y == 0.0 { Vec2::X } else { x };
        let (flip_x, flip_y) = (facing.dot(x) < 0.0, facing.perp_dot(y) < 0.0);
        let center = bounds.center()
            + source.offset * scale
            + if x.x == 0.0 { (size.y - size.x) / 2.0 } else { 0.0 };
        let area = Rect::from_center_size(
            vec2(facing.dot(center), facing.perp_dot(center)),
            texels * scale,
        );
        data.rotation += angle_of(facing);
        let [x, y, width, height] = tile_sprite.frame.map(u32::from);
        let sprite = fit_to_area(
            Sprite::new(tile_sprite.texture)
                .frame(Frame { x, y, width, height })
                .flip_x(flip_x)
                .flip_y(flip_y),
            area,
        );
        let signs = Vec2::select([flip_x, flip_y].into(), -scale, scale);
        let shapes =
            source.tiles.get(&(index - source.first_index)).filter(|tile| !tile.shapes.is_empty());
        let shapes = shapes.map_or_else(Vec::new, |tile| {
            tile_colliders(source, tile, texels, |point| point * signs)
        });
        data.shape = Shape::Rect(area);
        let colliders = shapes.into_iter().map(|shape| shape.translated(area.center())).collect();
        Ok(ObjectPrefab {
            data,
            sprite: Some(sprite),
            nine_slice: None,
            colliders,
            clip: self.clip(group, index, uvec2(width, height))?,
        })
    }

    /// The clip of a tile, if it is animated. Its frames are cropped or padded to `size`.
    fn clip(&mut self, group: usize, index: u32, size: UVec2) -> Result<Option<Clip>, FileError> {
        let imported = &self.tilesets[group];
        let source = imported.source_of(index);
        let frames = source.and_then(|source| {
            Some((source.first_index, &source.tiles.get(&(index - source.first_index))?.frames))
        });
        let Some((first, frames)) = frames
            .filter(|_| imported.tileset.details(index).is_some_and(|tile| tile.clip.is_some()))
        else {
            return Ok(None);
        };
        if let Some(&clip) = self.clips.get(&(group, index)) {
            return Ok(Some(clip));
        }
        let sprite_of = |id: u32| {
            let sprite = imported.tileset.sprite(first + id);
            sprite.ok_or_else(|| FileError::damaged("its animation names a tile that is missing"))
        };
        let describe = |&(id, seconds): &(u32, f32)| {
            sprite_of(id).map(|sprite| (id, seconds.to_bits(), sprite.texture, sprite.frame))
        };
        let animation = TileAnimation {
            tile: (source.map(|source| source.name.clone()).unwrap_or_default(), index - first),
            size,
            frames: frames.iter().map(describe).collect::<Result<_, _>>()?,
        };
        let clip = match self.old_clips.get(&animation) {
            Some(&clip) => clip,
            None => {
                let clip_data = ClipData::new(&Animation::timed(frames.iter().copied()), |id| {
                    let sprite = sprite_of(id)?;
                    let [x, y, width, height] = sprite.frame.map(u32::from);
                    let frame = self.render.textures.subtexture(sprite.texture, None, |rect| {
                        rect.subrect(uvec2(x, y), uvec2(width, height)).subrect(UVec2::ZERO, size)
                    });
                    self.document.tile_frames.push(frame);
                    Ok(frame)
                })?;
                self.render.sheets.set_clip_data(None, Some(clip_data))
            }
        };
        self.document.tile_clips.push((clip, animation));
        self.clips.insert((group, index), clip);
        Ok(Some(clip))
    }

    fn sprite(&self, visual: MapVisual) -> Option<Sprite> {
        let (sprite, area) = match visual {
            MapVisual::SolidColor(color, area) => (Sprite::solid(color, area.size()), area),
            MapVisual::ImageRegion { image, frame: [x, y, width, height], area, fill } => (
                Sprite::new(self.document.images[image])
                    .frame(Frame { x, y, width, height })
                    .tiled(matches!(fill, ImageFill::Tiled)),
                area,
            ),
            MapVisual::Tile { .. } => return None,
        };
        (area.size().min_element() > 0.0).then(|| fit_to_area(sprite, area))
    }
}

/// The sprite, sized and pivoted so that it fills `area` around its object however it is flipped.
fn fit_to_area(sprite: Sprite, area: Rect) -> Sprite {
    let edge = Vec2::select([sprite.flip_x, sprite.flip_y].into(), area.max, -area.min);
    sprite.size(area.size()).pivot(edge / area.size())
}
