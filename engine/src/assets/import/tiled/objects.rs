//! Objects, and the templates and tiles that they inherit from.

use super::node::Node;
use super::tilesets::alignment;
use super::{Project, pair};
use crate::assets::import::Reading;
use crate::assets::{Look, MOST_TILES, ObjectData, ObjectRef, Shape, TextBox, Tile, TileData};
use crate::base::math::{Color, Rect, Vec2, vec2};

/// On an isometric grid, Tiled measures along both axes in cell heights.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) cell: Vec2,
    /// The x of the grid's top corner.
    pub(super) top: f32,
}

impl Projection {
    fn seen(&self, way: Vec2) -> Vec2 {
        vec2((way.x - way.y) * self.cell.x / self.cell.y, way.x + way.y) / 2.0
    }
}

/// An object before it is placed.
#[derive(Clone, Default)]
pub(super) struct Template {
    object: ObjectData,
    size: Vec2,
    /// Its palette, and the tile there.
    tile: Option<(usize, Tile)>,
    /// Its bytes in its file that take memory in each copy.
    weight: usize,
}

impl Project {
    pub(super) fn objects(
        &mut self,
        layer: &Node<'_>,
        projection: Option<Projection>,
        reading: &mut Reading<'_>,
    ) -> Result<Vec<ObjectData>, String> {
        layer
            .list(&["object"], "objects")?
            .map(|node| self.object(&node?, projection, reading))
            .collect()
    }

    fn object(
        &mut self,
        node: &Node<'_>,
        projection: Option<Projection>,
        reading: &mut Reading<'_>,
    ) -> Result<ObjectData, String> {
        let Template { mut object, size, tile, .. } = self.draft(node, (0, 0), reading)?;
        object.id = ObjectRef(node.whole::<u32>("id")?.unwrap_or(0).to_string());
        object.position = pair(node, ["x", "y"], Vec2::ZERO)?;
        object.depth = object.position.y;
        match &mut object.shape {
            Shape::Rect(area)
            | Shape::Ellipse(area)
            | Shape::Capsule(area)
            | Shape::Text(TextBox { area, .. }) => {
                *area = Rect::from_corners(Vec2::ZERO, size);
            }
            _ => {}
        }
        if let Some((palette, tile)) = tile {
            let pivot = vec2(if projection.is_some() { 0.5 } else { 0.0 }, 1.0);
            object.look = Some(Look::Tile { palette, tile, pivot, hexagonal: self.hexagonal });
            object.shape = Shape::Rect(Rect::from_corners(Vec2::ZERO, size));
            let mut weight = 0;
            if let Some(data) = self.tile_data(palette, tile) {
                object.properties.inherit(&data.properties);
                if object.class.is_empty() {
                    object.class.clone_from(&data.class);
                }
                weight = data.weight;
            }
            self.count_inherited(node, weight)?;
        }
        if let Some(projection) = projection {
            object.position = projection.seen(object.position) + vec2(projection.top, 0.0);
            if tile.is_none() {
                object.shape = object.shape.mapped(|point| projection.seen(point));
            }
        }
        Ok(object)
    }

    /// What a node says, over what its template says. Its tiles are in `palette`, whose first has the index `first`.
    fn draft(
        &mut self,
        node: &Node<'_>,
        (palette, first): (usize, u32),
        reading: &mut Reading<'_>,
    ) -> Result<Template, String> {
        let mut draft = match node.word("template") {
            Some(reference) => self.template(node, reference, reading)?,
            None => {
                let object =
                    ObjectData { shape: Shape::Rect(Rect::default()), ..ObjectData::default() };
                Template { object, ..Template::default() }
            }
        };
        let object = &mut draft.object;
        node.value("name").into_iter().for_each(|name| name.clone_into(&mut object.name));
        node.class().into_iter().for_each(|class| class.clone_into(&mut object.class));
        object.rotation = node.number("rotation")?.map_or(object.rotation, f32::to_radians);
        object.hidden = node.flag("visible")?.map_or(object.hidden, |visible| !visible);
        object.transparency =
            node.number("opacity")?.map_or(object.transparency, |opacity| 1.0 - opacity);
        let inherited = std::mem::replace(&mut object.properties, self.properties(node)?);
        object.properties.inherit(&inherited);
        if let Some(shape) = shape(node)? {
            object.shape = shape;
        }
        let size = pair(node, ["width", "height"], draft.size)?;
        draft.size = if size == Vec2::ZERO { draft.size } else { size };
        let fault =
            |number| node.fault(format_args!("the tile {number} passes the limit of {MOST_TILES}"));
        if let Some(tile) = Tile::of_gid(node.whole("gid")?.unwrap_or(0)).map_err(fault)? {
            draft.tile = Some((palette, tile.with_index(tile.index().wrapping_sub(first))));
        }
        Ok(draft)
    }

