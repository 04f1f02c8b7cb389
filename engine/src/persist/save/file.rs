//! One save's bytes, and the rules by which it takes another's place. Errors are causes alone.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use super::SaveFormat;
use crate::assets::server::AssetPath;
use crate::persist::file::{Flaw, MAX_BODY_BYTES, SAVE, decode_next, encode_onto};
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
    pub(crate) fn seal(&self, value: &[u8]) -> Result<Vec<u8>, String> {
        let mut body = Vec::new();
        encode_onto(&mut body, self)?;
        let mut deflater = DeflateEncoder::new(body, Compression::fast());
        let body = deflater
            .write_all(value)
            .and_then(|()| deflater.finish())
            .map_err(|cause| cause.to_string())?;
        match self.size.max(body.len() as u64) {
            ..=MAX_BODY_BYTES => Ok(SAVE.seal(&body)),
            _ => Err("it passes the limit of 1 GiB".into()),
        }
    }

    /// That of a whole save which this game can read, and its deflated value.
    pub(crate) fn open<'a>(bytes: &'a [u8], format: &SaveFormat) -> Result<(Self, &'a [u8]), Flaw> {
        let mut body = SAVE.open(bytes)?;
        let label: Self = decode_next(&mut body)
            .map_err(|cause| Flaw::Damaged(format!("it is damaged: {cause}")))?;
        let (Self { game, version, .. }, known) = (&label, format.version);
        Err(Flaw::Foreign(
            if !(game.is_empty() || format.game.is_empty() || *game == format.game) {
                format!("it is a save of {game:?}, not of {:?}", format.game)
            } else if *version > known {
                format!(
                    "it is from a newer version of the game: its version is {version}, and this one reads up to {known}"
                )
            } else if label.size > MAX_BODY_BYTES {
                "it passes the limit of 1 GiB".into()
            } else {
                return Ok((label, body));
            },
        ))
    }

    pub(crate) fn inflate(&self, deflated: &[u8]) -> Result<Vec<u8>, String> {
        let mut value = Vec::new();
        let read = DeflateDecoder::new(deflated).take(self.size).read_to_end(&mut value);
        read.map(|_| value).map_err(|cause| format!("it is damaged: {cause}"))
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

/// What was there becomes the previous copy if it is good, and is set aside if it is damaged.
pub(crate) fn replace(
    shelf: &mut SaveStore,
    name: &str,
    new: &[u8],
    format: &SaveFormat,
) -> Result<(), String> {
    let _lock = shelf.lock().map_err(|cause| cause.to_string())?;
    let old = shelf.read(&file_name(name)).map_err(|cause| cause.to_string())?;
    let kept = old.as_deref().map(|old| match SaveHeader::open(old, format) {
        Ok(_) => Ok((backup_name(name), old)),
        Err(Flaw::Damaged(_)) => Ok((damaged_name(name), old)),
        Err(Flaw::Foreign(cause)) => Err(format!("a file is in the way, and {cause}")),
    });
    let files: Vec<_> = [(file_name(name), new)].into_iter().chain(kept.transpose()?).collect();
    shelf.write(&files).map_err(|cause| cause.to_string())
}

pub(crate) fn revert(shelf: &mut SaveStore, name: &str, format: &SaveFormat) -> Result<(), String> {
    let copy = shelf
        .read(&backup_name(name))
        .map_err(|cause| cause.to_string())?
        .ok_or("it has no previous copy")?;
    SaveHeader::open(&copy, format)
        .map_err(|flaw| format!("its previous copy is no good: {flaw}"))?;
    replace(shelf, name, &copy, format)
}

pub(crate) fn delete(shelf: &mut SaveStore, name: &str) -> Result<(), String> {
    let all = [damaged_name(name), backup_name(name), file_name(name)];
    let deleted = shelf.lock().and_then(|_lock| all.iter().try_for_each(|file| shelf.remove(file)));
    deleted.map_err(|cause| cause.to_string())
}
