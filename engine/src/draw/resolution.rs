//! Fitting the game's screen into a window.

use serde::{Deserialize, Deserializer, Serialize};

#[cfg(feature = "app")]
use crate::base::math::Rect;
use crate::base::math::{UVec2, Vec2, uvec2};

/// A fixed size for the game's screen, whatever the window's. It is enlarged by the greatest whole
/// number that fits, and the rest of the window is black. Text, shapes and turned sprites are still
/// drawn with all of the window's pixels.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// game.set_resolution(Resolution::new(320, 180));
/// assert_eq!(game.camera_bounds().size(), vec2(320.0, 180.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Resolution {
    #[serde(deserialize_with = "at_least_one_pixel")]
    size: UVec2,
    integer_scale: bool,
}

fn at_least_one_pixel<'de, D: Deserializer<'de>>(deserializer: D) -> Result<UVec2, D::Error> {
    Ok(UVec2::deserialize(deserializer)?.max(UVec2::ONE))
}

impl Resolution {
    /// A screen of this many pixels. A side of 0 counts as 1.
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: uvec2(width, height).max(UVec2::ONE), integer_scale: true }
    }

    /// Enlarges it as far as it goes, and not only by whole numbers: for art that is not pixel art.
    pub fn fractional(self) -> Self {
        Self { integer_scale: false, ..self }
    }

    /// The width and height.
    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

/// The scale and the letterbox with which the game's screen is shown in a window or a render
/// target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg(feature = "app")]
pub(crate) struct ScreenFit {
    /// The target's size, and the screen's corner in it, in physical pixels.
    pub(crate) target: Vec2,
    pub(crate) corner: Vec2,
    /// Physical pixels per pixel of the screen.
    pub(crate) scale: f32,
    pub(crate) size: Vec2,
}

#[cfg(feature = "app")]
impl ScreenFit {
    pub(crate) fn new(resolution: Option<Resolution>, target: UVec2, scale_factor: f32) -> Self {
        let target = target.as_vec2();
        let Some(resolution) = resolution else {
            return Self {
                target,
                corner: Vec2::ZERO,
                scale: scale_factor,
                size: target / scale_factor,
            };
        };
        let size = resolution.size();
        let max_scale = (target / size).min_element();
        let scale = if resolution.integer_scale && max_scale >= 1.0 {
            max_scale.floor()
        } else {
            max_scale
        };
        Self {
            target,
            corner: ((target - size * scale) / 2.0).floor().max(Vec2::ZERO),
            scale,
            size,
        }
    }

    pub(crate) fn to_screen(self, physical: Vec2) -> Vec2 {
        (physical - self.corner) / self.scale
    }

    pub(crate) fn to_physical(self, point: Vec2) -> Vec2 {
        self.corner + point * self.scale
    }

    pub(crate) fn whole_screen(self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.size }
    }
}
