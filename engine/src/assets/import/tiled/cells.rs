//! Decodes a tile layer's cells from CSV, XML elements or base64, compressed or not.

use std::io::{BufReader, Cursor, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::{GzDecoder, ZlibDecoder};
use rustc_hash::FxHashSet;
use ruzstd::decoding::StreamingDecoder;

use super::node::TiledNode;
use crate::assets::import::limits::{MAX_MAP_CELLS, too_many_cells};
use crate::assets::{CHUNK_SIDE, MAX_CELL, MAX_TILES, Tile, TileGrid, chunk_of};
use crate::base::error::{ErrorKind, FileError};
use crate::base::math::{IVec2, ivec2};

const MAX_MAP_CHUNKS: usize = MAX_MAP_CELLS / (CHUNK_SIDE * CHUNK_SIDE) as usize;

/// Tiled's global tile ids, with their flip bits, row by row.
type Gids<'a> = Box<dyn Iterator<Item = Result<u32, FileError>> + 'a>;

pub(super) fn check_cell_count(size: IVec2) -> Result<(), FileError> {
    let chunks = chunk_of(size - 1) + 1;
    match i64::from(chunks.x) * i64::from(chunks.y) > MAX_MAP_CHUNKS as i64 {
        true => Err(too_many_cells().context(format_args!("it is {}x{} cells", size.x, size.y))),
        false => Ok(()),
    }
}

/// Counts the chunks that a map's layers declare, so that the limit is checked before any is
/// decoded.
#[derive(Default)]
pub(super) struct CellCounter {
    earlier_chunks: usize,
    layer_chunks: FxHashSet<IVec2>,
    /// Counted apart from the chunks, since blocks may overlap and each takes time to decode.
    cells: usize,
}

impl CellCounter {
    fn add_block(&mut self, corner: IVec2, size: IVec2) -> Result<(), FileError> {
        let in_range =
            |at: IVec2| at.cmpge(IVec2::splat(-MAX_CELL)).all() && at.max_element() <= MAX_CELL;
        if size.min_element() < 1
            || !(in_range(corner) && in_range(size) && in_range(corner + size))
        {
            let kind =
                if size.min_element() < 1 { ErrorKind::Damaged } else { ErrorKind::TooLarge };
            return Err(FileError::new(
                kind,
                format!("{size} cells at {corner} are none, or pass the limit of ±{MAX_CELL}"),
            ));
        }
        check_cell_count(size)?;
        self.cells += size.element_product() as usize;
        let (first, last) = (chunk_of(corner), chunk_of(corner + size - 1));
        for y in first.y..=last.y {
            self.layer_chunks.extend((first.x..=last.x).map(|x| ivec2(x, y)));
        }
        match self.earlier_chunks + self.layer_chunks.len() > MAX_MAP_CHUNKS
            || self.cells > MAX_MAP_CELLS
        {
            true => Err(too_many_cells()),
            false => Ok(()),
        }
    }
}

/// A rectangle of cells: all of a layer, or one chunk of an infinite one.
struct EncodedBlock<'a> {
    node: TiledNode<'a>,
    corner: IVec2,
    size: IVec2,
}

/// A layer's cells, still encoded.
#[derive(Default)]
pub(super) struct EncodedCells<'a> {
    base64: bool,
    compression: String,
    blocks: Vec<EncodedBlock<'a>>,
}

