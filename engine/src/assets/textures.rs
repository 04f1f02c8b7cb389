//! Texture handles, and the table behind them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Region};
use super::image::check_size;
use super::{AssetSource, Image};
use crate::error::{Error, Result};
use crate::math::Color;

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

/// The default has no textures at all, and stands in while the real table is lent out.
#[derive(Default)]
pub(crate) struct Textures {
    regions: Vec<Region>,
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
        self.uploads.push(Upload { region, texels });
        self.regions.push(region);
        Ok(Texture(self.regions.len() as u32 - 1))
    }
}
