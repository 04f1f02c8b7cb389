//! Convex shapes as a save holds them.

use serde::{Deserialize, Serialize};

use super::shape::{Convex, OffsetConvex};
use crate::base::error::InvalidValue;
use crate::base::math::Vec2;

/// No valid shape has a larger extent, or a larger offset from its object, in pixels.
const MAX_EXTENT: f32 = 4e7;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct StoredOffsetConvex {
    center: Vec2,
    shape: StoredConvex,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredConvex {
    Box {
        size: Vec2,
    },
    /// Every point within `radius` of the segment from `-end` to `end`. Either may be zero.
    Capsule {
        end: Vec2,
        radius: f32,
    },
    Polygon(Vec<Vec2>),
}

/// Two shapes are equal if they are stored alike.
impl PartialEq for OffsetConvex {
    fn eq(&self, other: &Self) -> bool {
        StoredOffsetConvex::from(self.clone()) == StoredOffsetConvex::from(other.clone())
    }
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
    type Error = InvalidValue;

    fn try_from(
        StoredOffsetConvex { center, shape }: StoredOffsetConvex,
    ) -> Result<Self, Self::Error> {
        let in_range = |point: &Vec2| point.abs().cmple(Vec2::splat(MAX_EXTENT)).all();
        let shape = match shape {
            StoredConvex::Box { size } => {
                (in_range(&size) && size.min_element() > 0.0).then(|| Convex::rect(size))
            }
            StoredConvex::Capsule { end, radius } => {
                let is_valid = in_range(&end)
                    && (0.0..=MAX_EXTENT).contains(&radius)
                    && end.length() + radius > 0.0;
                is_valid.then(|| Convex::capsule(end, radius))
            }
            StoredConvex::Polygon(corners)
                if corners.len() >= 3 && corners.iter().all(in_range) =>
            {
                Convex::polygon(corners)
            }
            StoredConvex::Polygon(_) => None,
        };
        let shape = shape
            .filter(|_| in_range(&center))
            .ok_or(InvalidValue("a collider's shape is degenerate, or out of range"))?;
        Ok(Self { shape, center })
    }
}
