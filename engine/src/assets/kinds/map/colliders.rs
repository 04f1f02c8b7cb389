//! Making colliders from a map's shapes and custom properties.

use crate::assets::{Properties, Shape};
use crate::base::math::{Rect, Vec2};
use crate::world::Collider;

/// Whether the properties ask for a collider or forbid one. It is `None` if they do not say.
pub(crate) fn is_solid(properties: &Properties) -> Option<bool> {
    let implies_solid =
        ["one_way", "sensor"].iter().any(|name| properties.bool(name) == Some(true));
    implies_solid.then_some(true).or(properties.bool("solid")).or(properties.bool("collides"))
}

/// Applies the `one_way`, `sensor`, `friction` and `restitution` properties to a collider.
pub(crate) fn with_properties(mut collider: Collider, properties: &Properties) -> Collider {
    if properties.bool("one_way") == Some(true) {
        collider = collider.one_way();
    }
    if properties.bool("sensor") == Some(true) {
        collider = collider.sensor();
    }
    if let Some(friction) = properties.float("friction") {
        collider = collider.friction(friction);
    }
    properties.float("restitution").into_iter().fold(collider, Collider::restitution)
}

/// The collider of a shape whose own origin is at `origin`. A point has none, nor has a box with no area.
pub(crate) fn collider_from_shape(shape: &Shape, origin: Vec2) -> Option<Collider> {
    let fit = |area: &Rect, make: fn(Vec2) -> Collider| {
        (area.size().min_element() > 0.0).then(|| make(area.size()).offset(origin + area.center()))
    };
    match shape {
        Shape::Point => None,
        Shape::Rect(area) => fit(area, Collider::rect),
        Shape::Capsule(area) => fit(area, Collider::capsule),
        Shape::Ellipse(area) if area.size().x == area.size().y => {
            fit(area, |size| Collider::circle(size.x / 2.0))
        }
        Shape::Polyline(points) => Some(Collider::chain(points.iter().copied()).offset(origin)),
        _ => Some(Collider::polygon(shape.points()).offset(origin)),
    }
}
