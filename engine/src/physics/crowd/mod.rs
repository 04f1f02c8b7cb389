//! Crowd separation: overlapping crowd colliders push each other apart, without bodies or the
//! solver.

mod pushes;
mod walls;

use super::collision::SurfaceContact;
use super::dynamics::BodySet;
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, PREFETCH_BATCH, SlotSet};
use crate::base::math::Vec2;
use crate::base::pool::WorkerPool;
use crate::world::{CrowdMember, World};
use pushes::{CrowdScene, PairShare};
use walls::wall_correction;

/// The furthest that neighbours push or brake a member in a step, as a fraction of its radius. It
/// keeps them from pushing the member through a wall.
const MAX_PUSH: f32 = 0.5;
/// The weight of this step's push against the last step's. Without smoothing, a dense crowd
/// overshoots and jitters.
const PUSH_SMOOTHING: f32 = 0.3;
/// Pushes shorter than this many pixels are ignored.
const MIN_PUSH: f32 = 5e-3;
/// Fewer pairs are not worth handing to another thread, and each thread's sums must be added up for every member.
const MIN_SHARED_PAIRS: usize = 4096;
const MAX_SHARES: usize = 4;

/// A member in this step.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct MovingMember {
    member: CrowdMember,
    /// How far the game has moved the member since the last pass.
    motion: Vec2,
    inverse_motion_length: f32,
}

impl MovingMember {
    #[inline]
    fn set_motion(&mut self, motion: Vec2) {
        (self.motion, self.inverse_motion_length) = (motion, motion.length().max(MIN_PUSH).recip());
    }
}

/// A member's smoothed push and its position after the pass numbered `pass`.
#[derive(Clone, Copy, Default)]
struct PreviousPush {
    push: Vec2,
    center: Vec2,
    pass: u32,
}

#[derive(Default)]
pub(super) struct CrowdSolver {
    key_set: SlotSet,
    /// The keys that are in any pair, ascending. A large crowd exceeds the cache, so it is read in
    /// memory order.
    keys: Vec<u32>,
    /// By key. Only the entries for `keys` are current.
    members: Vec<Option<MovingMember>>,
    previous: Column<PreviousPush>,
    /// Only the first `share_count` are current.
    shares: Vec<PairShare>,
    share_count: usize,
    /// The keys of a member and of a solid shape near it.
    wall_pairs: Vec<[u32; 2]>,
    wall_contacts: Vec<SurfaceContact<[u32; 2]>>,
    /// The slots to move, each with its offset.
    moves: Vec<(u32, Vec2)>,
    /// The number of the last pass. It counts from 1, so that a default `PreviousPush` matches no
    /// pass.
    pass: u32,
}

clone_in_place!(CrowdSolver {
    previous, pass
} scratch {
    key_set, keys, members, shares, share_count, wall_pairs, wall_contacts, moves
});

impl CrowdSolver {
    /// Accumulates the pushes between members, and removes from `pairs` those that need no further
    /// handling.
    pub(super) fn take_pairs(
        &mut self,
        world: &World,
        bodies: &BodySet,
        pool: &WorkerPool,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        self.keys.clear();
        self.wall_pairs.clear();
        if world.shapes.crowd.count == 0 {
            return;
        }
        puffin::profile_scope!("crowd");
        self.key_set.set_capacity(world.shapes.key_count());
        pairs.as_flattened().iter().for_each(|&key| self.key_set.insert(key));
        self.key_set.drain_into(&mut self.keys);
        self.members.resize(world.shapes.key_count() as usize, None);
        self.previous.resize(self.members.len(), PreviousPush::default());
        for &key in &self.keys {
            self.members[key as usize] = world.crowd_member(key).map(|member| {
                let previous = &mut self.previous[key as usize];
                if previous.pass != self.pass.max(1) {
                    *previous = PreviousPush { center: member.center, ..PreviousPush::default() };
                }
                let mut own =
                    MovingMember { member, motion: Vec2::ZERO, inverse_motion_length: 0.0 };
                own.set_motion(member.center - previous.center);
                own
            });
        }
        let least = MIN_SHARED_PAIRS.max(pairs.len() / MAX_SHARES.min(pool.workers()));
        let run_len = pool.run_len(pairs.len(), least);
        self.share_count = pairs.len().div_ceil(run_len);
        self.shares.resize_with(self.shares.len().max(self.share_count), PairShare::default);
        let scene = CrowdScene { world, bodies, members: &self.members, keys: &self.keys };
        pool.for_each(pairs.chunks_mut(run_len).zip(&mut self.shares), |(pairs, share)| {
            share.solve(scene, pairs);
        });
        let mut kept = 0;
        for (first, share) in (0..).step_by(run_len).zip(&mut self.shares[..self.share_count]) {
            pairs.copy_within(first..first + share.kept, kept);
            kept += share.kept;
            self.wall_pairs.append(&mut share.wall_pairs);
        }
        pairs.truncate(kept);
    }