    fn template(
        &mut self,
        user: &Node<'_>,
        reference: &str,
        reading: &mut Reading<'_>,
    ) -> Result<Template, String> {
        let path = self.path_to(reference);
        if !self.templates.contains_key(&path) {
            let template = self.follow((user, &path), reading, |project, file, reading| {
                let node =
                    file.child("object")?.ok_or_else(|| file.fault("it is not a template"))?;
                let tiles = match file.child("tileset")? {
                    Some(tileset) => {
                        let first =
                            tileset.whole::<u32>("firstgid")?.unwrap_or(1).saturating_sub(1);
                        (project.template_palette(&tileset, reading)?, first)
                    }
                    None => (0, 0),
                };
                let draft = project.draft(&node, tiles, reading)?;
                Ok(Template { weight: draft.weight + node.text.len(), ..draft })
            })?;
            self.templates.insert(path.clone(), template);
        }
        self.count_inherited(user, self.templates[&path].weight)?;
        Ok(self.templates[&path].clone())
    }

    fn tile_data(&self, palette: usize, tile: Tile) -> Option<&TileData> {
        let tilesets = &self.palettes[palette];
        let tileset =
            tilesets[..tilesets.partition_point(|set| set.first <= tile.index())].last()?;
        tileset.tiles.get(&(tile.index() - tileset.first))
    }
}

/// The shape that a node names, without its size.
fn shape(node: &Node<'_>) -> Result<Option<Shape>, String> {
    let is = |name| {
        Ok::<_, String>(if node.is_xml {
            node.raw(name).is_some()
        } else {
            node.flag(name)? == Some(true)
        })
    };
    Ok(Some(match () {
        () if is("point")? => Shape::Point,
        () if is("ellipse")? => Shape::Ellipse(Rect::default()),
        () if is("capsule")? => Shape::Capsule(Rect::default()),
        () if node.raw("polygon").is_some() => Shape::Polygon(points(node, "polygon")?),
        () if node.raw("polyline").is_some() => Shape::Polyline(points(node, "polyline")?),
        () => return node.child("text")?.map(|node| text(&node).map(Shape::Text)).transpose(),
    }))
}

fn points(object: &Node<'_>, name: &str) -> Result<Vec<Vec2>, String> {
    if !object.is_xml {
        return object
            .list(&[], name)?
            .map(|point| pair(&point?, ["x", "y"], Vec2::ZERO))
            .collect();
    }
    let point = |text: &str| {
        let (x, y) = text.split_once(',')?;
        Some(vec2(x.parse().ok()?, y.parse().ok()?))
            .filter(|point| point.abs().cmple(Vec2::splat(1e9)).all())
    };
    let all = |text: &str| text.split_whitespace().map(point).collect();
    let parsed =
        object.child(name)?.map(|node| node.parsed("points", "pairs such as 0,0 8,-4", all));
    Ok(parsed.transpose()?.flatten().unwrap_or_default())
}

fn text(node: &Node<'_>) -> Result<TextBox, String> {
    let across = node.word("halign").filter(|&name| name != "justify").unwrap_or("left");
    Ok(TextBox {
        area: Rect::default(),
        string: if node.is_xml {
            node.content()?.into()
        } else {
            node.value("text").unwrap_or_default().into()
        },
        size: node.number("pixelsize")?.unwrap_or(16.0),
        color: node.color("color").unwrap_or(Color::BLACK),
        bold: node.flag("bold")? == Some(true),
        wrap: node.flag("wrap")? == Some(true),
        anchor: vec2(alignment(across).x, alignment(node.word("valign").unwrap_or("top")).y),
    })
}
