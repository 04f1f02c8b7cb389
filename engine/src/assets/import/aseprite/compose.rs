//! From a frame's cels to its picture.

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
/// The most in one cel or tileset.
const MAX_CEL_PIXELS: u64 = 1 << 26;

/// The part of a frame that its cels cover.
pub(super) struct TrimmedImage {
    pub(super) corner: UVec2,
    pub(super) image: Image,
}

/// What a group holds, from the bottom.
enum CelNode<'a> {
    Cel(&'a AseCel<'a>),
    Group(usize, Vec<CelNode<'a>>),
}

/// Draws frames, which must be asked for in order.
pub(super) struct FrameCompositor<'a> {
    file: &'a AseFile<'a>,
    palette: [Color; 256],
    /// The pixels of the tilesets that have been needed.
    tileset_pixels: FxHashMap<u32, Vec<u8>>,
}

impl<'a> FrameCompositor<'a> {
    /// Refuses a file whose first `frames` pass the limits, before any pixel is decompressed.
    pub(super) fn new(file: &'a AseFile<'a>, frames: usize) -> Result<Self, FileError> {
        let composer =
            Self { file, palette: [Color::BLACK; 256], tileset_pixels: FxHashMap::default() };
        let area = |size: UVec2| u64::from(size.x) * u64::from(size.y);
        let tilesets = file.tilesets.values().map(|set| area(set.size) * u64::from(set.count));
        let (mut largest, mut work) =
            (tilesets.clone().max().unwrap_or(0), tilesets.fold(0, u64::saturating_add));
        for number in 0..frames {
            let entries = composer.cel_tree(number);
            let mut waiting = vec![&entries];
            while let Some(entries) = waiting.pop().filter(|_| work <= MAX_TOTAL_PIXELS) {
                work += area(composer.covered_area(entries).1);
                for entry in entries {
                    match entry {
                        CelNode::Group(_, inner) => waiting.push(inner),
                        CelNode::Cel(cel) => {
                            largest = largest.max(area(cel.size));
                            work += area(cel.size).max(area(composer.cel_area(cel).1));
                        }
                    }
                }
            }
        }
        if largest > MAX_CEL_PIXELS || work > MAX_TOTAL_PIXELS {
            return Err(format!(
                "it passes the limit of {MAX_CEL_PIXELS} pixels in a cel or a tileset, or {MAX_TOTAL_PIXELS} in all cels and frames; split it or scale it down"
            ).into());
        }
        Ok(composer)
    }

    pub(super) fn composite_frame(&mut self, number: usize) -> Result<TrimmedImage, FileError> {
        for &(index, color) in &self.file.frames[number].palette_changes {
            self.palette[usize::from(index)] = color;
        }
        self.draw(&self.cel_tree(number))
            .map_err(|cause| format!("frame {number}: {cause}"))
            .map_err(FileError::from)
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

    /// The same for several. It is never empty, so that it can be a texture.
    fn covered_area(&self, entries: &[CelNode<'_>]) -> (UVec2, UVec2) {
        let parts = entries.iter().map(|entry| match entry {
            CelNode::Cel(cel) => self.cel_area(cel),
            CelNode::Group(_, inner) => self.covered_area(inner),
        });
        let corners =
            parts.filter(|(_, size)| size.min_element() > 0).map(|(min, size)| (min, min + size));
        let (min, max) = corners
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((UVec2::ZERO, UVec2::ONE));
        (min, max - min)
    }

    fn draw(&mut self, entries: &[CelNode<'a>]) -> Result<TrimmedImage, FileError> {
        let (corner, size) = self.covered_area(entries);
        let mut patch = TrimmedImage { corner, image: Image::transparent(size) };
        for entry in entries {
            match entry {
                CelNode::Cel(cel) => self.draw_cel(cel, &mut patch).map_err(|cause| {
                    format!("its cel in layer {:?}: {cause}", self.file.layers[cel.layer].name)
                })?,
                CelNode::Group(layer, inner) => {
                    let (TrimmedImage { corner, image }, layer) =
                        (self.draw(inner)?, &self.file.layers[*layer]);
                    patch.blend_area((corner, image.size()), layer.mode, layer.opacity, |at| {
                        image.pixel(at.x - corner.x, at.y - corner.y)
                    });
                }
            }
        }
        Ok(patch)
    }

    fn draw_cel(&mut self, cel: &AseCel<'a>, patch: &mut TrimmedImage) -> Result<(), FileError> {
        let (layer, pixel_bytes) = (&self.file.layers[cel.layer], self.file.pixel_bytes);
        let length =
            cel.size.element_product() as usize * cel.tiles.map_or(pixel_bytes, |bits| bits.bytes);
        let data = match cel.compressed {
            true => Cow::Owned(inflate(cel.data, length)?),
            false => Cow::Borrowed(cel.data.get(..length).ok_or("it has too few pixels")?),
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
        let place = |at: UVec2| (at.y * cel.size.x + at.x) as usize;
        match tileset {
            None => patch.blend_area(self.cel_area(cel), layer.mode, opacity, |at| {
                color(&data, place(within(at)))
            }),
            Some((bits, id, size)) => {
                let pixels = &self.tileset_pixels[&id];
                patch.blend_area(self.cel_area(cel), layer.mode, opacity, |at| {
                    color(
                        pixels,
                        bits.pixel_index(&data, place(within(at) / size), within(at) % size, size)?,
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

    /// Its id and its tiles' size.
    fn decompress_tileset(&mut self, cel: &AseCel<'_>) -> Result<(u32, UVec2), FileError> {
        let (id, set) = self.tileset_of(cel).ok_or("its tileset is missing")?;
        if !self.tileset_pixels.contains_key(&id) {
            let data = set.data.ok_or("its tileset is in another file; save it within this one")?;
            let pixels = set.size.element_product() as usize * set.count as usize;
            self.tileset_pixels.insert(id, inflate(data, pixels * self.file.pixel_bytes)?);
        }
        Ok((id, set.size))
    }
}

impl AseTileFormat {
    /// The number, among a tileset's pixels, of the one that is `within` the tile in a `cell`.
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

/// Cels come by layer, so a cel's group, innermost first in `groups`, is the last so far or a new one.
fn insert_cel<'a>(entries: &mut Vec<CelNode<'a>>, groups: &[usize], cel: &'a AseCel<'a>) {
    let Some((&outermost, groups)) = groups.split_last() else {
        return entries.push(CelNode::Cel(cel));
    };
    match entries.last_mut() {
        Some(CelNode::Group(layer, inner)) if *layer == outermost => insert_cel(inner, groups, cel),
        _ => {
            let mut inner = Vec::new();
            insert_cel(&mut inner, groups, cel);
            entries.push(CelNode::Group(outermost, inner));
        }
    }
}

/// A cel's z-index moves it by so many layers, and breaks a tie.
fn sort_by_z(entries: &mut [CelNode<'_>]) {
    entries.sort_by_key(|entry| match entry {
        CelNode::Cel(cel) => (cel.layer as i32 + cel.z, cel.z),
        CelNode::Group(layer, _) => (*layer as i32, 0),
    });
    for entry in entries {
        if let CelNode::Group(_, inner) = entry {
            sort_by_z(inner);
        }
    }
}

/// Memory is taken only as the data comes, and no more is read than `length`.
fn inflate(data: &[u8], length: usize) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = ZlibDecoder::new(data).take(length as u64).read_to_end(&mut bytes);
    match read.map_err(|cause| format!("its pixels are damaged ({cause})"))? == length {
        true => Ok(bytes),
        false => Err("it has too few pixels".into()),
    }
}
