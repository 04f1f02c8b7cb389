//! The files of editors and packers, read into plain data on any thread. Errors here are causes
//! alone, to which the caller adds the file's name.

mod aseprite;
mod ldtk;
mod packed;
mod tags;
mod tiled;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Image, MapFile, SheetFile, TextureData};
use crate::base::error::{Error, FileError};
use crate::base::math::Color;
use crate::platform::AssetSource;
use crate::platform::files::decode_text;

/// The most bytes that the files which one file refers to, and what is copied from them, may come to.
const MAX_REFERENCED_BYTES: usize = 512 << 20;
/// The most files that one file may refer to.
const MAX_REFERENCED_FILES: usize = 65_536;

/// The most cells in all of a file's layers, counted in whole chunks: eight layers of 4096x4096.
const MAX_MAP_CELLS: usize = 1 << 27;
/// The most layers in a map. Each takes one of those that sprites are drawn in.
const MAX_MAP_LAYERS: usize = 4096;

fn too_many_cells() -> String {
    format!("its layers pass the limit of {MAX_MAP_CELLS} cells in all; split it")
}

/// An image file, and the colour in it that stands for nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageFile {
    pub(crate) path: PathBuf,
    pub(crate) color_key: Option<Color>,
}

impl ImageFile {
    pub(crate) fn decode(
        &self,
        source: &AssetSource,
        max_side: u32,
    ) -> Result<TextureData, FileError> {
        self.decode_bytes(&source.read(&self.path).map_err(Error::into_cause)?, max_side)
    }

    /// An Aseprite file gives its first frame.
    pub(crate) fn decode_bytes(
        &self,
        bytes: &[u8],
        max_side: u32,
    ) -> Result<TextureData, FileError> {
        let mut image = match aseprite::is_aseprite_file(bytes, &self.path) {
            true => aseprite::first_frame(bytes, max_side)?,
            false => Image::decode(bytes, &self.path, max_side)?,
        };
        if let Some(key) = self.color_key {
            image
                .pixels_mut()
                .iter_mut()
                .filter(|pixel| **pixel == key)
                .for_each(|pixel| pixel.a = 0);
        }
        Ok(image.into())
    }
}

/// An image that a document shows.
pub(crate) enum ImageSource {
    /// With what in the document names it.
    File(ImageFile, String),
    /// One whose file is within the document. It is decoded once all else has been found sound.
    Embedded(Vec<u8>, ImageFile, String),
    Decoded(TextureData),
}

pub(crate) enum ImportedContent {
    Sheet(SheetFile),
    Maps(MapFile),
}

/// A sheet's or a map's file, read as far as it can be without the images that it names.
pub(crate) struct ImportedFile {
    pub(crate) content: ImportedContent,
    pub(crate) images: Vec<ImageSource>,
    /// The other files that it was read from, images apart.
    pub(crate) dependencies: Vec<PathBuf>,
}

impl ImportedFile {
    /// The content says which format it is, since three of them may be named `.json`.
    pub(crate) fn read(
        source: &AssetSource,
        path: &Path,
        max_side: u32,
    ) -> Result<Self, FileError> {
        let bytes = source.read(path).map_err(Error::into_cause)?;
        let (images, numbers, files) = Default::default();
        let mut reading = ImportContext {
            source,
            max_side,
            images,
            image_indices: numbers,
            dependencies: files,
            referenced_bytes: 0,
        };
        let content = match aseprite::is_aseprite_file(&bytes, path) {
            true => ImportedContent::Sheet(aseprite::read(&bytes, &mut reading)?),
            false => import_text(&decode_text(&bytes), path, &mut reading)?,
        };
        Ok(Self { content, images: reading.images, dependencies: reading.dependencies })
    }
}

fn import_text(
    text: &str,
    path: &Path,
    reading: &mut ImportContext<'_>,
) -> Result<ImportedContent, FileError> {
    const UNKNOWN: &str =
        "it is not an Aseprite file, a sheet's JSON, a Tiled map or an LDtk project";

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct FormatKeys {
        frames: Option<IgnoredAny>,
        textures: Option<IgnoredAny>,
        defs: Option<IgnoredAny>,
        layer_instances: Option<IgnoredAny>,
        tilewidth: Option<IgnoredAny>,
        layers: Option<IgnoredAny>,
    }

    match text.trim_start().chars().next() {
        None => Err("the file is empty".into()),
        Some('<') => tiled::read(text, path, reading).map(ImportedContent::Maps),
        Some('{') => match parse_json(text)? {
            FormatKeys { defs: Some(_), .. } => {
                ldtk::read(text, path, reading).map(ImportedContent::Maps)
            }
            FormatKeys { tilewidth: Some(_), .. }
            | FormatKeys { layers: Some(_), frames: None, .. } => {
                tiled::read(text, path, reading).map(ImportedContent::Maps)
            }
            FormatKeys { frames: Some(_), .. } | FormatKeys { textures: Some(_), .. } => {
                packed::read(text, path, reading).map(ImportedContent::Sheet)
            }
            FormatKeys { layer_instances: Some(_), .. } => {
                Err("it is one level of an LDtk project; load the project's .ldtk file".into())
            }
            _ => Err(UNKNOWN.into()),
        },
        Some(_) => Err(UNKNOWN.into()),
    }
}

fn parse_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, FileError> {
    serde_json::from_str(text)
        .map_err(|fault| match fault.is_eof() {
            true => format!("the file is cut short ({fault})"),
            false => fault.to_string(),
        })
        .map_err(FileError::from)
}

/// What a document has referred to so far.
struct ImportContext<'a> {
    source: &'a AssetSource,
    max_side: u32,
    images: Vec<ImageSource>,
    image_indices: FxHashMap<ImageFile, usize>,
    dependencies: Vec<PathBuf>,
    referenced_bytes: usize,
}

impl ImportContext<'_> {
    /// Reads another text file with `read`, and names it in any error.
    fn read_dependency<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&str, &mut Self) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        let bytes = self.source.read(path).map_err(|error| error.to_string())?;
        self.dependencies.push(path.to_owned());
        self.referenced_bytes += bytes.len();
        if self.referenced_bytes > MAX_REFERENCED_BYTES
            || self.dependencies.len() > MAX_REFERENCED_FILES
        {
            let mib = MAX_REFERENCED_BYTES >> 20;
            return Err(format!(
                "the files that it refers to pass the limit of {MAX_REFERENCED_FILES} or {mib} MiB"
            )
            .into());
        }
        read(&decode_text(&bytes), self)
            .map_err(|cause| Error::load(path, cause).to_string())
            .map_err(FileError::from)
    }

    /// The image's number among the document's.
    fn add_image_file(&mut self, file: ImageFile, named_by: String) -> usize {
        *self.image_indices.entry(file).or_insert_with_key(|file| {
            self.images.push(ImageSource::File(file.clone(), named_by));
            self.images.len() - 1
        })
    }

    fn add_image(&mut self, image: ImageSource) -> usize {
        self.images.push(image);
        self.images.len() - 1
    }
}
