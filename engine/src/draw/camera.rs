//! The view onto the world.

use serde::{Deserialize, Serialize};

use crate::base::math::{
    Quad, Rect, Vec2, direction, is_in_range, lerp_exact, vec_in_range, wrap_angle,
};

/// Where the screen looks. Screen points are logical pixels from its top left corner.
///
/// ```
/// # use quadrille::prelude::*;
/// let camera = Camera::at(vec2(100.0, 0.0)).zoom(2.0);
/// assert_eq!(camera.screen_to_world(Vec2::ZERO, vec2(400.0, 200.0)), vec2(0.0, -50.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world in the middle of the screen.
    pub center: Vec2,
    /// Screen pixels per world pixel, from a millionth to a million.
    pub zoom: f32,
    /// Radians clockwise. The world seems to turn the other way.
    pub rotation: f32,
}

impl Camera {
    /// An upright camera at zoom 1.
    pub const fn at(center: Vec2) -> Self {
        Self { center, zoom: 1.0, rotation: 0.0 }
    }

    /// Sets the centre.
    #[must_use]
    pub const fn center(self, center: Vec2) -> Self {
        Self { center, ..self }
    }

    /// Sets the zoom.
    #[must_use]
    pub const fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets the rotation.
    #[must_use]
    pub const fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// The point of the world that a screen of `screen_size` shows at `point`.
    pub fn screen_to_world(&self, point: Vec2, screen_size: Vec2) -> Vec2 {
        self.center + direction(self.rotation).rotate((point - screen_size * 0.5) / self.zoom)
    }

    /// The inverse of [`Self::screen_to_world`].
    pub fn world_to_screen(&self, point: Vec2, screen_size: Vec2) -> Vec2 {
        direction(-self.rotation).rotate(point - self.center) * self.zoom + screen_size * 0.5
    }

    /// The smallest rectangle of the world that holds all of a screen of `screen_size`.
    pub fn bounds(&self, screen_size: Vec2) -> Rect {
        self.outline(screen_size).bounds()
    }

    pub(crate) fn outline(&self, screen_size: Vec2) -> Quad {
        let size = screen_size / self.zoom;
        Quad::axis_aligned(size * -0.5, size)
            .scaled_and_rotated(direction(self.rotation), Vec2::ONE)
            .translated(self.center)
    }

    /// The camera at the fraction `t` of the way to `to`, turning the short way round.
    pub(crate) fn interpolate(&self, to: Self, t: f32) -> Self {
        let behind = wrap_angle(self.rotation - to.rotation);
        Self {
            center: lerp_exact(self.center, to.center, t),
            zoom: (to.zoom + (self.zoom - to.zoom) * (1.0 - t)).max(self.zoom.min(to.zoom)),
            rotation: to.rotation + behind * (1.0 - t),
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        vec_in_range(self.center) && is_in_range(self.rotation) && (1e-6..=1e6).contains(&self.zoom)
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}
