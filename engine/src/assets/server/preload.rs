//! Loading many files while the game goes on.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::images::files_of;
use super::loader::Kind;
use super::{Library, Loader};
use crate::assets::{ImageFile, Recording};
use crate::base::error::Result;
use crate::base::jobs::Task;
use crate::platform::tidy;

/// One look at the queue takes in no more files once so many bytes wait to be uploaded, so that no
/// frame has to carry them all.
const BYTES_AT_ONCE: usize = 32 << 20;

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
pub(super) struct Queue {
    paths: VecDeque<PathBuf>,
    done: usize,
}

impl Library {
    pub(crate) fn files_waiting(&self) -> usize {
        self.queue.paths.len()
    }
}

impl Loader<'_> {
    pub(crate) fn preload(&mut self, path: &Path) {
        let path = tidy(path);
        match Kind::of(&path) {
            Kind::Image => self.start_image(&ImageFile { path: path.clone(), key: None }, false),
            Kind::Document
                if !(self.library.documents.contains_key(&path)
                    || self.library.reading.contains_key(&path)) =>
            {
                let task = self.reader_of(&path);
                self.library.workers.start(&task, false);
                self.library.reading.insert(path.clone(), task);
            }
            Kind::Sound
                if self.sounds.find(&path, false).is_none()
                    && !self.library.recording.contains_key(&path) =>
            {
                let (source, own) = (Arc::clone(&self.library.source), path.clone());
                let task = Task::new(move || Recording::read(&source, own, false));
                self.library.workers.start(&task, false);
                self.library.recording.insert(path.clone(), task);
            }
            _ => {}
        }
        let queue = &mut self.library.queue;
        queue.done *= usize::from(!queue.paths.is_empty());
        queue.paths.push_back(path);
    }

    /// Takes in what is ready, or waits until only so many files are `left`. It stops at a file that fails.
    pub(crate) fn take_in(&mut self, left: Option<usize>) -> Result<Progress> {
        let (mut bytes, mut uploads) = (0, self.art.textures.uploads.len());
        while let Some(path) = self.library.queue.paths.front().cloned()
            && match left {
                Some(left) => self.library.files_waiting() > left,
                None => bytes < BYTES_AT_ONCE && self.is_ready(&path),
            }
        {
            self.library.queue.paths.pop_front();
            self.library.queue.done += 1;
            self.load(&path)?;
            let all = &self.art.textures.uploads;
            bytes += all.iter().skip(uploads).map(|upload| upload.texels.len() * 4).sum::<usize>();
            uploads = all.len();
        }
        let Queue { paths, done } = &self.library.queue;
        Ok(Progress { done: *done, total: done + paths.len() })
    }

    /// Whether loading it would wait for nothing. It starts on the images of a document that has been read.
    fn is_ready(&mut self, path: &Path) -> bool {
        let library = &*self.library;
        let images = match Kind::of(path) {
            Kind::Image => vec![ImageFile { path: path.to_owned(), key: None }],
            Kind::Document => match library.reading.get(path) {
                Some(task) if !task.is_done() => return false,
                task => task
                    .and_then(|task| task.peek(|read| files_of(&read.images).collect()))
                    .unwrap_or_default(),
            },
            Kind::Sound => return library.recording.get(path).is_none_or(Task::is_done),
            Kind::Font | Kind::Material => return true,
        };
        images.iter().rev().for_each(|file| self.start_image(file, true));
        images.iter().all(|file| self.library.images.decoding.get(file).is_none_or(Task::is_done))
    }
}
