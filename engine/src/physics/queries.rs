//! Overlap and distance queries.

use serde::{Deserialize, Serialize};

use crate::base::math::{
    CastHit, Circle, IVec2, Layers, MAX_MAGNITUDE, OffsetConvex, Rect, Vec2, direction,
    is_in_range, vec_in_range,
};
use crate::quadtree::{Lane, RectCast};
use crate::world::{ColliderId, List, ObjectId, ShapeRole, World};

/// Which colliders a query sees. The default is all but sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    layers: Layers,
    except: Option<ObjectId>,
    sensors: bool,
}

impl Filter {
    /// Every collider but the sensors.
    pub const SOLID: Self = Self { layers: Layers::ALL, except: None, sensors: false };

    /// Every collider but the sensors and those of one object, which is usually the one that asks.
    pub const fn except(object: ObjectId) -> Self {
        Self { except: Some(object), ..Self::SOLID }
    }

    /// Sees only colliders that are in one of `layers`.
    pub const fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Sees sensors too.
    pub const fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    #[inline]
    pub(super) fn accepts(&self, world: &World, key: u32) -> bool {
        let def = &world.shapes.shape(key).def;
        def.layers.intersects(self.layers)
            && (self.sensors || def.role != ShapeRole::Sensor)
            && self.except != Some(world.shapes.id(key).object)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::SOLID
    }
}

/// A convex region of the world to query. A point, a [`Rect`] and a [`Circle`] convert to one. An
/// area with a negative size, or a number that is not finite, matches nothing.
#[derive(Clone, Debug)]
pub struct Area {
    convex: Option<OffsetConvex>,
    facing: Vec2,
}

impl Area {
    /// A capsule: every point within `radius` of the segment between two points.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        let is_valid =
            vec_in_range(from) && vec_in_range(to) && is_in_range(radius) && radius >= 0.0;
        Self { convex: is_valid.then(|| OffsetConvex::capsule(from, to, radius)), facing: Vec2::X }
    }

    /// The area rotated clockwise about its own centre, by `angle` radians.
    #[must_use]
    pub fn rotated(self, angle: f32) -> Self {
        Self {
            convex: self.convex.filter(|_| is_in_range(angle)),
            facing: direction(angle).rotate(self.facing),
        }
    }
}

impl From<Vec2> for Area {
    fn from(point: Vec2) -> Self {
        Self::capsule(point, point, 0.0)
    }
}

