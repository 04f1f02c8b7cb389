//! Convex shapes that move and turn, and the time at which two of them meet.

use std::ops::{Add, Mul, Sub};

use super::separation::Separation;
use super::shape::Convex;
use super::world_convex::WorldConvex;
use crate::base::math::{Vec2, direction};

/// An impact is found to within this many pixels.
pub(crate) const SWEEP_TOLERANCE: f32 = 0.01;
/// A search that has not ended after so many advances reports an impact where it has got to.
const MAX_ADVANCES: u32 = 160;
/// The shortest piece of a curved motion that is treated as straight.
const MIN_PIECE: f32 = 1.0 / 64.0;

/// A move and a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Displacement {
    pub(crate) translation: Vec2,
    /// In radians.
    pub(crate) rotation: f32,
}

impl Displacement {
    pub(crate) const ZERO: Self = Self::along(Vec2::ZERO);

    pub(crate) const fn along(translation: Vec2) -> Self {
        Self { translation, rotation: 0.0 }
    }

    /// How far it takes the point that is at `arm` from the pivot.
    #[inline]
    pub(crate) fn of_point(self, arm: Vec2) -> Vec2 {
        self.translation + (direction(self.rotation).rotate(arm) - arm)
    }

    /// The furthest that its turn takes any point within `radius` of the pivot, or a little more.
    #[inline]
    pub(crate) fn turn_reach(self, radius: f32) -> f32 {
        self.rotation.abs().min(2.0) * radius
    }
}

impl Add for Displacement {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            translation: self.translation + other.translation,
            rotation: self.rotation + other.rotation,
        }
    }
}

impl Sub for Displacement {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self {
            translation: self.translation - other.translation,
            rotation: self.rotation - other.rotation,
        }
    }
}

impl Mul<f32> for Displacement {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { translation: self.translation * factor, rotation: self.rotation * factor }
    }
}

/// When two moving shapes meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// How much of their motions they have made by then.
    pub(crate) fraction: f32,
    /// The unit vector from the first towards the second.
    pub(crate) normal: Vec2,
}

/// A shape that moves at a steady speed, and turns at a steady rate about a pivot that moves with it.
#[derive(Clone, Copy)]
pub(crate) struct SweptConvex<'a> {
    pub(crate) start: WorldConvex<'a>,
    /// Where the pivot is at the start.
    pub(crate) pivot: Vec2,
    pub(crate) motion: Displacement,
}

impl<'a> SweptConvex<'a> {
    #[inline]
    pub(crate) fn still(start: WorldConvex<'a>) -> Self {
        Self { start, pivot: start.position, motion: Displacement::ZERO }
    }

    /// The sweep that ends with the shape at `end` and the pivot at `pivot`.
    pub(crate) fn ending_at(end: WorldConvex<'a>, pivot: Vec2, motion: Displacement) -> Self {
        let start = Self { start: end, pivot, motion }.at(-1.0);
        Self { start, pivot: pivot - motion.translation, motion }
    }

