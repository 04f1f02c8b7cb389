//! A collider, as a game describes it.

use super::ObjectId;
use super::pose::Axes;
use crate::math::{Circle, Quad, Rect, Vec2, are_sane, is_sane};

/// A shape that moves, turns and scales with its object. An object may have several.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    shape: Shape,
    offset: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Circle { radius: f32 },
    Box { size: Vec2 },
}

impl Collider {
    /// A circle around the object's position. Under an uneven scale, it takes the larger factor.
    pub const fn circle(radius: f32) -> Self {
        Self { shape: Shape::Circle { radius }, offset: Vec2::ZERO }
    }

    /// A box of this width and height, centred on the object's position.
    pub const fn rect(size: Vec2) -> Self {
        Self { shape: Shape::Box { size }, offset: Vec2::ZERO }
    }

    /// Moves the shape away from the object's position, in the object's own space.
    #[must_use]
    pub fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// What is wrong with it, if anything.
    pub(super) fn fault(&self) -> Option<&'static str> {
        let positive = |length: f32| is_sane(length) && length > 0.0;
        match self.shape {
            _ if !are_sane(self.offset) => Some("its offset must be finite"),
            Shape::Circle { radius } if !positive(radius) => {
                Some("its radius must be finite and above zero")
            }
            Shape::Box { size } if !(positive(size.x) && positive(size.y)) => {
                Some("its sides must be finite and above zero")
            }
            _ => None,
        }
    }

    /// The shape on an object with these axes at `position`.
    pub(super) fn placed(&self, axes: Axes, position: Vec2) -> PlacedShape {
        match self.shape {
            Shape::Circle { radius } => {
                let center = position + axes.facing.rotate(self.offset * axes.scale);
                PlacedShape::Circle(Circle::new(center, radius * axes.scale.abs().max_element()))
            }
            Shape::Box { size } => {
                let upright = Quad::upright(self.offset - size * 0.5, size);
                PlacedShape::Box(upright.turned(axes.facing, axes.scale).translated(position))
            }
        }
    }
}

/// A collider's shape in the world.
pub(crate) enum PlacedShape {
    Circle(Circle),
    Box(Quad),
}

impl PlacedShape {
    pub(super) fn bounds(&self) -> Rect {
        match self {
            Self::Circle(circle) => circle.bounds(),
            Self::Box(quad) => quad.bounds(),
        }
    }

    pub(super) fn touches(&self, area: Rect) -> bool {
        match self {
            Self::Circle(circle) => circle.touches(area),
            Self::Box(quad) => quad.touches(area),
        }
    }
}

/// Names one collider of one object. Ids compare by object, and then by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ColliderId {
    /// The object that has it.
    pub object: ObjectId,
    /// How many colliders the object had been given before this one.
    pub index: u32,
}