impl From<Circle> for Area {
    fn from(circle: Circle) -> Self {
        Self::capsule(circle.center, circle.center, circle.radius)
    }
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        let is_valid =
            vec_in_range(rect.min) && vec_in_range(rect.max) && rect.min.cmple(rect.max).all();
        Self { convex: is_valid.then(|| OffsetConvex::rect(rect)), facing: Vec2::X }
    }
}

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
    pub(super) fn new(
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

/// Visits the collider of each shape that touches `area`, in no set order.
pub(crate) fn overlapping(
    world: &World,
    area: &Area,
    filter: Filter,
    mut visit: impl FnMut(ColliderId),
) {
    let Some(own) = area.convex.as_ref().map(|convex| convex.shape.at(convex.center, area.facing))
    else {
        return;
    };
    for lane in Lane::COLLIDERS {
        world.index.candidates(lane, own.bounds(), |key| {
            if filter.accepts(world, key) && world.world_shape(key).touches(&own) {
                visit(world.shapes.id(key));
            }
        });
    }
}

/// Visits the object of each shape that touches one of `id`'s and passes its masks, in no set
/// order.
pub(crate) fn touching(world: &World, id: ObjectId, mut visit: impl FnMut(ObjectId)) {
    let Some(slot) = world.slot_of(id).filter(|_| world.is_enabled(id)) else { return };
    for own in world.shapes.keys_of(slot) {
        let (shape, def) = (world.world_shape(own), &world.shapes.shape(own).def);
        for lane in Lane::COLLIDERS {
            world.index.candidates(lane, shape.bounds(), |key| {
                let other = world.shapes.id(key).object;
                if other != id
                    && def.masks_match(&world.shapes.shape(key).def)
                    && !world.is_ancestor_or_descendant(slot, other.slot())
                    && world.world_shape(key).touches(&shape)
                {
                    visit(other);
                }
            });
        }
    }
}

/// The nearest collider to `from`. The search area doubles until it holds one, so the cost depends
/// only on what is near the answer.
pub(crate) fn nearest(world: &World, from: Vec2, within: f32, filter: Filter) -> Option<Hit> {
    if !(vec_in_range(from) && within >= 0.0) {
        return None;
    }
    let (within, mut radius) = (within.min(4.0 * MAX_MAGNITUDE), 32_f32);
    loop {
        radius = radius.min(within);
        let mut best: Option<(f32, ColliderId, u32, Vec2)> = None;
        for lane in Lane::COLLIDERS {
            world.index.candidates(lane, Circle::new(from, radius).bounds(), |key| {
                if filter.accepts(world, key) {
                    let point = world.world_shape(key).closest_point(from);
                    let found = (point.distance(from), world.shapes.id(key), key, point);
                    if found.0 <= radius
                        && best.is_none_or(|best| {
                            (found.0, found.1, found.2) < (best.0, best.1, best.2)
                        })
                    {
                        best = Some(found);
                    }
                }
            });
        }
        if best.is_some() || radius == within {
            return best.map(|(distance, collider, key, point)| Hit {
                cell: world.cell_of_shape(key, || from),
                collider,
                point,
                normal: (from - point).normalize_or(Vec2::NEG_Y),
                distance,
            });
        }
        radius *= 2.0;
    }
}

/// The first collider that `area` hits as it moves by `motion`.
pub(crate) fn cast(world: &World, area: &Area, motion: Vec2, filter: Filter) -> Option<Hit> {
    let own = area
        .convex
        .as_ref()
        .filter(|_| vec_in_range(motion))
        .map(|convex| convex.shape.at(convex.center, area.facing))?;
    let test = |key| {
        filter.accepts(world, key).then(|| world.world_shape(key).shape_cast(&own, motion))?
    };
    first_hit(world, &Lane::COLLIDERS, own.bounds(), motion, test)
        .map(|(key, hit)| Hit::new(world, key, hit, (own.position, motion)))
}

/// Every collider that `area` hits as it moves by `motion`, once each, nearest first.
pub(crate) fn cast_all(world: &World, area: &Area, motion: Vec2, filter: Filter) -> List<Hit> {
    let mut hits = Vec::new();
    if let Some(own) = area
        .convex
        .as_ref()
        .filter(|_| vec_in_range(motion))
        .map(|convex| convex.shape.at(convex.center, area.facing))
    {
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
pub(super) fn first_hit(
    world: &World,
    lanes: &[Lane],
    bounds: Rect,
    motion: Vec2,
    mut test: impl FnMut(u32) -> Option<CastHit>,
) -> Option<(u32, CastHit)> {
    let rounding = 0.01 + 1e-6 * (bounds.center().abs() + motion.abs()).max_element();
    let mut rect_cast =
        RectCast { rect: bounds.expanded(rounding), translation: motion, max_fraction: 1.0 };
    let mut best: Option<(u32, CastHit)> = None;
    let rank = |(key, hit): (u32, CastHit)| (hit.fraction, world.shapes.id(key), key);
    for &lane in lanes {
        world.index.tree().cast(lane, &mut rect_cast, &mut |key| {
            if let Some(found) = test(key).map(|hit| (key, hit))
                && best.is_none_or(|best| rank(found) < rank(best))
            {
                best = Some(found);
            }
            best.map_or(1.0, |(_, hit)| hit.fraction)
        });
    }
    best
}
