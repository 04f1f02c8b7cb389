//! The shapes of a map's objects.

use std::f32::consts::TAU;

use crate::base::math::{Color, Rect, Vec2, direction};

/// The corners of the polygon that stands for an ellipse.
const ELLIPSE_SEGMENTS: u16 = 16;

/// A map object's outline, around its position and before its rotation.
///
/// On an isometric map, shapes are as they are seen, so rectangles and ellipses there are polygons.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The position itself.
    #[default]
    Point,
    /// A rectangle, a tile or an entity.
    Rect(Rect),
    /// The ellipse that fills a rectangle.
    Ellipse(Rect),
    /// The pill that fills a rectangle.
    Capsule(Rect),
    /// A closed outline.
    Polygon(Vec<Vec2>),
    /// An open one.
    Polyline(Vec<Vec2>),
    /// A text in a rectangle.
    Text(TextBox),
}

/// Tiled's text object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextBox {
    /// The rectangle.
    pub area: Rect,
    /// What it says.
    pub string: String,
    /// In pixels to the em.
    pub size: f32,
    /// Its colour.
    pub color: Color,
    /// Whether it is bold.
    pub bold: bool,
    /// Whether lines break at the rectangle's edge.
    pub wrap: bool,
    /// Where it sits in the rectangle, from (0, 0) at the top left to (1, 1).
    pub anchor: Vec2,
}

impl Shape {
    /// Its corners in order. An ellipse has sixteen, and a capsule or a text those of its rectangle.
    pub fn points(&self) -> Vec<Vec2> {
        match self {
            Self::Point => vec![Vec2::ZERO],
            Self::Rect(area) | Self::Capsule(area) | Self::Text(TextBox { area, .. }) => {
                area.corners().into()
            }
            Self::Ellipse(area) => (0..ELLIPSE_SEGMENTS)
                .map(|corner| direction(f32::from(corner) * TAU / f32::from(ELLIPSE_SEGMENTS)))
                .map(|unit| area.center() + unit * area.size() * 0.5)
                .collect(),
            Self::Polygon(points) | Self::Polyline(points) => points.clone(),
        }
    }

    /// Applies the linear `map`. A shape that it rotates or shears becomes a polygon.
    pub(crate) fn transformed(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        let points = self.points().into_iter().map(&map).collect();
        let axis_aligned = map(Vec2::X).y == 0.0 && map(Vec2::Y).x == 0.0;
        let moved = |area: &Rect| Rect::from_corners(map(area.min), map(area.max));
        match self {
            Self::Point | Self::Text(_) => self.clone(),
            Self::Rect(area) if axis_aligned => Self::Rect(moved(area)),
            Self::Ellipse(area) if axis_aligned => Self::Ellipse(moved(area)),
            Self::Capsule(area) if axis_aligned => Self::Capsule(moved(area)),
            Self::Polyline(_) => Self::Polyline(points),
            _ => Self::Polygon(points),
        }
    }
}
