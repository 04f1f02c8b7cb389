//! The render-prepare thread.

use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::{FramePacket, FrameRequest, FrameSource};
use crate::base::error::{Error, Result};

/// More packets than any mode leaves waiting, so that the thread never blocks on handing one over.
const PACKETS_WAITING: usize = 2;

pub(super) struct PrepareJob {
    pub(super) lent: FrameSource,
    pub(super) request: FrameRequest,
    pub(super) packet: FramePacket,
}

/// A thread that sleeps until it is given a job, gives the world back, and then the packet.
pub(super) struct PrepareThread {
    // Fields drop in this order: closing the channels wakes the thread wherever it waits.
    jobs: Sender<PrepareJob>,
    worlds: Receiver<FrameSource>,
    packets: Receiver<FramePacket>,
    thread: JoinOnDrop,
}

impl PrepareThread {
    /// Starts a thread that runs `work` on each job. `work` must send the world back.
    pub(super) fn spawn(
        mut work: impl FnMut(PrepareJob, &Sender<FrameSource>) -> FramePacket + Send + 'static,
    ) -> Result<Self> {
        let (jobs, inbox) = bounded(1);
        let (give_back, worlds) = bounded(1);
        let (outbox, packets) = bounded(PACKETS_WAITING);
        let run =
            move || _ = inbox.iter().try_for_each(|job| outbox.send(work(job, &give_back)).ok());
        let thread = thread::Builder::new().name("render-prepare".into()).spawn(run);
        let thread =
            thread.map_err(|cause| Error::PrepareThread(format!("it could not start: {cause}")))?;
        Ok(Self { jobs, worlds, packets, thread: JoinOnDrop(Some(thread)) })
    }

    pub(super) fn lend(&mut self, job: PrepareJob) -> Result {
        self.jobs.send(job).map_err(|_| self.thread.cause_of_death())
    }

    pub(super) fn take_world(&mut self) -> Result<FrameSource> {
        self.worlds.recv().map_err(|_| self.thread.cause_of_death())
    }

    pub(super) fn take_packet(&mut self) -> Result<FramePacket> {
        self.packets.recv().map_err(|_| self.thread.cause_of_death())
    }
}

/// A thread that is joined when dropped.
struct JoinOnDrop(Option<JoinHandle<()>>);

impl JoinOnDrop {
    /// Why the thread closed its channels.
    fn cause_of_death(&mut self) -> Error {
        let panic = self.0.take().and_then(|thread| thread.join().err());
        let message = panic.as_deref().and_then(|panic| {
            panic
                .downcast_ref::<&str>()
                .copied()
                .or(panic.downcast_ref::<String>().map(String::as_str))
        });
        Error::PrepareThread(message.unwrap_or("it has stopped").to_owned())
    }
}

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        self.cause_of_death();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn job() -> PrepareJob {
        PrepareJob {
            lent: FrameSource::default(),
            request: FrameRequest::default(),
            packet: FramePacket::default(),
        }
    }

    #[test]
    fn a_panic_while_holding_the_world_reaches_the_caller() {
        let mut worker =
            PrepareThread::spawn(|job, _| panic!("bad alpha {}", job.request.alpha)).unwrap();
        worker.lend(job()).unwrap();
        let error = worker.take_world().err().unwrap();
        assert_eq!(error.to_string(), "the render-prepare thread failed: bad alpha 0");
        assert!(worker.lend(job()).is_err() && worker.take_packet().is_err());
    }

    #[test]
    fn a_panic_after_giving_the_world_back_reaches_the_caller() {
        let mut worker = PrepareThread::spawn(|job, give_back| {
            give_back.send(job.lent).unwrap();
            panic!("while sorting")
        })
        .unwrap();
        worker.lend(job()).unwrap();
        assert!(worker.take_world().is_ok());
        assert!(worker.take_packet().err().unwrap().to_string().ends_with("while sorting"));
    }

    #[test]
    fn dropping_the_worker_ends_a_thread_whose_results_nobody_takes() {
        let held = Arc::new(());
        let by_thread = Arc::clone(&held);
        let mut worker = PrepareThread::spawn(move |job, give_back| {
            let _held = &by_thread;
            _ = give_back.send(job.lent);
            job.packet
        })
        .unwrap();
        (0..3).for_each(|_| worker.lend(job()).unwrap());
        drop(worker);
        assert_eq!(Arc::strong_count(&held), 1);
    }
}
