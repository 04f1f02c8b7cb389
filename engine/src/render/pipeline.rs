//! The hand-over between the game thread and the prepare thread.

use std::time::Duration;

use web_time::Instant;

use super::prepare::Preparer;
use super::prepare_thread::{PrepareJob, PrepareThread};
use super::{FramePacket, FrameRequest, FrameSource, PrepareMode};
use crate::base::error::Result;
use crate::platform::IS_WEB;

/// What should become of a finished packet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PacketUse {
    Draw,
    /// A newer one follows at once. Only its uploads matter.
    UploadOnly,
}

/// Prepares frames on either thread, and recycles their packets.
#[derive(Default)]
pub(crate) struct FramePipeline {
    /// Started by the first frame that wants it.
    thread: Option<PrepareThread>,
    inline: Preparer,
    /// How many packets the thread has been given and has not handed back.
    in_flight: usize,
    spare_packets: Vec<FramePacket>,
    /// The packet that came out last.
    pub(crate) latest: FramePacket,
    /// Time spent waiting for the thread, for the frame statistics only.
    pub(crate) waited: Duration,
}

impl FramePipeline {
    /// Prepares a frame from `source`, and passes `consume` the packets that are due, oldest first.
    /// If the request overlaps, those are earlier frames, which are consumed while the thread reads the world.
    pub(crate) fn run_frame(
        &mut self,
        source: &mut FrameSource,
        request: FrameRequest,
        mode: PrepareMode,
        mut consume: impl FnMut(&mut FramePacket, PacketUse) -> Result,
    ) -> Result {
        if IS_WEB || mode == PrepareMode::Inline {
            self.collect(0, |packet, _| consume(packet, PacketUse::UploadOnly))?;
            self.inline.prepare(std::mem::take(source), request, &mut self.latest, |returned| {
                *source = returned
            });
            return consume(&mut self.latest, PacketUse::Draw);
        }
        let packet = self.spare_packets.pop().unwrap_or_default();
        self.thread()?.submit(PrepareJob { source: std::mem::take(source), request, packet })?;
        self.in_flight += 1;
        let consumed = self.collect(request.overlaps.into(), consume);
        puffin::profile_scope!("wait for the world");
        let returned = self.wait(PrepareThread::take_source).map(|returned| *source = returned);
        consumed.and(returned)
    }

    pub(crate) fn frames_in_flight(&self) -> usize {
        self.in_flight
    }

    /// Passes packets to `consume` until only `keep` are still in flight.
    pub(crate) fn collect(
        &mut self,
        keep: usize,
        mut consume: impl FnMut(&mut FramePacket, PacketUse) -> Result,
    ) -> Result {
        while !IS_WEB && self.in_flight > keep {
            let mut packet = {
                puffin::profile_scope!("wait for a packet");
                self.wait(PrepareThread::take_packet)?
            };
            self.in_flight -= 1;
            packet.reuse_instances_of(&mut self.latest);
            self.spare_packets.push(std::mem::replace(&mut self.latest, packet));
            consume(
                &mut self.latest,
                if self.in_flight == keep { PacketUse::Draw } else { PacketUse::UploadOnly },
            )?;
        }
        Ok(())
    }

    fn wait<T>(&mut self, take: impl FnOnce(&mut PrepareThread) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let taken = take(self.thread()?);
        self.waited += start.elapsed();
        taken
    }

    fn thread(&mut self) -> Result<&mut PrepareThread> {
        match &mut self.thread {
            Some(thread) => Ok(thread),
            none => {
                let mut preparer = Preparer::default();
                Ok(none.insert(PrepareThread::spawn(
                    move |PrepareJob { source, request, mut packet }, give_back| {
                        preparer.prepare(source, request, &mut packet, |source| {
                            _ = give_back.send(source)
                        });
                        packet
                    },
                )?))
            }
        }
    }
}
