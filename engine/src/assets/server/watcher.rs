//! Noticing that loaded files have been saved.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use web_time::Instant;

use super::AssetServer;
use crate::base::error::Error;

/// An editor saves in several writes, and often several files. They are read once it has been quiet
/// for this long.
const DEBOUNCE: Duration = Duration::from_millis(80);

/// It watches folders and not files, since editors save by putting a new file in the old one's place.
pub(crate) struct FileWatcher {
    watcher: RecommendedWatcher,
    /// What has been touched, and when it last was.
    changed: Arc<Mutex<BTreeMap<PathBuf, Instant>>>,
    folders: BTreeSet<PathBuf>,
    /// By a file's real path, the names that it was loaded under.
    names: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    known: BTreeSet<PathBuf>,
    revision: Option<u64>,
    /// What could not be reloaded, and why. It is tried again whenever anything is saved beside a
    /// loaded file, since it may lack a file that was never loaded.
    failed: BTreeMap<PathBuf, String>,
}

impl FileWatcher {
    pub(crate) fn new() -> notify::Result<Self> {
        let touched = Arc::<Mutex<BTreeMap<_, _>>>::default();
        let shared = Arc::clone(&touched);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let written = |event: &Event| {
                !event.kind.is_access()
                    || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
            };
            let paths = event.into_iter().filter(written).flat_map(|event| event.paths);
            shared
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(paths.map(|path| (path, Instant::now())));
        })?;
        let (folders, names, known, failed) = Default::default();
        Ok(Self { watcher, changed: touched, folders, names, known, revision: None, failed })
    }

    /// The names of the files to reload.
    pub(crate) fn changed_files(&mut self, library: &AssetServer) -> BTreeSet<PathBuf> {
        self.watch_new_files(library);
        let mut touched = self.changed.lock().unwrap_or_else(PoisonError::into_inner);
        // A log that is written all the time beside the assets must not hold them up.
        let is_busy = |(path, when): (&PathBuf, &Instant)| {
            self.names.contains_key(path) && when.elapsed() < DEBOUNCE
        };
        if touched.iter().any(is_busy) || touched.values().all(|when| when.elapsed() < DEBOUNCE) {
            return BTreeSet::new();
        }
        let names =
            take(&mut *touched).into_keys().filter_map(|path| self.names.get(&path)).flatten();
        names.chain(self.failed.keys()).filter(|name| library.can_reload(name)).cloned().collect()
    }

    /// Notes how a reload went. Returns whether that is anything but the same failure again.
    pub(crate) fn record_outcome(&mut self, name: &Path, error: Option<&Error>) -> bool {
        let before = self.failed.remove(name);
        let Some(cause) = error.map(Error::to_string) else { return true };
        self.failed.insert(name.to_owned(), cause.clone());
        before != Some(cause)
    }

    /// Starts to watch the files that have been loaded since it last looked.
    pub(crate) fn watch_new_files(&mut self, library: &AssetServer) {
        if self.revision.replace(library.revision) == Some(library.revision) {
            return;
        }
        let documents =
            library.documents.iter().flat_map(|(path, shelved)| shelved.files.iter().chain([path]));
        let files = library
            .images
            .loaded
            .keys()
            .map(|file| &file.path)
            .chain(documents)
            .chain(&library.shaders);
        for name in files.filter(|&name| self.known.insert(name.clone())) {
            let Some(real) =
                library.source.locate(name).and_then(|file| fs::canonicalize(file).ok())
            else {
                continue;
            };
            if let Some(folder) =
                real.parent().filter(|&folder| self.folders.insert(folder.to_owned()))
                && let Err(cause) = self.watcher.watch(folder, RecursiveMode::NonRecursive)
            {
                log::warn!("the files in {folder:?} will not be reloaded: {cause}");
            }
            self.names.entry(real).or_default().insert(name.clone());
        }
    }
}
