//! Loading many files while the game goes on.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::images::files_of;
use super::loader::FileKind;
use super::{AssetServer, Loader};
use crate::assets::{ImageFile, SoundData};
use crate::base::error::Result;
use crate::base::jobs::Job;
use crate::platform::normalize_path;

/// One look at the queue takes in no more files once so many bytes wait to be uploaded, so that no
/// frame has to carry them all.
const MAX_UPLOAD_BYTES_PER_POLL: usize = 32 << 20;

/// How far [`preload`](crate::GameManager::preload) has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The files that have loaded or failed.
    pub done: usize,
    /// The files asked for since the queue was last empty.
    pub total: usize,
}

impl Progress {
    /// Whether nothing is left to load.
    pub fn is_done(&self) -> bool {
        self.done == self.total
    }

    /// From 0 to 1, for a bar.
    pub fn share(&self) -> f32 {
        if self.is_done() { 1.0 } else { self.done as f32 / self.total as f32 }
    }
}

/// Files are taken in as they were asked for, so that their handles and their places in the atlas
/// owe nothing to the threads.
#[derive(Default)]
pub(super) struct PreloadQueue {
    paths: VecDeque<PathBuf>,
    done: usize,
}

impl AssetServer {
    pub(crate) fn pending_files(&self) -> usize {
        self.queue.paths.len()
    }
}

impl Loader<'_> {
    pub(crate) fn preload(&mut self, path: &Path) {
        let path = normalize_path(path);
        match FileKind::of(&path) {
            FileKind::Image => {
                self.start_image(&ImageFile { path: path.clone(), color_key: None }, false)
            }
            FileKind::Document
                if !(self.server.documents.contains_key(&path)
                    || self.server.reading.contains_key(&path)) =>
            {
                let task = self.reader_of(&path);
                self.server.jobs.submit(&task, false);
                self.server.reading.insert(path.clone(), task);
            }
            FileKind::Sound
                if self.sounds.find(&path, false).is_none()
                    && !self.server.recording.contains_key(&path) =>
            {
                let (source, own) = (Arc::clone(&self.server.source), path.clone());
                let task = Job::new(move || SoundData::read(&source, own, false));
                self.server.jobs.submit(&task, false);
                self.server.recording.insert(path.clone(), task);
            }
            _ => {}
        }
        let queue = &mut self.server.queue;
        queue.done *= usize::from(!queue.paths.is_empty());
        queue.paths.push_back(path);
    }

    /// Takes in what is ready, or waits until only so many files are `left`. It stops at a file that fails.
    pub(crate) fn finish_preloads(&mut self, left: Option<usize>) -> Result<Progress> {
        let (mut bytes, mut uploads) = (0, self.render.textures.uploads.len());
        while let Some(path) = self.server.queue.paths.front().cloned()
            && match left {
                Some(left) => self.server.pending_files() > left,
                None => bytes < MAX_UPLOAD_BYTES_PER_POLL && self.is_ready(&path),
            }
        {
            self.server.queue.paths.pop_front();
            self.server.queue.done += 1;
            self.load(&path)?;
            let all = &self.render.textures.uploads;
            bytes += all.iter().skip(uploads).map(|upload| upload.texels.len() * 4).sum::<usize>();
            uploads = all.len();
        }
        let PreloadQueue { paths, done } = &self.server.queue;
        Ok(Progress { done: *done, total: done + paths.len() })
    }

    /// Whether loading it would wait for nothing. It starts on the images of a document that has been read.
    fn is_ready(&mut self, path: &Path) -> bool {
        let library = &*self.server;
        let images = match FileKind::of(path) {
            FileKind::Image => vec![ImageFile { path: path.to_owned(), color_key: None }],
            FileKind::Document => match library.reading.get(path) {
                Some(task) if !task.is_done() => return false,
                task => task
                    .and_then(|task| task.peek(|read| files_of(&read.images).collect()))
                    .unwrap_or_default(),
            },
            FileKind::Sound => return library.recording.get(path).is_none_or(Job::is_done),
            FileKind::Font | FileKind::Material => return true,
        };
        images.iter().rev().for_each(|file| self.start_image(file, true));
        images.iter().all(|file| self.server.images.decoding.get(file).is_none_or(Job::is_done))
    }
}
