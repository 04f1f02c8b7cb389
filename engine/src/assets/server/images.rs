//! Image files, each decoded once for all that use it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Loader;
use crate::assets::{ImageFile, ImageSource, Texture, TextureData};
use crate::base::error::{Error, FileError, Result};
use crate::base::jobs::Job;

#[derive(Default)]
pub(super) struct Images {
    /// Some of these may have been unloaded since.
    pub(super) loaded: FxHashMap<ImageFile, Texture>,
    pub(super) decoding: FxHashMap<ImageFile, Job<TextureData>>,
}

impl Loader<'_> {
    pub(super) fn loaded_image(&self, file: &ImageFile) -> Option<Texture> {
        self.server
            .images
            .loaded
            .get(file)
            .copied()
            .filter(|&texture| self.render.textures.region(texture).is_some())
    }

    /// Has a worker decode it, unless it is here or on its way.
    pub(super) fn start_image(&mut self, file: &ImageFile, urgent: bool) {
        if self.loaded_image(file).is_none() && !self.server.images.decoding.contains_key(file) {
            let task = self.decoder_of(file);
            self.server.jobs.submit(&task, urgent);
            self.server.images.decoding.insert(file.clone(), task);
        }
    }

    pub(super) fn decoder_of(&self, file: &ImageFile) -> Job<TextureData> {
        let (file, source, max_side) =
            (file.clone(), Arc::clone(&self.server.source), self.render.textures.max_side);
        Job::new(move || file.decode(&source, max_side))
    }

    /// Its texture, with one more user.
    pub(super) fn retain_image(&mut self, file: &ImageFile) -> Result<Texture> {
        if let Some(texture) = self.loaded_image(file) {
            self.render.textures.retain(texture);
            return Ok(texture);
        }
        let task =
            self.server.images.decoding.remove(file).unwrap_or_else(|| self.decoder_of(file));
        let texture = task.wait().and_then(|picture| self.render.textures.insert(picture));
        let texture = texture.map_err(|cause| Error::load(&file.path, cause))?;
        self.server.images.loaded.insert(file.clone(), texture);
        self.server.revision += 1;
        Ok(texture)
    }

    /// The same for all of a document's images, decoded side by side, or for none. The error is the cause alone.
    pub(super) fn retain_images(
        &mut self,
        wanted: Vec<ImageSource>,
    ) -> Result<Vec<Texture>, FileError> {
        let files: Vec<_> = files_of(&wanted).collect();
        files.iter().skip(1).rev().for_each(|file| self.start_image(file, true));
        let mut held = Vec::new();
        let all = wanted.into_iter().try_for_each(|image| {
            held.push(match image {
                ImageSource::File(file, named_by) => {
                    self.retain_image(&file).map_err(|error| format!("{named_by}: {error}"))?
                }
                ImageSource::Embedded(bytes, file, named_by) => {
                    let picture = file.decode_bytes(&bytes, self.render.textures.max_side);
                    self.render.textures.insert(
                        picture.map_err(|cause| format!("the image within {named_by}: {cause}"))?,
                    )?
                }
                ImageSource::Decoded(picture) => self.render.textures.insert(picture)?,
            });
            Ok(())
        });
        if all.is_err() {
            files.iter().for_each(|file| _ = self.server.images.decoding.remove(file));
            held.drain(..).for_each(|texture| self.render.textures.release(texture));
        }
        all.map(|()| held)
    }
}

pub(super) fn files_of(wanted: &[ImageSource]) -> impl Iterator<Item = ImageFile> {
    wanted.iter().filter_map(|image| match image {
        ImageSource::File(file, _) => Some(file.clone()),
        ImageSource::Embedded(..) | ImageSource::Decoded(_) => None,
    })
}
