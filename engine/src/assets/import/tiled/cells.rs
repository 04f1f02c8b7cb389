//! A tile layer's cells, in each of their encodings.

use std::io::{BufReader, Cursor, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::{GzDecoder, ZlibDecoder};
use rustc_hash::FxHashSet;
use ruzstd::decoding::StreamingDecoder;

use super::node::Node;
use crate::assets::import::{MOST_CELLS, too_many_cells};
use crate::assets::{CHUNK, Cells, MOST_CELL, MOST_TILES, Tile, chunk_of};
use crate::base::math::{IVec2, ivec2};

const MOST_CHUNKS: usize = MOST_CELLS / (CHUNK * CHUNK) as usize;

type Numbers<'a> = Box<dyn Iterator<Item = Result<u32, String>> + 'a>;

pub(super) fn check_size(size: IVec2) -> Result<(), String> {
    let chunks = chunk_of(size - 1) + 1;
    match i64::from(chunks.x) * i64::from(chunks.y) > MOST_CHUNKS as i64 {
        true => Err(format!("it is {}x{} cells: {}", size.x, size.y, too_many_cells())),
        false => Ok(()),
    }
}

/// Counts the chunks that a map's layers say they have, before any is decoded.
#[derive(Default)]
pub(super) struct Census {
    earlier: usize,
    of_layer: FxHashSet<IVec2>,
    /// Blocks may lie over each other, and each takes time.
    cells: usize,
}

impl Census {
    fn count(&mut self, corner: IVec2, size: IVec2) -> Result<(), String> {
        let in_range =
            |at: IVec2| at.cmpge(IVec2::splat(-MOST_CELL)).all() && at.max_element() <= MOST_CELL;
        if size.min_element() < 1
            || !(in_range(corner) && in_range(size) && in_range(corner + size))
        {
            return Err(format!(
                "{size} cells at {corner} are none, or pass the limit of ±{MOST_CELL}"
            ));
        }
        check_size(size)?;
        self.cells += size.element_product() as usize;
        let (first, last) = (chunk_of(corner), chunk_of(corner + size - 1));
        for y in first.y..=last.y {
            self.of_layer.extend((first.x..=last.x).map(|x| ivec2(x, y)));
        }
        match self.earlier + self.of_layer.len() > MOST_CHUNKS || self.cells > MOST_CELLS {
            true => Err(too_many_cells()),
            false => Ok(()),
        }
    }
}

/// A rectangle of cells: all of a layer, or one chunk of an infinite one.
struct Block<'a> {
    node: Node<'a>,
    corner: IVec2,
    size: IVec2,
}

/// A layer's cells, still encoded.
#[derive(Default)]
pub(super) struct Data<'a> {
    base64: bool,
    compression: String,
    blocks: Vec<Block<'a>>,
}

