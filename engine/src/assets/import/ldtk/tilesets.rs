//! Tilesets, and the values of IntGrid layers as tilesets. Only those in use are read.

use super::schema::{LdtkLayerDef, LdtkTileset};
use super::{LdtkImporter, parse_color};
use crate::assets::import::ImageFile;
use crate::assets::{Grid, TileData, TilesetData, Value};
use crate::base::error::FileError;
use crate::base::math::{UVec2, uvec2};
use crate::platform::resolve_relative;

impl LdtkTileset {
    pub(super) fn grid(&self) -> Grid {
        let side = self.tile_grid_size.max(1).into();
        Grid::new(side, side).margin(self.padding.into()).spacing(self.spacing.into())
    }

    /// Its columns and rows. LDtk counts those that the image's edge cuts short.
    pub(super) fn size_in_tiles(&self) -> UVec2 {
        let pitch = u32::from(self.tile_grid_size.max(1)) + u32::from(self.spacing);
        let along =
            |side: u16| u32::from(side).saturating_sub(2 * u32::from(self.padding)).div_ceil(pitch);
        uvec2(along(self.px_wid), along(self.px_hei))
    }
}

impl<'a> LdtkImporter<'a, '_> {
    pub(super) fn tileset(&self, uid: i64) -> Result<&'a LdtkTileset, FileError> {
        self.tilesets.get(&uid).copied().ok_or_else(|| {
            FileError::damaged(format!("the project has no tileset with the uid {uid}"))
        })
    }

    /// The index of the tileset's image. It is `None` for the editor's own icons, which are in no
    /// file.
    pub(super) fn image_of(&mut self, tileset: &LdtkTileset) -> Option<usize> {
        let file = ImageFile {
            path: resolve_relative(self.path, tileset.rel_path.as_ref()?),
            color_key: None,
        };
        Some(self.context.add_image_file(file, format!("its tileset {:?}", tileset.identifier)))
    }

    pub(super) fn tileset_group(&mut self, tileset: &LdtkTileset) -> Option<usize> {
        let sheet = Some((self.image_of(tileset)?, tileset.grid(), Some(tileset.size_in_tiles())));
        Some(self.group_or_insert_with((true, tileset.uid), || {
            let mut data =
                TilesetData { name: tileset.identifier.clone(), sheet, ..TilesetData::default() };
            for tag in &tileset.enum_tags {
                let name: String = tag.enum_value_id.chars().take(256).collect();
                tag.tile_ids
                    .iter()
                    .for_each(|&id| data.tiles.entry(id).or_default().tags.push(name.clone()));
            }
            for custom in &tileset.custom_data {
                let properties = &mut data.tiles.entry(custom.tile_id).or_default().properties;
                properties.0.insert("data".into(), Value::Text(custom.data.clone()));
            }
            data
        }))
    }

    /// Each value is the tile with that index, in its colour and with its name as the class.
    pub(super) fn int_grid_group(&mut self, layer: &LdtkLayerDef, size: f32) -> usize {
        self.group_or_insert_with((false, layer.uid), || {
            let tiles = layer.int_grid_values.iter().zip(1..).map(|(value, ordinal)| {
                let color = Some(value.color.as_deref().and_then(parse_color).unwrap_or_default());
                let class = value.identifier.clone().unwrap_or_default();
                (value.value.unwrap_or(ordinal), TileData { color, class, ..TileData::default() })
            });
            let (name, drawn_size) = (layer.identifier.clone(), Some([size; 2].into()));
            TilesetData { name, drawn_size, tiles: tiles.collect(), ..TilesetData::default() }
        })
    }

    fn group_or_insert_with(
        &mut self,
        key: (bool, i64),
        make: impl FnOnce() -> TilesetData,
    ) -> usize {
        *self.group_by_uid.entry(key).or_insert_with(|| {
            self.tileset_groups.push(vec![make()]);
            self.tileset_groups.len() - 1
        })
    }
}
