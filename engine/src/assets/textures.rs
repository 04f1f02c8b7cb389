//! Texture handles, and the table behind them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, PAGE_SIDE, Region};
use super::image::check_size;
use super::{AssetSource, Image};
use crate::error::{Error, Result};
use crate::math::{Color, UVec2};

/// The longest side of a texture or a target, where the device allows as much.
pub(crate) const MAX_SIDE: u32 = 16_384;

/// A handle to an image that sprites can show. It belongs to the game that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture(u32);

impl Texture {
    /// One white pixel, which every game has. Sized and tinted, it is a plain rectangle.
    pub const WHITE: Self = Self(0);
}

/// Premultiplied texels on their way to the GPU.
pub(crate) struct Upload {
    pub(crate) region: Region,
    pub(crate) texels: Vec<Color>,
}

/// Where a texture lies in the image that it came from, which is all of it unless it is a sheet's frame.
#[derive(Clone, Copy)]
struct Cut {
    mask: usize,
    corner: UVec2,
}

/// Which pixels of an image can be seen, a bit each, for picking.
struct Mask {
    width: usize,
    bits: Box<[u8]>,
}

/// The default has no textures at all, and stands in while the real table is lent out.
#[derive(Default)]
pub(crate) struct Textures {
    regions: Vec<Region>,
    /// Beside `regions`.
    cuts: Vec<Cut>,
    masks: Vec<Mask>,
    by_path: FxHashMap<PathBuf, Texture>,
    atlas: Atlas,
    pub(crate) uploads: Vec<Upload>,
    /// The longest side that the device takes.
    pub(crate) max_side: u32,
    /// The last frame that drew with this table, and so left its texels on the GPU.
    pub(crate) last_drawn: Option<u64>,
}

impl Textures {
    pub(crate) fn new() -> Self {
        let mut textures = Self { max_side: MAX_SIDE, ..Self::default() };
        let white = textures.insert(Image::from_fn(1, 1, |_, _| Color::WHITE));
        debug_assert_eq!(white, Ok(Texture::WHITE));
        textures
    }

    pub(crate) fn load(&mut self, source: &AssetSource, path: &Path) -> Result<Texture> {
        if let Some(&texture) = self.by_path.get(path) {
            return Ok(texture);
        }
        let texture = Image::decode(&source.read(path)?, path, self.max_side)
            .and_then(|image| self.insert(image))
            .map_err(|cause| Error::load(path, cause))?;
        self.by_path.insert(path.to_owned(), texture);
        Ok(texture)
    }

    pub(crate) fn add(&mut self, image: Image) -> Result<Texture> {
        self.insert(image)
            .map_err(|cause| Error::Invalid(format!("cannot make a texture of an image: {cause}")))
    }

    #[inline]
    pub(crate) fn region(&self, texture: Texture) -> Option<&Region> {
        self.regions.get(texture.0 as usize)
    }

    /// It is zero for another game's texture.
    pub(crate) fn size(&self, texture: Texture) -> UVec2 {
        self.region(texture).map_or(UVec2::ZERO, |region| region.size.map(u32::from).into())
    }

    /// A texture that shares a part of another's texels. The part must lie within it.
    pub(super) fn cut(&mut self, whole: Texture, corner: UVec2, size: UVec2) -> Texture {
        let (region, cut) = (self.regions[whole.0 as usize], self.cuts[whole.0 as usize]);
        let origin = [region.origin[0] + corner.x as u16, region.origin[1] + corner.y as u16];
        let size = size.to_array().map(|side| side as u16);
        self.push(Region { origin, size, ..region }, Cut { corner: cut.corner + corner, ..cut })
    }

    /// Whether the texel, which must lie within the texture, is not wholly clear.
    pub(crate) fn covers(&self, texture: Texture, texel: UVec2) -> bool {
        self.cuts.get(texture.0 as usize).is_some_and(|cut| {
            let (mask, at) = (&self.masks[cut.mask], cut.corner + texel);
            let bit = at.y as usize * mask.width + at.x as usize;
            mask.bits.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
        })
    }

    /// A whole page of the atlas, for its taker to fill and refill.
    pub(crate) fn take_page(&mut self) -> Option<Region> {
        self.atlas.allocate(UVec2::splat(PAGE_SIDE))
    }

    /// Whether any texture is outside the atlas.
    pub(crate) fn any_stand_alone(&self) -> bool {
        self.atlas.alone > 0
    }

    fn insert(&mut self, image: Image) -> Result<Texture, String> {
        check_size(image.size(), self.max_side)?;
        let region = self
            .atlas
            .allocate(image.size())
            .ok_or("the atlas is full; use fewer or smaller images")?;
        let mut texels = image.into_pixels();
        texels.iter_mut().for_each(|texel| *texel = texel.premultiplied());
        let seen = |eight: &[Color]| {
            eight.iter().rfold(0, |bits, texel| bits << 1 | u8::from(texel.a > 0))
        };
        self.masks.push(Mask {
            width: region.size[0].into(),
            bits: texels.chunks(8).map(seen).collect(),
        });
        self.uploads.push(Upload { region, texels });
        Ok(self.push(region, Cut { mask: self.masks.len() - 1, corner: UVec2::ZERO }))
    }

    fn push(&mut self, region: Region, cut: Cut) -> Texture {
        self.regions.push(region);
        self.cuts.push(cut);
        Texture(self.regions.len() as u32 - 1)
    }
}
