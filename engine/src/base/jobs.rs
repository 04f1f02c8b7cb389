//! Decoding and generating on worker threads.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;

type Outcome<T> = Mutex<Option<Result<T, String>>>;
type Lazy<T> = LazyLock<Outcome<T>, Box<dyn FnOnce() -> Outcome<T> + Send>>;

/// Work that is done once, by a worker or by whoever first needs its result. Dropped before it has
/// begun, it is never done. Its error is a cause alone.
pub(crate) struct Task<T>(Arc<Lazy<T>>);

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn new(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Self {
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
    pub(crate) fn finish(self) -> Result<T, String> {
        lock(&self.0).take().expect("only this, which takes the task, takes its result")
    }

    /// The same for a task that may have been cloned.
    pub(crate) fn finish_shared(self) -> Result<T, String>
    where
        T: Clone,
    {
        let shared = lock(&self.0).as_ref().filter(|_| Arc::strong_count(&self.0) > 1).cloned();
        shared.unwrap_or_else(|| self.finish())
    }
}

trait Chore: Send + Sync {
    fn run(&self);
}

impl<T: Send> Chore for Lazy<T> {
    fn run(&self) {
        LazyLock::force(self);
    }
}

#[derive(Default)]
struct Queue {
    chores: VecDeque<Weak<dyn Chore>>,
    running: usize,
}

/// Up to one thread for each core. They start when there is work, and end when there is none.
#[derive(Default)]
pub(crate) struct Workers {
    queue: Arc<Mutex<Queue>>,
    most: Option<usize>,
}

impl Workers {
    /// An `urgent` task goes ahead of those that wait. Where no thread can start, it is done here.
    pub(crate) fn start<T: Send + 'static>(&mut self, task: &Task<T>, urgent: bool) {
        let most =
            self.most.get_or_insert_with(|| thread::available_parallelism().map_or(1, usize::from));
        let (chore, mut queue) = (Arc::downgrade(&task.0) as Weak<dyn Chore>, lock(&self.queue));
        if urgent {
            queue.chores.push_front(chore)
        } else {
            queue.chores.push_back(chore)
        }
        if queue.running < *most {
            let shared = Arc::clone(&self.queue);
            match thread::Builder::new().name("load".into()).spawn(move || work(&shared)) {
                Ok(_) => queue.running += 1,
                Err(_) => task.0.run(),
            }
        }
    }
}

fn work(queue: &Mutex<Queue>) {
    let next = || {
        let mut queue = lock(queue);
        let chore = queue.chores.pop_front();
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
