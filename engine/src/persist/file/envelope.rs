//! The head of a save or a replay, which tells a whole one from any other file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::Crc;

/// The most that follows a head, and the most that a save inflates to.
pub(crate) const MAX_BODY_BYTES: u64 = 1 << 30;
pub(super) const HEADER_BYTES: usize = 24;

pub(crate) const SAVE: Envelope = Envelope { magic: *b"QDRLSAVE", noun: "save", version: 1 };
pub(crate) const REPLAY: Envelope = Envelope { magic: *b"QDRLPLAY", noun: "replay", version: 1 };

pub(crate) struct Envelope {
    magic: [u8; 8],
    noun: &'static str,
    version: u32,
}

/// Why a file is refused.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("{0}")]
    Damaged(String),
    /// Another program or a later version can read it, so nothing may take its place.
    #[error("{0}")]
    Foreign(String),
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
    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Flaw> {
        let (length, sum) = self.parse_header(bytes)?;
        match bytes[HEADER_BYTES..].get(..length) {
            Some(body) if checksum_of(body).sum() == sum => Ok(body),
            Some(_) => Err(Flaw::Damaged("it is damaged: its checksum is wrong".into())),
            None => Err(Flaw::Damaged(format!(
                "it is truncated: it has {} of its {} bytes",
                bytes.len(),
                HEADER_BYTES + length
            ))),
        }
    }

    /// The length and the checksum that a head gives its body.
    pub(super) fn parse_header(&self, bytes: &[u8]) -> Result<(usize, u32), Flaw> {
        let Self { magic, noun, version: known } = *self;
        if !bytes.iter().zip(&magic).all(|(found, wanted)| found == wanted) {
            let other = [SAVE, REPLAY].into_iter().find(|other| bytes.starts_with(&other.magic));
            return Err(Flaw::Foreign(match other {
                Some(other) => format!("it is a {}, not a {noun}", other.noun),
                None => format!("it is not a Quadrille {noun}"),
            }));
        }
        let Some(head) = bytes.get(..HEADER_BYTES) else {
            return Err(Flaw::Damaged(format!(
                "it is truncated: it has only {} bytes",
                bytes.len()
            )));
        };
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
        match (number(&head[8..12]), number(&head[12..20])) {
            (0, _) => Err(Flaw::Damaged("it is damaged: there is no format version 0".into())),
            (version, _) if version > known.into() => Err(Flaw::Foreign(format!(
                "it is from a newer engine: its format version is {version}, and this one reads up to {known}"
            ))),
            (_, length) if length > MAX_BODY_BYTES => {
                Err(Flaw::Foreign("it passes the limit of 1 GiB".into()))
            }
            (_, length) => Ok((length as usize, number(&head[20..]) as u32)),
        }
    }
}

fn checksum_of(bytes: &[u8]) -> Crc {
    let mut sum = Crc::new();
    sum.update(bytes);
    sum
}
