//! A map with its images found and its tiles checked, ready to be spawned.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::LoadedDocument;
use super::palettes::{ImportedTileset, TilesetImporter, fit_scale, tile_colliders};
use crate::assets::{
    Animation, Clip, ClipData, LayerContent, LayerData, MapData, MapInfo, MapObjectData, MapVisual,
    Shape, Tile, TileGrid, TilesetData, Tiling,
};
use crate::base::error::FileError;
use crate::base::math::{Rect, UVec2, Vec2, angle_of, uvec2, vec2};
use crate::draw::{Frame, Sprite};
use crate::render::RenderAssets;
use crate::world::{Collider, Tilemap, Tileset};

pub(crate) struct MapPrefab {
    pub(crate) info: MapInfo,
    /// Each is drawn at the map's origin.
    pub(crate) backdrop: Vec<Sprite>,
    pub(crate) layers: Vec<LayerPrefab>,
}

pub(crate) struct LayerPrefab {
    /// Its filling has moved to the other fields, and tells only what kind it was.
    pub(crate) data: LayerData,
    /// Its own, and for an IntGrid layer that has rules, one for their tiles.
    pub(crate) tilemaps: Vec<Tilemap>,
    pub(crate) objects: Vec<ObjectPrefab>,
}

pub(crate) struct ObjectPrefab {
    pub(crate) data: MapObjectData,
    pub(crate) sprite: Option<Sprite>,
    pub(crate) clip: Option<Clip>,
    /// Its tile's shapes.
    pub(crate) colliders: Vec<Collider>,
}

/// Makes the blueprints of one file. Errors are causes alone.
pub(super) struct PrefabBuilder<'a> {
    tilesets: Vec<ImportedTileset>,
    render: &'a mut RenderAssets,
    document: &'a mut LoadedDocument,
    /// By palette and tile.
    clips: FxHashMap<(usize, u32), Clip>,
}

impl<'a> PrefabBuilder<'a> {
    pub(super) fn new(
        palettes: Vec<Vec<TilesetData>>,
        art: &'a mut RenderAssets,
        shelved: &'a mut LoadedDocument,
    ) -> Result<Self, FileError> {
        let mut mixer =
            TilesetImporter { textures: &art.textures, images: &shelved.images, tile_count: 0 };
        let palettes =
            palettes.into_iter().map(|parts| mixer.import(parts)).collect::<Result<_, _>>()?;
        Ok(Self { tilesets: palettes, render: art, document: shelved, clips: FxHashMap::default() })
    }

    pub(super) fn map(
        &mut self,
        MapData { info, backdrop, layers }: MapData,
    ) -> Result<MapPrefab, FileError> {
        let level =
            if backdrop.is_empty() { String::new() } else { format!("level {:?}: ", info.name) };
        let layers = layers.into_iter().map(|layer| {
            let name = layer.name.clone();
            self.layer(layer).map_err(|cause| format!("{level}layer {name:?}: {cause}"))
        });
        let layers = layers.collect::<Result<_, _>>()?;
        Ok(MapPrefab {
            info,
            layers,
            backdrop: backdrop.into_iter().filter_map(|look| self.sprite(look)).collect(),
        })
    }

    fn layer(&mut self, mut data: LayerData) -> Result<LayerPrefab, FileError> {
        let (mut tilemaps, mut plans) = (Vec::new(), Vec::new());
        match &mut data.content {
            LayerContent::Tiles { tiling, palette, cells } => {
                tilemaps.push(self.tilemap(*tiling, *palette, cells, true)?)
            }
            LayerContent::IntGrid { tiling, palette, cells, tiles } => {
                tilemaps.push(self.tilemap(*tiling, *palette, cells, false)?);
                if let Some((palette, cells)) = tiles {
                    tilemaps.push(self.tilemap(*tiling, *palette, cells, true)?);
                }
            }
            LayerContent::Image { image: Some(image), repeat } => {
                let texture = self.document.images[*image];
                let size = self.render.textures.size(texture).as_vec2();
                tilemaps.push(Tilemap::repeating(
                    Tileset::from_textures(&[texture], &self.render.textures),
                    size,
                    *repeat,
                ));
            }
            LayerContent::Image { .. } => {}
            LayerContent::Objects { objects, .. } => {
                for object in objects.drain(..) {
                    let id = object.id.clone();
                    plans.push(
                        self.object(object).map_err(|cause| format!("object {id}: {cause}"))?,
                    );
                }
            }
        }
        Ok(LayerPrefab { data, tilemaps, objects: plans })
    }

    /// A `drawn` one must have a picture for each of its tiles.
    fn tilemap(
        &self,
        tiling: Tiling,
        palette: usize,
        cells: &mut TileGrid,
        drawn: bool,
    ) -> Result<Tilemap, FileError> {
        let mut map = Tilemap::new(self.tilesets[palette].tileset.clone(), tiling).visible(drawn);
        map.cells = take(cells);
        let is_lost = |tile: &Tile| drawn && map.tileset.sprite(tile.index()).is_none();
        let any_lost =
            map.cells.chunks().any(|(_, chunk)| chunk.tiles.iter().flatten().any(is_lost));
        match any_lost.then(|| map.tiles().find(|(_, tile)| is_lost(tile))).flatten() {
            Some((cell, tile)) => {
                Err(format!("cell {cell}: {}", self.missing_tile(palette, tile)).into())
            }
            None => Ok(map),
        }
    }