impl<'a> EncodedCells<'a> {
    pub(super) fn read(
        layer: TiledNode<'a>,
        cell_counter: &mut CellCounter,
    ) -> Result<Self, FileError> {
        cell_counter.earlier_chunks += std::mem::take(&mut cell_counter.layer_chunks).len();
        let size =
            ivec2(layer.integer("width")?.unwrap_or(0), layer.integer("height")?.unwrap_or(0));
        let data = match layer.is_xml {
            true => layer.child("data")?.ok_or_else(|| layer.damaged("the layer has no data"))?,
            false => layer,
        };
        let base64 = match data.non_empty("encoding") {
            None | Some("csv") => false,
            Some("base64") => true,
            Some(other) => {
                return Err(data.locate(FileError::unsupported(format_args!(
                    "the encoding {other:?} is unknown"
                ))));
            }
        };
        let compression = data.non_empty("compression").unwrap_or_default().to_owned();
        let mut blocks = Vec::new();
        let mut add = |node: TiledNode<'a>, corner, size| {
            cell_counter.add_block(corner, size).map_err(|cause| node.locate(cause))?;
            blocks.push(EncodedBlock { node, corner, size });
            Ok::<_, FileError>(())
        };
        for chunk in data.list(&["chunk"], "chunks")? {
            let chunk = chunk?;
            let corner = ivec2(chunk.required_integer("x")?, chunk.required_integer("y")?);
            let size = ivec2(chunk.required_integer("width")?, chunk.required_integer("height")?);
            add(chunk, corner, size)?;
        }
        // An infinite map's empty layer has no chunks and no cells.
        let is_whole = match data.is_xml {
            true => {
                data.child_text("chunk").is_none()
                    && (data.child_text("tile").is_some() || !data.content()?.trim().is_empty())
            }
            false => data.child_text("chunks").is_none(),
        };
        if is_whole {
            add(data, IVec2::ZERO, size)?;
        }
        Ok(Self { base64, compression, blocks })
    }

    pub(super) fn decode(&self, layer: &str) -> Result<TileGrid, FileError> {
        let mut cells = TileGrid::default();
        for block in &self.blocks {
            self.decode_block(block, &mut cells).map_err(|cause| {
                block.node.locate(cause.context(format_args!("layer {layer:?}")))
            })?;
        }
        Ok(cells)
    }

    fn decode_block(
        &self,
        block: &EncodedBlock<'_>,
        cells: &mut TileGrid,
    ) -> Result<(), FileError> {
        let node = &block.node;
        let text = match node.is_xml {
            true => node.content()?,
            false => node
                .value("data")
                .or(node.child_text("data"))
                .ok_or_else(|| FileError::damaged("it has no data"))?
                .into(),
        };
        let gids: Gids<'_> = if self.base64 {
            let mut bytes = BufReader::new(self.decompress(&text)?).bytes();
            Box::new(std::iter::from_fn(move || {
                let mut word = [0; 4];
                for (index, byte) in word.iter_mut().enumerate() {
                    match bytes.next() {
                        Some(Ok(next)) => *byte = next,
                        Some(Err(cause)) => {
                            return Some(Err(FileError::damaged(format!(
                                "its data is damaged ({cause})"
                            ))));
                        }
                        None if index == 0 => return None,
                        None => {
                            return Some(Err(FileError::damaged("its data ends within a cell")));
                        }
                    }
                }
                Some(Ok(u32::from_le_bytes(word)))
            }))
        } else if node.child_text("tile").is_some() {
            Box::new(node.list(&["tile"], "")?.map(|tile| Ok(tile?.integer("gid")?.unwrap_or(0))))
        } else {
            let items = text.trim().trim_matches(['[', ']']).trim_end().split_terminator(',');
            Box::new(items.map(str::trim_ascii).map(|item| {
                item.parse().map_err(|_| {
                    FileError::damaged(format!(
                        "{:?} is not a tile's number",
                        item.chars().take(20).collect::<String>()
                    ))
                })
            }))
        };
        block.fill(gids, cells)
    }

    fn decompress(&self, text: &str) -> Result<Box<dyn Read>, FileError> {
        let bytes = Cursor::new(decode_base64(text)?);
        Ok(match self.compression.as_str() {
            "" => Box::new(bytes),
            "zlib" => Box::new(ZlibDecoder::new(bytes)),
            "gzip" => Box::new(GzDecoder::new(bytes)),
            "zstd" => {
                Box::new(StreamingDecoder::new(bytes).map_err(|cause| {
                    FileError::damaged(format!("its data is damaged ({cause})"))
                })?)
            }
            other => {
                return Err(FileError::unsupported(format!(
                    "the compression {other:?} is unknown"
                )));
            }
        })
    }
}

impl EncodedBlock<'_> {
    /// Reads at most one id past the block's size, however many the data holds.
    fn fill(&self, mut gids: Gids<'_>, cells: &mut TileGrid) -> Result<(), FileError> {
        let (IVec2 { x: width, y: height }, mut row) = (self.size, Vec::new());
        for y in 0..height {
            row.clear();
            for x in 0..width {
                let at = |cause: FileError| {
                    cause.context(format_args!("cell {}", self.corner + ivec2(x, y)))
                };
                let gid = gids.next().ok_or_else(|| {
                    FileError::damaged(format!(
                        "it has {} cells, and needs {width}x{height}",
                        y * width + x
                    ))
                })?;
                row.push(Tile::from_gid(gid.map_err(at)?).map_err(|gid| {
                    at(FileError::too_large(format!(
                        "the tile {gid} passes the limit of {MAX_TILES}"
                    )))
                })?);
            }
            cells.fill_row(self.corner + ivec2(0, y), &row);
        }
        match gids.next().transpose()? {
            Some(_) => {
                Err(FileError::damaged(format!("it has more cells than its {width}x{height}")))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn decode_base64(text: &str) -> Result<Vec<u8>, FileError> {
    let compact: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    STANDARD_PAD_INDIFFERENT
        .decode(compact)
        .map_err(|cause| FileError::damaged(format!("its data is not base64 ({cause})")))
}
