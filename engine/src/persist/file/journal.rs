//! A replay's file, which is whole after every addition. Errors are causes alone.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::Crc;
use serde::Serialize;

use super::envelope::HEAD;
use super::{Flaw, MOST_BYTES, REPLAY, encode_onto};

pub(crate) struct Journal {
    file: File,
    /// Of what the file has.
    length: u64,
    sum: Crc,
    scratch: Vec<u8>,
}

impl Journal {
    /// Starts a file. It takes the place of a replay, and of nothing else.
    pub(crate) fn create(path: &Path, first: &impl Serialize) -> Result<Self, String> {
        let open = || {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            let mut head = Vec::new();
            // This fails on a pipe, where reading would wait.
            file.rewind()?;
            (&file).take(HEAD as u64).read_to_end(&mut head)?;
            if let Err(Flaw::Foreign(cause)) = REPLAY.promise(&head) {
                return Err(io::Error::other(format!("a file is in the way, and {cause}")));
            }
            if head.is_empty() { Ok(file) } else { File::create(path) }
        };
        let file = open().map_err(|cause: io::Error| cause.to_string())?;
        let mut journal = Self { file, length: 0, sum: Crc::new(), scratch: Vec::new() };
        journal.append(first).map(|()| journal)
    }

    /// The head counts the record only once that is written.
    pub(crate) fn append(&mut self, record: &impl Serialize) -> Result<(), String> {
        self.scratch.clear();
        encode_onto(&mut self.scratch, record)?;
        if self.length + self.scratch.len() as u64 > MOST_BYTES {
            return Err("it has reached the limit of 1 GiB".into());
        }
        write_at(&self.file, HEAD as u64 + self.length, &self.scratch)?;
        self.length += self.scratch.len() as u64;
        self.sum.update(&self.scratch);
        write_at(&self.file, 0, &REPLAY.head(self.length, &self.sum))
    }
}

fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> Result<(), String> {
    file.seek(SeekFrom::Start(offset))
        .and_then(|_| file.write_all(bytes))
        .map_err(|cause| cause.to_string())
}
