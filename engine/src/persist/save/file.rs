//! One save's bytes, and the rules by which it takes another's place.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use super::SaveFormat;
use crate::assets::server::AssetPath;
use crate::base::error::{ErrorKind, FileError};
use crate::persist::file::{
    MAX_BODY_BYTES, SAVE, damaged, decode_next, encode_onto, header_overwritten, in_the_way,
    too_large,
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
    /// It comes first, since a save that has lost its envelope is known by it.
    pub(crate) game: String,
    pub(crate) version: u32,
    #[serde(rename = "holds")]
    pub(crate) content: SaveContent,
    pub(crate) assets: Vec<AssetPath>,
    /// Of the value, before it was deflated.
    pub(crate) size: u64,
}

impl SaveHeader {
    /// The whole file: the envelope, this header, and the value.
    pub(crate) fn seal(&self, deflated: &[u8]) -> Result<Vec<u8>, FileError> {
        let mut body = Vec::new();
        encode_onto(&mut body, self)?;
        body.extend(deflated);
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

pub(crate) fn deflate(value: &[u8]) -> Result<Vec<u8>, FileError> {
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::fast());
    deflater.write_all(value)?;
    Ok(deflater.finish()?)
}

pub(crate) fn file_name(name: &str) -> String {
    format!("{name}{EXTENSION}")
}

pub(crate) fn backup_name(name: &str) -> String {
    file_name(name) + ".bak"
}

/// The name of a save's damaged copies, which are counted from 1.
fn damaged_name(name: &str, number: u64) -> String {
    match number {
        1 => format!("{}.damaged", file_name(name)),
        _ => format!("{}.damaged.{number}", file_name(name)),
    }
}

/// The bytes of a save, or `None` if there is none. Of a file with a bad header, it may give only the first few.
pub(crate) fn read(
    store: &SaveStore,
    name: &str,
    format: &SaveFormat,
) -> Result<Option<Vec<u8>>, FileError> {
    match read_file(store, &file_name(name))? {
        // The previous copy shows that this game wrote a save here, so the noise is what is left of that.
        Some(bytes)
            if SAVE.is_unrecognisable(&bytes) && read_backup(store, name, format).is_ok() =>
        {
            Err(header_overwritten())
        }
        bytes => Ok(bytes),
    }
}

fn read_file(store: &SaveStore, file: &str) -> Result<Option<Vec<u8>>, FileError> {
    store.read(file, |path| SAVE.read(path))
}

/// The previous copy of a save, if this game can load it.
fn read_backup(store: &SaveStore, name: &str, format: &SaveFormat) -> Result<Vec<u8>, FileError> {
    let backup = read_file(store, &backup_name(name))?
        .ok_or_else(|| FileError::not_found("it has no previous copy"))?;
    SaveHeader::open(&backup, format)
        .map_err(|cause| cause.context("its previous copy is no good"))?;
    Ok(backup)
}

/// What was there becomes the backup if it is good, and is set aside if it is damaged. Any other file stays.
pub(crate) fn replace(
    store: &mut SaveStore,
    name: &str,
    new: &[u8],
    format: &SaveFormat,
) -> Result<(), FileError> {
    let _lock = store.lock()?;
    let new = (file_name(name), new);
    let check = |old: Vec<u8>| {
        SaveHeader::open(&old, format).map_err(in_the_way)?;
        Ok(old)
    };
    match read(store, name, format).and_then(|old| old.map(check).transpose()) {
        Ok(None) => store.write(&[new], None),
        Ok(Some(old)) => store.write(&[new], Some((backup_name(name), &old))),
        Err(error) if error.kind == ErrorKind::Damaged => {
            // The copy is in its place before the file is replaced.
            let (aside, old) = (unused_damaged_name(store, name)?, read_whole(store, &new.0)?);
            store.write(&[(aside, &old), new], None)
        }
        Err(error) => Err(error),
    }
}

/// A damaged copy may be all that is left of a newer save or of another program's file, so none is overwritten.
fn unused_damaged_name(store: &SaveStore, name: &str) -> Result<String, FileError> {
    let mut number = 1;
    while read_file(store, &damaged_name(name, number))?.is_some() {
        number += 1;
    }
    Ok(damaged_name(name, number))
}

/// All of a file, whatever its header says.
fn read_whole(store: &SaveStore, file: &str) -> Result<Vec<u8>, FileError> {
    // It leaves room for a header.
    const LIMIT: u64 = MAX_BODY_BYTES + 1024;
    let read = |path: &Path| {
        let mut bytes = Vec::new();
        File::open(path)?.take(LIMIT).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = store.read(file, read)?.unwrap_or_default();
    if (bytes.len() as u64) < LIMIT { Ok(bytes) } else { Err(in_the_way(too_large())) }
}

pub(crate) fn revert(
    store: &mut SaveStore,
    name: &str,
    format: &SaveFormat,
) -> Result<(), FileError> {
    let backup = read_backup(store, name, format)?;
    replace(store, name, &backup, format)
}

pub(crate) fn delete(store: &mut SaveStore, name: &str) -> Result<(), FileError> {
    let _lock = store.lock()?;
    let mut files = store.files()?;
    files.retain(|file| {
        let number = file.rsplit('.').next().and_then(|last| last.parse().ok());
        number.is_some_and(|number| *file == damaged_name(name, number))
    });
    files.extend([damaged_name(name, 1), backup_name(name), file_name(name)]);
    files.iter().try_for_each(|file| store.remove(file))
}
