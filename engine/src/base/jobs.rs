//! Background work, such as decoding assets and generating chunks.
//!
//! It has threads of its own, since they run at a lower priority than a frame's, and a system may not let a thread raise that again.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::thread;

use crate::base::error::FileError;
use crate::base::pool::lock;

/// The priority of the threads, from 0 to 99. On Linux it is a niceness of 9.
#[cfg(not(target_arch = "wasm32"))]
const BACKGROUND_PRIORITY: u8 = 25;

type JobOutput<T> = Mutex<Option<Result<T, FileError>>>;
type LazyJob<T> = LazyLock<JobOutput<T>, Box<dyn FnOnce() -> JobOutput<T> + Send>>;

/// Work that runs once, on a worker or on the first thread that needs its result. A job that is dropped
/// before it starts never runs. A panic in it becomes an error.
pub(crate) struct Job<T>(Arc<LazyJob<T>>);

impl<T> Clone for Job<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn new(work: impl FnOnce() -> Result<T, FileError> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(|| {
            let result = catch_unwind(AssertUnwindSafe(work));
            Mutex::new(Some(
                result.unwrap_or_else(|_| Err(FileError::damaged("its decoder failed"))),
            ))
        }))))
    }

    pub(crate) fn is_done(&self) -> bool {
        LazyLock::get(&self.0).is_some()
    }

    /// Inspects the result without waiting, if the job has finished and succeeded.
    pub(crate) fn peek<R>(&self, inspect: impl FnOnce(&T) -> R) -> Option<R> {
        lock(LazyLock::get(&self.0)?).as_ref()?.as_ref().ok().map(inspect)
    }

    /// Waits for the result. If no worker has started the job, it runs on this thread.
    pub(crate) fn wait(self) -> Result<T, FileError> {
        lock(&self.0).take().expect("only `wait`, which consumes the job, takes its result")
    }

    /// Like [`Self::wait`], for a job that may have been cloned.
    pub(crate) fn wait_shared(self) -> Result<T, FileError>
    where
        T: Clone,
    {
        let shared = lock(&self.0).as_ref().filter(|_| Arc::strong_count(&self.0) > 1).cloned();
        shared.unwrap_or_else(|| self.wait())
    }
}

/// A job with its result type erased, so that all jobs can share a queue.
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
    /// How many worker threads are alive.
    running: usize,
}

/// Up to one worker thread for each core. They start when there is work, and exit when there is none.
#[derive(Default)]
pub(crate) struct JobPool {
    queue: Arc<Mutex<JobQueue>>,
    max_threads: Option<usize>,
}

impl JobPool {
    pub(crate) fn set_max_threads(&mut self, count: usize) {
        self.max_threads = Some(count);
    }

    /// Queues a job, at the front if it is `urgent`. If a thread cannot be started, as in a browser, the job runs on
    /// this one.
    pub(crate) fn submit<T: Send + 'static>(&mut self, job: &Job<T>, urgent: bool) {
        let max_threads = self
            .max_threads
            .get_or_insert_with(|| thread::available_parallelism().map_or(1, usize::from));
        let (runnable, mut queue) =
            (Arc::downgrade(&job.0) as Weak<dyn Runnable>, lock(&self.queue));
        if urgent {
            queue.jobs.push_front(runnable)
        } else {
            queue.jobs.push_back(runnable)
        }
        if queue.running < *max_threads {
            let shared = Arc::clone(&self.queue);
            match thread::Builder::new().name("load".into()).spawn(move || run_worker(&shared)) {
                Ok(_) => queue.running += 1,
                Err(_) => {
                    queue
                        .jobs
                        .retain(|queued| !std::ptr::addr_eq(queued.as_ptr(), Arc::as_ptr(&job.0)));
                    drop(queue);
                    job.0.run();
                }
            }
        }
    }
}

fn run_worker(queue: &Mutex<JobQueue>) {
    // A system that refuses only makes loading compete with the frames.
    #[cfg(not(target_arch = "wasm32"))]
    if let Ok(priority) = BACKGROUND_PRIORITY.try_into() {
        _ = thread_priority::set_current_thread_priority(
            thread_priority::ThreadPriority::Crossplatform(priority),
        );
    }
    let next = || {
        let mut queue = lock(queue);
        let runnable = queue.jobs.pop_front();
        queue.running -= usize::from(runnable.is_none());
        runnable
    };
    for runnable in std::iter::from_fn(next).filter_map(|runnable| runnable.upgrade()) {
        puffin::profile_scope!("task");
        runnable.run();
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn niceness() -> i32 {
        let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        stat.rsplit(") ").next().and_then(|rest| rest.split(' ').nth(16)).unwrap().parse().unwrap()
    }

    #[test]
    fn background_work_gives_way_to_the_frame() {
        let (before, (sender, receiver)) = (niceness(), std::sync::mpsc::channel());
        let job = Job::new(move || Ok(sender.send(niceness())));
        JobPool::default().submit(&job, false);
        assert!(receiver.recv().unwrap() >= 9 && niceness() == before);
    }
}
