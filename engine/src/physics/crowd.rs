//! Easing crowds apart, without bodies or the solver.

use wide::{f32x4, i32x4};

use super::LINEAR_SLOP;
use super::bodies::{BodyRecord, BodySet};
use super::contacts::should_collide;
use super::seams::{SurfaceContact, mark_ghost_contacts};
use crate::base::cloning::clone_in_place;
use crate::base::collections::{PREFETCH_BATCH, SlotSet, prefetch};
use crate::base::math::{Rng, Vec2, vec2};
use crate::world::{CrowdMember, ShapeRole, World};

/// The share of an overlap that each of two equal members gives way by in a step. With many
/// neighbours pushing at once, more would overshoot.
const SEPARATION_RATE: f32 = 0.25;
/// The furthest that neighbours push a member in a step, or hold it back, as a share of its radius.
/// It keeps them from pushing it through a wall.
const MAX_PUSH: f32 = 0.5;
/// How much of a member's push is new in each step; the rest is the last step's. Without that, a
/// crowd that is pressed together overshoots, and trembles.
const PUSH_SMOOTHING: f32 = 0.3;
/// The overlap with the one in front at which a member is held back wholly, as a share of their radii.
/// Without a queue, each rank would add its weight to the next, and a deep crowd would fall in on itself.
const FULL_BRAKE_OVERLAP: f32 = 0.15;
/// Pushes are summed in these parts of a pixel. Whole numbers add up the same in any order, so the
/// pairs need no sorting.
const FIXED_POINT_SCALE: f32 = 1024.0;
/// A push that is shorter, in pixels, is not worth a move.
const MIN_PUSH: f32 = 5e-3;

/// A member, and what its neighbours do to it in this step.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct MemberPush {
    member: CrowdMember,
    /// How far the game has moved it since the last pass, and one over the length of that.
    motion: Vec2,
    inverse_motion_length: f32,
    push: [i32; 2],
    /// The share of its own motion that is taken back. More than 1 counts as 1.
    brake: f32,
}

/// The push that a member's neighbours gave it, where that left it, and in which pass.
#[derive(Clone, Copy, Default)]
struct PreviousPush {
    push: Vec2,
    center: Vec2,
    pass: u32,
}

#[derive(Default)]
pub(super) struct CrowdSolver {
    key_set: SlotSet,
    /// Those that are in a pair, rising. A crowd is larger than the cache, so it is read in this order.
    keys: Vec<u32>,
    /// By key. Only those of `keys` are current.
    members: Vec<Option<MemberPush>>,
    previous: Vec<PreviousPush>,
    /// The keys of a member and of something solid that is near it.
    wall_pairs: Vec<[u32; 2]>,
    wall_contacts: Vec<SurfaceContact<[u32; 2]>>,
    /// Slots, and how far each goes.
    moves: Vec<(u32, Vec2)>,
    /// From 1, so that a fresh memory is of no pass.
    pass: u32,
}

clone_in_place!(CrowdSolver {
    previous, pass
} scratch {
    key_set, keys, members, wall_pairs, wall_contacts, moves
});

impl CrowdSolver {
    /// Works out the pushes between members, and takes out the pairs that are nothing else.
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
                let memory = &mut self.previous[key as usize];
                if memory.pass != self.pass.max(1) {
                    *memory = PreviousPush { center: member.center, ..PreviousPush::default() };
                }
                let motion = member.center - memory.center;
                let per_motion = motion.length().max(MIN_PUSH).recip();
                MemberPush {
                    member,
                    motion,
                    inverse_motion_length: per_motion,
                    push: [0; 2],
                    brake: 0.0,
                }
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

    /// Returns whether the pair is of no use to the solver or to sensors.
    #[inline]
    fn solve_pair(&mut self, world: &World, bodies: &BodySet, keys: [u32; 2]) -> bool {
        let is_free = |own: &MemberPush| {
            !bodies.records.get(own.member.slot).is_some_and(BodyRecord::is_dynamic)
        };
        let allowed = || should_collide(world, bodies, keys[0], keys[1]);
        let is_wall = |key| world.shapes.shape(key).def.role == ShapeRole::Solid && allowed();
        match self.members.get_disjoint_mut(keys.map(|key| key as usize)) {
            Ok([Some(a), Some(b)]) => {
                let (own, its) = (&a.member, &b.member);
                let alone = own.independent & its.independent;
                let meets = own.layers.intersects(its.mask) & its.layers.intersects(own.mask);
                if meets & (own.slot != its.slot)
                    && (alone || (is_free(a) || is_free(b)) && allowed())
                {
                    push_apart(a, b, keys);
                }
                return alone;
            }
            Ok([Some(a), None]) if is_free(a) && is_wall(keys[1]) => self.wall_pairs.push(keys),
            Ok([None, Some(b)]) if is_free(b) && is_wall(keys[0]) => {
                self.wall_pairs.push([keys[1], keys[0]]);
            }
            _ => {}
        }
        false
    }

