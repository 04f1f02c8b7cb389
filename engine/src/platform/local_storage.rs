//! Saves in a browser's `localStorage`. It is the one store that answers at once, and has written before a tab closes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::page;
use crate::base::error::{ErrorKind, FileError};

/// One game's files. A host such as itch.io serves many games from one origin, so each key begins with the folder's name.
pub(crate) struct LocalStorage {
    prefix: String,
}

impl LocalStorage {
    pub(super) fn new(folder: &str) -> Self {
        Self { prefix: format!("quadrille/{folder}/") }
    }

    /// A browser that forbids storage has nothing stored, and the game must still start there.
    pub(super) fn read(&self, file: &str) -> Result<Option<Vec<u8>>, FileError> {
        let text = page::stored_item(&self.key(file)).unwrap_or_default();
        // What another program has put there is passed on as it is, to be told from a save by its header.
        Ok(text.map(|text| STANDARD.decode(&text).unwrap_or_else(|_| text.into_bytes())))
    }

    /// If one of the files cannot be written, the others are put back as they were.
    pub(super) fn write<'a>(
        &self,
        files: impl Iterator<Item = &'a (String, &'a [u8])>,
    ) -> Result<(), FileError> {
        let mut replaced: Vec<(String, Option<String>)> = Vec::new();
        for (file, bytes) in files {
            let key = self.key(file);
            let old = page::stored_item(&key).map_err(storage_error)?;
            if let Err(cause) = page::store_item(&key, &STANDARD.encode(bytes)) {
                for (key, old) in replaced.into_iter().rev() {
                    _ = old.map_or_else(
                        || page::remove_item(&key),
                        |old| page::store_item(&key, &old),
                    );
                }
                return Err(storage_error(cause));
            }
            replaced.push((key, old));
        }
        Ok(())
    }

    pub(super) fn remove(&self, file: &str) -> Result<(), FileError> {
        page::remove_item(&self.key(file)).map_err(storage_error)
    }

    pub(super) fn files(&self) -> Vec<String> {
        let keys = page::stored_keys().unwrap_or_default();
        let own = keys.iter().filter_map(|key| key.strip_prefix(&self.prefix));
        own.filter(|file| !file.contains('/')).map(str::to_owned).collect()
    }

    fn key(&self, file: &str) -> String {
        format!("{}{file}", self.prefix)
    }
}

fn storage_error(cause: js_sys::Error) -> FileError {
    let cause = match String::from(cause.name()).as_str() {
        "QuotaExceededError" => "the browser's storage for this site is full",
        _ => "the browser does not let this page store anything",
    };
    FileError::new(ErrorKind::Io, cause)
}
