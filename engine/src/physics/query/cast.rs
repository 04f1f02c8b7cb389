//! Ray casts and shape casts.

use serde::{Deserialize, Serialize};

use super::area::Area;
use super::filter::Filter;
use crate::base::math::{CastHit, IVec2, Rect, Vec2, vec_in_range};
use crate::quadtree::Lane;
use crate::world::{ColliderId, List, World};

/// Where a query hit a collider.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The collider, and with it the object.
    pub collider: ColliderId,
    /// The point on the collider, in world space.
    pub point: Vec2,
    /// The unit vector out of the collider there.
    pub normal: Vec2,
    /// Pixels from the start. It is 0 for a query that starts inside the collider.
    pub distance: f32,
    /// If the collider is a tilemap, the cell that was hit.
    pub cell: Option<IVec2>,
}

impl Hit {
    /// `from` is the centre of the cast shape at the start of `motion`.
    pub(in crate::physics) fn new(
        world: &World,
        key: u32,
        CastHit { fraction, point, normal }: CastHit,
        (from, motion): (Vec2, Vec2),
    ) -> Self {
        let (distance, cell) =
            (fraction * motion.length(), world.cell_of_shape(key, || from + motion * fraction));
        Self { collider: world.shapes.id(key), point, normal, distance, cell }
    }
}

/// The first collider that `area` hits as it moves by `motion`.
pub(crate) fn cast(world: &World, area: &Area, motion: Vec2, filter: Filter) -> Option<Hit> {
    let own = area.world_shape().filter(|_| vec_in_range(motion))?;
    let test = |key| {
        filter.accepts(world, key).then(|| world.world_shape(key).shape_cast(&own, motion))?
    };
    first_hit(world, &Lane::COLLIDERS, own.bounds(), motion, test)
        .map(|(key, hit)| Hit::new(world, key, hit, (own.position, motion)))
}

/// Every collider that `area` hits as it moves by `motion`, once each, nearest first.
pub(crate) fn cast_all(world: &World, area: &Area, motion: Vec2, filter: Filter) -> List<Hit> {
    let mut hits = Vec::new();
    if let Some(own) = area.world_shape().filter(|_| vec_in_range(motion)) {
        first_hit(world, &Lane::COLLIDERS, own.bounds(), motion, |key| {
            let cast_hit = filter
                .accepts(world, key)
                .then(|| world.world_shape(key).shape_cast(&own, motion))?;
            hits.extend(
                cast_hit
                    .map(|cast_hit| (Hit::new(world, key, cast_hit, (own.position, motion)), key)),
            );
            None
        });
    }
    hits.sort_unstable_by(|(a, a_key), (b, b_key)| {
        a.collider.cmp(&b.collider).then(a.distance.total_cmp(&b.distance)).then(a_key.cmp(b_key))
    });
    hits.dedup_by_key(|(hit, _)| hit.collider);
    hits.sort_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance));
    List::from_ordered(hits.into_iter().map(|(hit, _)| hit).collect())
}

/// The earliest hit that `test` finds among the shapes that `bounds` crosses as it moves by
/// `motion`. The older collider wins a tie, so that the result does not depend on the tree's shape.
pub(in crate::physics) fn first_hit(
    world: &World,
    lanes: &[Lane],
    bounds: Rect,
    motion: Vec2,
    mut test: impl FnMut(u32) -> Option<CastHit>,
) -> Option<(u32, CastHit)> {
    let mut best: Option<(u32, CastHit)> = None;
    let rank = |(key, hit): (u32, CastHit)| (hit.fraction, world.shapes.id(key), key);
    world.cast_bounds(lanes, bounds, motion, |key| {
        if let Some(found) = test(key).map(|hit| (key, hit))
            && best.is_none_or(|best| rank(found) < rank(best))
        {
            best = Some(found);
        }
        best.map_or(1.0, |(_, hit)| hit.fraction)
    });
    best
}
