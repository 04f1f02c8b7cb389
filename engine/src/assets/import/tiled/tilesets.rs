//! Tilesets, and the images that they and layers name.

use super::node::Node;
use super::objects::Projection;
use super::{Plan, Project, cells, pair};
use crate::assets::import::{ImageFile, Reading, Wanted};
use crate::assets::{Grid, MOST_TILES, TileData, TilesetData};
use crate::base::math::{Color, Vec2, vec2};

const MOST_TILESETS: usize = 4096;

impl Project {
    /// One of the map's own, which may be in another file.
    pub(super) fn placed_tileset(
        &mut self,
        node: &Node<'_>,
        plan: &Plan,
        reading: &mut Reading<'_>,
    ) -> Result<TilesetData, String> {
        let first = node.needed::<u32>("firstgid")?;
        if !(1..=MOST_TILES).contains(&first) {
            return Err(node.fault(format_args!(
                "firstgid is {first}, and the limit is from 1 to {MOST_TILES}"
            )));
        }
        if self.palettes[0].iter().any(|other| other.first == first - 1 && other.sheet.is_some()) {
            return Err(node.fault(format_args!("two tilesets have the firstgid {first}")));
        } else if self.palettes[0].len() == MOST_TILESETS {
            return Err(
                node.fault(format_args!("it has more tilesets than the limit of {MOST_TILESETS}"))
            );
        }
        let mut tileset = self.tileset(node, reading)?;
        tileset.drawn_size = tileset.drawn_size.map(|_| plan.tiling.cell_size());
        Ok(TilesetData { first: first - 1, ..tileset })
    }

    /// The palette that holds only the tileset which a template names.
    pub(super) fn template_palette(
        &mut self,
        node: &Node<'_>,
        reading: &mut Reading<'_>,
    ) -> Result<usize, String> {
        let path = node.word("source").map(|source| self.path_to(source));
        if let Some(&palette) = path.as_ref().and_then(|path| self.palette_of.get(path)) {
            return Ok(palette);
        }
        let tileset = self.tileset(node, reading)?;
        self.palettes.push(vec![TilesetData { drawn_size: None, ..tileset }]);
        self.palette_of.extend(path.map(|path| (path, self.palettes.len() - 1)));
        Ok(self.palettes.len() - 1)
    }

    fn tileset(
        &mut self,
        node: &Node<'_>,
        reading: &mut Reading<'_>,
    ) -> Result<TilesetData, String> {
        match node.word("source") {
            // Tiled's own tiles for automapping rules are in no file.
            Some(source) if source.starts_with(":/") => return Ok(TilesetData::default()),
            Some(source) => {
                return self.follow((node, &self.path_to(source)), reading, Self::tileset);
            }
            None if node.is_xml && node.name != "tileset" || node.raw("layers").is_some() => {
                return Err(node.fault("it is not a tileset"));
            }
            None => {}
        }
        let name = node.value("name").unwrap_or_default().to_owned();
        let named_by = || format!("its tileset {name:?}");
        let sheet = match self.image(node, named_by, reading)? {
            Some(image) => {
                let grid = Grid::new(node.needed("tilewidth")?, node.needed("tileheight")?);
                let [margin, spacing] =
                    [node.whole("margin")?, node.whole("spacing")?].map(Option::unwrap_or_default);
                Some((image, grid.margin(margin).spacing(spacing), None))
            }
            None => None,
        };
        let isometric =
            node.child("grid")?.filter(|grid| grid.word("orientation") == Some("isometric"));
        let cell = isometric.map(|grid| pair(&grid, ["width", "height"], Vec2::ONE)).transpose()?;
        let projection =
            cell.map(|cell| Projection { cell: cell.max(Vec2::ONE), top: (cell.x / 2.0).floor() });
        let mut tileset = TilesetData {
            sheet,
            offset: node
                .child("tileoffset")?
                .map_or(Ok(Vec2::ZERO), |at| pair(&at, ["x", "y"], Vec2::ZERO))?,
            drawn_size: (node.word("tilerendersize") == Some("grid")).then_some(Vec2::ONE),
            keeps_aspect: node.word("fillmode") == Some("preserve-aspect-fit"),
            pivot: node
                .word("objectalignment")
                .filter(|&name| name != "unspecified")
                .map(alignment),
            footing: cell.map(|cell| cell.y),
            ..TilesetData::default()
        };
        for tile in node.list(&["tile"], "tiles")? {
            let tile = tile?;
            // Before Tiled 1.2, JSON had the id as the tile's key.
            let id = tile.name.parse().or_else(|_| tile.needed("id"))?;
            tileset.tiles.insert(id, self.tile(&tile, projection, named_by, reading)?);
        }
        Ok(TilesetData { name, ..tileset })
    }

