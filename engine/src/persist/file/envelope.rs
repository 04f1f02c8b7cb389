//! The header of a save or a replay, which tells a whole one from any other file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::Crc;

use crate::base::error::{ErrorKind, FileError};

/// The most that follows a header, and the most that a save inflates to.
pub(crate) const MAX_BODY_BYTES: u64 = 1 << 30;
pub(super) const HEADER_BYTES: usize = 24;

pub(crate) const SAVE: Envelope = Envelope { magic: *b"QDRLSAVE", noun: "save", version: 1 };
pub(crate) const REPLAY: Envelope = Envelope { magic: *b"QDRLPLAY", noun: "replay", version: 1 };

pub(crate) struct Envelope {
    magic: [u8; 8],
    noun: &'static str,
    version: u32,
}

impl Envelope {
    /// For a body of `length` bytes that `sum` has seen.
    pub(super) fn header(&self, length: u64, sum: &Crc) -> Vec<u8> {
        [
            &self.magic[..],
            &self.version.to_le_bytes(),
            &length.to_le_bytes(),
            &sum.sum().to_le_bytes(),
        ]
        .concat()
    }

    pub(crate) fn seal(&self, body: &[u8]) -> Vec<u8> {
        [&self.header(body.len() as u64, &checksum_of(body)), body].concat()
    }

    /// A file's bytes, or only its first few if those already rule it out.
    pub(crate) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        if self.parse_header(&bytes).is_ok() {
            file.take(MAX_BODY_BYTES).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// The body. Anything after it was being added when a process died, and is left out.
    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], FileError> {
        let (length, sum) = self.parse_header(bytes)?;
        match bytes[HEADER_BYTES..].get(..length) {
            Some(body) if checksum_of(body).sum() == sum => Ok(body),
            Some(_) => Err(FileError::damaged("it is damaged: its checksum is wrong")),
            None => Err(FileError::damaged(format!(
                "it is truncated: it has {} of its {} bytes",
                bytes.len(),
                HEADER_BYTES + length
            ))),
        }
    }

    /// The length and the checksum that a header gives its body.
    pub(super) fn parse_header(&self, bytes: &[u8]) -> Result<(usize, u32), FileError> {
        let Self { magic, noun, version: known } = *self;
        if !bytes.iter().zip(&magic).all(|(found, wanted)| found == wanted) {
            let other = [SAVE, REPLAY].into_iter().find(|other| bytes.starts_with(&other.magic));
            return Err(FileError::mismatch(match other {
                Some(other) => format!("it is a {}, not a {noun}", other.noun),
                None => format!("it is not a Quadrille {noun}"),
            }));
        }
        let Some(header) = bytes.get(..HEADER_BYTES) else {
            return Err(FileError::damaged(format!(
                "it is truncated: it has only {} bytes",
                bytes.len()
            )));
        };
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
        match (number(&header[8..12]), number(&header[12..20])) {
            (0, _) => Err(FileError::damaged("it is damaged: there is no format version 0")),
            (version, _) if version > known.into() => Err(FileError::new(
                ErrorKind::NewerVersion,
                format!(
                    "it is from a newer engine: its format version is {version}, and this one reads up to {known}"
                ),
            )),
            (_, length) if length > MAX_BODY_BYTES => Err(too_large()),
            (_, length) => Ok((length as usize, number(&header[20..]) as u32)),
        }
    }
}

/// The error for a body above [`MAX_BODY_BYTES`].
pub(crate) fn too_large() -> FileError {
    FileError::too_large("it passes the limit of 1 GiB")
}

/// The error for a body that does not decode as what the engine writes.
pub(crate) fn damaged(cause: impl std::fmt::Display) -> FileError {
    FileError::damaged(cause).context("it is damaged")
}

/// Fails unless a file that was refused with `error` may be replaced. Only a damaged one may: any other
/// is of use to another program, or to a later version of this one.
pub(crate) fn check_replaceable(error: FileError) -> Result<(), FileError> {
    match error.kind {
        ErrorKind::Damaged => Ok(()),
        kind => Err(FileError::new(kind, format_args!("a file is in the way, and {error}"))),
    }
}

fn checksum_of(bytes: &[u8]) -> Crc {
    let mut sum = Crc::new();
    sum.update(bytes);
    sum
}
