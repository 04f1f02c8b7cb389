//! Decoding and generating on worker threads.

use crate::base::error::FileError;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;

type JobOutput<T> = Mutex<Option<Result<T, FileError>>>;
type LazyJob<T> = LazyLock<JobOutput<T>, Box<dyn FnOnce() -> JobOutput<T> + Send>>;

/// Work that is done once, by a worker or by whoever first needs its result. Dropped before it has
/// begun, it is never done. Its error is a cause alone.
pub(crate) struct Job<T>(Arc<LazyJob<T>>);

impl<T> Clone for Job<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn new(work: impl FnOnce() -> Result<T, FileError> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(|| {
            let done = catch_unwind(AssertUnwindSafe(work));
            Mutex::new(Some(done.unwrap_or_else(|_| Err("its decoder failed".into()))))
        }))))
    }

    pub(crate) fn is_done(&self) -> bool {
        LazyLock::get(&self.0).is_some()
    }

    /// Looks at the result, if the work is done and went well.
    pub(crate) fn peek<R>(&self, look: impl FnOnce(&T) -> R) -> Option<R> {
        lock(LazyLock::get(&self.0)?).as_ref()?.as_ref().ok().map(look)
    }

    /// Waits for the work, or does it here if no worker has begun it.
    pub(crate) fn wait(self) -> Result<T, FileError> {
        lock(&self.0).take().expect("only this, which takes the task, takes its result")
    }

    /// The same for a task that may have been cloned.
    pub(crate) fn wait_shared(self) -> Result<T, FileError>
    where
        T: Clone,
    {
        let shared = lock(&self.0).as_ref().filter(|_| Arc::strong_count(&self.0) > 1).cloned();
        shared.unwrap_or_else(|| self.wait())
    }
}

trait Runnable: Send + Sync {
    fn run(&self);
}

impl<T: Send> Runnable for LazyJob<T> {
    fn run(&self) {
        LazyLock::force(self);
    }
}

#[derive(Default)]
struct JobQueue {
    jobs: VecDeque<Weak<dyn Runnable>>,
    running: usize,
}

/// Up to one thread for each core. They start when there is work, and end when there is none.
#[derive(Default)]
pub(crate) struct JobPool {
    queue: Arc<Mutex<JobQueue>>,
    max_threads: Option<usize>,
}

impl JobPool {
    /// An `urgent` task goes ahead of those that wait. Where no thread can start, it is done here.
    pub(crate) fn submit<T: Send + 'static>(&mut self, task: &Job<T>, urgent: bool) {
        let most = self
            .max_threads
            .get_or_insert_with(|| thread::available_parallelism().map_or(1, usize::from));
        let (chore, mut queue) = (Arc::downgrade(&task.0) as Weak<dyn Runnable>, lock(&self.queue));
        if urgent {
            queue.jobs.push_front(chore)
        } else {
            queue.jobs.push_back(chore)
        }
        if queue.running < *most {
            let shared = Arc::clone(&self.queue);
            match thread::Builder::new().name("load".into()).spawn(move || run_worker(&shared)) {
                Ok(_) => queue.running += 1,
                Err(_) => task.0.run(),
            }
        }
    }
}

fn run_worker(queue: &Mutex<JobQueue>) {
    let next = || {
        let mut queue = lock(queue);
        let chore = queue.jobs.pop_front();
        queue.running -= usize::from(chore.is_none());
        chore
    };
    for chore in std::iter::from_fn(next).filter_map(|chore| chore.upgrade()) {
        puffin::profile_scope!("task");
        chore.run();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
