//! Composites a frame's cels into one image.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::ZlibDecoder;
use rustc_hash::FxHashMap;

use super::blend::AseBlendMode;
use super::file::{AseCel, AseFile, AseTileFormat, AseTileset};
use crate::assets::Image;
use crate::base::error::FileError;
use crate::base::math::{Color, IVec2, UVec2, uvec2};

/// The most pixels that are decompressed or drawn for one file, in all of its cels, groups and frames.
const MAX_TOTAL_PIXELS: u64 = 1 << 29;
/// The most pixels in one cel or tileset.
const MAX_CEL_PIXELS: u64 = 1 << 26;

/// The part of a frame that its cels cover.
pub(super) struct TrimmedImage {
    pub(super) corner: UVec2,
    pub(super) image: Image,
}

/// A cel, or a group with its layer's index and its children from the bottom up.
enum CelNode<'a> {
    Cel(&'a AseCel<'a>),
    Group(usize, Vec<CelNode<'a>>),
}

/// Composites frames. They must be asked for in order, since each may change the palette.
pub(super) struct FrameCompositor<'a> {
    file: &'a AseFile<'a>,
    palette: [Color; 256],
    /// Decompressed on first use, by tileset id.
    tileset_pixels: FxHashMap<u32, Vec<u8>>,
}

impl<'a> FrameCompositor<'a> {
    /// Refuses a file whose first `frames` pass the limits, before any pixel is decompressed.
    pub(super) fn new(file: &'a AseFile<'a>, frames: usize) -> Result<Self, FileError> {
        let compositor =
            Self { file, palette: [Color::BLACK; 256], tileset_pixels: FxHashMap::default() };
        let area = |size: UVec2| u64::from(size.x) * u64::from(size.y);
        let tilesets = file.tilesets.values().map(|set| area(set.size) * u64::from(set.count));
        let (mut largest, mut total) =
            (tilesets.clone().max().unwrap_or(0), tilesets.fold(0, u64::saturating_add));
        for number in 0..frames {
            let nodes = compositor.cel_tree(number);
            let mut pending = vec![&nodes];
            while let Some(nodes) = pending.pop().filter(|_| total <= MAX_TOTAL_PIXELS) {
                total += area(compositor.covered_area(nodes).1);
                for node in nodes {
                    match node {
                        CelNode::Group(_, children) => pending.push(children),
                        CelNode::Cel(cel) => {
                            largest = largest.max(area(cel.size));
                            total += area(cel.size).max(area(compositor.cel_area(cel).1));
                        }
                    }
                }
            }
        }
        if largest > MAX_CEL_PIXELS || total > MAX_TOTAL_PIXELS {
            return Err(FileError::too_large(format!(
                "it passes the limit of {MAX_CEL_PIXELS} pixels in a cel or a tileset, or {MAX_TOTAL_PIXELS} in all cels and frames; split it or scale it down"
            )));
        }
        Ok(compositor)
    }

    pub(super) fn composite_frame(&mut self, number: usize) -> Result<TrimmedImage, FileError> {
        for &(index, color) in &self.file.frames[number].palette_changes {
            self.palette[usize::from(index)] = color;
        }
        self.draw(&self.cel_tree(number))
            .map_err(|cause| cause.context(format_args!("frame {number}")))
    }

