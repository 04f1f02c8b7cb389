//! Using the copy of each image that stays in memory.

use super::{Image, Texture, TextureUpload, Textures};
use crate::base::math::{Color, UVec2, uvec2};

impl Textures {
    /// Queues every image again, for a new graphics device.
    pub(crate) fn upload_again(&mut self) {
        let all =
            self.roots.values().map(|root| TextureUpload::of(root.allocation.region, &root.texels));
        self.uploads = all.collect();
        self.revision += 1;
    }

    /// What a texture shows. It is `None` for a render target, and for one that was unloaded.
    pub(crate) fn to_image(&self, texture: Texture) -> Option<Image> {
        let (root, rect) = self.source(texture)?;
        let root = self
            .roots
            .get(&root)
            .filter(|root| rect.fits(root.size()) && !root.texels.is_empty())?;
        Some(Image::from_fn(rect.size.x, rect.size.y, |x, y| {
            let texel = rect.subrect(uvec2(x, y), UVec2::ONE);
            let index = texel.position.y * root.size().x + texel.position.x;
            match texel.trimmed_size == UVec2::ONE {
                true => root.texels[index as usize].unpremultiplied(),
                false => Color::CLEAR,
            }
        }))
    }
}