impl<'a> Data<'a> {
    pub(super) fn find(layer: Node<'a>, census: &mut Census) -> Result<Self, String> {
        census.earlier += std::mem::take(&mut census.of_layer).len();
        let size = ivec2(layer.whole("width")?.unwrap_or(0), layer.whole("height")?.unwrap_or(0));
        let data = match layer.is_xml {
            true => layer.child("data")?.ok_or_else(|| layer.fault("the layer has no data"))?,
            false => layer,
        };
        let base64 = match data.word("encoding") {
            None | Some("csv") => false,
            Some("base64") => true,
            Some(other) => {
                return Err(data.fault(format_args!("the encoding {other:?} is unknown")));
            }
        };
        let compression = data.word("compression").unwrap_or_default().to_owned();
        let mut blocks = Vec::new();
        let mut add = |node: Node<'a>, corner, size| {
            census.count(corner, size).map_err(|cause| node.fault(cause))?;
            blocks.push(Block { node, corner, size });
            Ok::<_, String>(())
        };
        for chunk in data.list(&["chunk"], "chunks")? {
            let chunk = chunk?;
            let corner = ivec2(chunk.needed("x")?, chunk.needed("y")?);
            let size = ivec2(chunk.needed("width")?, chunk.needed("height")?);
            add(chunk, corner, size)?;
        }
        // An infinite map's empty layer has no chunks and no cells.
        let is_whole = match data.is_xml {
            true => {
                data.raw("chunk").is_none()
                    && (data.raw("tile").is_some() || !data.content()?.trim().is_empty())
            }
            false => data.raw("chunks").is_none(),
        };
        if is_whole {
            add(data, IVec2::ZERO, size)?;
        }
        Ok(Self { base64, compression, blocks })
    }

    pub(super) fn decode(&self, layer: &str) -> Result<Cells, String> {
        let mut cells = Cells::default();
        for block in &self.blocks {
            let fault = |cause| block.node.fault(format_args!("layer {layer:?}: {cause}"));
            self.decode_block(block, &mut cells).map_err(fault)?;
        }
        Ok(cells)
    }

    fn decode_block(&self, block: &Block<'_>, cells: &mut Cells) -> Result<(), String> {
        let node = &block.node;
        let text = match node.is_xml {
            true => node.content()?,
            false => node.value("data").or(node.raw("data")).ok_or("it has no data")?.into(),
        };
        let numbers: Numbers<'_> = if self.base64 {
            let mut bytes = BufReader::new(self.bytes(&text)?).bytes();
            Box::new(std::iter::from_fn(move || {
                let mut word = [0; 4];
                for (place, byte) in word.iter_mut().enumerate() {
                    match bytes.next() {
                        Some(Ok(next)) => *byte = next,
                        Some(Err(cause)) => {
                            return Some(Err(format!("its data is damaged ({cause})")));
                        }
                        None if place == 0 => return None,
                        None => return Some(Err("its data ends within a cell".into())),
                    }
                }
                Some(Ok(u32::from_le_bytes(word)))
            }))
        } else if node.raw("tile").is_some() {
            Box::new(node.list(&["tile"], "")?.map(|tile| Ok(tile?.whole("gid")?.unwrap_or(0))))
        } else {
            let items = text.trim().trim_matches(['[', ']']).trim_end().split_terminator(',');
            Box::new(items.map(str::trim_ascii).map(|item| {
                item.parse().map_err(|_| {
                    format!(
                        "{:?} is not a tile's number",
                        item.chars().take(20).collect::<String>()
                    )
                })
            }))
        };
        block.fill(numbers, cells)
    }

    fn bytes(&self, text: &str) -> Result<Box<dyn Read>, String> {
        let bytes = Cursor::new(base64(text)?);
        Ok(match self.compression.as_str() {
            "" => Box::new(bytes),
            "zlib" => Box::new(ZlibDecoder::new(bytes)),
            "gzip" => Box::new(GzDecoder::new(bytes)),
            "zstd" => Box::new(
                StreamingDecoder::new(bytes)
                    .map_err(|cause| format!("its data is damaged ({cause})"))?,
            ),
            other => return Err(format!("the compression {other:?} is unknown")),
        })
    }
}

impl Block<'_> {
    /// Reads no more than one number past the block's size, however many there are.
    fn fill(&self, mut numbers: Numbers<'_>, cells: &mut Cells) -> Result<(), String> {
        let (IVec2 { x: width, y: height }, mut row) = (self.size, Vec::new());
        for y in 0..height {
            row.clear();
            for x in 0..width {
                let at = |cause| format!("cell {}: {cause}", self.corner + ivec2(x, y));
                let number = numbers.next().ok_or_else(|| {
                    format!("it has {} cells, and needs {width}x{height}", y * width + x)
                })?;
                row.push(Tile::of_gid(number.map_err(at)?).map_err(|number| {
                    at(format!("the tile {number} passes the limit of {MOST_TILES}"))
                })?);
            }
            cells.fill_row(self.corner + ivec2(0, y), &row);
        }
        match numbers.next().transpose()? {
            Some(_) => Err(format!("it has more cells than its {width}x{height}")),
            None => Ok(()),
        }
    }
}

pub(super) fn base64(text: &str) -> Result<Vec<u8>, String> {
    let letters: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    STANDARD_PAD_INDIFFERENT
        .decode(letters)
        .map_err(|cause| format!("its data is not base64 ({cause})"))
}