    fn cel_tree(&self, frame: usize) -> Vec<CelNode<'a>> {
        let file = self.file;
        let cels = file.frames[frame].cels.iter().filter(|cel| file.layers[cel.layer].visible);
        let mut top = Vec::new();
        for cel in cels {
            let above = |layer: usize| file.layers[layer].group.filter(|_| file.isolates_groups);
            let groups: Vec<_> =
                std::iter::successors(above(cel.layer), |&group| above(group)).collect();
            insert_cel(&mut top, &groups, cel);
        }
        sort_by_z(&mut top);
        top
    }

    /// The corner and the size of the part of the frame that a cel covers.
    fn cel_area(&self, cel: &AseCel<'_>) -> (UVec2, UVec2) {
        let tile = self.tileset_of(cel).map_or(UVec2::ONE, |(_, set)| set.size);
        let size = (cel.size * tile).min(UVec2::splat(1 << 20)).as_ivec2();
        let [min, max] = [cel.position, cel.position + size]
            .map(|corner| corner.clamp(IVec2::ZERO, self.file.size.as_ivec2()).as_uvec2());
        (min, max - min)
    }

    /// The same for a list of nodes. It is never empty, so that it can be a texture.
    fn covered_area(&self, nodes: &[CelNode<'_>]) -> (UVec2, UVec2) {
        let areas = nodes.iter().map(|node| match node {
            CelNode::Cel(cel) => self.cel_area(cel),
            CelNode::Group(_, children) => self.covered_area(children),
        });
        let corners =
            areas.filter(|(_, size)| size.min_element() > 0).map(|(min, size)| (min, min + size));
        let (min, max) = corners
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((UVec2::ZERO, UVec2::ONE));
        (min, max - min)
    }

    fn draw(&mut self, nodes: &[CelNode<'a>]) -> Result<TrimmedImage, FileError> {
        let (corner, size) = self.covered_area(nodes);
        let mut canvas = TrimmedImage { corner, image: Image::transparent(size) };
        for node in nodes {
            match node {
                CelNode::Cel(cel) => self.draw_cel(cel, &mut canvas).map_err(|cause| {
                    cause.context(format_args!(
                        "its cel in layer {:?}",
                        self.file.layers[cel.layer].name
                    ))
                })?,
                CelNode::Group(layer, children) => {
                    let (TrimmedImage { corner, image }, layer) =
                        (self.draw(children)?, &self.file.layers[*layer]);
                    canvas.blend_area((corner, image.size()), layer.mode, layer.opacity, |at| {
                        image.pixel(at.x - corner.x, at.y - corner.y)
                    });
                }
            }
        }
        Ok(canvas)
    }

    fn draw_cel(&mut self, cel: &AseCel<'a>, canvas: &mut TrimmedImage) -> Result<(), FileError> {
        let (layer, pixel_bytes) = (&self.file.layers[cel.layer], self.file.pixel_bytes);
        let length =
            cel.size.element_product() as usize * cel.tiles.map_or(pixel_bytes, |bits| bits.bytes);
        let data = match cel.compressed {
            true => Cow::Owned(inflate(cel.data, length)?),
            false => Cow::Borrowed(
                cel.data
                    .get(..length)
                    .ok_or_else(|| FileError::damaged("it has too few pixels"))?,
            ),
        };
        let tileset = cel
            .tiles
            .map(|bits| self.decompress_tileset(cel).map(|(id, size)| (bits, id, size)))
            .transpose()?;
        let opacity = super::blend::multiply(cel.opacity.into(), layer.opacity.into()) as u8;
        let color = |pixels: &[u8], index: usize| {
            let pixel = pixels.get(index.checked_mul(pixel_bytes)?..)?.get(..pixel_bytes)?;
            match *pixel {
                [r, g, b, a] => Some(Color::rgba(r, g, b, a)),
                [grey, a] => Some(Color::rgba(grey, grey, grey, a)),
                [index, ..] if index != self.file.transparent_index || layer.background => {
                    Some(self.palette[usize::from(index)])
                }
                _ => None,
            }
        };
        let within = |at: UVec2| (at.as_ivec2() - cel.position).as_uvec2();
        let index_of = |at: UVec2| (at.y * cel.size.x + at.x) as usize;
        match tileset {
            None => canvas.blend_area(self.cel_area(cel), layer.mode, opacity, |at| {
                color(&data, index_of(within(at)))
            }),
            Some((bits, id, size)) => {
                let pixels = &self.tileset_pixels[&id];
                canvas.blend_area(self.cel_area(cel), layer.mode, opacity, |at| {
                    color(
                        pixels,
                        bits.pixel_index(
                            &data,
                            index_of(within(at) / size),
                            within(at) % size,
                            size,
                        )?,
                    )
                });
            }
        }
        Ok(())
    }

    fn tileset_of(&self, cel: &AseCel<'_>) -> Option<(u32, &'a AseTileset<'a>)> {
        let id = cel.tiles.and(self.file.layers[cel.layer].tileset)?;
        Some((id, self.file.tilesets.get(&id)?))
    }

    /// Returns the id of the cel's tileset and the size of its tiles.
    fn decompress_tileset(&mut self, cel: &AseCel<'_>) -> Result<(u32, UVec2), FileError> {
        let (id, set) =
            self.tileset_of(cel).ok_or_else(|| FileError::damaged("its tileset is missing"))?;
        if !self.tileset_pixels.contains_key(&id) {
            let data = set.data.ok_or_else(|| {
                FileError::unsupported("its tileset is in another file; save it within this one")
            })?;
            let pixels = set.size.element_product() as usize * set.count as usize;
            self.tileset_pixels.insert(id, inflate(data, pixels * self.file.pixel_bytes)?);
        }
        Ok((id, set.size))
    }
}

impl AseTileFormat {
    /// The index, among a tileset's pixels, of the pixel at `within` in the tile that `cell` holds.
    fn pixel_index(&self, cells: &[u8], cell: usize, within: UVec2, size: UVec2) -> Option<usize> {
        let bytes = &cells[cell * self.bytes..][..self.bytes];
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let [number, flip_x, flip_y, diagonal] = self.masks.map(|mask| bits & mask);
        let x = if flip_x == 0 { within.x } else { size.x - 1 - within.x };
        let y = if flip_y == 0 { within.y } else { size.y - 1 - within.y };
        let at = Some(if diagonal == 0 { uvec2(x, y) } else { uvec2(y, x) })
            .filter(|at| at.cmplt(size).all())?;
        (number as usize)
            .checked_mul(size.element_product() as usize)?
            .checked_add((at.y * size.x + at.x) as usize)
    }
}

impl TrimmedImage {
    /// Blends in the colours that `source` has for an area of the frame, which must lie within it.
    fn blend_area(
        &mut self,
        (corner, size): (UVec2, UVec2),
        mode: AseBlendMode,
        opacity: u8,
        source: impl Fn(UVec2) -> Option<Color>,
    ) {
        let (width, pixels) = (self.image.size().x, self.image.pixels_mut());
        for y in corner.y..corner.y + size.y {
            for x in corner.x..corner.x + size.x {
                if let Some(color) = source(uvec2(x, y)).filter(|color| color.a > 0) {
                    let below =
                        &mut pixels[((y - self.corner.y) * width + x - self.corner.x) as usize];
                    *below = mode.blend(*below, color, opacity);
                }
            }
        }
    }
}

/// Adds a cel under its `groups`, innermost first. Cels come in the order of their layers, so a
/// group is either the last node so far or a new one.
fn insert_cel<'a>(nodes: &mut Vec<CelNode<'a>>, groups: &[usize], cel: &'a AseCel<'a>) {
    let Some((&outermost, groups)) = groups.split_last() else {
        return nodes.push(CelNode::Cel(cel));
    };
    match nodes.last_mut() {
        Some(CelNode::Group(layer, children)) if *layer == outermost => {
            insert_cel(children, groups, cel)
        }
        _ => {
            let mut children = Vec::new();
            insert_cel(&mut children, groups, cel);
            nodes.push(CelNode::Group(outermost, children));
        }
    }
}

/// A cel's z-index moves it by so many layers, and breaks a tie.
fn sort_by_z(nodes: &mut [CelNode<'_>]) {
    nodes.sort_by_key(|node| match node {
        CelNode::Cel(cel) => (cel.layer as i32 + cel.z, cel.z),
        CelNode::Group(layer, _) => (*layer as i32, 0),
    });
    for node in nodes {
        if let CelNode::Group(_, children) = node {
            sort_by_z(children);
        }
    }
}

/// Decompresses exactly `length` bytes. The buffer grows with the data, so a false length allocates
/// nothing.
fn inflate(data: &[u8], length: usize) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = ZlibDecoder::new(data).take(length as u64).read_to_end(&mut bytes);
    match read.map_err(|cause| FileError::damaged(format!("its pixels are damaged ({cause})")))?
        == length
    {
        true => Ok(bytes),
        false => Err(FileError::damaged("it has too few pixels")),
    }
}
