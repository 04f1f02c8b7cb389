//! A collider, as a game describes it.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::base::error::InvalidValue;
use crate::base::math::{Convex, Layers, OffsetConvex, Vec2, convex_decomposition, weld_points};
use crate::world::ObjectId;

/// The least and greatest size of a shape, in pixels.
const SIZE_RANGE: std::ops::RangeInclusive<f32> = 0.01..=1e7;

const ONLY_FOR_TILES: &str = "Collider::cell has a shape only in a tileset or a tilemap";

type ColliderGeometry = Result<Arc<[OffsetConvex]>, InvalidValue>;

/// A shape that moves, turns and scales with its object. An object may have several.
///
/// It belongs to the [`Body`](crate::Body) of its object, or else to that of the nearest ancestor that has
/// one. With no body it is a wall that nothing can push, though the game may move it.
/// A degenerate one is refused with a warning when it is given to an object.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Collider {
    /// The convex pieces, or the reason why the shape is invalid.
    #[serde(serialize_with = "serialize_pieces", deserialize_with = "deserialize_pieces")]
    pieces: ColliderGeometry,
    pub(in crate::world) offset: Vec2,
    #[serde(rename = "traits")]
    pub(in crate::world) def: ShapeDef,
}

/// All of a [`Collider`] but its shape. Each field is described at the method that sets it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderSettings {
    /// See [`Collider::offset`].
    pub offset: Vec2,
    /// See [`Collider::layers`].
    pub layers: Layers,
    /// See [`Collider::mask`].
    pub mask: Layers,
    /// See [`Collider::friction`].
    pub friction: f32,
    /// See [`Collider::restitution`].
    pub restitution: f32,
    /// See [`Collider::density`].
    pub density: f32,
    /// See [`Collider::sensor`].
    pub sensor: bool,
    /// See [`Collider::one_way`].
    pub one_way: bool,
    /// See [`Collider::crowd`].
    pub crowd: bool,
}

/// A collider's settings, which each of its shapes carries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShapeDef {
    pub(crate) layers: Layers,
    pub(crate) mask: Layers,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) density: f32,
    pub(crate) role: ShapeRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ShapeRole {
    Solid,
    OneWay,
    Sensor,
    Crowd,
}

impl ShapeDef {
    /// Whether each shape is in a layer of the other's mask.
    #[inline]
    pub(crate) fn masks_match(&self, other: &Self) -> bool {
        self.layers.intersects(other.mask) & other.layers.intersects(self.mask)
    }
}

/// Shapes. Sizes run from 0.01 to 1e7 pixels. Under an uneven scale, a radius takes the larger
/// factor.
impl Collider {
    /// A circle around the object's position.
    pub fn circle(radius: f32) -> Self {
        Self::from_convex(
            SIZE_RANGE.contains(&radius),
            "its radius must be from 0.01 to 1e7",
            Convex::circle(radius),
        )
    }

    /// A box of this width and height, centred on the object's position.
    pub fn rect(size: Vec2) -> Self {
        Self::from_convex(
            is_valid_size(size),
            "its sides must be from 0.01 to 1e7",
            Convex::rect(size),
        )
    }

    /// The pill that fills a box of this width and height: upright if that is taller than wide.
    pub fn capsule(size: Vec2) -> Self {
        let shape = Convex::capsule((size - size.min_element()) * 0.5, size.min_element() * 0.5);
        Self::from_convex(is_valid_size(size), "its sides must be from 0.01 to 1e7", shape)
    }

    /// A polygon of up to 1,024 corners, either way round. A concave one is split into convex
    /// pieces, which still count as one collider. Its outline must not cross itself.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self::from_geometry(validate_points(corners).and_then(convex_decomposition))
    }

    /// A line through `points` with no thickness, solid from both sides: for terrain. Repeat the
    /// first point to close it. Things slide over its joins without catching.
    pub fn chain(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::from_geometry(validate_points(points).map(weld_points).and_then(|points| {
            match points.len() {
                0 | 1 => Err(InvalidValue("a chain needs two different points")),
                _ => Ok(points
                    .windows(2)
                    .map(|ends| OffsetConvex::capsule(ends[0], ends[1], 0.0))
                    .collect::<Vec<_>>()),
            }
        }))
    }

    /// A collider for a tile that fills its whole cell, whatever shape the cell has.
    pub fn cell() -> Self {
        Self::from_geometry(Err::<[OffsetConvex; 0], _>(InvalidValue(ONLY_FOR_TILES)))
    }

    pub(in crate::world) fn is_cell(&self) -> bool {
        matches!(self.pieces, Err(InvalidValue(ONLY_FOR_TILES)))
    }

    /// A copy in which the placeholder of [`Self::cell`] is replaced by the geometry of `cell`.
    pub(in crate::world) fn in_cell(&self, cell: impl FnOnce() -> Self) -> Self {
        Self { pieces: if self.is_cell() { cell().pieces } else { self.pieces.clone() }, ..*self }
    }

    /// Whether the two have equal geometry and settings.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let same_pieces = match (&self.pieces, &other.pieces) {
            (Ok(own), Ok(other)) => Arc::ptr_eq(own, other) || own == other,
            (own, other) => own == other,
        };
        same_pieces && (self.offset, self.def) == (other.offset, other.def)
    }

    pub(in crate::world) fn from_pieces(pieces: Vec<OffsetConvex>, def: ShapeDef) -> Self {
        Self { def, ..Self::from_geometry(Ok(pieces)) }
    }

    fn from_convex(is_valid: bool, reason: &'static str, shape: Convex) -> Self {
        Self::from_geometry(if is_valid {
            Ok([OffsetConvex { shape, center: Vec2::ZERO }])
        } else {
            Err(InvalidValue(reason))
        })
    }

    fn from_geometry(pieces: Result<impl Into<Arc<[OffsetConvex]>>, InvalidValue>) -> Self {
        let (layers, mask, role) = (Layers::DEFAULT, Layers::ALL, ShapeRole::Solid);
        let def = ShapeDef { layers, mask, friction: 0.6, restitution: 0.0, density: 1.0, role };
        Self { pieces: pieces.map(Into::into), offset: Vec2::ZERO, def }
    }
}