    /// Moves the members, now that the bodies have moved.
    pub(super) fn separate(&mut self, world: &mut World) {
        self.pass = self.pass.wrapping_add(1).max(1);
        if self.keys.is_empty() {
            return;
        }
        puffin::profile_scope!("crowd");
        self.find_wall_contacts(world);
        let mut walls = &self.wall_contacts[..];
        self.moves.extend(self.keys.iter().filter_map(|&key| {
            let MemberPush { member, motion, push: [x, y], brake: hold, .. } =
                self.members[key as usize]?;
            let (memory, most) = (&mut self.previous[key as usize], member.radius * MAX_PUSH);
            let fresh = vec2(x as f32, y as f32) / FIXED_POINT_SCALE;
            let eased = memory.push.lerp(fresh, PUSH_SMOOTHING).clamp_length_max(most)
                * f32::from(fresh != Vec2::ZERO);
            let held = (motion * hold.min(1.0)).clamp_length_max(most);
            let mut push = (eased - held).clamp_length_max(most);
            let own = walls.iter().take_while(|touch| touch.tag[0] == key).count();
            if own > 0 {
                // Neighbours may press it against a wall, but not back in.
                let by_walls = wall_correction(walls.split_off(..own)?);
                let out = by_walls.normalize_or_zero();
                push += by_walls - out * push.dot(out).min(0.0);
            }
            *memory = PreviousPush { push: eased, center: member.center + push, pass: self.pass };
            (push.abs().max_element() > MIN_PUSH).then_some((member.slot, push))
        }));
        for batch in self.moves.chunks(PREFETCH_BATCH) {
            world.prefetch_for_move(batch.iter().map(|&(slot, _)| slot));
            batch.iter().for_each(|&(slot, push)| world.move_slot_by(slot, push));
        }
        self.moves.clear();
    }

    /// For a step in which there is no crowd, after which its keys may go to another.
    pub(super) fn clear(&mut self) {
        self.previous.clear();
    }

    fn find_wall_contacts(&mut self, world: &World) {
        self.wall_contacts.clear();
        self.wall_pairs.sort_unstable();
        for tag @ [key, wall] in self.wall_pairs.drain(..) {
            let manifold = world.world_shape(wall).manifold(&world.world_shape(key), 0.0);
            let deep = manifold.filter(|manifold| -manifold.separation() > LINEAR_SLOP);
            self.wall_contacts.extend(deep.map(|manifold| SurfaceContact {
                manifold,
                is_ghost: false,
                tag,
            }));
        }
        self.wall_contacts.chunk_by_mut(|a, b| a.tag[0] == b.tag[0]).for_each(mark_ghost_contacts);
    }
}

/// Has two members that overlap push each other, and the one behind wait.
#[inline]
fn push_apart(a: &mut MemberPush, b: &mut MemberPush, keys: [u32; 2]) {
    let (own, its) = (&a.member, &b.member);
    let (gap, reach) = (its.center - own.center, own.radius + its.radius);
    let distance = gap.length();
    // Nearly half of the pairs only have bounds that touch, and a branch on that could not be foreseen.
    let depth = (reach - distance) * f32::from(reach - distance > LINEAR_SLOP);
    let apart = match distance > 1e-4 {
        true => gap * distance.recip(),
        false => Rng::new(u64::from(keys[0]) << 32 | u64::from(keys[1])).direction(),
    };
    // The smaller gives way the more.
    let (of_a, of_b) = (own.radius * own.radius, its.radius * its.radius);
    let shared = apart * (2.0 * depth / (of_a + of_b));
    let (on_a, on_b) = (shared * -of_b, shared * of_a);
    let pushes = (f32x4::from_array([on_a.x, on_a.y, on_b.x, on_b.y])
        * (SEPARATION_RATE * FIXED_POINT_SCALE))
        .round_int();
    let sums =
        (pushes + i32x4::from_array([a.push[0], a.push[1], b.push[0], b.push[1]])).to_array();
    (a.push, b.push) = ([sums[0], sums[1]], [sums[2], sums[3]]);
    let per_depth = (FULL_BRAKE_OVERLAP * reach).recip();
    for (one, away) in [(a, on_a), (b, on_b)] {
        let hold = -one.motion.dot(away) * one.inverse_motion_length * per_depth;
        one.brake = if hold > one.brake { hold } else { one.brake };
    }
}

/// The strongest push along each axis, either way, so that two tiles of one wall count once.
fn wall_correction(walls: &[SurfaceContact<[u32; 2]>]) -> Vec2 {
    let seen = walls.iter().filter(|touch| !touch.is_ghost);
    let pushes = seen.map(|touch| touch.manifold.normal * -touch.manifold.separation());
    let (least, most) =
        pushes.fold((Vec2::ZERO, Vec2::ZERO), |(least, most), out| (least.min(out), most.max(out)));
    least + most
}
