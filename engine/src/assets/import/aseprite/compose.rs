//! From a frame's cels to its picture.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::ZlibDecoder;
use rustc_hash::FxHashMap;

use super::blend::Mode;
use super::file::{Cel, File, TileBits, Tileset};
use crate::assets::Image;
use crate::base::math::{Color, IVec2, UVec2, uvec2};

/// The most pixels that are decompressed or drawn for one file, in all of its cels, groups and frames.
const MOST_WORK: u64 = 1 << 29;
/// The most in one cel or tileset.
const MOST_AT_ONCE: u64 = 1 << 26;

/// The part of a frame that its cels cover.
pub(super) struct Patch {
    pub(super) corner: UVec2,
    pub(super) image: Image,
}

/// What a group holds, from the bottom.
enum Entry<'a> {
    Cel(&'a Cel<'a>),
    Group(usize, Vec<Entry<'a>>),
}

/// Draws frames, which must be asked for in order.
pub(super) struct Composer<'a> {
    file: &'a File<'a>,
    palette: [Color; 256],
    /// The pixels of the tilesets that have been needed.
    tiles: FxHashMap<u32, Vec<u8>>,
}

impl<'a> Composer<'a> {
    /// Refuses a file whose first `frames` pass the limits, before any pixel is decompressed.
    pub(super) fn new(file: &'a File<'a>, frames: usize) -> Result<Self, String> {
        let composer = Self { file, palette: [Color::BLACK; 256], tiles: FxHashMap::default() };
        let area = |size: UVec2| u64::from(size.x) * u64::from(size.y);
        let tilesets = file.tilesets.values().map(|set| area(set.size) * u64::from(set.count));
        let (mut largest, mut work) =
            (tilesets.clone().max().unwrap_or(0), tilesets.fold(0, u64::saturating_add));
        for number in 0..frames {
            let entries = composer.entries(number);
            let mut waiting = vec![&entries];
            while let Some(entries) = waiting.pop().filter(|_| work <= MOST_WORK) {
                work += area(composer.covered(entries).1);
                for entry in entries {
                    match entry {
                        Entry::Group(_, inner) => waiting.push(inner),
                        Entry::Cel(cel) => {
                            largest = largest.max(area(cel.size));
                            work += area(cel.size).max(area(composer.clipped(cel).1));
                        }
                    }
                }
            }
        }
        if largest > MOST_AT_ONCE || work > MOST_WORK {
            return Err(format!(
                "it passes the limit of {MOST_AT_ONCE} pixels in a cel or a tileset, or {MOST_WORK} in all cels and frames; split it or scale it down"
            ));
        }
        Ok(composer)
    }

    pub(super) fn frame(&mut self, number: usize) -> Result<Patch, String> {
        for &(index, color) in &self.file.frames[number].colors {
            self.palette[usize::from(index)] = color;
        }
        self.draw(&self.entries(number)).map_err(|cause| format!("frame {number}: {cause}"))
    }

