//! Lines through several points, measured along their length.

use serde::{Deserialize, Serialize};

use super::{Vec2, lerp_exact, vec_in_range};

/// Straight legs from point to point, such as a road, a patrol or a lift's track. To move an object along one, keep the
/// distance that it has gone, and put it at [`Self::point_at`] that distance.
///
/// ```
/// # use quadrille::prelude::*;
/// let road = Polyline::new([vec2(0.0, 0.0), vec2(100.0, 0.0), vec2(100.0, 50.0)]);
/// assert_eq!(road.length(), 150.0);
/// assert_eq!((road.point_at(125.0), road.direction_at(125.0)), (vec2(100.0, 25.0), Vec2::Y));
/// assert_eq!(road.project(vec2(50.0, -30.0)), 50.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec2>", into = "Vec<Vec2>")]
#[doc(alias = "waypoints", alias = "Path2D")]
pub struct Polyline {
    points: Vec<Vec2>,
    /// How far along it each point is.
    distances: Vec<f32>,
}

impl Polyline {
    /// One through these points. A point that is not finite, is beyond 1e12, or repeats the one before it, is left out. For a loop, end
    /// with the first point again.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points: Vec<_> = points.into_iter().filter(|&point| vec_in_range(point)).collect();
        points.dedup();
        let (mut last, mut total) = (points.first().copied().unwrap_or_default(), 0.0);
        let measure = |&point: &Vec2| {
            total += f64::from(std::mem::replace(&mut last, point).distance(point));
            total as f32
        };
        Self { distances: points.iter().map(measure).collect(), points }
    }

    /// Its points, in order.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// The sum of the lengths of its legs.
    pub fn length(&self) -> f32 {
        self.distances.last().copied().unwrap_or(0.0)
    }

    /// The point that is `distance` along it. A distance beyond either end gives that end. With no points, it is the origin.
    pub fn point_at(&self, distance: f32) -> Vec2 {
        let Some(leg) = self.leg_at(distance) else {
            return self.points.first().copied().unwrap_or_default();
        };
        let (from, to) = (self.distances[leg], self.distances[leg + 1]);
        match (distance - from) / (to - from) {
            _ if distance >= to => self.points[leg + 1],
            fraction if fraction > 0.0 => {
                lerp_exact(self.points[leg], self.points[leg + 1], fraction)
            }
            _ => self.points[leg],
        }
    }

    /// The unit vector of the leg that is `distance` along it, or zero if it has no legs. [`angle_of`](crate::angle_of) makes that a rotation.
    pub fn direction_at(&self, distance: f32) -> Vec2 {
        let direction = |leg: usize| (self.points[leg + 1] - self.points[leg]).normalize_or_zero();
        self.leg_at(distance).map_or(Vec2::ZERO, direction)
    }

    /// How far along it the point that is nearest to `point` lies.
    pub fn project(&self, point: Vec2) -> f32 {
        let legs = self.points.windows(2).zip(&self.distances).map(|(ends, start)| {
            let (way, length) = (ends[1] - ends[0]).normalize_and_length();
            let along = (point - ends[0]).dot(way).max(0.0).min(length);
            (point.distance_squared(ends[0] + way * along), start + along)
        });
        legs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, distance)| distance)
    }

    /// The index of the leg's first point. A corner belongs to the leg that leaves it.
    fn leg_at(&self, distance: f32) -> Option<usize> {
        let corners = self.distances.get(1..self.distances.len().checked_sub(1)?)?;
        Some(corners.partition_point(|&corner| corner <= distance))
    }
}

impl From<Vec<Vec2>> for Polyline {
    fn from(points: Vec<Vec2>) -> Self {
        Self::new(points)
    }
}

impl From<Polyline> for Vec<Vec2> {
    fn from(polyline: Polyline) -> Self {
        polyline.points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::{Rect, Rng, vec2};

    #[test]
    fn any_distance_on_any_line_gives_one_of_its_points() {
        let [a, b] = [vec2(0.1, 0.7), vec2(3.1, 4.7)];
        for distance in [f32::NAN, f32::NEG_INFINITY, -1.0, 0.0] {
            assert_eq!(Polyline::new([a, a, Vec2::NAN, b]).point_at(distance), a);
            assert_eq!(Polyline::new([a]).point_at(-distance), a);
            assert_eq!(Polyline::new([]).point_at(distance), Vec2::ZERO);
            assert_eq!(Polyline::new([a, a]).direction_at(distance), Vec2::ZERO);
        }
        let line = Polyline::new([a, b, b]);
        assert_eq!([line.length(), f32::INFINITY].map(|end| line.point_at(end)), [b; 2]);
        assert!(line.direction_at(9.0).abs_diff_eq(vec2(0.6, 0.8), 1e-6));
        assert_eq!([Polyline::new([a]).project(b), line.project(Vec2::NAN)], [0.0; 2]);
    }

    #[test]
    fn a_walk_along_it_has_an_even_pace_and_finds_what_nearest_does() {
        let (mut rng, area) = (Rng::new(1), Rect::new(0.0, 0.0, 100.0, 100.0));
        for _ in 0..20 {
            let line = Polyline::new([(); 6].map(|()| rng.point_in(area)));
            let walk: Vec<_> =
                (0..=line.length().ceil() as u32).map(|step| line.point_at(step as f32)).collect();
            let strides = walk.windows(2).map(|ends| ends[0].distance(ends[1]));
            assert!(strides.clone().all(|stride| stride < 1.001));
            assert!(strides.filter(|&stride| stride < 0.999).count() < 6);

            let point = rng.point_in(area);
            let least = walk.iter().map(|own| own.distance(point)).fold(f32::MAX, f32::min);
            let found = line.point_at(line.project(point)).distance(point);
            assert!(least - 0.51 < found && found < least + 0.001);
        }
    }
}
