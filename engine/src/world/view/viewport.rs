//! Viewports: cameras with a part of the screen each.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::error::InvalidValue;
use crate::base::macros::setters;
use crate::base::math::{Color, Rect, Vec2, snap_to_pixel};
use crate::draw::{Camera, RenderTarget};
use crate::world::Follow;

/// The most viewports in a scene, the main one included.
pub(in crate::world) const MAX_VIEWPORTS: usize = 8;

/// A handle to a viewport of the scene that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ViewportId(pub(crate) u64);

impl ViewportId {
    /// The one that every scene starts with, and whose camera is "the camera".
    pub const MAIN: Self = Self(0);
}

/// A part of the screen that shows the world through a camera: half of a split screen, or a
/// minimap. Each is one more draw call, in front of those added before it.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// let [one, two] = [-500.0, 500.0].map(|x| game.spawn(Object::at(vec2(x, 0.0))));
/// game.edit_viewport(ViewportId::MAIN, |left| *left = Viewport::new(Rect::new(0.0, 0.0, 0.5, 1.0)).follow(Follow::new(one)));
/// game.add_viewport(Viewport::new(Rect::new(0.5, 0.0, 0.5, 1.0)).follow(Follow::new(two)))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Viewport {
    /// Its part of the screen, in fractions from (0, 0) at the top left to (1, 1) at the bottom
    /// right.
    pub area: Rect,
    /// What it looks at.
    pub camera: Camera,
    /// What moves its camera, if not the game.
    pub follow: Option<Follow>,
    /// The colour behind everything in it, or `None` for the scene's.
    pub background: Option<Color>,
    /// The lowest layer that it shows.
    pub min_layer: i16,
    /// The highest layer that it shows.
    pub max_layer: i16,
    /// A render target to draw to instead of the screen. `area` and screen points then refer to the
    /// target.
    #[serde(default)]
    pub target: Option<RenderTarget>,
}

impl Default for Viewport {
    /// All of the screen.
    fn default() -> Self {
        Self::new(Rect::new(0.0, 0.0, 1.0, 1.0))
    }
}

impl Viewport {
    /// Shows every layer in `area`, through a camera at the origin.
    pub const fn new(area: Rect) -> Self {
        Self {
            area,
            camera: Camera::at(Vec2::ZERO),
            follow: None,
            background: None,
            min_layer: i16::MIN,
            max_layer: i16::MAX,
            target: None,
        }
    }

    setters! {
        camera: Camera,
        follow: Follow,
        background: Color,
        target: RenderTarget,
    }

    /// Shows only these layers.
    #[must_use]
    pub fn sprite_layers(self, layers: RangeInclusive<i16>) -> Self {
        Self { min_layer: *layers.start(), max_layer: *layers.end(), ..self }
    }

    /// The part of a screen of `screen_size` that it covers. Edges inside the screen lie on whole
    /// pixels.
    pub fn screen_area(&self, screen_size: Vec2) -> Rect {
        let screen_size = self.target.map_or(screen_size, |target| target.size());
        let to_pixels = |fractions: Vec2| {
            Vec2::select(
                fractions.cmpge(Vec2::ONE),
                screen_size,
                snap_to_pixel(fractions * screen_size).min(screen_size),
            )
        };
        Rect { min: to_pixels(self.area.min), max: to_pixels(self.area.max) }
    }

    /// The point of the world that it shows at a point of the screen.
    pub fn screen_to_world(&self, point: Vec2, screen_size: Vec2) -> Vec2 {
        let area = self.screen_area(screen_size);
        self.camera.screen_to_world(point - area.min, area.size())
    }

    /// The inverse of [`Self::screen_to_world`].
    pub fn world_to_screen(&self, point: Vec2, screen_size: Vec2) -> Vec2 {
        let area = self.screen_area(screen_size);
        area.min + self.camera.world_to_screen(point, area.size())
    }

    /// The smallest rectangle of the world that holds all that it shows.
    pub fn world_bounds(&self, screen_size: Vec2) -> Rect {
        self.camera.bounds(self.screen_area(screen_size).size())
    }

    #[inline]
    pub(crate) fn shows_layer(&self, layer: i16) -> bool {
        (self.min_layer..=self.max_layer).contains(&layer)
    }

    pub(in crate::world) fn validate(&self) -> Result<(), InvalidValue> {
        if !self.camera.is_valid() {
            Err(InvalidValue("its camera's numbers must be finite, and the zoom from 1e-6 to 1e6"))
        } else if !(Self::default().area.expanded(1e-4).encloses(self.area)
            && self.area.min.cmple(self.area.max).all())
        {
            Err(InvalidValue("its area is in shares of the screen, and must lie from 0 to 1"))
        } else if !self.follow.is_none_or(|follow| follow.is_valid()) {
            Err(InvalidValue(
                "the numbers by which it follows must be finite, and its smoothing and dead zone not negative",
            ))
        } else {
            Ok(())
        }
    }
}
