//! Crowd separation: overlapping crowd colliders push each other apart, without bodies or the
//! solver.

mod walls;

use wide::{f32x4, i32x4};

use super::LINEAR_SLOP;
use super::collision::{SurfaceContact, should_collide};
use super::dynamics::{BodyRecord, BodySet};
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, PREFETCH_BATCH, SlotSet, prefetch};
use crate::base::math::{Rng, Vec2, vec2};
use crate::world::{CrowdMember, ShapeRole, World};
use walls::wall_correction;

/// The fraction of their overlap by which each of two equal members moves in a step. More would
/// overshoot when many neighbours push at once.
const SEPARATION_RATE: f32 = 0.25;
/// The furthest that neighbours push or brake a member in a step, as a fraction of its radius. It
/// keeps them from pushing the member through a wall.
const MAX_PUSH: f32 = 0.5;
/// The weight of this step's push against the last step's. Without smoothing, a dense crowd
/// overshoots and jitters.
const PUSH_SMOOTHING: f32 = 0.3;
/// The overlap at which a member that walks into another is stopped completely, as a fraction of
/// their summed radii. Without braking, each row would add its pressure to the next, and a deep
/// crowd would collapse.
const FULL_BRAKE_OVERLAP: f32 = 0.15;
/// Pushes are summed as integers, with this many units to a pixel. Integer sums do not depend on
/// order, so the pairs need no sorting.
const FIXED_POINT_SCALE: f32 = 1024.0;
/// Pushes shorter than this many pixels are ignored.
const MIN_PUSH: f32 = 5e-3;

/// A member, and the push that it has accumulated in this step.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct MemberPush {
    member: CrowdMember,
    /// How far the game has moved the member since the last pass.
    motion: Vec2,
    inverse_motion_length: f32,
    push: [i32; 2],
    /// The fraction of `motion` to undo. More than 1 counts as 1.
    brake: f32,
}

impl MemberPush {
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
    members: Vec<Option<MemberPush>>,
    previous: Column<PreviousPush>,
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
    key_set, keys, members, wall_pairs, wall_contacts, moves
});

impl CrowdSolver {
    /// Accumulates the pushes between members, and removes from `pairs` those that need no further
    /// handling.
    pub(super) fn take_pairs(
        &mut self,
        world: &World,
        bodies: &BodySet,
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
                let mut own = MemberPush {
                    member,
                    motion: Vec2::ZERO,
                    inverse_motion_length: 0.0,
                    push: [0; 2],
                    brake: 0.0,
                };
                own.set_motion(member.center - previous.center);
                own
            });
        }
        let mut kept = 0;
        for next in 0..pairs.len() {
            if next % PREFETCH_BATCH == 0 {
                let ahead = pairs[next..].as_flattened().iter().take(2 * PREFETCH_BATCH);
                prefetch(ahead.map(|&key| self.members[key as usize].is_some().into()));
            }
            let [a, b] = pairs[next];
            pairs[kept] = [a, b];
            kept += usize::from(!self.solve_pair(world, bodies, [a.min(b), a.max(b)]));
        }
        pairs.truncate(kept);
    }

    /// Returns whether the pair can be dropped, because neither the solver nor a sensor needs it.
    #[inline]
    fn solve_pair(&mut self, world: &World, bodies: &BodySet, keys: [u32; 2]) -> bool {
        let is_free = |own: &MemberPush| {
            own.member.independent
                || !bodies.owner(world, own.member.slot).is_some_and(BodyRecord::is_dynamic)
        };
        let allowed = || should_collide(world, bodies, keys[0], keys[1]);
        let is_wall = |key| world.shapes.shape(key).def.role == ShapeRole::Solid && allowed();
        match self.members.get_disjoint_mut(keys.map(|key| key as usize)) {
            Ok([Some(a), Some(b)]) => {
                let (own, other) = (&a.member, &b.member);
                let independent = own.independent & other.independent;
                let masks_match =
                    own.layers.intersects(other.mask) & other.layers.intersects(own.mask);
                if masks_match & (own.slot != other.slot)
                    && (independent || (is_free(a) || is_free(b)) && allowed())
                {
                    push_apart(a, b, keys);
                }
                return independent;
            }
            Ok([Some(a), None]) if is_free(a) && is_wall(keys[1]) => self.wall_pairs.push(keys),
            Ok([None, Some(b)]) if is_free(b) && is_wall(keys[0]) => {
                self.wall_pairs.push([keys[1], keys[0]]);
            }
            _ => {}
        }
        false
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
            let MemberPush { member, motion, push: [x, y], brake, .. } =
                self.members[key as usize]?;
            let (previous, max_push) = (&mut self.previous[key as usize], member.radius * MAX_PUSH);
            let sum = vec2(x as f32, y as f32) / FIXED_POINT_SCALE;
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

/// Pushes two overlapping members apart, and brakes the one that is moving into the other.
#[inline]
fn push_apart(a: &mut MemberPush, b: &mut MemberPush, keys: [u32; 2]) {
    let (own, other) = (&a.member, &b.member);
    let (gap, radii) = (other.center - own.center, own.radius + other.radius);
    let distance = gap.length();
    // Nearly half of the pairs do not overlap, so a branch here would often be mispredicted.
    let depth = (radii - distance) * f32::from(radii - distance > LINEAR_SLOP);
    let normal = match distance > 1e-4 {
        true => gap * distance.recip(),
        false => Rng::new(u64::from(keys[0]) << 32 | u64::from(keys[1])).direction(),
    };
    // The smaller member moves further.
    let (weight_a, weight_b) = (own.radius * own.radius, other.radius * other.radius);
    let shared = normal * (2.0 * depth / (weight_a + weight_b));
    let (on_a, on_b) = (shared * -weight_b, shared * weight_a);
    let pushes = (f32x4::from_array([on_a.x, on_a.y, on_b.x, on_b.y])
        * (SEPARATION_RATE * FIXED_POINT_SCALE))
        .round_int();
    let sums =
        (pushes + i32x4::from_array([a.push[0], a.push[1], b.push[0], b.push[1]])).to_array();
    (a.push, b.push) = ([sums[0], sums[1]], [sums[2], sums[3]]);
    let brake_per_pixel = (FULL_BRAKE_OVERLAP * radii).recip();
    for (one, away) in [(a, on_a), (b, on_b)] {
        let brake = -one.motion.dot(away) * one.inverse_motion_length * brake_per_pixel;
        one.brake = if brake > one.brake { brake } else { one.brake };
    }
}
