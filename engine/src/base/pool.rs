//! The threads that help with the work of a frame.
//!
//! The thread that has work does it itself, and helpers join in if they are free. It never waits for one to wake, so work that is
//! over in microseconds can be shared, and a busy machine costs only the help.
//!
//! The helpers are in groups of 1, 2, 4 and so on, and work is offered only to as many groups as it needs. The others sleep through
//! it, and take no lock that the working threads want.

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use web_time::Instant;

/// The most threads that a pool may have.
pub(crate) const MAX_WORKERS: u32 = 256;
const MAX_GROUPS: usize = MAX_WORKERS.ilog2() as usize;
/// More runs even out the threads' shares, and each costs a lock.
const RUNS_PER_WORKER: usize = 4;
/// How long a helper looks for more work before it sleeps. The parts of a step come this close together.
const SPIN_TIME: Duration = Duration::from_micros(150);

type SharedWork<'a> = &'a (dyn Fn() + Sync);

#[derive(Default)]
struct WorkOffer {
    work: Option<SharedWork<'static>>,
    sleepers: usize,
    is_closed: bool,
    panic: Option<Box<dyn Any + Send>>,
}

/// Helpers that are offered work together.
#[derive(Default)]
struct HelperGroup {
    offer: Mutex<WorkOffer>,
    offered: Condvar,
    /// It changes only under the lock of `offer`.
    offer_count: AtomicUsize,
    /// The helpers that are running the work. It goes up only under that lock, and while there is work.
    helping: AtomicUsize,
}

#[derive(Default)]
struct PoolThreads {
    /// The caller counts as one. If it is not set, there is one for each core.
    workers: OnceLock<usize>,
    /// A group's threads start with the first work that it is offered.
    groups: [OnceLock<Arc<HelperGroup>>; MAX_GROUPS],
    /// Whether a thread is sharing its work. Any other then does its own alone.
    is_in_use: AtomicBool,
}

/// Its clones have the same threads, which end when the last is dropped.
#[derive(Clone)]
pub(crate) struct WorkerPool {
    threads: Arc<PoolThreads>,
    limit: usize,
}

impl Default for WorkerPool {
    fn default() -> Self {
        Self::new(0)
    }
}

impl WorkerPool {
    /// At 0 it has one thread for each core, as the default has.
    pub(crate) fn new(workers: u32) -> Self {
        let threads = Arc::new(PoolThreads::default());
        if workers > 0 {
            threads.workers.get_or_init(|| workers as usize);
        }
        Self { threads, limit: MAX_WORKERS as usize }
    }

    /// The same pool, for work that is best shared among at most `workers` threads. That is rounded down to a power of two.
    pub(crate) fn limited_to(&self, workers: usize) -> Self {
        Self { limit: self.limit.min(1 << workers.max(1).ilog2()), ..self.clone() }
    }

    /// How many threads work at once, the caller's included.
    pub(crate) fn workers(&self) -> usize {
        self.threads.workers().min(self.limit)
    }

    /// How many of `len` items a thread should take at a time, if fewer than `least` are not worth handing over. It is all of
    /// them if they are not worth sharing. It depends on the count of threads, so no result may depend on it.
    #[inline]
    pub(crate) fn run_len(&self, len: usize, least: usize) -> usize {
        match len >= 2 * least && self.workers() > 1 && !self.is_in_use() {
            true => len.div_ceil((len / least).min(RUNS_PER_WORKER * self.workers())),
            false => len.max(1),
        }
    }

    /// Runs `work` on each item, on any of the threads and in no set order. The caller takes them from the front and the helpers
    /// from the back, so that each tends to get the same ones from step to step, which its cache still has.
    #[inline]
    pub(crate) fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: DoubleEndedIterator + Send,
    {
        let count = items.size_hint().1.unwrap_or(usize::MAX);
        let workers = if count <= 1 { 1 } else { count.min(self.workers()) };
        if workers == 1 || self.threads.is_in_use.swap(true, Ordering::Acquire) {
            return items.for_each(work);
        }
        let items = Mutex::new(items);
        let help = || std::iter::from_fn(|| lock(&items).next_back()).for_each(&work);
        self.threads.share(workers, &help, &|| {
            std::iter::from_fn(|| lock(&items).next()).for_each(&work);
        });
    }

