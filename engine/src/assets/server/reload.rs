//! Reading files again, under the handles that they have.

use std::path::{Path, PathBuf};

use super::{AssetServer, LoadedDocument, Loader, Map};
use crate::assets::{ImageFile, Texture};
use crate::base::error::{Error, Result};
use crate::platform::normalize_path;

impl AssetServer {
    /// Whether any image, sheet, map or material has been read from it.
    pub(crate) fn can_reload(&self, path: &Path) -> bool {
        let path = normalize_path(path);
        self.shaders.contains(&path)
            || self.images.loaded.keys().any(|file| file.path == path)
            || self
                .documents
                .iter()
                .any(|(own, shelved)| *own == path || shelved.files.contains(&path))
    }
}

impl Loader<'_> {
    /// Reads again all that depends on a file, and adds the maps that changed to `maps`. What fails
    /// stays as it was, and the first failure is returned.
    pub(crate) fn reload(&mut self, path: &Path, maps: &mut Vec<Map>) -> Result {
        let path = normalize_path(path);
        let (library, pending) =
            (&mut *self.server, ImageFile { path: path.clone(), color_key: None });
        let is_early = library.reading.remove(&path).is_some()
            | library.images.decoding.remove(&pending).is_some();
        if !(is_early || library.can_reload(&path)) {
            return Err(Error::load(
                path,
                "no image, sheet, map or material has been loaded from it",
            ));
        }
        let mut images: Vec<_> =
            self.server.images.loaded.keys().filter(|file| file.path == path).cloned().collect();
        images.sort_by_key(|file| file.color_key.map(bytemuck::cast::<_, u32>));
        let (mut result, mut resized) =
            (self.render.materials.reload(&self.server.source, &path), Vec::new());
        for file in images {
            result = result.and(self.reload_image(&file).map(|texture| resized.extend(texture)));
        }
        let depends = |own: &PathBuf, shelved: &LoadedDocument| {
            *own == path
                || shelved.files.contains(&path)
                || resized.iter().any(|image| shelved.images.contains(image))
        };
        let documents = self.server.documents.iter().filter(|(own, shelved)| depends(own, shelved));
        for own in documents.map(|(own, _)| own.clone()).collect::<Vec<_>>() {
            match self.reader_of(&own).wait().and_then(|document| self.install(&own, document)) {
                Ok(()) => maps.extend(&self.server.documents[&own].maps),
                Err(cause) => result = result.and(Err(Error::load(own, cause))),
            }
        }
        result
    }

    /// Returns its texture if that has changed size.
    fn reload_image(&mut self, file: &ImageFile) -> Result<Option<Texture>> {
        let Some(texture) = self.loaded_image(file) else { return Ok(None) };
        let (before, picture) = (self.render.textures.size(texture), self.decoder_of(file).wait());
        picture
            .and_then(|picture| self.render.textures.replace(texture, picture))
            .map_err(|cause| Error::load(&file.path, cause))?;
        self.render.sheets.refresh_grids_of(&mut self.render.textures, texture);
        Ok((self.render.textures.size(texture) != before).then_some(texture))
    }
}
