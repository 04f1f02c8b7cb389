//! Adding up how the members of a crowd push each other. Each thread takes some of the pairs, and has sums of its own.

use wide::{f32x4, i32x4};

use super::MovingMember;
use crate::base::collections::{PREFETCH_BATCH, prefetch};
use crate::base::math::{Rng, Vec2, vec2};
use crate::physics::LINEAR_SLOP;
use crate::physics::collision::should_collide;
use crate::physics::dynamics::{BodyRecord, BodySet};
use crate::world::{ShapeRole, World};

/// The fraction of their overlap by which each of two equal members moves in a step. More would
/// overshoot when many neighbours push at once.
const SEPARATION_RATE: f32 = 0.25;
/// The overlap at which a member that walks into another is stopped completely, as a fraction of
/// their summed radii. Without braking, each row would add its pressure to the next, and a deep
/// crowd would collapse.
const FULL_BRAKE_OVERLAP: f32 = 0.15;
/// Pushes are summed as integers, with this many units to a pixel. Integer sums do not depend on
/// order, so the pairs need no sorting.
const FIXED_POINT_SCALE: f32 = 1024.0;

/// What a member has accumulated in this step.
#[derive(Clone, Copy, Default)]
struct PushSum {
    push: [i32; 2],
    /// The fraction of its motion to undo. More than 1 counts as 1.
    brake: f32,
}

/// What every share reads.
#[derive(Clone, Copy)]
pub(super) struct CrowdScene<'a> {
    pub(super) world: &'a World,
    pub(super) bodies: &'a BodySet,
    /// By key. Only the entries for `keys` are current.
    pub(super) members: &'a [Option<MovingMember>],
    pub(super) keys: &'a [u32],
}

/// What one run of the pairs has come to.
#[derive(Default)]
pub(super) struct PairShare {
    /// By key.
    sums: Vec<PushSum>,
    /// The keys of a member and of a solid shape near it.
    pub(super) wall_pairs: Vec<[u32; 2]>,
    /// How many of its pairs the solver or a sensor needs. They have been moved to the front.
    pub(super) kept: usize,
}

impl PairShare {
    pub(super) fn solve(&mut self, scene: CrowdScene<'_>, pairs: &mut [[u32; 2]]) {
        self.sums.resize(scene.members.len(), PushSum::default());
        scene.keys.iter().for_each(|&key| self.sums[key as usize] = PushSum::default());
        let mut kept = 0;
        for next in 0..pairs.len() {
            if next % PREFETCH_BATCH == 0 {
                let ahead = pairs[next..].as_flattened().iter().take(2 * PREFETCH_BATCH);
                prefetch(ahead.map(|&key| scene.members[key as usize].is_some().into()));
            }
            let [a, b] = pairs[next];
            pairs[kept] = [a, b];
            kept += usize::from(!self.solve_pair(scene, [a.min(b), a.max(b)]));
        }
        self.kept = kept;
    }

    /// A member's push in pixels, and its brake.
    #[inline]
    pub(super) fn total(shares: &[Self], key: u32) -> (Vec2, f32) {
        let sums = shares.iter().map(|share| share.sums[key as usize]);
        let PushSum { push: [x, y], brake } = sums.fold(PushSum::default(), |all, one| PushSum {
            push: [0, 1].map(|axis| all.push[axis].wrapping_add(one.push[axis])),
            brake: all.brake.max(one.brake),
        });
        (vec2(x as f32, y as f32) / FIXED_POINT_SCALE, brake)
    }

    /// Returns whether the pair can be dropped, because neither the solver nor a sensor needs it.
    #[inline]
    fn solve_pair(&mut self, scene: CrowdScene<'_>, keys: [u32; 2]) -> bool {
        let CrowdScene { world, bodies, members, .. } = scene;
        let is_free = |own: &MovingMember| {
            own.member.independent
                || !bodies.owner(world, own.member.slot).is_some_and(BodyRecord::is_dynamic)
        };
        let allowed = || should_collide(world, bodies, keys[0], keys[1]);
        let is_wall = |key| world.shapes.shape(key).def.role == ShapeRole::Solid && allowed();
        match keys.map(|key| &members[key as usize]) {
            [Some(a), Some(b)] => {
                let (own, other) = (&a.member, &b.member);
                let independent = own.independent & other.independent;
                let masks_match =
                    own.layers.intersects(other.mask) & other.layers.intersects(own.mask);
                if masks_match & (own.slot != other.slot)
                    && (independent || (is_free(a) || is_free(b)) && allowed())
                {
                    push_apart(a, b, keys, &mut self.sums);
                }
                return independent;
            }
            [Some(a), None] if is_free(a) && is_wall(keys[1]) => self.wall_pairs.push(keys),
            [None, Some(b)] if is_free(b) && is_wall(keys[0]) => {
                self.wall_pairs.push([keys[1], keys[0]]);
            }
            _ => {}
        }
        false
    }
}

/// Pushes two overlapping members apart, and brakes the one that is moving into the other.
#[inline]
fn push_apart(a: &MovingMember, b: &MovingMember, keys: [u32; 2], sums: &mut [PushSum]) {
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
    let [sum_a, sum_b] = keys.map(|key| sums[key as usize]);
    let [ax, ay, bx, by] =
        (pushes + bytemuck::cast::<_, i32x4>([sum_a.push, sum_b.push])).to_array();
    let brake_per_pixel = (FULL_BRAKE_OVERLAP * radii).recip();
    let brake = |one: &MovingMember, away: Vec2, so_far: f32| {
        let brake = -one.motion.dot(away) * one.inverse_motion_length * brake_per_pixel;
        if brake > so_far { brake } else { so_far }
    };
    sums[keys[0] as usize] = PushSum { push: [ax, ay], brake: brake(a, on_a, sum_a.brake) };
    sums[keys[1] as usize] = PushSum { push: [bx, by], brake: brake(b, on_b, sum_b.brake) };
}
