//! Position, rotation and scale.

use serde::{Deserialize, Serialize};

use super::{LIMIT, Vec2, are_sane, direction, is_sane, limited};

/// A pose: scale first, then rotation, then position.
///
/// A transform cannot hold a shear. Under a parent that is stretched along one axis only, a turned
/// child is put in the right place and stretched along its own axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// In pixels; y points down.
    pub position: Vec2,
    /// In radians, clockwise on the screen.
    pub rotation: f32,
    /// 1 is the natural size. A negative scale mirrors.
    pub scale: Vec2,
}

impl Transform {
    /// At the origin, upright and of natural size.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// Upright and of natural size, at `position`.
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: 0.0, scale: Vec2::ONE }
    }

    /// Where a point given in this transform's own space lies outside it.
    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.position + direction(self.rotation).rotate(local * self.scale)
    }

    /// The inverse of [`Self::to_world`], or `None` where a scale of zero leaves no answer.
    pub fn to_local(&self, world: Vec2) -> Option<Vec2> {
        let local = direction(-self.rotation).rotate(world - self.position) / self.scale;
        local.is_finite().then_some(local)
    }

    /// The world pose of a child with the pose `local`, held within the engine's number range.
    pub(crate) fn of_child(&self, local: Self) -> Self {
        Self {
            position: limited(self.to_world(local.position)),
            rotation: (self.rotation + self.handedness() * local.rotation).clamp(-LIMIT, LIMIT),
            scale: limited(self.scale * local.scale),
        }
    }

    /// The inverse of [`Self::of_child`], or `None` where the scale is too near zero.
    pub(crate) fn as_child(&self, world: Self) -> Option<Self> {
        let local = Self {
            position: self.to_local(world.position)?,
            rotation: self.handedness() * (world.rotation - self.rotation),
            scale: world.scale / self.scale,
        };
        local.is_sane().then_some(local)
    }

    /// -1 for a mirror image, in which children turn the other way; otherwise 1.
    pub(crate) fn handedness(&self) -> f32 {
        self.scale.x.signum() * self.scale.y.signum()
    }

    pub(crate) fn is_sane(&self) -> bool {
        are_sane(self.position) && is_sane(self.rotation) && are_sane(self.scale)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec2> for Transform {
    fn from(position: Vec2) -> Self {
        Self::at(position)
    }
}