    /// The shape after `fraction` of its motion.
    #[inline]
    pub(crate) fn at(&self, fraction: f32) -> WorldConvex<'a> {
        let Displacement { translation, rotation } = self.motion * fraction;
        let (arm, mut shape) = (self.start.position - self.pivot, self.start);
        shape.position += translation;
        if rotation != 0.0 && (arm != Vec2::ZERO || !matches!(shape.shape, Convex::Circle(_))) {
            let turn = direction(rotation);
            shape.position += turn.rotate(arm) - arm;
            shape.facing = turn.rotate(shape.facing);
        }
        shape
    }

    #[inline]
    pub(crate) fn pivot_at(&self, fraction: f32) -> Vec2 {
        self.pivot + self.motion.translation * fraction
    }

    /// How far the point of the shape that is at `point` after `fraction` would go in a whole motion, at the
    /// speed that it has then.
    #[inline]
    pub(crate) fn velocity_at(&self, point: Vec2, fraction: f32) -> Vec2 {
        self.motion.translation + (point - self.pivot_at(fraction)).perp() * self.motion.rotation
    }

    /// The part of the sweep between two fractions of it.
    pub(crate) fn between(&self, from: f32, to: f32) -> Self {
        Self { start: self.at(from), pivot: self.pivot_at(from), motion: self.motion * (to - from) }
    }

    /// The furthest that turning moves its outline, or a little more.
    #[inline(always)]
    pub(crate) fn turn_reach(&self) -> f32 {
        if self.motion.rotation == 0.0 { 0.0 } else { self.motion.turn_reach(self.turn_radius()) }
    }

    /// The most by which the gap between the two can change, or a little more.
    #[inline(always)]
    pub(crate) fn relative_reach(&self, other: &Self) -> f32 {
        self.motion.translation.distance(other.motion.translation)
            + self.turn_reach()
            + other.turn_reach()
    }

    /// When the two first come to overlap by `depth`. If they already do, they meet only by going deeper.
    #[inline]
    pub(crate) fn time_of_impact(&self, other: &Self, depth: f32) -> Option<Impact> {
        if let (Convex::Circle(a), Convex::Circle(b)) = (self.start.shape, other.start.shape)
            && self.turn_reach() + other.turn_reach() == 0.0
        {
            return self.come_within(other, a.radius + b.radius - depth);
        }
        if self.start.shape.core_radius() < other.start.shape.core_radius() {
            let impact = other.impact_of_smaller(self, depth)?;
            return Some(Impact { normal: -impact.normal, ..impact });
        }
        self.impact_of_smaller(other, depth)
    }

    fn impact_of_smaller(&self, other: &Self, depth: f32) -> Option<Impact> {
        let clipped = (self.motion.rotation == 0.0)
            .then(|| self.start.clipped_near(&other.start, self.relative_reach(other)))
            .flatten();
        SweptConvex { start: self.start.or_clipped(&clipped), ..*self }.advance_to(other, depth)
    }

    /// When the origins of two shapes that do not turn come within `distance` of each other.
    #[inline]
    fn come_within(&self, other: &Self, distance: f32) -> Option<Impact> {
        let between = other.start.position - self.start.position;
        let way = other.motion.translation - self.motion.translation;
        let nearest = -between.dot(way) / way.length_squared();
        let room = distance * distance - (between + way * nearest).length_squared();
        let fraction = (nearest - (room / way.length_squared()).sqrt()).max(0.0);
        (distance > 0.0 && nearest > 0.0 && room > 0.0 && fraction <= 1.0)
            .then(|| Impact { fraction, normal: (between + way * fraction).normalize_or(Vec2::Y) })
    }

    /// Conservative advancement. The gap along any one axis is no more than the distance, and while the vertices
    /// move in straight lines it is a concave function of time. So its chord says how far it is safe to advance.
    /// The axis turns with this shape, which is the larger.
    fn advance_to(&self, other: &SweptConvex<'_>, depth: f32) -> Option<Impact> {
        let bend = self.bend_of(other);
        let straight = (SWEEP_TOLERANCE / bend).sqrt().max(MIN_PIECE);
        let mut impact = Impact { fraction: 0.0, normal: Vec2::Y };
        for _ in 0..MAX_ADVANCES {
            let (now, own) = (impact.fraction, self.at(impact.fraction));
            let Separation { normal, gap } = own.separation(&other.at(now));
            let (axis, slack) = (own.vector_to_local(normal), gap + depth);
            let slack_after = |span: f32| {
                let own = self.at(now + span);
                own.gap_along(&other.at(now + span), own.facing.rotate(axis)) + depth
            };
            let mut span = 1.0 - now;
            let mut end = slack_after(span);
            while span > straight && slack.min(end) < bend * span * span {
                span = (span * 0.5).max(straight);
                end = slack_after(span);
            }
            impact.normal = normal;
            if end < slack.min(0.0) {
                if slack <= SWEEP_TOLERANCE {
                    break;
                }
                span *= slack / (slack - end);
            } else if span == 1.0 - now {
                return None;
            }
            impact.fraction += span;
        }
        Some(impact)
    }

    /// The furthest that a vertex of `other` strays from a straight line, as seen from this shape.
    fn bend_of(&self, other: &SweptConvex<'_>) -> f32 {
        let turn = |sweep: &SweptConvex<'_>| {
            if sweep.turn_reach() > 0.0 { sweep.motion.rotation.abs() } else { 0.0 }
        };
        let (own_turn, other_turn) = (turn(self), turn(other));
        if own_turn + other_turn == 0.0 {
            return 0.0;
        }
        let (way, radius) =
            (self.motion.translation.distance(other.motion.translation), other.turn_radius());
        let furthest = self.pivot.distance(other.pivot) + way + radius;
        let acceleration = own_turn * own_turn * furthest
            + 2.0 * own_turn * (way + other_turn * radius)
            + other_turn * other_turn * radius;
        acceleration / 8.0
    }

    /// The furthest that a vertex is from the pivot, or a little more.
    #[inline]
    fn turn_radius(&self) -> f32 {
        self.start.position.distance(self.pivot) + self.start.shape.core_radius()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::{Rect, Rng, vec2};

    fn any_shape(rng: &mut Rng) -> Convex {
        let size = vec2(rng.range(0.5..60.0), rng.range(0.5..12.0));
        match rng.below(5) {
            0 => Convex::circle(size.y),
            1 => Convex::rect(size),
            2 => Convex::capsule(size, size.y * 0.3),
            3 => Convex::capsule(size, 0.0),
            _ => Convex::polygon(vec![-size, vec2(size.x, -size.y), vec2(0.0, size.y)]).unwrap(),
        }
    }

    #[test]
    fn the_gap_is_parrys_distance_or_depth() {
        let mut rng = Rng::new(1);
        for _ in 0..3000 {
            let shapes = [(); 2].map(|()| any_shape(&mut rng));
            let [a, b] = shapes.each_ref().map(|shape| {
                shape.at(rng.point_in(Rect::new(0.0, 0.0, 80.0, 80.0)), rng.direction())
            });
            let (pose, gap) = (a.relative_pose(&b), a.separation(&b).gap);
            let contact = parry2d::query::contact(
                &parry2d::math::Pose2::IDENTITY,
                a.shape.as_parry(),
                &pose,
                b.shape.as_parry(),
                1e3,
            );
            let expected = contact.unwrap().unwrap().dist;
            assert!((gap - expected).abs() < 0.1, "{gap} is not {expected}: {shapes:?}");
        }
    }

    #[test]
    fn an_impact_is_where_small_steps_first_find_the_overlap() {
        let (mut rng, mut hits) = (Rng::new(2), 0);
        for _ in 0..600 {
            let shapes = [(); 2].map(|()| any_shape(&mut rng));
            let [a, b] = shapes.each_ref().map(|shape| {
                let start = shape.at(rng.direction() * 90.0, rng.direction());
                let rotation = if rng.chance(0.7) { rng.range(-3.0..3.0) } else { 0.0 };
                let translation = start.position * -rng.range(0.0..3.0);
                let pivot = start.position + rng.direction() * rng.range(0.0..20.0);
                SweptConvex { start, pivot, motion: Displacement { translation, rotation } }
            });
            let gap_at = |fraction| a.at(fraction).separation(&b.at(fraction)).gap;
            if gap_at(0.0) <= 0.0 {
                continue;
            }
            let impact = a.time_of_impact(&b, 0.0);
            let until = impact.map_or(1.0, |impact| impact.fraction);
            assert!((0..=200).all(|i| gap_at(until * i as f32 / 200.0) > -0.15), "{shapes:?}");
            assert!(impact.is_none() || gap_at(until) < 0.05, "{}: {shapes:?}", gap_at(until));
            hits += u32::from(impact.is_some());
        }
        assert!(hits > 150, "{hits}");
    }
}
