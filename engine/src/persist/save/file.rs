//! One save's bytes, and the rules by which it takes another's place.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use super::SaveFormat;
use crate::assets::server::AssetPath;
use crate::base::error::{ErrorKind, FileError};
use crate::persist::file::{
    MAX_BODY_BYTES, SAVE, check_replaceable, damaged, decode_next, encode_onto, too_large,
};
use crate::platform::SaveStore;

pub(crate) const EXTENSION: &str = ".save";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SaveContent {
    Data,
    World,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SaveHeader {
    pub(crate) game: String,
    pub(crate) version: u32,
    #[serde(rename = "holds")]
    pub(crate) content: SaveContent,
    pub(crate) assets: Vec<AssetPath>,
    /// Of the value, before it was deflated.
    pub(crate) size: u64,
}

impl SaveHeader {
    /// The whole file: the envelope, this header, and the value deflated.
    pub(crate) fn seal(&self, value: &[u8]) -> Result<Vec<u8>, FileError> {
        let mut body = Vec::new();
        encode_onto(&mut body, self)?;
        let mut deflater = DeflateEncoder::new(body, Compression::fast());
        deflater.write_all(value)?;
        let body = deflater.finish()?;
        match self.size.max(body.len() as u64) {
            ..=MAX_BODY_BYTES => Ok(SAVE.seal(&body)),
            _ => Err(too_large()),
        }
    }

    /// The header and the deflated value of a whole save that this game can read.
    pub(crate) fn open<'a>(
        bytes: &'a [u8],
        format: &SaveFormat,
    ) -> Result<(Self, &'a [u8]), FileError> {
        let mut body = SAVE.open(bytes)?;
        let header: Self = decode_next(&mut body).map_err(damaged)?;
        let (Self { game, version, .. }, known) = (&header, format.version);
        if !(game.is_empty() || format.game.is_empty() || *game == format.game) {
            let cause = format!("it is a save of {game:?}, not of {:?}", format.game);
            Err(FileError::new(ErrorKind::OtherGame, cause))
        } else if *version > known {
            let cause = format!(
                "it is from a newer version of the game: its version is {version}, and this one reads up to {known}"
            );
            Err(FileError::new(ErrorKind::NewerVersion, cause))
        } else if header.size > MAX_BODY_BYTES {
            Err(too_large())
        } else {
            Ok((header, body))
        }
    }

    pub(crate) fn inflate(&self, deflated: &[u8]) -> Result<Vec<u8>, FileError> {
        let mut value = Vec::new();
        DeflateDecoder::new(deflated).take(self.size).read_to_end(&mut value).map_err(damaged)?;
        Ok(value)
    }
}

pub(crate) fn file_name(name: &str) -> String {
    format!("{name}{EXTENSION}")
}

pub(crate) fn backup_name(name: &str) -> String {
    file_name(name) + ".bak"
}

fn damaged_name(name: &str) -> String {
    file_name(name) + ".damaged"
}

/// The bytes of a save or of one of its copies, or `None` if there is no such file.
pub(crate) fn read(store: &SaveStore, file: &str) -> Result<Option<Vec<u8>>, FileError> {
    store.read(file, |path| SAVE.read(path))
}

/// What was there becomes the backup if it is good, and is set aside if it is damaged.
pub(crate) fn replace(
    store: &mut SaveStore,
    name: &str,
    new: &[u8],
    format: &SaveFormat,
) -> Result<(), FileError> {
    let _lock = store.lock()?;
    let old = read(store, &file_name(name))?;
    let kept = old.as_deref().map(|old| match SaveHeader::open(old, format) {
        Ok(_) => Ok((backup_name(name), old)),
        Err(error) => check_replaceable(error).map(|()| (damaged_name(name), old)),
    });
    let files: Vec<_> = [(file_name(name), new)].into_iter().chain(kept.transpose()?).collect();
    store.write(&files)
}

pub(crate) fn revert(
    store: &mut SaveStore,
    name: &str,
    format: &SaveFormat,
) -> Result<(), FileError> {
    let backup =
        read(store, &backup_name(name))?.ok_or(FileError::not_found("it has no previous copy"))?;
    SaveHeader::open(&backup, format)
        .map_err(|cause| cause.context("its previous copy is no good"))?;
    replace(store, name, &backup, format)
}

pub(crate) fn delete(store: &mut SaveStore, name: &str) -> Result<(), FileError> {
    let _lock = store.lock()?;
    [damaged_name(name), backup_name(name), file_name(name)]
        .iter()
        .try_for_each(|file| store.remove(file))
}
