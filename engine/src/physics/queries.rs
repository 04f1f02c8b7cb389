//! Asking what is at a point, in an area, nearest, or along a path.

use serde::{Deserialize, Serialize};

use crate::base::math::{
    Circle, IVec2, Impact, LIMIT, Layers, Piece, Rect, Vec2, are_sane, direction, is_sane,
};
use crate::quadtree::{Lane, Sweep};
use crate::world::{ColliderId, List, ObjectId, Role, World};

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
    pub(super) fn sees(&self, world: &World, key: u32) -> bool {
        let traits = &world.parts.part(key).traits;
        traits.layers.intersects(self.layers)
            && (self.sensors || traits.role != Role::Sensor)
            && self.except != Some(world.parts.id(key).object)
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
    piece: Option<Piece>,
    facing: Vec2,
}

impl Area {
    /// All within `radius` of the line between two points.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        let sound = are_sane(from) && are_sane(to) && is_sane(radius) && radius >= 0.0;
        Self { piece: sound.then(|| Piece::capsule(from, to, radius)), facing: Vec2::X }
    }

    /// Turned clockwise about its own middle.
    #[must_use]
    pub fn rotated(self, angle: f32) -> Self {
        Self {
            piece: self.piece.filter(|_| is_sane(angle)),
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
        let sound = are_sane(rect.min) && are_sane(rect.max) && rect.min.cmple(rect.max).all();
        Self { piece: sound.then(|| Piece::rect(rect)), facing: Vec2::X }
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
        Impact { fraction, point, normal }: Impact,
        (from, motion): (Vec2, Vec2),
    ) -> Self {
        let (distance, cell) =
            (fraction * motion.length(), world.cell_of_part(key, || from + motion * fraction));
        Self { collider: world.parts.id(key), point, normal, distance, cell }
    }
}

/// Visits each part that touches `area`, in no set order.
pub(crate) fn overlapping(
    world: &World,
    area: &Area,
    filter: Filter,
    mut visit: impl FnMut(ColliderId),
) {
    let Some(own) = area.piece.as_ref().map(|piece| piece.shape.at(piece.center, area.facing))
    else {
        return;
    };
    for lane in Lane::COLLIDERS {
        world.index.candidates(lane, own.bounds(), |key| {
            if filter.sees(world, key) && world.placed_part(key).touches(&own) {
                visit(world.parts.id(key));
            }
        });
    }
}

/// Visits the object of each part that touches one of `id`'s and may meet it, in no set order.
pub(crate) fn touching(world: &World, id: ObjectId, mut visit: impl FnMut(ObjectId)) {
    let Some(slot) = world.slot_of(id).filter(|_| world.is_enabled(id)) else { return };
    for own in world.parts.keys_of(slot) {
        let (placed, traits) = (world.placed_part(own), &world.parts.part(own).traits);
        for lane in Lane::COLLIDERS {
            world.index.candidates(lane, placed.bounds(), |key| {
                let other = world.parts.id(key).object;
                if other != id
                    && traits.meets(&world.parts.part(key).traits)
                    && !world.are_in_line(slot, other.slot())
                    && world.placed_part(key).touches(&placed)
                {
                    visit(other);
                }
            });
        }
    }
}

/// Looks in a square that doubles, so that it costs what is near the answer.
pub(crate) fn nearest(world: &World, from: Vec2, within: f32, filter: Filter) -> Option<Hit> {
    if !(are_sane(from) && within >= 0.0) {
        return None;
    }
    let (within, mut reach) = (within.min(4.0 * LIMIT), 32_f32);
    loop {
        reach = reach.min(within);
        let mut best: Option<(f32, ColliderId, u32, Vec2)> = None;
        for lane in Lane::COLLIDERS {
            world.index.candidates(lane, Circle::new(from, reach).bounds(), |key| {
                if filter.sees(world, key) {
                    let point = world.placed_part(key).nearest_to(from);
                    let found = (point.distance(from), world.parts.id(key), key, point);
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
                cell: world.cell_of_part(key, || from),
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
        .piece
        .as_ref()
        .filter(|_| are_sane(motion))
        .map(|piece| piece.shape.at(piece.center, area.facing))?;
    let test =
        |key| filter.sees(world, key).then(|| world.placed_part(key).hit_by(&own, motion))?;
    first_impact(world, &Lane::COLLIDERS, own.bounds(), motion, test)
        .map(|(key, impact)| Hit::new(world, key, impact, (own.position, motion)))
}

/// Every collider that it meets, once each, nearest first.
pub(crate) fn cast_all(world: &World, area: &Area, motion: Vec2, filter: Filter) -> List<Hit> {
    let mut hits = Vec::new();
    if let Some(own) = area
        .piece
        .as_ref()
        .filter(|_| are_sane(motion))
        .map(|piece| piece.shape.at(piece.center, area.facing))
    {
        first_impact(world, &Lane::COLLIDERS, own.bounds(), motion, |key| {
            let impact =
                filter.sees(world, key).then(|| world.placed_part(key).hit_by(&own, motion))?;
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
    List::in_order(hits.into_iter().map(|(hit, _)| hit).collect())
}

/// The earliest impact that `test` finds among the parts that `bounds` passes on its way by
/// `motion`. The older collider wins a tie, so the tree's shape has no say.
pub(super) fn first_impact(
    world: &World,
    lanes: &[Lane],
    bounds: Rect,
    motion: Vec2,
    mut test: impl FnMut(u32) -> Option<Impact>,
) -> Option<(u32, Impact)> {
    let rounding = 0.01 + 1e-6 * (bounds.center().abs() + motion.abs()).max_element();
    let mut sweep = Sweep { rect: bounds.expanded(rounding), motion, limit: 1.0 };
    let mut best: Option<(u32, Impact)> = None;
    let rank = |(key, impact): (u32, Impact)| (impact.fraction, world.parts.id(key), key);
    for &lane in lanes {
        world.index.tree().sweep(lane, &mut sweep, &mut |key| {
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