/// Settings. Of `sensor`, `solid`, `one_way` and `crowd`, the last one given replaces the others.
impl Collider {
    /// Moves the shape away from the object's position, in the object's own space.
    pub fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Sets the layers that it is in. It starts in [`Layers::DEFAULT`].
    pub fn layers(self, layers: Layers) -> Self {
        Self { def: ShapeDef { layers, ..self.def }, ..self }
    }

    /// Sets the layers that it collides with; the default is all. Two colliders collide only if
    /// each is in a layer of the other's mask.
    pub fn mask(self, mask: Layers) -> Self {
        Self { def: ShapeDef { mask, ..self.def }, ..self }
    }

    /// Sets the friction, from 0 for ice; the default is 0.6. A contact uses the geometric mean of
    /// both colliders' values.
    pub fn friction(self, friction: f32) -> Self {
        Self { def: ShapeDef { friction, ..self.def }, ..self }
    }

    /// Sets the fraction of its speed that a bounce keeps; the default is 0. A contact uses the
    /// larger of both colliders' values.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { def: ShapeDef { restitution, ..self.def }, ..self }
    }

    /// Sets the mass of each 16x16 pixels of it; the default is 1.
    pub fn density(self, density: f32) -> Self {
        Self { def: ShapeDef { density, ..self.def }, ..self }
    }

    /// Makes it a sensor, which reports overlaps as contact events and blocks nothing. It has no
    /// mass.
    pub fn sensor(self) -> Self {
        self.with_role(ShapeRole::Sensor)
    }

    /// Makes it block everything that it collides with, as it does by default.
    pub fn solid(self) -> Self {
        self.with_role(ShapeRole::Solid)
    }

    /// Makes it solid only to what lands on it from above.
    pub fn one_way(self) -> Self {
        self.with_role(ShapeRole::OneWay)
    }

    /// Makes a circle a member of a crowd. In every step, overlapping members push each other apart
    /// gently and are pushed out of walls. One that walks into another waits behind it. Members
    /// need no body, and cost far less than bodies do.
    pub fn crowd(self) -> Self {
        self.with_role(ShapeRole::Crowd)
    }

    /// What the calls above have set.
    pub fn settings(&self) -> ColliderSettings {
        let ShapeDef { layers, mask, friction, restitution, density, role } = self.def;
        let [sensor, one_way, crowd] =
            [ShapeRole::Sensor, ShapeRole::OneWay, ShapeRole::Crowd].map(|one| role == one);
        ColliderSettings {
            offset: self.offset,
            layers,
            mask,
            friction,
            restitution,
            density,
            sensor,
            one_way,
            crowd,
        }
    }

    /// The collider with `offset` added to its own.
    pub(crate) fn translated(self, offset: Vec2) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    fn with_role(self, role: ShapeRole) -> Self {
        Self { def: ShapeDef { role, ..self.def }, ..self }
    }

    /// Validates the collider, and returns its convex pieces without the offset.
    pub(crate) fn pieces(&self) -> Result<&[OffsetConvex], InvalidValue> {
        let ShapeDef { friction, restitution, density, role, .. } = self.def;
        let pieces = self.pieces.as_deref().map_err(|reason| *reason)?;
        if !self.offset.abs().cmple(Vec2::splat(*SIZE_RANGE.end())).all() {
            Err(InvalidValue("its offset must be finite and within ±1e7"))
        } else if ![friction, restitution, density].iter().all(|value| (0.0..=1e6).contains(value))
        {
            Err(InvalidValue("its friction, restitution and density must be from 0 to 1e6"))
        } else if role == ShapeRole::Crowd && !matches!(pieces[0].shape, Convex::Circle(_)) {
            Err(InvalidValue("only a circle can be one of a crowd"))
        } else {
            Ok(pieces)
        }
    }
}

/// A [`Collider::cell`] is stored as an empty list.
fn serialize_pieces<S: Serializer>(pieces: &ColliderGeometry, to: S) -> Result<S::Ok, S::Error> {
    match pieces {
        Ok(pieces) => pieces[..].serialize(to),
        Err(InvalidValue(ONLY_FOR_TILES)) => [(); 0].serialize(to),
        Err(reason) => Err(ser::Error::custom(format_args!("a collider is faulty: {reason}"))),
    }
}

fn deserialize_pieces<'de, D: Deserializer<'de>>(from: D) -> Result<ColliderGeometry, D::Error> {
    let pieces = Vec::deserialize(from)?;
    Ok(if pieces.is_empty() { Err(InvalidValue(ONLY_FOR_TILES)) } else { Ok(pieces.into()) })
}

fn is_valid_size(size: Vec2) -> bool {
    SIZE_RANGE.contains(&size.x) && SIZE_RANGE.contains(&size.y)
}

fn validate_points(points: impl IntoIterator<Item = Vec2>) -> Result<Vec<Vec2>, InvalidValue> {
    let checked =
        |point: Vec2| point.abs().cmple(Vec2::splat(*SIZE_RANGE.end())).all().then_some(point);
    points
        .into_iter()
        .map(checked)
        .collect::<Option<_>>()
        .ok_or(InvalidValue("its points must be finite and within ±1e7"))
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
