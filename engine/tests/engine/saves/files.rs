//! Saves and replays as bytes. This follows `docs/formats.md`, and shares no code with the engine.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use ciborium::cbor;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

/// The path of a file in `tests/data`. One that is missing is copied from `fresh`, and fails the test once.
/// A file that has been in a release must never be made again.
pub(crate) fn fixture(name: &str, fresh: &Path) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    if !path.exists() {
        fs::copy(fresh, &path).unwrap();
        panic!("{name} was missing, and has been made; commit it");
    }
    path
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut sum = Crc::new();
    sum.update(bytes);
    sum.sum().to_le_bytes()
}

pub(crate) fn sealed(magic: &[u8], version: u32, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u64).to_le_bytes();
    let mut header = [magic, &version.to_le_bytes(), &length, &checksum(body)].concat();
    if version > 1 {
        header.extend(checksum(&header));
    }
    [&header, body].concat()
}

/// A file of format 2, as an engine that writes `version` would have sealed it.
pub(crate) fn with_format_version(file: &[u8], version: u32) -> Vec<u8> {
    sealed(&file[..8], version, &file[28..])
}

/// A save of format 1 that holds the encoded `value` as its data.
pub(super) fn sealed_as_format_1(value: &[u8]) -> Vec<u8> {
    let label = cbor!({
        "game" => "", "version" => 1, "holds" => "data", "assets" => [], "size" => value.len()
    });
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::fast());
    ciborium::into_writer(&label.unwrap(), deflater.get_mut()).unwrap();
    deflater.write_all(value).unwrap();
    sealed(b"QDRLSAVE", 1, &deflater.finish().unwrap())
}
