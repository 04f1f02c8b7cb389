//! Tiled's maps, tilesets and templates, in XML and JSON.

mod cells;
mod layers;
mod node;
mod objects;
mod properties;
mod tilesets;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::ImportContext;
use crate::assets::{
    LayerContent, LayerData, MapData, MapFile, MapInfo, Stagger, TilesetData, Tiling,
};
use crate::base::error::FileError;
use crate::base::math::{IVec2, Rect, Vec2, ivec2, vec2};
use crate::platform::resolve_relative;
use layers::TiledLayerReader;
use node::TiledNode;
use objects::{IsometricProjection, TiledTemplate};

/// The most bytes of templates, tiles and groups that one map's objects and layers may inherit.
const MAX_INHERITED_BYTES: usize = 32 << 20;
/// The most tilesets and templates that lead to each other.
const MAX_REFERENCE_DEPTH: usize = 16;
/// Tiled keeps an infinite map in squares of this many cells.
const INFINITE_CHUNK_SIDE: i32 = 16;

/// What all of one map's files share.
#[derive(Default)]
struct TiledImporter {
    /// The map's own tilesets come first, and then each one that only templates name.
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
        reading: &mut ImportContext<'_>,
        read: impl FnOnce(&mut Self, &TiledNode<'_>, &mut ImportContext<'_>) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        if self.open_files.iter().any(|open| open == path) {
            return Err(from.error(format_args!("it refers back to {path:?}, in a loop")).into());
        } else if self.open_files.len() > MAX_REFERENCE_DEPTH {
            return Err(from
                .error(format_args!(
                    "its references lead on past the limit of {MAX_REFERENCE_DEPTH} files"
                ))
                .into());
        }
        self.open_files.push(path.to_owned());
        let result = reading
            .read_dependency(path, |text, reading| read(self, &TiledNode::root(text)?, reading));
        self.open_files.pop();
        result.map_err(|cause| from.error(cause)).map_err(FileError::from)
    }

    /// Counts what `heir` has copied, so that a small file cannot fill the memory.
    fn count_inherited(&mut self, heir: &TiledNode<'_>, bytes: usize) -> Result<(), FileError> {
        self.inherited_bytes += bytes;
        match self.inherited_bytes > MAX_INHERITED_BYTES {
            true => Err(heir
                .error(format_args!(
                    "what is inherited from templates, tiles and groups passes the limit of {} MiB",
                    MAX_INHERITED_BYTES >> 20
                ))
                .into()),
            false => Ok(()),
        }
    }
}

/// A map's grid.
struct TiledGrid {
    tiling: Tiling,
    /// Where the box of cell (0, 0) is.
    origin: Vec2,
    projection: Option<IsometricProjection>,
    /// `None` for an infinite map.
    size: Option<IVec2>,
}

impl TiledGrid {
    fn read(map: &TiledNode<'_>) -> Result<Self, FileError> {
        let cells = ivec2(map.required_integer("width")?, map.required_integer("height")?);
        let size = vec2(
            map.required_integer::<u16>("tilewidth")?.into(),
            map.required_integer::<u16>("tileheight")?.into(),
        );
        let stagger = match (
            map.non_empty("staggeraxis") == Some("x"),
            map.non_empty("staggerindex") == Some("even"),
        ) {
            (false, false) => Stagger::OddRows,
            (false, true) => Stagger::EvenRows,
            (true, false) => Stagger::OddColumns,
            (true, true) => Stagger::EvenColumns,
        };
        // Tiled rounds staggered cells down to an even size.
        let even = (size / 2.0).floor() * 2.0;
        let (mut origin, mut projection) = (Vec2::ZERO, None);
        let tiling = match map.non_empty("orientation").unwrap_or("orthogonal") {
            "orthogonal" => {
                let order = map.non_empty("renderorder").unwrap_or_default();
                Tiling::with_render_order(size, order.starts_with("left"), order.ends_with("up"))
            }
            "isometric" => {
                let top = (cells.y as f32 * size.x / 2.0).floor();
                origin.x = top - (size.x / 2.0).floor();
                projection = Some(IsometricProjection { cell: size, top });
                Tiling::isometric(size)
            }
            "staggered" => Tiling::staggered(even, stagger),
            "hexagonal" => Tiling::hexagonal(
                even,
                map.integer::<u16>("hexsidelength")?.unwrap_or(0).into(),
                stagger,
            ),
            other => {
                return Err(map
                    .error(format_args!("the orientation {other:?} is not supported"))
                    .into());
            }
        };
        let infinite = map.boolean("infinite")?.unwrap_or(false);
        if !tiling.is_valid() || cells.min_element() < i32::from(!infinite) {
            return Err(map
                .error(format_args!("it has {cells} cells of {size} pixels, which is too small"))
                .into());
        }
        if !infinite {
            cells::check_cell_count(cells).map_err(|cause| map.error(cause))?;
        }
        Ok(Self { tiling, origin, projection, size: (!infinite).then_some(cells) })
    }

    fn bounds(&self, layers: &[LayerData]) -> Rect {
        let filled = layers.iter().filter_map(|layer| match &layer.content {
            LayerContent::Tiles { cells, .. } => cells.bounds(),
            _ => None,
        });
        let chunk = IVec2::splat(INFINITE_CHUNK_SIDE);
        let span = self.size.map(|size| [IVec2::ZERO, size - 1]).or_else(|| {
            let [min, max] = filled.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
            Some([min.div_euclid(chunk) * chunk, max.div_euclid(chunk) * chunk + chunk - 1])
        });
        self.tiling.range_bounds(span.unwrap_or_default()).translated(self.origin)
    }
}

pub(super) fn read(
    text: &str,
    path: &Path,
    reading: &mut ImportContext<'_>,
) -> Result<MapFile, FileError> {
    let map = TiledNode::root(text)?;
    match if map.is_xml { Some(map.name.as_ref()) } else { map.non_empty("type") } {
        None | Some("map") => {}
        Some(part @ ("tileset" | "template")) => {
            return Err(format!("it is a Tiled {part}; load a map that uses it").into());
        }
        Some(other) => {
            return Err(format!("it is not a Tiled map: it begins with {other:?}").into());
        }
    }
    let plan = TiledGrid::read(&map)?;
    let mut project = TiledImporter {
        open_files: vec![path.to_owned()],
        tileset_groups: vec![Vec::new()],
        hexagonal: plan.tiling.is_hexagonal(),
        ..TiledImporter::default()
    };
    for tileset in map.list(&["tileset"], "tilesets")? {
        let tileset = project.import_map_tileset(&tileset?, &plan, reading)?;
        project.tileset_groups[0].push(tileset);
    }
    project.tileset_groups[0].sort_by_key(|tileset| tileset.first_index);
    let (layers, margins) = TiledLayerReader::read(&map, &plan, &mut project, reading)?;
    let bounds = plan.bounds(&layers);
    let info = MapInfo {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        class: map.non_empty("class").unwrap_or_default().into(),
        bounds,
        picture: Rect {
            min: bounds.min + margins.min.floor(),
            max: bounds.max + margins.max.ceil(),
        },
        background: map.color("backgroundcolor"),
        properties: project.import_properties(&map)?,
        ..MapInfo::default()
    };
    Ok(MapFile {
        tileset_groups: project.tileset_groups,
        maps: vec![MapData { info, layers, backdrop: Vec::new() }],
    })
}

/// Two numbers, either of which may be left out.
fn read_vec2(node: &TiledNode<'_>, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2, FileError> {
    Ok(vec2(node.number(x)?.unwrap_or(default.x), node.number(y)?.unwrap_or(default.y)))
}
