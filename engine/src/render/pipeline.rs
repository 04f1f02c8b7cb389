//! The hand-over between the game thread and the prepare thread.

use std::time::Duration;

use web_time::Instant;

use super::stages::Preparer;
use super::worker::{Job, Worker};
use super::{FramePacket, Lent, PrepareMode, Request};
use crate::base::error::Result;

/// What should become of a finished packet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Draw,
    /// A newer one follows at once. Only its uploads matter.
    Overtaken,
}

#[derive(Default)]
pub(crate) struct Pipeline {
    /// Started by the first frame that wants it.
    worker: Option<Worker>,
    inline: Preparer,
    /// Packets that the worker has been given and has not handed back.
    out: usize,
    spare: Vec<FramePacket>,
    /// The packet that came out last.
    pub(crate) latest: FramePacket,
    /// Time spent waiting for the worker. It is only ever reported.
    pub(crate) waited: Duration,
}

impl Pipeline {
    /// Prepares a frame of `lent`, and hands `consume` the packets that are due, oldest first. With
    /// a thread those are earlier frames, and they are consumed while it reads the world.
    pub(crate) fn frame(
        &mut self,
        lent: &mut Lent,
        request: Request,
        mode: PrepareMode,
        mut consume: impl FnMut(&mut FramePacket, Fate) -> Result,
    ) -> Result {
        if mode == PrepareMode::Inline {
            self.collect(0, |packet, _| consume(packet, Fate::Overtaken))?;
            self.inline
                .prepare(std::mem::take(lent), request, &mut self.latest, |back| *lent = back);
            return consume(&mut self.latest, Fate::Draw);
        }
        let packet = self.spare.pop().unwrap_or_default();
        self.worker()?.lend(Job { lent: std::mem::take(lent), request, packet })?;
        self.out += 1;
        let consumed = self.collect(mode.frames_behind(), consume);
        puffin::profile_scope!("wait for the world");
        let returned = self.wait(Worker::take_world).map(|back| *lent = back);
        consumed.and(returned)
    }

    pub(crate) fn frames_out(&self) -> usize {
        self.out
    }

    /// Hands `consume` packets until only `leaving` are still out.
    pub(crate) fn collect(
        &mut self,
        leaving: usize,
        mut consume: impl FnMut(&mut FramePacket, Fate) -> Result,
    ) -> Result {
        while self.out > leaving {
            let mut packet = {
                puffin::profile_scope!("wait for a packet");
                self.wait(Worker::take_packet)?
            };
            self.out -= 1;
            packet.inherit(&mut self.latest);
            self.spare.push(std::mem::replace(&mut self.latest, packet));
            consume(
                &mut self.latest,
                if self.out == leaving { Fate::Draw } else { Fate::Overtaken },
            )?;
        }
        Ok(())
    }

    fn wait<T>(&mut self, take: impl FnOnce(&mut Worker) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let taken = take(self.worker()?);
        self.waited += start.elapsed();
        taken
    }

    fn worker(&mut self) -> Result<&mut Worker> {
        match &mut self.worker {
            Some(worker) => Ok(worker),
            none => {
                let mut preparer = Preparer::default();
                Ok(none.insert(Worker::spawn(
                    move |Job { lent, request, mut packet }, give_back| {
                        preparer
                            .prepare(lent, request, &mut packet, |lent| _ = give_back.send(lent));
                        packet
                    },
                )?))
            }
        }
    }
}
