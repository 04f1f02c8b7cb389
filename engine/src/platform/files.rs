//! Where a game's files come from.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Error, Result};

/// The largest file that is read, in bytes.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// Where the paths given to `load_texture` and its kin lead.
///
/// The default looks beside the executable, then in the project that cargo is running, then in
/// the working directory: in each, first in a folder named `assets` and then in the place itself.
///
/// A name that matches no file exactly may match one in another case, or with its accents composed
/// another way, so that a game made on Windows or macOS runs on Linux.
#[derive(Clone, Debug)]
pub struct AssetSource(FileSource);

/// Builds all of a folder into the executable, and gives it as an [`AssetSource`].
///
/// Cargo notices a change to one of its files. It does not notice a new file until something else makes it
/// compile the game again.
///
/// ```
/// # use quadrille::prelude::*;
/// # let mut game = GameManager::new();
/// game.set_asset_source(embed_assets!("$CARGO_MANIFEST_DIR/assets"));
/// let slime = game.load_texture("slime.png")?;
/// # Ok::<(), Error>(())
/// ```
#[macro_export]
macro_rules! embed_assets {
    ($folder:tt) => {{
        use $crate::__include_dir as include_dir;
        static FOLDER: include_dir::Dir<'_> = include_dir::include_dir!($folder);
        $crate::AssetSource::__embedded_folder(&FOLDER)
    }};
}

#[derive(Clone, Debug)]
enum FileSource {
    Folders(Vec<PathBuf>, Arc<DirectoryCache>),
    Embedded(Arc<[(&'static str, &'static [u8])]>),
}

impl AssetSource {
    /// The files under one folder.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self(FileSource::Folders(vec![path.into()], Arc::default()))
    }

    /// Files built into the executable, as pairs of a path and the bytes from `include_bytes!`.
    /// [`embed_assets!`](crate::embed_assets) takes a whole folder.
    pub fn embedded(files: &[(&'static str, &'static [u8])]) -> Self {
        Self(FileSource::Embedded(files.into()))
    }

    #[doc(hidden)]
    pub fn __embedded_folder(folder: &'static include_dir::Dir<'static>) -> Self {
        let (mut folders, mut files) = (vec![folder], Vec::new());
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            files.extend(
                folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents()))),
            );
        }
        Self::embedded(&files)
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Cow<'static, [u8]>> {
        match &self.0 {
            FileSource::Embedded(files) => {
                let exact = files.iter().find(|(name, _)| Path::new(name) == path);
                exact
                    .or_else(|| {
                        let wanted = fold_name(path);
                        files
                            .iter()
                            .find(|(name, _)| fold_name(&normalize_path(name.as_ref())) == wanted)
                    })
                    .map(|&(_, bytes)| Cow::Borrowed(bytes))
                    .ok_or_else(|| Error::load(path, "it is not among the embedded files"))
            }
            FileSource::Folders(folders, _) => {
                let file = self.locate(path).ok_or_else(|| match path.is_absolute() {
                    true => Error::load(path, "there is no such file"),
                    false => Error::load(path, format!("there is no such file in {folders:?}")),
                })?;
                read_file(&file).map(Cow::Owned).map_err(|cause| Error::load(path, cause))
            }
        }
    }

    /// The file on disk that `path` leads to.
    pub(crate) fn locate(&self, path: &Path) -> Option<PathBuf> {
        let FileSource::Folders(folders, listings) = &self.0 else { return None };
        let exact = folders.iter().map(|folder| folder.join(path)).find(|file| file.exists());
        exact.or_else(|| folders.iter().find_map(|folder| listings.find(folder, path)))
    }
}

impl Default for AssetSource {
    fn default() -> Self {
        let executable = env::current_exe().ok().and_then(|file| Some(file.parent()?.to_owned()));
        let project = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let mut places: Vec<_> =
            [executable, project, env::current_dir().ok()].into_iter().flatten().collect();
        places.dedup();
        Self(FileSource::Folders(
            places.into_iter().flat_map(|place| [place.join("assets"), place]).collect(),
            Arc::default(),
        ))
    }
}

/// The path without its `.` and `..` steps, so that one file has one name.
pub(crate) fn normalize_path(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            step => tidy.push(step),
        }
    }
    tidy
}

/// Where a reference that is written in `file` leads.
pub(crate) fn resolve_relative(file: &Path, reference: &str) -> PathBuf {
    normalize_path(&file.parent().unwrap_or(file).join(reference.replace('\\', "/")))
}

/// A text file's contents: UTF-8, or what its byte-order mark says.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// What is the same for all spellings of a name.
pub(crate) fn fold_name(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/").to_lowercase().nfc().collect()
}

/// The folders that have been searched for other spellings, each with its files by their folded names.
#[derive(Debug, Default)]
struct DirectoryCache(Mutex<FxHashMap<PathBuf, FxHashMap<String, PathBuf>>>);

impl DirectoryCache {
    fn find(&self, folder: &Path, path: &Path) -> Option<PathBuf> {
        path.components().try_fold(folder.to_owned(), |above, step| {
            Some(above.join(step))
                .filter(|exact| exact.exists())
                .or_else(|| self.find_folded(above, &fold_name(step.as_ref())))
        })
    }

    /// A folder is listed again only when that is in doubt.
    fn find_folded(&self, folder: PathBuf, name: &str) -> Option<PathBuf> {
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !listings
            .get(&folder)
            .and_then(|files| files.get(name))
            .is_some_and(|file| file.exists())
        {
            let entries = fs::read_dir(&folder).ok()?.flatten();
            listings.insert(
                folder.clone(),
                entries
                    .map(|entry| (fold_name(entry.file_name().as_ref()), entry.path()))
                    .collect(),
            );
        }
        listings[&folder].get(name).cloned()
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
