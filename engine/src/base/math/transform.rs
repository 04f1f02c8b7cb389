//! Position, rotation and scale.

use serde::{Deserialize, Serialize};

use super::{MAX_MAGNITUDE, Vec2, clamp_to_range, direction, is_in_range, vec_in_range};

/// A position, a rotation and a scale. The scale applies first, then the rotation.
///
/// A transform cannot hold a shear. Under a parent that is stretched along one axis only, a rotated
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

    /// Transforms a point from this transform's local space to world space.
    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.position + direction(self.rotation).rotate(local * self.scale)
    }

    /// The inverse of [`Self::to_world`], or `None` where a scale of zero leaves no answer.
    pub fn to_local(&self, world: Vec2) -> Option<Vec2> {
        let local = direction(-self.rotation).rotate(world - self.position) / self.scale;
        local.is_finite().then_some(local)
    }

    /// The world transform of a child whose local transform is `local`, clamped to the engine's
    /// number range.
    pub(crate) fn child_to_world(&self, local: Self) -> Self {
        Self {
            position: clamp_to_range(self.to_world(local.position)),
            rotation: (self.rotation + self.handedness() * local.rotation)
                .clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE),
            scale: clamp_to_range(self.scale * local.scale),
        }
    }

    /// The inverse of [`Self::child_to_world`], or `None` if the scale is too near zero.
    pub(crate) fn world_to_child(&self, world: Self) -> Option<Self> {
        let local = Self {
            position: self.to_local(world.position)?,
            rotation: self.handedness() * (world.rotation - self.rotation),
            scale: world.scale / self.scale,
        };
        local.is_in_range().then_some(local)
    }

    /// -1 for a mirror image, in which children turn the other way; otherwise 1.
    pub(crate) fn handedness(&self) -> f32 {
        self.scale.x.signum() * self.scale.y.signum()
    }

    pub(crate) fn is_in_range(&self) -> bool {
        vec_in_range(self.position) && is_in_range(self.rotation) && vec_in_range(self.scale)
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
