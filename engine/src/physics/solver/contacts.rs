//! Solving contacts, four at a time with SIMD.

use std::array::from_fn;

use wide::f32x4;

use super::body_states::BodyStates;
use super::graph_coloring::ContactSolver;
use super::simd::{LaneOrder, Vec2Wide, map_lanes, map_pair};
use super::softness::Softness;
use crate::base::pool::WorkerPool;
use crate::physics::LINEAR_SLOP;
use crate::physics::collision::Contact;

/// The fastest that an overlap is pushed apart, in pixels a second.
const MAX_PUSH_SPEED: f32 = 120.0;
/// Above level 1, the push is also at most this many times the overlap in a second. A pile that has sunk at a lower level would jump
/// when its springs stiffen.
const MAX_STIFF_PUSH_RATE: f32 = 12.0;

/// The extra iterations for a two-point contact whose speed changes by more than
/// [`HARD_IMPACT_SPEED`] in one pass.
const HARD_IMPACT_ITERATIONS: u32 = 4;
/// In pixels a second.
const HARD_IMPACT_SPEED: f32 = 20.0;

/// The sub-step that an iteration belongs to.
#[derive(Clone, Copy)]
pub(super) struct ContactPass {
    /// Its length, in seconds.
    pub(super) h: f32,
    /// Whether its level is above 1.
    pub(super) is_stiff: bool,
    /// Whether it ends the step.
    pub(super) is_last: bool,
}

/// The velocities, or the position deltas, of both bodies of four contacts.
pub(super) struct BodyPairWide {
    linear: [Vec2Wide; 2],
    angular: [f32x4; 2],
}

impl BodyPairWide {
    #[inline(always)]
    pub(super) fn gather(rows_by_body: &[f32x4], bodies: &[[u32; 4]; 2]) -> Self {
        Self::gather_with(bodies, |body| rows_by_body[body as usize])
    }

    #[inline(always)]
    pub(super) fn gather_with(bodies: &[[u32; 4]; 2], row: impl Fn(u32) -> f32x4) -> Self {
        let side = |[a, b, c, d]: [u32; 4]| f32x4::transpose([row(a), row(b), row(c), row(d)]);
        let ([ax, ay, a, _], [bx, by, b, _]) = (side(bodies[0]), side(bodies[1]));
        Self { linear: [Vec2Wide { x: ax, y: ay }, Vec2Wide { x: bx, y: by }], angular: [a, b] }
    }

    /// Passes `write` the row of each of the batch's movable bodies.
    #[inline(always)]
    pub(super) fn scatter(&self, batch: &ContactBatch, mut write: impl FnMut(u32, f32x4)) {
        for (side, bodies) in batch.bodies.iter().enumerate() {
            let Vec2Wide { x, y } = self.linear[side];
            let rows = bodies.iter().zip(f32x4::transpose([x, y, self.angular[side], f32x4::ZERO]));
            if batch.movable[side] == [true; 4] {
                rows.for_each(|(&body, row)| write(body, row));
            } else {
                let movable = rows.zip(batch.movable[side]).filter(|&(_, movable)| movable);
                movable.for_each(|((&body, row), _)| write(body, row));
            }
        }
    }

    /// The second body's velocity or delta at the contact point, relative to the first's, along
    /// `axis`.
    #[inline(always)]
    pub(super) fn relative_along(&self, axis: Vec2Wide, arms: &[f32x4; 2]) -> f32x4 {
        (self.linear[1] - self.linear[0]).dot(axis)
            + (self.angular[1] * arms[1] - self.angular[0] * arms[0])
    }

    /// Applies `impulse` along `axis` to the second body, and its opposite to the first.
    #[inline(always)]
    pub(super) fn apply_impulse(
        &mut self,
        batch: &ContactBatch,
        axis: Vec2Wide,
        arms: &[f32x4; 2],
        impulse: f32x4,
    ) {
        self.linear[0] = self.linear[0] - axis * (impulse * batch.inverse_mass[0]);
        self.linear[1] = self.linear[1] + axis * (impulse * batch.inverse_mass[1]);
        self.angular[0] -= arms[0] * batch.inverse_inertia[0] * impulse;
        self.angular[1] += arms[1] * batch.inverse_inertia[1] * impulse;
    }
}

/// Four contacts with the same number of points.
#[derive(Clone, Copy, Default)]
pub(super) struct ContactBatch {
    pub(super) bodies: [[u32; 4]; 2],
    movable: [[bool; 4]; 2],
    inverse_mass: [f32x4; 2],
    inverse_inertia: [f32x4; 2],
    pub(super) normal: Vec2Wide,
    friction: f32x4,
    pub(super) restitution: f32x4,
    bias_rate: f32x4,
    impulse_scale: f32x4,
    pub(super) point_count: usize,
}

