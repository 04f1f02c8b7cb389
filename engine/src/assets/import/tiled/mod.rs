//! Imports Tiled's maps, tilesets and templates, in XML and JSON.

mod cells;
mod grid;
mod layers;
mod node;
mod objects;
mod properties;
mod syntax;
mod tilesets;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::ImportContext;
use crate::assets::{MapData, MapFile, MapInfo, TilesetData};
use crate::base::error::FileError;
use crate::base::math::{Rect, Vec2, vec2};
use crate::platform::resolve_relative;
use grid::TiledGrid;
use layers::TiledLayerReader;
use node::TiledNode;
use objects::TiledTemplate;

/// The most bytes of templates, tiles and groups that one map's objects and layers may inherit.
const MAX_INHERITED_BYTES: usize = 32 << 20;
/// The longest chain of tilesets and templates that refer to each other.
const MAX_REFERENCE_DEPTH: usize = 16;

/// The state that a map's own file, its tilesets and its templates share while they are imported.
#[derive(Default)]
struct TiledImporter {
    /// The first group is the map's own tilesets. Each of the others is one tileset that a template
    /// names.
    tileset_groups: Vec<Vec<TilesetData>>,
    group_by_path: FxHashMap<PathBuf, usize>,
    templates: FxHashMap<PathBuf, TiledTemplate>,
    /// The files being read, with the present one last.
    open_files: Vec<PathBuf>,
    inherited_bytes: usize,
    hexagonal: bool,
}

impl TiledImporter {
    fn resolve_path(&self, reference: &str) -> PathBuf {
        self.open_files.last().map(|file| resolve_relative(file, reference)).unwrap_or_default()
    }

    /// Reads the tileset or template that `from` refers to.
    fn read_dependency<T>(
        &mut self,
        (from, path): (&TiledNode<'_>, &Path),
        context: &mut ImportContext<'_>,
        read: impl FnOnce(&mut Self, &TiledNode<'_>, &mut ImportContext<'_>) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        if self.open_files.iter().any(|open| open == path) {
            return Err(from.damaged(format_args!("it refers back to {path:?}, in a loop")));
        } else if self.open_files.len() > MAX_REFERENCE_DEPTH {
            return Err(from.locate(FileError::too_large(format_args!(
                "its references lead on past the limit of {MAX_REFERENCE_DEPTH} files"
            ))));
        }
        self.open_files.push(path.to_owned());
        let result = context
            .read_dependency(path, |text, context| read(self, &TiledNode::root(text)?, context));
        self.open_files.pop();
        result.map_err(|cause| from.locate(cause))
    }

    /// Counts the bytes that `node` inherits, so that a small file cannot fill the memory with
    /// copies.
    fn count_inherited(&mut self, node: &TiledNode<'_>, bytes: usize) -> Result<(), FileError> {
        self.inherited_bytes += bytes;
        match self.inherited_bytes > MAX_INHERITED_BYTES {
            true => Err(node.locate(FileError::too_large(format_args!(
                "what is inherited from templates, tiles and groups passes the limit of {} MiB",
                MAX_INHERITED_BYTES >> 20
            )))),
            false => Ok(()),
        }
    }
}

pub(super) fn read(
    text: &str,
    path: &Path,
    context: &mut ImportContext<'_>,
) -> Result<MapFile, FileError> {
    let map = TiledNode::root(text)?;
    match if map.is_xml { Some(map.name.as_ref()) } else { map.non_empty("type") } {
        None | Some("map") => {}
        Some(part @ ("tileset" | "template")) => {
            return Err(FileError::mismatch(format!(
                "it is a Tiled {part}; load a map that uses it"
            )));
        }
        Some(other) => {
            return Err(FileError::unsupported(format!(
                "it is not a Tiled map: it begins with {other:?}"
            )));
        }
    }
    let grid = TiledGrid::read(&map)?;
    let mut importer = TiledImporter {
        open_files: vec![path.to_owned()],
        tileset_groups: vec![Vec::new()],
        hexagonal: grid.tiling.is_hexagonal(),
        ..TiledImporter::default()
    };
    for tileset in map.list(&["tileset"], "tilesets")? {
        let tileset = importer.import_map_tileset(&tileset?, &grid, context)?;
        importer.tileset_groups[0].push(tileset);
    }
    importer.tileset_groups[0].sort_by_key(|tileset| tileset.first_index);
    let (layers, margins) = TiledLayerReader::read(&map, &grid, &mut importer, context)?;
    let bounds = grid.bounds(&layers);
    let info = MapInfo {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        class: map.non_empty("class").unwrap_or_default().into(),
        bounds,
        picture: Rect {
            min: bounds.min + margins.min.floor(),
            max: bounds.max + margins.max.ceil(),
        },
        background: map.color("backgroundcolor"),
        properties: importer.import_properties(&map)?,
        ..MapInfo::default()
    };
    Ok(MapFile {
        tileset_groups: importer.tileset_groups,
        maps: vec![MapData { info, layers, backdrop: Vec::new() }],
    })
}

/// Two numbers, either of which may be left out.
fn read_vec2(node: &TiledNode<'_>, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2, FileError> {
    Ok(vec2(node.number(x)?.unwrap_or(default.x), node.number(y)?.unwrap_or(default.y)))
}
