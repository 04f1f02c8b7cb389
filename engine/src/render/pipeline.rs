//! The hand-over between the game thread and the prepare thread.

use std::time::Duration;

use web_time::Instant;

use super::stages::Preparer;
use super::worker::{PrepareJob, PrepareThread};
use super::{FramePacket, FrameRequest, FrameSource, PrepareMode};
use crate::base::error::Result;

/// What should become of a finished packet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PacketUse {
    Draw,
    /// A newer one follows at once. Only its uploads matter.
    UploadOnly,
}

#[derive(Default)]
pub(crate) struct FramePipeline {
    /// Started by the first frame that wants it.
    worker: Option<PrepareThread>,
    inline: Preparer,
    /// Packets that the worker has been given and has not handed back.
    out: usize,
    spare: Vec<FramePacket>,
    /// The packet that came out last.
    pub(crate) latest: FramePacket,
    /// Time spent waiting for the worker. It is only ever reported.
    pub(crate) waited: Duration,
}

impl FramePipeline {
    /// Prepares a frame of `lent`, and hands `consume` the packets that are due, oldest first. With
    /// a thread those are earlier frames, and they are consumed while it reads the world.
    pub(crate) fn frame(
        &mut self,
        lent: &mut FrameSource,
        request: FrameRequest,
        mode: PrepareMode,
        mut consume: impl FnMut(&mut FramePacket, PacketUse) -> Result,
    ) -> Result {
        if mode == PrepareMode::Inline {
            self.collect(0, |packet, _| consume(packet, PacketUse::UploadOnly))?;
            self.inline
                .prepare(std::mem::take(lent), request, &mut self.latest, |back| *lent = back);
            return consume(&mut self.latest, PacketUse::Draw);
        }
        let packet = self.spare.pop().unwrap_or_default();
        self.worker()?.lend(PrepareJob { lent: std::mem::take(lent), request, packet })?;
        self.out += 1;
        let consumed = self.collect(mode.frames_behind(), consume);
        puffin::profile_scope!("wait for the world");
        let returned = self.wait(PrepareThread::take_world).map(|back| *lent = back);
        consumed.and(returned)
    }

    pub(crate) fn frames_in_flight(&self) -> usize {
        self.out
    }

    /// Hands `consume` packets until only `leaving` are still out.
    pub(crate) fn collect(
        &mut self,
        leaving: usize,
        mut consume: impl FnMut(&mut FramePacket, PacketUse) -> Result,
    ) -> Result {
        while self.out > leaving {
            let mut packet = {
                puffin::profile_scope!("wait for a packet");
                self.wait(PrepareThread::take_packet)?
            };
            self.out -= 1;
            packet.reuse_instances_of(&mut self.latest);
            self.spare.push(std::mem::replace(&mut self.latest, packet));
            consume(
                &mut self.latest,
                if self.out == leaving { PacketUse::Draw } else { PacketUse::UploadOnly },
            )?;
        }
        Ok(())
    }

    fn wait<T>(&mut self, take: impl FnOnce(&mut PrepareThread) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let taken = take(self.worker()?);
        self.waited += start.elapsed();
        taken
    }

    fn worker(&mut self) -> Result<&mut PrepareThread> {
        match &mut self.worker {
            Some(worker) => Ok(worker),
            none => {
                let mut preparer = Preparer::default();
                Ok(none.insert(PrepareThread::spawn(
                    move |PrepareJob { lent, request, mut packet }, give_back| {
                        preparer
                            .prepare(lent, request, &mut packet, |lent| _ = give_back.send(lent));
                        packet
                    },
                )?))
            }
        }
    }
}
