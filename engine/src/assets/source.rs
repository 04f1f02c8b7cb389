//! Where a game's files come from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::error::{Error, Result};

/// The largest file that is read, in bytes.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// Where the paths given to `load_texture` and its kin lead.
///
/// The default looks beside the executable, then in the project that cargo is running, then in
/// the working directory: in each, first in a folder named `assets` and then in the place itself.
#[derive(Clone, Debug)]
pub struct AssetSource(Source);

#[derive(Clone, Debug)]
enum Source {
    Folders(Vec<PathBuf>),
    Embedded(&'static [(&'static str, &'static [u8])]),
}

impl AssetSource {
    /// The files under one folder.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self(Source::Folders(vec![path.into()]))
    }

    /// Files built into the executable, as pairs of a path and the bytes from `include_bytes!`.
    pub fn embedded(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self(Source::Embedded(files))
    }

    pub(super) fn read(&self, path: &Path) -> Result<Cow<'static, [u8]>> {
        match &self.0 {
            Source::Embedded(files) => files
                .iter()
                .find(|(name, _)| Path::new(name) == path)
                .map(|&(_, bytes)| Cow::Borrowed(bytes))
                .ok_or_else(|| Error::load(path, "it is not among the embedded files")),
            Source::Folders(folders) => {
                let found =
                    folders.iter().map(|folder| folder.join(path)).find(|file| file.exists());
                let file = found.ok_or_else(|| match path.is_absolute() {
                    true => Error::load(path, "there is no such file"),
                    false => Error::load(path, format!("there is no such file in {folders:?}")),
                })?;
                read_file(&file).map(Cow::Owned).map_err(|cause| Error::load(path, cause))
            }
        }
    }
}

impl Default for AssetSource {
    fn default() -> Self {
        let executable = env::current_exe().ok().and_then(|file| Some(file.parent()?.to_owned()));
        let project = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let mut places: Vec<_> =
            [executable, project, env::current_dir().ok()].into_iter().flatten().collect();
        places.dedup();
        Self(Source::Folders(
            places.into_iter().flat_map(|place| [place.join("assets"), place]).collect(),
        ))
    }
}

fn read_file(file: &Path) -> std::io::Result<Vec<u8>> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not a file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let cause = format!(
            "it is {} MiB, and the limit is {}",
            metadata.len() >> 20,
            MAX_FILE_BYTES >> 20
        );
        return Err(std::io::Error::other(cause));
    }
    fs::read(file)
}
