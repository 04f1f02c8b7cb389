//! Writing a profile to a file as it is made.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::{Receiver, unbounded};
use puffin::{FrameData, FrameSinkId, GlobalProfiler};

use crate::base::error::{Error, Result};

/// Frames go to the file one by one, so a long run takes no memory and a crash leaves a usable one.
pub(crate) struct ProfileWriter {
    path: PathBuf,
    file: File,
    frames: Receiver<Arc<FrameData>>,
    sink: FrameSinkId,
    bytes: Vec<u8>,
}

impl ProfileWriter {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let mut file = File::create(path).map_err(|cause| Error::write(path, cause))?;
        file.write_all(b"PUF0").map_err(|cause| Error::write(path, cause))?;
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
            frame
                .write_into(None, &mut self.bytes)
                .map_err(|cause| Error::write(&self.path, cause))?;
        }
        self.file.write_all(&self.bytes).map_err(|cause| Error::write(&self.path, cause))
    }
}

impl Drop for ProfileWriter {
    fn drop(&mut self) {
        GlobalProfiler::lock().remove_sink(self.sink);
    }
}
