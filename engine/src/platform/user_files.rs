//! The files that a person names, such as replays and screenshots.
//!
//! A browser reads those that were fetched with the page, and offers what is written as a download.

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use native::{WritableFile, create, open, open_for_update};
#[cfg(target_arch = "wasm32")]
pub(crate) use web::{WritableFile, create, open, open_for_update};

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(crate) type WritableFile = File;

    pub(crate) fn open(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub(crate) fn create(path: &Path) -> io::Result<WritableFile> {
        File::create(path)
    }

    /// Opens a file to read and write, and makes it if there is none.
    pub(crate) fn open_for_update(path: &Path) -> io::Result<WritableFile> {
        File::options().read(true).write(true).create(true).truncate(false).open(path)
    }
}

#[cfg(target_arch = "wasm32")]
mod web {
    use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
    use std::path::Path;

    use crate::platform::page;

    pub(crate) use create as open_for_update;

    /// It is downloaded when it is dropped.
    pub(crate) struct WritableFile {
        name: String,
        bytes: Cursor<Vec<u8>>,
    }

    pub(crate) fn open(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
        let bytes = page::fetched_file(&path.to_string_lossy());
        bytes.map(Cursor::new).ok_or(io::ErrorKind::NotFound.into())
    }

    pub(crate) fn create(path: &Path) -> io::Result<WritableFile> {
        let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        Ok(WritableFile { name: name.to_string_lossy().into(), bytes: Cursor::default() })
    }

    impl Drop for WritableFile {
        fn drop(&mut self) {
            page::download(&self.name, self.bytes.get_ref());
        }
    }

    impl Read for WritableFile {
        fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
            self.bytes.read(bytes)
        }
    }

    impl Write for WritableFile {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.bytes.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    impl Seek for WritableFile {
        fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
            self.bytes.seek(to)
        }
    }
}
