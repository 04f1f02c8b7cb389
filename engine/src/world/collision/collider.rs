//! A collider, as a game describes it.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::base::math::{Convex, Layers, Piece, Vec2, convex_pieces, welded};
use crate::world::ObjectId;

/// The least and greatest size of a shape, in pixels.
const SIZES: std::ops::RangeInclusive<f32> = 0.01..=1e7;

const ONLY_FOR_TILES: &str = "Collider::cell has a shape only in a tileset or a tilemap";

type Pieces = Result<Arc<[Piece]>, &'static str>;

/// A shape that moves, turns and scales with its object. An object may have several.
///
/// On an object with no [`Body`](crate::Body) it is a wall that nothing can push, though the game
/// may move it. A degenerate one is refused with a warning when it is given to an object.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Collider {
    /// Or what is wrong with the shape.
    #[serde(serialize_with = "write_pieces", deserialize_with = "read_pieces")]
    pieces: Pieces,
    pub(in crate::world) offset: Vec2,
    pub(in crate::world) traits: Traits,
}

/// All of a collider but its shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Traits {
    pub(crate) layers: Layers,
    pub(crate) mask: Layers,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) density: f32,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Solid,
    OneWay,
    Sensor,
    Crowd,
}

impl Traits {
    /// Whether each is in a layer that the other's mask names.
    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.layers.intersects(other.mask) & other.layers.intersects(self.mask)
    }
}

/// Shapes. Sizes run from 0.01 to 1e7 pixels. Under an uneven scale, a radius takes the larger factor.
impl Collider {
    /// A circle around the object's position.
    pub fn circle(radius: f32) -> Self {
        Self::simple(
            SIZES.contains(&radius),
            "its radius must be from 0.01 to 1e7",
            Convex::circle(radius),
        )
    }

    /// A box of this width and height, centred on the object's position.
    pub fn rect(size: Vec2) -> Self {
        Self::simple(are_sizes(size), "its sides must be from 0.01 to 1e7", Convex::rect(size))
    }

    /// The pill that fills a box of this width and height: upright if that is taller than wide.
    pub fn capsule(size: Vec2) -> Self {
        let shape = Convex::capsule((size - size.min_element()) * 0.5, size.min_element() * 0.5);
        Self::simple(are_sizes(size), "its sides must be from 0.01 to 1e7", shape)
    }

    /// A polygon of up to 1,024 corners, either way round. A concave one is split into convex
    /// pieces, which still count as one collider. Its outline must not cross itself.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::of(in_range(corners).and_then(convex_pieces))
    }

    /// A line through `points` with no thickness, solid from both sides: for terrain. Repeat the
    /// first point to close it. Things slide over its joins without catching.
    pub fn chain(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::of(in_range(points).map(welded).and_then(|points| {
            match points.len() {
                0 | 1 => Err("a chain needs two different points"),
                _ => Ok(points
                    .windows(2)
                    .map(|ends| Piece::capsule(ends[0], ends[1], 0.0))
                    .collect::<Vec<_>>()),
            }
        }))
    }

    /// For a tile: all of its cell, whatever shape that has.
    pub fn cell() -> Self {
        Self::of(Err::<[Piece; 0], _>(ONLY_FOR_TILES))
    }

    pub(in crate::world) fn is_cell(&self) -> bool {
        matches!(self.pieces, Err(ONLY_FOR_TILES))
    }

    /// Itself, with the shape of `cell` if it is to fill one.
    pub(in crate::world) fn in_cell(&self, cell: impl FnOnce() -> Self) -> Self {
        Self { pieces: if self.is_cell() { cell().pieces } else { self.pieces.clone() }, ..*self }
    }

    /// Whether the two are clones of one.
    pub(in crate::world) fn is(&self, other: &Self) -> bool {
        let shape =
            |collider: &Self| collider.pieces.as_ref().map(Arc::as_ptr).map_err(|fault| *fault);
        (shape(self), self.offset, self.traits) == (shape(other), other.offset, other.traits)
    }

    pub(in crate::world) fn of_pieces(pieces: Vec<Piece>, traits: Traits) -> Self {
        Self { traits, ..Self::of(Ok(pieces)) }
    }

    fn simple(sound: bool, fault: &'static str, shape: Convex) -> Self {
        Self::of(if sound { Ok([Piece { shape, center: Vec2::ZERO }]) } else { Err(fault) })
    }

    fn of(pieces: Result<impl Into<Arc<[Piece]>>, &'static str>) -> Self {
        let (layers, mask, role) = (Layers::DEFAULT, Layers::ALL, Role::Solid);
        let traits = Traits { layers, mask, friction: 0.6, restitution: 0.0, density: 1.0, role };
        Self { pieces: pieces.map(Into::into), offset: Vec2::ZERO, traits }
    }
}

