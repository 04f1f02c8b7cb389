//! The render-prepare thread.

use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::{FramePacket, FrameRequest, FrameSource};
use crate::base::error::{Error, Result};

/// More packets than any mode leaves waiting, so that the thread never blocks on handing one over.
const PACKETS_WAITING: usize = 2;

pub(super) struct PrepareJob {
    pub(super) source: FrameSource,
    pub(super) request: FrameRequest,
    pub(super) packet: FramePacket,
}

/// A thread that sleeps until it is given a job, gives the world back, and then the packet.
pub(super) struct PrepareThread {
    // Fields drop in this order: closing the channels wakes the thread wherever it waits.
    jobs: Sender<PrepareJob>,
    sources: Receiver<FrameSource>,
    packets: Receiver<FramePacket>,
    thread: JoinOnDrop,
}

impl PrepareThread {
    /// Starts a thread that runs `work` on each job. `work` must send the world back.
    pub(super) fn spawn(
        mut work: impl FnMut(PrepareJob, &Sender<FrameSource>) -> FramePacket + Send + 'static,
    ) -> Result<Self> {
        let (jobs, inbox) = bounded(1);
        let (give_back, sources) = bounded(1);
        let (outbox, packets) = bounded(PACKETS_WAITING);
        let run =
            move || _ = inbox.iter().try_for_each(|job| outbox.send(work(job, &give_back)).ok());
        let thread = thread::Builder::new().name("render-prepare".into()).spawn(run);
        let thread =
            thread.map_err(|cause| Error::PrepareThread(format!("it could not start: {cause}")))?;
        Ok(Self { jobs, sources, packets, thread: JoinOnDrop(Some(thread)) })
    }

    pub(super) fn submit(&mut self, job: PrepareJob) -> Result {
        self.jobs.send(job).map_err(|_| self.thread.join())
    }

    pub(super) fn take_source(&mut self) -> Result<FrameSource> {
        self.sources.recv().map_err(|_| self.thread.join())
    }

    pub(super) fn take_packet(&mut self) -> Result<FramePacket> {
        self.packets.recv().map_err(|_| self.thread.join())
    }
}

/// A thread that is joined when dropped.
struct JoinOnDrop(Option<JoinHandle<()>>);

impl JoinOnDrop {
    /// Waits for the thread to end, and returns why it did.
    fn join(&mut self) -> Error {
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
        self.join();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn job() -> PrepareJob {
        PrepareJob {
            source: FrameSource::default(),
            request: FrameRequest::default(),
            packet: FramePacket::default(),
        }
    }

    #[test]
    fn a_panic_while_holding_the_world_reaches_the_caller() {
        let mut thread =
            PrepareThread::spawn(|job, _| panic!("bad alpha {}", job.request.alpha)).unwrap();
        thread.submit(job()).unwrap();
        let error = thread.take_source().err().unwrap();
        assert_eq!(error.to_string(), "the render-prepare thread failed: bad alpha 0");
        assert!(thread.submit(job()).is_err() && thread.take_packet().is_err());
    }

    #[test]
    fn a_panic_after_giving_the_world_back_reaches_the_caller() {
        let mut thread = PrepareThread::spawn(|job, give_back| {
            give_back.send(job.source).unwrap();
            panic!("while sorting")
        })
        .unwrap();
        thread.submit(job()).unwrap();
        assert!(thread.take_source().is_ok());
        assert!(thread.take_packet().err().unwrap().to_string().ends_with("while sorting"));
    }

    #[test]
    fn dropping_the_handle_ends_a_thread_whose_results_nobody_takes() {
        let held = Arc::new(());
        let by_thread = Arc::clone(&held);
        let mut thread = PrepareThread::spawn(move |job, give_back| {
            let _held = &by_thread;
            _ = give_back.send(job.source);
            job.packet
        })
        .unwrap();
        (0..3).for_each(|_| thread.submit(job()).unwrap());
        drop(thread);
        assert_eq!(Arc::strong_count(&held), 1);
    }
}
