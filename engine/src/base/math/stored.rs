//! Convex shapes as a save holds them.

use serde::{Deserialize, Serialize};

use super::{Convex, Piece, Vec2};

/// No collider's piece reaches further than this from its middle, or has that further from its object.
const MOST: f32 = 4e7;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPiece {
    center: Vec2,
    shape: Shape,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Box {
        size: Vec2,
    },
    /// All within `radius` of the line from `-end` to `end`. Either may be zero.
    Capsule {
        end: Vec2,
        radius: f32,
    },
    Polygon(Vec<Vec2>),
}

impl From<Piece> for StoredPiece {
    fn from(Piece { shape, center }: Piece) -> Self {
        let shape = match shape {
            Convex::Circle(ball) => Shape::Capsule { end: Vec2::ZERO, radius: ball.radius },
            Convex::Box(cuboid) => Shape::Box { size: cuboid.half_extents * 2.0 },
            Convex::Capsule(capsule) => {
                Shape::Capsule { end: capsule.segment.b, radius: capsule.radius }
            }
            Convex::Segment(segment) => Shape::Capsule { end: segment.b, radius: 0.0 },
            Convex::Polygon(polygon) => Shape::Polygon(polygon.points().to_vec()),
        };
        Self { center, shape }
    }
}

impl TryFrom<StoredPiece> for Piece {
    type Error = &'static str;

    fn try_from(StoredPiece { center, shape }: StoredPiece) -> Result<Self, Self::Error> {
        let near = |point: &Vec2| point.abs().cmple(Vec2::splat(MOST)).all();
        let shape = match shape {
            Shape::Box { size } => {
                (near(&size) && size.min_element() > 0.0).then(|| Convex::rect(size))
            }
            Shape::Capsule { end, radius } => {
                let sound =
                    near(&end) && (0.0..=MOST).contains(&radius) && end.length() + radius > 0.0;
                sound.then(|| Convex::capsule(end, radius))
            }
            Shape::Polygon(corners) if corners.len() >= 3 && corners.iter().all(near) => {
                Convex::polygon(corners)
            }
            Shape::Polygon(_) => None,
        };
        let shape = shape
            .filter(|_| near(&center))
            .ok_or("a collider's shape is degenerate, or out of range")?;
        Ok(Self { shape, center })
    }
}