/// One point of each of a batch's contacts.
#[derive(Clone, Copy, Default)]
pub(super) struct ContactBatchPoint {
    /// For each body, the lever arms of a normal and of a tangent impulse. They are fixed for the
    /// step, which is exact for a circle however fast it rolls.
    pub(super) normal_arms: [f32x4; 2],
    tangent_arms: [f32x4; 2],
    pub(super) normal_mass: f32x4,
    tangent_mass: f32x4,
    /// The separation and the normal velocity at the start of the step.
    pub(super) base_separation: f32x4,
    pub(super) relative_velocity: f32x4,
    /// The separation after the last integration of positions.
    pub(super) separation: f32x4,
    pub(super) normal_impulse: f32x4,
    pub(super) tangent_impulse: f32x4,
    pub(super) total_impulse: f32x4,
}

impl ContactBatch {
    pub(super) fn is_bouncy(&self) -> bool {
        self.restitution.simd_gt(f32x4::ZERO).any()
    }

    /// `softness` holds the spring between two dynamic bodies, and the one against an immovable
    /// body.
    #[inline]
    pub(super) fn new(
        contacts: [&Contact; 4],
        bodies: [[u32; 4]; 2],
        states: &BodyStates,
        softness: [Softness; 2],
    ) -> Self {
        let soft = |contact: &Contact| softness[usize::from(contact.dynamic != [true; 2])];
        let solver_body = |body: u32| &states.bodies[body as usize];
        Self {
            bodies,
            movable: map_pair(bodies, |side| from_fn(|lane| solver_body(side[lane]).is_movable())),
            inverse_mass: map_pair(bodies, |side| {
                map_lanes(side, |body| solver_body(body).inverse_mass)
            }),
            inverse_inertia: map_pair(bodies, |side| {
                map_lanes(side, |body| solver_body(body).inverse_inertia)
            }),
            normal: Vec2Wide {
                x: map_lanes(contacts, |contact| contact.manifold.normal.x),
                y: map_lanes(contacts, |contact| contact.manifold.normal.y),
            },
            friction: map_lanes(contacts, |contact| contact.friction),
            restitution: map_lanes(contacts, |contact| contact.restitution),
            bias_rate: map_lanes(contacts, |contact| soft(contact).bias_rate),
            impulse_scale: map_lanes(contacts, |contact| soft(contact).impulse_scale),
            point_count: contacts[0].manifold.points().len(),
        }
    }
}

impl ContactBatchPoint {
    #[inline]
    pub(super) fn new(
        batch: &ContactBatch,
        contacts: [&Contact; 4],
        index: usize,
        states: &BodyStates,
        h: f32,
        dt: f32,
    ) -> Self {
        let at: [_; 4] = from_fn(|lane| &contacts[lane].manifold.points()[index]);
        let separation = map_lanes(at, |at| at.separation);
        let point =
            Vec2Wide { x: map_lanes(at, |at| at.point.x), y: map_lanes(at, |at| at.point.y) };
        let offsets = map_pair([0, 1], |side| {
            let x = map_lanes(contacts, |contact| contact.centers[side].x);
            point - Vec2Wide { x, y: map_lanes(contacts, |contact| contact.centers[side].y) }
        });
        let arms = |axis| map_pair(offsets, |offset| offset.cross(axis));
        let mass = |[a, b]: [f32x4; 2]| {
            let inverse = batch.inverse_mass[0]
                + batch.inverse_mass[1]
                + batch.inverse_inertia[0] * a * a
                + batch.inverse_inertia[1] * b * b;
            (f32x4::ONE / inverse) & inverse.simd_gt(f32x4::ZERO)
        };
        let (mut normal_arms, tangent_arms) = (arms(batch.normal), arms(batch.normal.perp()));
        // Rounding errors would make every circle spin slightly, and a rotation costs more to write
        // back than a move.
        for (arm, side) in normal_arms.iter_mut().zip(batch.bodies) {
            *arm *= map_lanes(side, |body| states.bodies[body as usize].normal_arm_scale);
        }
        let relative_velocity = BodyPairWide::gather(&states.velocities, &batch.bodies)
            .relative_along(batch.normal, &normal_arms);
        // A manifold from later in the step is taken back to the start.
        let closed = relative_velocity * map_lanes(contacts, |contact| contact.fraction) * dt;
        let separation = (separation - closed).greater(separation.lesser(f32x4::ZERO));
        Self {
            normal_arms,
            tangent_arms,
            normal_mass: mass(normal_arms),
            tangent_mass: mass(tangent_arms),
            base_separation: separation,
            separation,
            relative_velocity,
            normal_impulse: map_lanes(contacts, |contact| contact.forces[index].x) * h,
            tangent_impulse: map_lanes(contacts, |contact| contact.forces[index].y) * h,
            total_impulse: f32x4::ZERO,
        }
    }

