//! Loading and making textures.

use std::path::Path;

use crate::api::GameManager;
use crate::assets::{Image, Texture};
use crate::base::error::Result;
use crate::base::math::Vec2;

/// Textures.
impl GameManager {
    /// Loads a PNG, JPEG, GIF, BMP, WebP, TGA, TIFF, QOI, ICO or PNM file, or an Aseprite file's first
    /// frame, from where the [`AssetSource`](crate::AssetSource) says. The same path loads once.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged, or the image is larger than the device takes, 16,384
    /// pixels a side, or 67,108,864 in all.
    pub fn load_texture(&mut self, path: impl AsRef<Path>) -> Result<Texture> {
        self.assets.load_texture(path.as_ref())
    }

    /// Makes a texture of an image in memory.
    ///
    /// # Errors
    ///
    /// If the image is empty, or too large as for [`Self::load_texture`].
    pub fn add_texture(&mut self, image: Image) -> Result<Texture> {
        self.assets.render.textures.add(image)
    }

    /// A texture's width and height in pixels.
    pub fn texture_size(&self, texture: Texture) -> Option<Vec2> {
        self.assets.render.textures.try_size(texture).map(|size| size.as_vec2())
    }
}