    /// Applies the pushes. Call it after the bodies have moved.
    pub(super) fn separate(&mut self, world: &mut World) {
        self.pass = self.pass.wrapping_add(1).max(1);
        if self.keys.is_empty() {
            return;
        }
        puffin::profile_scope!("crowd");
        self.find_wall_contacts(world);
        let mut walls = &self.wall_contacts[..];
        self.moves.extend(self.keys.iter().filter_map(|&key| {
            let MovingMember { member, motion, .. } = self.members[key as usize]?;
            let (sum, brake) = PairShare::total(&self.shares[..self.share_count], key);
            let (previous, max_push) = (&mut self.previous[key as usize], member.radius * MAX_PUSH);
            let smoothed = previous.push.lerp(sum, PUSH_SMOOTHING).clamp_length_max(max_push)
                * f32::from(sum != Vec2::ZERO);
            let braking = (motion * brake.min(1.0)).clamp_length_max(max_push);
            let mut push = (smoothed - braking).clamp_length_max(max_push);
            let wall_count = walls.iter().take_while(|contact| contact.tag[0] == key).count();
            if wall_count > 0 {
                // Neighbours may push it along a wall, but not into the wall.
                let correction = wall_correction(walls.split_off(..wall_count)?);
                let out = correction.normalize_or_zero();
                push += correction - out * push.dot(out).min(0.0);
            }
            *previous =
                PreviousPush { push: smoothed, center: member.center + push, pass: self.pass };
            (push.abs().max_element() > MIN_PUSH).then_some((member.slot, push))
        }));
        for batch in self.moves.chunks(PREFETCH_BATCH) {
            world.prefetch_for_move(batch.iter().map(|&(slot, _)| slot));
            batch.iter().for_each(|&(slot, push)| world.move_slot_by(slot, push));
        }
        self.moves.clear();
    }

    /// Forgets the previous pushes. Call it in a step with no crowd, after which keys may be
    /// reused.
    pub(super) fn clear(&mut self) {
        self.previous.clear();
    }

    /// The key, smoothed push and centre of each member of the last pass.
    pub(super) fn last_pushes(&self) -> Vec<(u32, Vec2, Vec2)> {
        let Self {
            previous,
            pass,
            // These are filled afresh in each step.
            key_set: _,
            keys: _,
            members: _,
            shares: _,
            share_count: _,
            wall_pairs: _,
            wall_contacts: _,
            moves: _,
        } = self;
        let current =
            (0..).zip(previous.iter()).filter(|(_, previous)| previous.pass == (*pass).max(1));
        current.map(|(key, previous)| (key, previous.push, previous.center)).collect()
    }

    /// Gives a new solver another's [`Self::last_pushes`]. Returns `None` if they are faulty.
    pub(super) fn resume(&mut self, world: &World, pushes: Vec<(u32, Vec2, Vec2)>) -> Option<()> {
        self.pass = 1;
        for (key, push, center) in pushes {
            (push.is_finite() && center.is_finite()).then_some(())?;
            self.previous.resize(world.shapes.key_count() as usize, PreviousPush::default());
            *self.previous.get_mut(key as usize)? = PreviousPush { push, center, pass: self.pass };
        }
        Some(())
    }
}
