//! Streaming a profile to a file.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::{Receiver, unbounded};
use puffin::{FrameData, FrameSinkId, GlobalProfiler};

use crate::base::error::{Error, ErrorKind, FileError, Result};

/// Frames are written one by one, so a long run takes no memory and a crash leaves a usable file.
pub(crate) struct ProfileWriter {
    path: PathBuf,
    file: File,
    frames: Receiver<Arc<FrameData>>,
    sink: FrameSinkId,
    bytes: Vec<u8>,
}

impl ProfileWriter {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let mut file = File::create(path).map_err(|cause| write_error(path, cause))?;
        file.write_all(b"PUF0").map_err(|cause| write_error(path, cause))?;
        let (sender, frames) = unbounded();
        let mut profiler = GlobalProfiler::lock();
        let sink = profiler.add_sink(Box::new(move |frame| _ = sender.send(frame)));
        // A scope's name is otherwise only in the frame that first used it.
        profiler.emit_scope_snapshot();
        puffin::set_scopes_on(true);
        Ok(Self { path: path.to_owned(), file, frames, sink, bytes: Vec::new() })
    }

    pub(crate) fn write_finished_frames(&mut self) -> Result {
        self.bytes.clear();
        for frame in self.frames.try_iter() {
            frame.write_into(None, &mut self.bytes).map_err(|cause| {
                FileError::new(ErrorKind::Other, cause).into_write_error(&self.path)
            })?;
        }
        self.file.write_all(&self.bytes).map_err(|cause| write_error(&self.path, cause))
    }
}

impl Drop for ProfileWriter {
    fn drop(&mut self) {
        GlobalProfiler::lock().remove_sink(self.sink);
    }
}

fn write_error(path: &Path, cause: io::Error) -> Error {
    FileError::from(cause).into_write_error(path)
}