    fn missing_tile(&self, palette: usize, tile: Tile) -> String {
        match self.tilesets[palette].source_of(tile.index()) {
            Some(part) => {
                format!(
                    "the tileset {:?} has no tile {}",
                    part.name,
                    tile.index() - part.first_index
                )
            }
            None => format!("the tile {} is in no tileset", tile.index() + 1),
        }
    }

    fn object(&mut self, mut data: MapObjectData) -> Result<ObjectPrefab, FileError> {
        let Some(MapVisual::Tile { palette, tile, pivot, hexagonal }) = data.visual else {
            return Ok(ObjectPrefab {
                sprite: data.visual.and_then(|look| self.sprite(look)),
                data,
                clip: None,
                colliders: Vec::new(),
            });
        };
        let (own, index) = (&self.tilesets[palette], tile.index());
        let (face, part) = own
            .tileset
            .sprite(index)
            .zip(own.source_of(index))
            .ok_or_else(|| self.missing_tile(palette, tile))?;
        let texels = face.size_in_texels();
        let given = if let Shape::Rect(area) = data.shape { area.size() } else { Vec2::ZERO };
        let size = Vec2::select(given.cmpgt(Vec2::ZERO), given, texels);
        let room =
            Rect { min: Vec2::ZERO, max: size }.translated(-part.pivot.unwrap_or(pivot) * size);
        let scale = fit_scale(part, size, texels);
        // A tile that is turned turns its object.
        let [x, y] = tile.axes(hexagonal);
        let facing = if x.y == 0.0 { Vec2::X } else { x };
        let (flip_x, flip_y) = (facing.dot(x) < 0.0, facing.perp_dot(y) < 0.0);
        let center = room.center()
            + part.offset * scale
            + if x.x == 0.0 { (size.y - size.x) / 2.0 } else { 0.0 };
        let area = Rect::from_center_size(
            vec2(facing.dot(center), facing.perp_dot(center)),
            texels * scale,
        );
        data.rotation += angle_of(facing);
        let [x, y, width, height] = face.frame.map(u32::from);
        let sprite = fit_to_area(
            Sprite::new(face.texture)
                .frame(Frame { x, y, width, height })
                .flip_x(flip_x)
                .flip_y(flip_y),
            area,
        );
        let signs = Vec2::select([flip_x, flip_y].into(), -scale, scale);
        let shapes =
            part.tiles.get(&(index - part.first_index)).filter(|tile| !tile.shapes.is_empty());
        let shapes = shapes.map_or_else(Vec::new, |tile| {
            tile_colliders(part, tile, texels, |point| point * signs)
        });
        data.shape = Shape::Rect(area);
        let colliders = shapes.into_iter().map(|shape| shape.translated(area.center())).collect();
        Ok(ObjectPrefab {
            data,
            sprite: Some(sprite),
            colliders,
            clip: self.clip(palette, index, uvec2(width, height))?,
        })
    }

    /// The clip of an animated tile, with frames of one `size`.
    fn clip(&mut self, palette: usize, index: u32, size: UVec2) -> Result<Option<Clip>, FileError> {
        let own = &self.tilesets[palette];
        let part = own.source_of(index);
        let frames = part.and_then(|part| {
            Some((part.first_index, &part.tiles.get(&(index - part.first_index))?.frames))
        });
        let Some((first, frames)) =
            frames.filter(|_| own.tileset.details(index).is_some_and(|tile| tile.clip.is_some()))
        else {
            return Ok(None);
        };
        if let Some(&clip) = self.clips.get(&(palette, index)) {
            return Ok(Some(clip));
        }
        let reel = ClipData::new(&Animation::timed(frames.iter().copied()), |id| {
            let face = own
                .tileset
                .sprite(first + id)
                .ok_or("its animation names a tile that is missing")?;
            let [x, y, width, height] = face.frame.map(u32::from);
            let frame = self.render.textures.subtexture(face.texture, None, |cut| {
                cut.subrect(uvec2(x, y), uvec2(width, height)).subrect(UVec2::ZERO, size)
            });
            self.document.frames.push(frame);
            Ok(frame)
        })?;
        let clip = self.render.sheets.set_clip_data(None, Some(reel));
        self.document.clips.push(clip);
        self.clips.insert((palette, index), clip);
        Ok(Some(clip))
    }

    fn sprite(&self, look: MapVisual) -> Option<Sprite> {
        let (sprite, area) = match look {
            MapVisual::SolidColor(color, area) => (Sprite::solid(color, area.size()), area),
            MapVisual::ImageRegion { image, frame: [x, y, width, height], area } => (
                Sprite::new(self.document.images[image]).frame(Frame { x, y, width, height }),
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