    /// Cuts `0..len` into a run for each thread, of at least `least`, and has `fill` put what it makes of each into an
    /// output. The first run has `first`. The outputs of the others are returned, in order.
    pub(crate) fn fill<'a, O: Default + Send>(
        &self,
        (len, least): (usize, usize),
        (first, later): (&mut O, &'a mut Vec<O>),
        fill: impl Fn(Range<usize>, &mut O) + Sync,
    ) -> &'a mut [O] {
        let run_len = self.run_len(len, least).max(len.div_ceil(self.workers()));
        let count = len.div_ceil(run_len).max(1);
        later.resize_with(later.len().max(count - 1), O::default);
        let later = &mut later[..count - 1];
        let outputs = std::iter::once((0, first)).chain((1..count).zip(later.iter_mut()));
        self.for_each(outputs, |(run, output)| {
            fill(run * run_len..len.min((run + 1) * run_len), output)
        });
        later
    }

    /// Runs both, `other` on a helper if it `is_worth_sharing` and one is free.
    #[inline]
    pub(crate) fn join(
        &self,
        is_worth_sharing: bool,
        mut own: impl FnMut() + Send,
        mut other: impl FnMut() + Send,
    ) {
        let both: [&mut (dyn FnMut() + Send); 2] = [&mut own, &mut other];
        match is_worth_sharing {
            true => self.for_each(both.into_iter(), |work| work()),
            false => both.into_iter().for_each(|work| work()),
        }
    }

    fn is_in_use(&self) -> bool {
        self.threads.is_in_use.load(Ordering::Relaxed)
    }
}

impl PoolThreads {
    fn workers(&self) -> usize {
        *self.workers.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
    }

    /// Offers `help` to enough groups to make up `workers` threads, while `own` runs. The caller must have set `is_in_use`.
    #[expect(unsafe_code, reason = "see the comment on it")]
    fn share(&self, workers: usize, help: SharedWork<'_>, own: &dyn Fn()) {
        // A scope of the standard library or of rayon would need no `unsafe`, but it waits for every helper to have woken.
        // On two cores, 80 shared stages of 25 µs each took 1.4 times as long in rayon's.
        // SAFETY: A helper gets the reference only from `offer.work`, and counts itself in `helping` under the same lock. Below,
        // whatever panics, each offer is withdrawn and each `helping` comes to 0 before this returns. So no helper
        // uses the reference once its real lifetime has ended.
        let help = unsafe { std::mem::transmute::<SharedWork<'_>, SharedWork<'static>>(help) };
        let groups = &self.groups[..workers.next_power_of_two().ilog2() as usize];
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for (index, group) in groups.iter().enumerate() {
                let size = (1 << index).min(self.workers() - (1 << index));
                group.get_or_init(|| HelperGroup::start(size)).offer(help);
            }
            own();
        }));
        let started = groups.iter().filter_map(OnceLock::get);
        started.clone().for_each(|group| group.withdraw());
        started.clone().for_each(|group| group.wait());
        let first_panic =
            started.fold(outcome.err(), |first, group| first.or(lock(&group.offer).panic.take()));
        self.is_in_use.store(false, Ordering::Release);
        if let Some(panic) = first_panic {
            resume_unwind(panic);
        }
    }
}

impl Drop for PoolThreads {
    fn drop(&mut self) {
        for group in self.groups.iter().filter_map(OnceLock::get) {
            lock(&group.offer).is_closed = true;
            group.offered.notify_all();
        }
    }
}

impl HelperGroup {
    /// A thread that cannot be started is done without.
    fn start(size: usize) -> Arc<Self> {
        let group = Arc::new(Self::default());
        for _ in 0..size {
            let group = Arc::clone(&group);
            _ = thread::Builder::new().name("worker".into()).spawn(move || group.help());
        }
        group
    }

