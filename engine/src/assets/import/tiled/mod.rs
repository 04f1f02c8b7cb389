//! Tiled's maps, tilesets and templates, in XML and JSON.

mod cells;
mod layers;
mod node;
mod objects;
mod properties;
mod tilesets;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Reading;
use crate::assets::{Filling, LayerData, MapData, MapFile, MapInfo, Stagger, TilesetData, Tiling};
use crate::base::math::{IVec2, Rect, Vec2, ivec2, vec2};
use crate::platform::beside;
use layers::Layers;
use node::Node;
use objects::{Projection, Template};

/// The most bytes of templates, tiles and groups that one map's objects and layers may inherit.
const MOST_INHERITED: usize = 32 << 20;
/// The most tilesets and templates that lead to each other.
const MOST_OPEN: usize = 16;
/// Tiled keeps an infinite map in squares of this many cells.
const INFINITE_CHUNK: i32 = 16;

/// What all of one map's files share.
#[derive(Default)]
struct Project {
    /// The map's own tilesets come first, and then each one that only templates name.
    palettes: Vec<Vec<TilesetData>>,
    palette_of: FxHashMap<PathBuf, usize>,
    templates: FxHashMap<PathBuf, Template>,
    /// The files being read, with the present one last.
    open: Vec<PathBuf>,
    inherited: usize,
    hexagonal: bool,
}

impl Project {
    fn path_to(&self, reference: &str) -> PathBuf {
        self.open.last().map(|file| beside(file, reference)).unwrap_or_default()
    }

    /// Reads the tileset or template that `from` refers to.
    fn follow<T>(
        &mut self,
        (from, path): (&Node<'_>, &Path),
        reading: &mut Reading<'_>,
        read: impl FnOnce(&mut Self, &Node<'_>, &mut Reading<'_>) -> Result<T, String>,
    ) -> Result<T, String> {
        if self.open.iter().any(|open| open == path) {
            return Err(from.fault(format_args!("it refers back to {path:?}, in a loop")));
        } else if self.open.len() > MOST_OPEN {
            return Err(from.fault(format_args!(
                "its references lead on past the limit of {MOST_OPEN} files"
            )));
        }
        self.open.push(path.to_owned());
        let result = reading.follow(path, |text, reading| read(self, &Node::root(text)?, reading));
        self.open.pop();
        result.map_err(|cause| from.fault(cause))
    }

    /// Counts what `heir` has copied, so that a small file cannot fill the memory.
    fn count_inherited(&mut self, heir: &Node<'_>, bytes: usize) -> Result<(), String> {
        self.inherited += bytes;
        match self.inherited > MOST_INHERITED {
            true => Err(heir.fault(format_args!(
                "what is inherited from templates, tiles and groups passes the limit of {} MiB",
                MOST_INHERITED >> 20
            ))),
            false => Ok(()),
        }
    }
}

/// A map's grid.
struct Plan {
    tiling: Tiling,
    /// Where the box of cell (0, 0) is.
    origin: Vec2,
    projection: Option<Projection>,
    /// `None` for an infinite map.
    size: Option<IVec2>,
}

impl Plan {
    fn read(map: &Node<'_>) -> Result<Self, String> {
        let cells = ivec2(map.needed("width")?, map.needed("height")?);
        let size =
            vec2(map.needed::<u16>("tilewidth")?.into(), map.needed::<u16>("tileheight")?.into());
        let stagger = match (
            map.word("staggeraxis") == Some("x"),
            map.word("staggerindex") == Some("even"),
        ) {
            (false, false) => Stagger::OddRows,
            (false, true) => Stagger::EvenRows,
            (true, false) => Stagger::OddColumns,
            (true, true) => Stagger::EvenColumns,
        };
        // Tiled rounds staggered cells down to an even size.
        let even = (size / 2.0).floor() * 2.0;
        let (mut origin, mut projection) = (Vec2::ZERO, None);
        let tiling = match map.word("orientation").unwrap_or("orthogonal") {
            "orthogonal" => {
                let order = map.word("renderorder").unwrap_or_default();
                Tiling::drawn_backwards(size, order.starts_with("left"), order.ends_with("up"))
            }
            "isometric" => {
                let top = (cells.y as f32 * size.x / 2.0).floor();
                origin.x = top - (size.x / 2.0).floor();
                projection = Some(Projection { cell: size, top });
                Tiling::isometric(size)
            }
            "staggered" => Tiling::staggered(even, stagger),
            "hexagonal" => Tiling::hexagonal(
                even,
                map.whole::<u16>("hexsidelength")?.unwrap_or(0).into(),
                stagger,
            ),
            other => {
                return Err(map.fault(format_args!("the orientation {other:?} is not supported")));
            }
        };
        let infinite = map.flag("infinite")?.unwrap_or(false);
        if !tiling.is_sane() || cells.min_element() < i32::from(!infinite) {
            return Err(map
                .fault(format_args!("it has {cells} cells of {size} pixels, which is too small")));
        }
        if !infinite {
            cells::check_size(cells).map_err(|cause| map.fault(cause))?;
        }
        Ok(Self { tiling, origin, projection, size: (!infinite).then_some(cells) })
    }

    fn bounds(&self, layers: &[LayerData]) -> Rect {
        let filled = layers.iter().filter_map(|layer| match &layer.filling {
            Filling::Tiles { cells, .. } => cells.bounds(),
            _ => None,
        });
        let chunk = IVec2::splat(INFINITE_CHUNK);
        let span = self.size.map(|size| [IVec2::ZERO, size - 1]).or_else(|| {
            let [min, max] = filled.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
            Some([min.div_euclid(chunk) * chunk, max.div_euclid(chunk) * chunk + chunk - 1])
        });
        self.tiling.span(span.unwrap_or_default()).translated(self.origin)
    }
}

pub(super) fn read(text: &str, path: &Path, reading: &mut Reading<'_>) -> Result<MapFile, String> {
    let map = Node::root(text)?;
    match if map.is_xml { Some(map.name.as_ref()) } else { map.word("type") } {
        None | Some("map") => {}
        Some(part @ ("tileset" | "template")) => {
            return Err(format!("it is a Tiled {part}; load a map that uses it"));
        }
        Some(other) => return Err(format!("it is not a Tiled map: it begins with {other:?}")),
    }
    let plan = Plan::read(&map)?;
    let mut project = Project {
        open: vec![path.to_owned()],
        palettes: vec![Vec::new()],
        hexagonal: plan.tiling.is_hexagonal(),
        ..Project::default()
    };
    for tileset in map.list(&["tileset"], "tilesets")? {
        let tileset = project.placed_tileset(&tileset?, &plan, reading)?;
        project.palettes[0].push(tileset);
    }
    project.palettes[0].sort_by_key(|tileset| tileset.first);
    let (layers, margins) = Layers::read(&map, &plan, &mut project, reading)?;
    let bounds = plan.bounds(&layers);
    let info = MapInfo {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        class: map.word("class").unwrap_or_default().into(),
        bounds,
        picture: Rect {
            min: bounds.min + margins.min.floor(),
            max: bounds.max + margins.max.ceil(),
        },
        background: map.color("backgroundcolor"),
        properties: project.properties(&map)?,
        ..MapInfo::default()
    };
    Ok(MapFile {
        palettes: project.palettes,
        maps: vec![MapData { info, layers, backdrop: Vec::new() }],
    })
}

/// Two numbers, either of which may be left out.
fn pair(node: &Node<'_>, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2, String> {
    Ok(vec2(node.number(x)?.unwrap_or(default.x), node.number(y)?.unwrap_or(default.y)))
}