    fn tile(
        &mut self,
        node: &Node<'_>,
        projection: Option<Projection>,
        named_by: impl Fn() -> String,
        reading: &mut Reading<'_>,
    ) -> Result<TileData, String> {
        let part = match node.whole("width")?.zip(node.whole("height")?) {
            Some((width, height)) => {
                Some([node.whole("x")?.unwrap_or(0), node.whole("y")?.unwrap_or(0), width, height])
            }
            None => None,
        };
        let animation = if node.is_xml { node.child("animation")? } else { None };
        let frames =
            animation.as_ref().unwrap_or(node).list(&["frame"], "animation")?.map(|frame| {
                let frame = frame?;
                // Tiled stays for good on a frame that has no duration.
                let milliseconds =
                    frame.number("duration")?.filter(|&time| time > 0.0).unwrap_or(1e9);
                Ok((frame.needed("tileid")?, (milliseconds / 1000.0).max(0.001)))
            });
        let frames = frames.collect::<Result<_, String>>()?;
        let shapes =
            node.child("objectgroup")?.map(|group| self.objects(&group, projection, reading));
        Ok(TileData {
            shapes: shapes.transpose()?.unwrap_or_default(),
            image: self.image(node, named_by, reading)?.map(|image| (image, part)),
            class: node.class().unwrap_or_default().into(),
            properties: self.properties(node)?,
            frames,
            weight: node.class().map_or(0, str::len)
                + ["properties", "objectgroup"]
                    .iter()
                    .flat_map(|name| node.raw(name))
                    .map(str::len)
                    .sum::<usize>(),
            ..TileData::default()
        })
    }

    /// The image of a tileset, a tile or a layer.
    pub(super) fn image(
        &self,
        owner: &Node<'_>,
        named_by: impl Fn() -> String,
        reading: &mut Reading<'_>,
    ) -> Result<Option<usize>, String> {
        let element = if owner.is_xml { owner.child("image")? } else { None };
        let (node, [source, key]) = match &element {
            Some(element) => (element, ["source", "trans"]),
            None => (owner, ["image", "transparentcolor"]),
        };
        let key = node.word(key).and_then(|key| Color::of_argb(key.trim_start_matches('#')));
        let file = |reference| ImageFile { path: self.path_to(reference), key };
        let encoded = match (node.word(source), element.as_ref().map(|image| image.child("data"))) {
            (Some(url), _) if url.starts_with("data:") => {
                url.split_once(',').unwrap_or_default().1.to_owned()
            }
            (Some(source), _) => return Ok(Some(reading.image(file(source), named_by()))),
            (None, data) => match data.transpose()?.flatten() {
                Some(data) => data.content()?.into_owned(),
                None => return Ok(None),
            },
        };
        let bytes = cells::base64(&encoded).map_err(|cause| node.fault(cause))?;
        Ok(Some(reading.own_image(Wanted::Encoded(bytes, file(""), named_by()))))
    }
}

/// The pivot that a name such as `bottomleft` or `center` stands for.
pub(super) fn alignment(name: &str) -> Vec2 {
    let along = |low, high| {
        if name.contains(low) {
            0.0
        } else if name.contains(high) {
            1.0
        } else {
            0.5
        }
    };
    vec2(along("left", "right"), along("top", "bottom"))
}