/// Settings. Of `sensor`, `one_way` and `crowd`, the last one called holds.
/// Settings. Of `sensor`, `one_way` and `crowd`, the last one given replaces the others.
impl Collider {
    /// Moves the shape away from the object's position, in the object's own space.
    pub fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Sets the layers that it is in. It starts in [`Layers::DEFAULT`].
    pub fn layers(self, layers: Layers) -> Self {
        Self { traits: Traits { layers, ..self.traits }, ..self }
    }

    /// Sets the layers that it meets: at first, all. Two colliders meet only if both agree.
    pub fn mask(self, mask: Layers) -> Self {
        Self { traits: Traits { mask, ..self.traits }, ..self }
    }

    /// Sets the friction, from 0 for ice; the default is 0.6. A contact has the geometric mean.
    pub fn friction(self, friction: f32) -> Self {
        Self { traits: Traits { friction, ..self.traits }, ..self }
    }

    /// Sets the share of its speed that a bounce keeps; the default is 0. A contact has the larger.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { traits: Traits { restitution, ..self.traits }, ..self }
    }

    /// Sets the mass of each 16x16 pixels of it; the default is 1.
    pub fn density(self, density: f32) -> Self {
        Self { traits: Traits { density, ..self.traits }, ..self }
    }

    /// Makes it report what overlaps it, as contact events, and stop nothing. It has no mass.
    pub fn sensor(self) -> Self {
        self.role(Role::Sensor)
    }

    /// Makes it solid only to what lands on it from above.
    pub fn one_way(self) -> Self {
        self.role(Role::OneWay)
    }

    /// Makes a circle one of a crowd. In every step, members that overlap are eased apart and
    /// pushed out of walls, and one that walks into another waits behind it. They need no body, and cost far less than one.
    pub fn crowd(self) -> Self {
        self.role(Role::Crowd)
    }

    /// With `by` added to its offset.
    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    fn role(self, role: Role) -> Self {
        Self { traits: Traits { role, ..self.traits }, ..self }
    }

    /// Its convex pieces, before the offset, or what is wrong with it.
    pub(crate) fn pieces(&self) -> Result<&[Piece], &'static str> {
        let Traits { friction, restitution, density, role, .. } = self.traits;
        let pieces = self.pieces.as_deref().map_err(|fault| *fault)?;
        if !self.offset.abs().cmple(Vec2::splat(*SIZES.end())).all() {
            Err("its offset must be finite and within ±1e7")
        } else if ![friction, restitution, density].iter().all(|value| (0.0..=1e6).contains(value))
        {
            Err("its friction, restitution and density must be from 0 to 1e6")
        } else if role == Role::Crowd && !matches!(pieces[0].shape, Convex::Circle(_)) {
            Err("only a circle can be one of a crowd")
        } else {
            Ok(pieces)
        }
    }
}

/// One that fills a cell has none.
fn write_pieces<S: Serializer>(pieces: &Pieces, to: S) -> Result<S::Ok, S::Error> {
    match pieces {
        Ok(pieces) => pieces[..].serialize(to),
        Err(ONLY_FOR_TILES) => [(); 0].serialize(to),
        Err(fault) => Err(ser::Error::custom(format_args!("a collider is faulty: {fault}"))),
    }
}

fn read_pieces<'de, D: Deserializer<'de>>(from: D) -> Result<Pieces, D::Error> {
    let pieces = Vec::deserialize(from)?;
    Ok(if pieces.is_empty() { Err(ONLY_FOR_TILES) } else { Ok(pieces.into()) })
}

fn are_sizes(size: Vec2) -> bool {
    SIZES.contains(&size.x) && SIZES.contains(&size.y)
}

fn in_range(points: impl IntoIterator<Item = Vec2>) -> Result<Vec<Vec2>, &'static str> {
    let checked = |point: Vec2| point.abs().cmple(Vec2::splat(*SIZES.end())).all().then_some(point);
    points
        .into_iter()
        .map(checked)
        .collect::<Option<_>>()
        .ok_or("its points must be finite and within ±1e7")
}

/// Names one collider of one object. Ids compare by object, and then by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ColliderId {
    /// The object that has it.
    pub object: ObjectId,
    /// How many colliders the object had been given before this one.
    pub index: u32,
}