    /// Solves the non-penetration constraint in the lanes of the mask `lanes`, and returns the impulse that it added.
    #[inline(always)]
    fn solve_normal<const USE_BIAS: bool>(
        &mut self,
        batch: &ContactBatch,
        velocities: &mut BodyPairWide,
        ContactPass { h, is_stiff, is_last }: ContactPass,
        lanes: Option<f32x4>,
    ) -> f32x4 {
        let separation = self.separation;
        let speed = velocities.relative_along(batch.normal, &self.normal_arms);
        // A speculative contact lets the bodies approach just fast enough to close the gap.
        let mut delta = -self.normal_mass * (speed + separation.greater(f32x4::ZERO) * h.recip());
        if USE_BIAS {
            let mass_scale = f32x4::ONE - batch.impulse_scale;
            let bias =
                (mass_scale * batch.bias_rate * separation).greater(f32x4::splat(-MAX_PUSH_SPEED));
            let mut push = -self.normal_mass * bias - batch.impulse_scale * self.normal_impulse;
            if is_stiff {
                push = push.lesser(self.normal_mass * separation * -MAX_STIFF_PUSH_RATE);
            }
            let soft = push - self.normal_mass * mass_scale * speed;
            delta = separation.simd_gt(f32x4::ZERO).select(delta, soft);
        }
        if !USE_BIAS && is_last {
            // The next step has contacts of its own, and they may find that the two miss each other.
            delta =
                separation.simd_gt(f32x4::splat(LINEAR_SLOP)).select(-self.normal_impulse, delta);
        }
        // A contact can push and never pull.
        let impulse =
            (self.normal_impulse + lanes.map_or(delta, |lanes| delta & lanes)).greater(f32x4::ZERO);
        let added = impulse - std::mem::replace(&mut self.normal_impulse, impulse);
        velocities.apply_impulse(batch, batch.normal, &self.normal_arms, added);
        added
    }
}

impl ContactSolver {
    pub(super) fn warm_start(&mut self, states: &mut BodyStates, pool: &WorkerPool) {
        self.for_each_batch(&mut states.velocities, pool, |batch, points, velocities| {
            let (mut normal_sum, mut tangent_sum, mut torques) =
                (f32x4::ZERO, f32x4::ZERO, [f32x4::ZERO; 2]);
            for point in points {
                (normal_sum, tangent_sum) =
                    (normal_sum + point.normal_impulse, tangent_sum + point.tangent_impulse);
                for (side, torque) in torques.iter_mut().enumerate() {
                    *torque += point.normal_arms[side] * point.normal_impulse
                        + point.tangent_arms[side] * point.tangent_impulse;
                }
            }
            velocities.apply_impulse(
                batch,
                batch.normal * normal_sum + batch.normal.perp() * tangent_sum,
                &torques,
                f32x4::ONE,
            );
        });
    }

    /// One iteration. With `USE_BIAS`, the spring pushes overlaps
    /// apart. Without it, this is the relax pass, which updates the separations, only stops
    /// approaches, and applies friction.
    pub(super) fn solve<const USE_BIAS: bool>(
        &mut self,
        states: &mut BodyStates,
        pass: ContactPass,
        pool: &WorkerPool,
    ) {
        let deltas = &states.deltas;
        self.for_each_batch(&mut states.velocities, pool, |batch, points, velocities| {
            if !USE_BIAS {
                let deltas = BodyPairWide::gather(deltas, &batch.bodies);
                for point in points.iter_mut() {
                    point.separation = point.base_separation
                        + deltas.relative_along(batch.normal, &point.normal_arms);
                }
            }
            let mut solve_point = |point: &mut ContactBatchPoint, lanes| {
                point.solve_normal::<USE_BIAS>(batch, velocities, pass, lanes)
            };
            match points {
                [first, second] => {
                    let hard = solve_point(first, None)
                        .abs()
                        .simd_gt(first.normal_mass * HARD_IMPACT_SPEED);
                    solve_point(second, None);
                    // Each point's impulse rotates the body into the other point, so a flat landing
                    // would leave it spinning unless the two converge.
                    for _ in 0..if hard.any() { HARD_IMPACT_ITERATIONS } else { 0 } {
                        solve_point(first, Some(hard));
                        solve_point(second, Some(hard));
                    }
                }
                _ => points.iter_mut().for_each(|point| _ = solve_point(point, None)),
            }
            if USE_BIAS {
                return;
            }
            for point in points {
                point.total_impulse += point.normal_impulse;
                let (tangent, max_friction) =
                    (batch.normal.perp(), batch.friction * point.normal_impulse);
                let unclamped = point.tangent_impulse
                    - point.tangent_mass * velocities.relative_along(tangent, &point.tangent_arms);
                let impulse = unclamped.lesser(max_friction).greater(-max_friction);
                let added = impulse - std::mem::replace(&mut point.tangent_impulse, impulse);
                velocities.apply_impulse(batch, tangent, &point.tangent_arms, added);
            }
        });
    }
}