    fn offer(&self, work: SharedWork<'static>) {
        let mut offer = lock(&self.offer);
        offer.work = Some(work);
        self.offer_count.fetch_add(1, Ordering::Relaxed);
        let has_sleepers = offer.sleepers > 0;
        drop(offer);
        if has_sleepers {
            self.offered.notify_all();
        }
    }

    fn withdraw(&self) {
        lock(&self.offer).work = None;
    }

    /// Waits for the helpers that have taken up the work.
    fn wait(&self) {
        let mut backoff = Backoff::default();
        while self.helping.load(Ordering::Acquire) > 0 {
            backoff.wait();
        }
    }

    fn help(&self) {
        let mut seen = 0;
        loop {
            let is_new = |seen| self.offer_count.load(Ordering::Relaxed) != seen;
            let (start, mut backoff) = (Instant::now(), Backoff::default());
            while !is_new(seen) && start.elapsed() < SPIN_TIME {
                backoff.wait();
            }
            let mut offer = lock(&self.offer);
            offer.sleepers += 1;
            offer = self
                .offered
                .wait_while(offer, |offer| !(is_new(seen) || offer.is_closed))
                .unwrap_or_else(PoisonError::into_inner);
            offer.sleepers -= 1;
            if offer.is_closed {
                return;
            }
            seen = self.offer_count.load(Ordering::Relaxed);
            let Some(work) = offer.work else { continue };
            self.helping.fetch_add(1, Ordering::Relaxed);
            drop(offer);
            if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
                lock(&self.offer).panic.get_or_insert(panic);
            }
            self.helping.fetch_sub(1, Ordering::Release);
        }
    }
}

/// Spins at first, and then lets other threads run: the one that is waited for may need this core.
#[derive(Default)]
struct Backoff(u32);

impl Backoff {
    const SPINS: u32 = 64;

    #[inline]
    fn wait(&mut self) {
        self.0 += u32::from(self.0 < Self::SPINS);
        if self.0 < Self::SPINS { std::hint::spin_loop() } else { thread::yield_now() }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_item_is_worked_on_once_whatever_the_count_of_threads() {
        for workers in [1, 2, 16] {
            let (pool, mut counts) = (WorkerPool::new(workers), vec![0; 1000]);
            for _ in 0..200 {
                pool.for_each(counts.chunks_mut(7), |chunk| {
                    pool.for_each(chunk.iter_mut(), |count| *count += 1);
                });
            }
            assert_eq!(counts, [200; 1000]);
        }
    }

    /// Each item waits until `at_once` are being worked on, so that many threads must come.
    fn threads_used(pool: &WorkerPool, items: usize, at_once: usize) -> HashSet<thread::ThreadId> {
        let (used, all) = (Mutex::new(HashSet::new()), Barrier::new(at_once));
        for _ in 0..20 {
            pool.for_each(0..items, |_| {
                all.wait();
                lock(&used).insert(thread::current().id());
            });
        }
        used.into_inner().unwrap()
    }

    #[test]
    fn work_goes_to_as_many_threads_as_it_needs_and_always_the_same() {
        for workers in [3, 6, 16] {
            let pool = WorkerPool::new(workers as u32);
            assert_eq!(threads_used(&pool, workers, workers).len(), workers);
            let pair = threads_used(&pool, 2, 2);
            assert_eq!(pair.len(), 2);
            assert_eq!(threads_used(&pool.limited_to(3), 40, 2), pair);
            assert_eq!(
                threads_used(&pool.limited_to(0), 40, 1),
                HashSet::from([thread::current().id()])
            );
        }
    }

    #[test]
    fn a_panic_on_either_thread_reaches_the_caller_and_leaves_the_pool_working() {
        let pool = WorkerPool::new(2);
        for failing in [0, 1, 0, 1] {
            let both = Barrier::new(2);
            let run = || {
                pool.for_each(0..2, |item| {
                    both.wait();
                    assert!(item != failing, "as planned");
                });
            };
            let panic = catch_unwind(AssertUnwindSafe(run)).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"as planned"));
        }
    }
}