    fn entries(&self, frame: usize) -> Vec<Entry<'a>> {
        let file = self.file;
        let cels = file.frames[frame].cels.iter().filter(|cel| file.layers[cel.layer].shown);
        let mut top = Vec::new();
        for cel in cels {
            let above = |layer: usize| file.layers[layer].group.filter(|_| file.isolates_groups);
            let groups: Vec<_> =
                std::iter::successors(above(cel.layer), |&group| above(group)).collect();
            insert(&mut top, &groups, cel);
        }
        sort(&mut top);
        top
    }

    /// The corner and the size of the part of the frame that a cel covers.
    fn clipped(&self, cel: &Cel<'_>) -> (UVec2, UVec2) {
        let tile = self.tileset_of(cel).map_or(UVec2::ONE, |(_, set)| set.size);
        let size = (cel.size * tile).min(UVec2::splat(1 << 20)).as_ivec2();
        let [min, max] = [cel.position, cel.position + size]
            .map(|corner| corner.clamp(IVec2::ZERO, self.file.size.as_ivec2()).as_uvec2());
        (min, max - min)
    }

    /// The same for several. It is never empty, so that it can be a texture.
    fn covered(&self, entries: &[Entry<'_>]) -> (UVec2, UVec2) {
        let parts = entries.iter().map(|entry| match entry {
            Entry::Cel(cel) => self.clipped(cel),
            Entry::Group(_, inner) => self.covered(inner),
        });
        let corners =
            parts.filter(|(_, size)| size.min_element() > 0).map(|(min, size)| (min, min + size));
        let (min, max) = corners
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((UVec2::ZERO, UVec2::ONE));
        (min, max - min)
    }

    fn draw(&mut self, entries: &[Entry<'a>]) -> Result<Patch, String> {
        let (corner, size) = self.covered(entries);
        let mut patch = Patch { corner, image: Image::blank(size) };
        for entry in entries {
            match entry {
                Entry::Cel(cel) => self.draw_cel(cel, &mut patch).map_err(|cause| {
                    format!("its cel in layer {:?}: {cause}", self.file.layers[cel.layer].name)
                })?,
                Entry::Group(layer, inner) => {
                    let (Patch { corner, image }, layer) =
                        (self.draw(inner)?, &self.file.layers[*layer]);
                    patch.lay((corner, image.size()), layer.mode, layer.opacity, |at| {
                        image.pixel(at.x - corner.x, at.y - corner.y)
                    });
                }
            }
        }
        Ok(patch)
    }

    fn draw_cel(&mut self, cel: &Cel<'a>, patch: &mut Patch) -> Result<(), String> {
        let (layer, pixel_bytes) = (&self.file.layers[cel.layer], self.file.pixel_bytes);
        let length =
            cel.size.element_product() as usize * cel.tiles.map_or(pixel_bytes, |bits| bits.bytes);
        let data = match cel.compressed {
            true => Cow::Owned(inflate(cel.data, length)?),
            false => Cow::Borrowed(cel.data.get(..length).ok_or("it has too few pixels")?),
        };
        let tileset = cel
            .tiles
            .map(|bits| self.open_tileset(cel).map(|(id, size)| (bits, id, size)))
            .transpose()?;
        let opacity = super::blend::times(cel.opacity.into(), layer.opacity.into()) as u8;
        let color = |pixels: &[u8], index: usize| {
            let pixel = pixels.get(index.checked_mul(pixel_bytes)?..)?.get(..pixel_bytes)?;
            match *pixel {
                [r, g, b, a] => Some(Color::rgba(r, g, b, a)),
                [grey, a] => Some(Color::rgba(grey, grey, grey, a)),
                [index, ..] if index != self.file.clear_index || layer.background => {
                    Some(self.palette[usize::from(index)])
                }
                _ => None,
            }
        };
        let within = |at: UVec2| (at.as_ivec2() - cel.position).as_uvec2();
        let place = |at: UVec2| (at.y * cel.size.x + at.x) as usize;
        match tileset {
            None => patch
                .lay(self.clipped(cel), layer.mode, opacity, |at| color(&data, place(within(at)))),
            Some((bits, id, size)) => {
                let pixels = &self.tiles[&id];
                patch.lay(self.clipped(cel), layer.mode, opacity, |at| {
                    color(
                        pixels,
                        bits.pixel(&data, place(within(at) / size), within(at) % size, size)?,
                    )
                });
            }
        }
        Ok(())
    }

    fn tileset_of(&self, cel: &Cel<'_>) -> Option<(u32, &'a Tileset<'a>)> {
        let id = cel.tiles.and(self.file.layers[cel.layer].tileset)?;
        Some((id, self.file.tilesets.get(&id)?))
    }

    /// Its id and its tiles' size.
    fn open_tileset(&mut self, cel: &Cel<'_>) -> Result<(u32, UVec2), String> {
        let (id, set) = self.tileset_of(cel).ok_or("its tileset is missing")?;
        if !self.tiles.contains_key(&id) {
            let data = set.data.ok_or("its tileset is in another file; save it within this one")?;
            let pixels = set.size.element_product() as usize * set.count as usize;
            self.tiles.insert(id, inflate(data, pixels * self.file.pixel_bytes)?);
        }
        Ok((id, set.size))
    }
}

impl TileBits {
    /// The number, among a tileset's pixels, of the one that is `within` the tile in a `cell`.
    fn pixel(&self, cells: &[u8], cell: usize, within: UVec2, size: UVec2) -> Option<usize> {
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

impl Patch {
    /// Blends in the colours that `source` has for an area of the frame, which must lie within it.
    fn lay(
        &mut self,
        (corner, size): (UVec2, UVec2),
        mode: Mode,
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
fn insert<'a>(entries: &mut Vec<Entry<'a>>, groups: &[usize], cel: &'a Cel<'a>) {
    let Some((&outermost, groups)) = groups.split_last() else {
        return entries.push(Entry::Cel(cel));
    };
    match entries.last_mut() {
        Some(Entry::Group(layer, inner)) if *layer == outermost => insert(inner, groups, cel),
        _ => {
            let mut inner = Vec::new();
            insert(&mut inner, groups, cel);
            entries.push(Entry::Group(outermost, inner));
        }
    }
}

/// A cel's z-index moves it by so many layers, and breaks a tie.
fn sort(entries: &mut [Entry<'_>]) {
    entries.sort_by_key(|entry| match entry {
        Entry::Cel(cel) => (cel.layer as i32 + cel.z, cel.z),
        Entry::Group(layer, _) => (*layer as i32, 0),
    });
    for entry in entries {
        if let Entry::Group(_, inner) = entry {
            sort(inner);
        }
    }
}

/// Memory is taken only as the data comes, and no more is read than `length`.
fn inflate(data: &[u8], length: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = ZlibDecoder::new(data).take(length as u64).read_to_end(&mut bytes);
    match read.map_err(|cause| format!("its pixels are damaged ({cause})"))? == length {
        true => Ok(bytes),
        false => Err("it has too few pixels".into()),
    }
}
