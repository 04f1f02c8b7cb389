//! Asking what is at a point, in an area, nearest, or along a path.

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

    /// The same, but for one object's: usually those of the one that asks.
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
        let traits = &world.shapes.shape(key).def;
        traits.layers.intersects(self.layers)
            && (self.sensors || traits.role != ShapeRole::Sensor)
            && self.except != Some(world.shapes.id(key).object)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::SOLID
    }
}

/// A convex region of the world to ask about. A point, a [`Rect`] and a [`Circle`] convert to one.
/// One that has a number that is not finite, or a negative size, meets nothing.
#[derive(Clone, Debug)]
pub struct Area {
    convex: Option<OffsetConvex>,
    facing: Vec2,
}

impl Area {
    /// All within `radius` of the line between two points.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        let sound = vec_in_range(from) && vec_in_range(to) && is_in_range(radius) && radius >= 0.0;
        Self { convex: sound.then(|| OffsetConvex::capsule(from, to, radius)), facing: Vec2::X }
    }

    /// Turned clockwise about its own middle.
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
        let sound =
            vec_in_range(rect.min) && vec_in_range(rect.max) && rect.min.cmple(rect.max).all();
        Self { convex: sound.then(|| OffsetConvex::rect(rect)), facing: Vec2::X }
    }
}

/// Where a query met a collider.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The collider, and with it the object.
    pub collider: ColliderId,
    /// On the collider.
    pub point: Vec2,
    /// The unit vector out of the collider there.
    pub normal: Vec2,
    /// Pixels from the start. It is 0 for a query that starts inside the collider.
    pub distance: f32,
    /// On a tilemap, the cell whose tile it met.
    pub cell: Option<IVec2>,
}

impl Hit {
    /// `from` is where the middle of what moves began.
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

/// Visits each part that touches `area`, in no set order.
pub(crate) fn overlapping(
    world: &World,
    area: &Area,
    filter: Filter,
    mut visit: impl FnMut(ColliderId),
) {
    let Some(own) = area.convex.as_ref().map(|piece| piece.shape.at(piece.center, area.facing))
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

/// Visits the object of each part that touches one of `id`'s and may meet it, in no set order.
pub(crate) fn touching(world: &World, id: ObjectId, mut visit: impl FnMut(ObjectId)) {
    let Some(slot) = world.slot_of(id).filter(|_| world.is_enabled(id)) else { return };
    for own in world.shapes.keys_of(slot) {
        let (placed, traits) = (world.world_shape(own), &world.shapes.shape(own).def);
        for lane in Lane::COLLIDERS {
            world.index.candidates(lane, placed.bounds(), |key| {
                let other = world.shapes.id(key).object;
                if other != id
                    && traits.masks_match(&world.shapes.shape(key).def)
                    && !world.is_ancestor_or_descendant(slot, other.slot())
                    && world.world_shape(key).touches(&placed)
                {
                    visit(other);
                }
            });
        }
    }
}

/// Looks in a square that doubles, so that it costs what is near the answer.
pub(crate) fn nearest(world: &World, from: Vec2, within: f32, filter: Filter) -> Option<Hit> {
    if !(vec_in_range(from) && within >= 0.0) {
        return None;
    }
    let (within, mut reach) = (within.min(4.0 * MAX_MAGNITUDE), 32_f32);
    loop {
        reach = reach.min(within);
        let mut best: Option<(f32, ColliderId, u32, Vec2)> = None;
        for lane in Lane::COLLIDERS {
            world.index.candidates(lane, Circle::new(from, reach).bounds(), |key| {
                if filter.accepts(world, key) {
                    let point = world.world_shape(key).closest_point(from);
                    let found = (point.distance(from), world.shapes.id(key), key, point);
                    if found.0 <= reach
                        && best.is_none_or(|best| {
                            (found.0, found.1, found.2) < (best.0, best.1, best.2)
                        })
                    {
                        best = Some(found);
                    }
                }
            });
        }
        if best.is_some() || reach == within {
            return best.map(|(distance, collider, key, point)| Hit {
                cell: world.cell_of_shape(key, || from),
                collider,
                point,
                normal: (from - point).normalize_or(Vec2::NEG_Y),
                distance,
            });
        }
        reach *= 2.0;
    }
}

/// The first thing that `area` meets as it goes by `motion`.
pub(crate) fn cast(world: &World, area: &Area, motion: Vec2, filter: Filter) -> Option<Hit> {
    let own = area
        .convex
        .as_ref()
        .filter(|_| vec_in_range(motion))
        .map(|piece| piece.shape.at(piece.center, area.facing))?;
    let test = |key| {
        filter.accepts(world, key).then(|| world.world_shape(key).shape_cast(&own, motion))?
    };
    first_hit(world, &Lane::COLLIDERS, own.bounds(), motion, test)
        .map(|(key, impact)| Hit::new(world, key, impact, (own.position, motion)))
}

/// Every collider that it meets, once each, nearest first.
pub(crate) fn cast_all(world: &World, area: &Area, motion: Vec2, filter: Filter) -> List<Hit> {
    let mut hits = Vec::new();
    if let Some(own) = area
        .convex
        .as_ref()
        .filter(|_| vec_in_range(motion))
        .map(|piece| piece.shape.at(piece.center, area.facing))
    {
        first_hit(world, &Lane::COLLIDERS, own.bounds(), motion, |key| {
            let impact = filter
                .accepts(world, key)
                .then(|| world.world_shape(key).shape_cast(&own, motion))?;
            hits.extend(
                impact.map(|impact| (Hit::new(world, key, impact, (own.position, motion)), key)),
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

/// The earliest impact that `test` finds among the parts that `bounds` passes on its way by
/// `motion`. The older collider wins a tie, so the tree's shape has no say.
pub(super) fn first_hit(
    world: &World,
    lanes: &[Lane],
    bounds: Rect,
    motion: Vec2,
    mut test: impl FnMut(u32) -> Option<CastHit>,
) -> Option<(u32, CastHit)> {
    let rounding = 0.01 + 1e-6 * (bounds.center().abs() + motion.abs()).max_element();
    let mut sweep =
        RectCast { rect: bounds.expanded(rounding), translation: motion, max_fraction: 1.0 };
    let mut best: Option<(u32, CastHit)> = None;
    let rank = |(key, impact): (u32, CastHit)| (impact.fraction, world.shapes.id(key), key);
    for &lane in lanes {
        world.index.tree().cast(lane, &mut sweep, &mut |key| {
            if let Some(found) = test(key).map(|impact| (key, impact))
                && best.is_none_or(|best| rank(found) < rank(best))
            {
                best = Some(found);
            }
            best.map_or(1.0, |(_, impact)| impact.fraction)
        });
    }
    best
}
