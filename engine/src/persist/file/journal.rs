//! A replay's file, which is whole after every addition. Errors are causes alone.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::Crc;
use serde::Serialize;

use super::envelope::HEADER_BYTES;
use super::{Flaw, MAX_BODY_BYTES, REPLAY, encode_onto};

pub(crate) struct AppendLog {
    file: File,
    /// Of what the file has.
    length: u64,
    checksum: Crc,
    scratch: Vec<u8>,
}

impl AppendLog {
    /// Starts a file. It takes the place of a replay, and of nothing else.
    pub(crate) fn create(path: &Path, first: &impl Serialize) -> Result<Self, String> {
        let open = || {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            let mut head = Vec::new();
            // This fails on a pipe, where reading would wait.
            file.rewind()?;
            (&file).take(HEADER_BYTES as u64).read_to_end(&mut head)?;
            if let Err(Flaw::Foreign(cause)) = REPLAY.parse_header(&head) {
                return Err(io::Error::other(format!("a file is in the way, and {cause}")));
            }
            if head.is_empty() { Ok(file) } else { File::create(path) }
        };
        let file = open().map_err(|cause: io::Error| cause.to_string())?;
        let mut journal = Self { file, length: 0, checksum: Crc::new(), scratch: Vec::new() };
        journal.append(first).map(|()| journal)
    }

    /// The head counts the record only once that is written.
    pub(crate) fn append(&mut self, record: &impl Serialize) -> Result<(), String> {
        self.scratch.clear();
        encode_onto(&mut self.scratch, record)?;
        if self.length + self.scratch.len() as u64 > MAX_BODY_BYTES {
            return Err("it has reached the limit of 1 GiB".into());
        }
        write_at(&self.file, HEADER_BYTES as u64 + self.length, &self.scratch)?;
        self.length += self.scratch.len() as u64;
        self.checksum.update(&self.scratch);
        write_at(&self.file, 0, &REPLAY.header(self.length, &self.checksum))
    }
}

fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> Result<(), String> {
    file.seek(SeekFrom::Start(offset))
        .and_then(|_| file.write_all(bytes))
        .map_err(|cause| cause.to_string())
}
