//! Convex shapes as a save holds them.

use serde::{Deserialize, Serialize};

use super::{Convex, OffsetConvex, Vec2};

/// No collider's piece reaches further than this from its middle, or has that further from its object.
const MAX_EXTENT: f32 = 4e7;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredOffsetConvex {
    center: Vec2,
    shape: StoredConvex,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredConvex {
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

impl From<OffsetConvex> for StoredOffsetConvex {
    fn from(OffsetConvex { shape, center }: OffsetConvex) -> Self {
        let shape = match shape {
            Convex::Circle(ball) => StoredConvex::Capsule { end: Vec2::ZERO, radius: ball.radius },
            Convex::Box(cuboid) => StoredConvex::Box { size: cuboid.half_extents * 2.0 },
            Convex::Capsule(capsule) => {
                StoredConvex::Capsule { end: capsule.segment.b, radius: capsule.radius }
            }
            Convex::Segment(segment) => StoredConvex::Capsule { end: segment.b, radius: 0.0 },
            Convex::Polygon(polygon) => StoredConvex::Polygon(polygon.points().to_vec()),
        };
        Self { center, shape }
    }
}

impl TryFrom<StoredOffsetConvex> for OffsetConvex {
    type Error = &'static str;

    fn try_from(
        StoredOffsetConvex { center, shape }: StoredOffsetConvex,
    ) -> Result<Self, Self::Error> {
        let near = |point: &Vec2| point.abs().cmple(Vec2::splat(MAX_EXTENT)).all();
        let shape = match shape {
            StoredConvex::Box { size } => {
                (near(&size) && size.min_element() > 0.0).then(|| Convex::rect(size))
            }
            StoredConvex::Capsule { end, radius } => {
                let sound = near(&end)
                    && (0.0..=MAX_EXTENT).contains(&radius)
                    && end.length() + radius > 0.0;
                sound.then(|| Convex::capsule(end, radius))
            }
            StoredConvex::Polygon(corners) if corners.len() >= 3 && corners.iter().all(near) => {
                Convex::polygon(corners)
            }
            StoredConvex::Polygon(_) => None,
        };
        let shape = shape
            .filter(|_| near(&center))
            .ok_or("a collider's shape is degenerate, or out of range")?;
        Ok(Self { shape, center })
    }
}
