//! A texture that is drawn to.

use serde::{Deserialize, Serialize};

use super::Sprite;
use crate::assets::Texture;
use crate::base::math::{UVec2, Vec2};

/// A texture that a [`Viewport`](crate::Viewport) draws to, and that sprites can show: a mirror, or a
/// monitor on a wall. It converts to a [`Sprite`].
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// let monitor = game.add_render_target(160, 90)?;
/// game.add_viewport(Viewport::default().target(monitor).camera(Camera::at(vec2(2000.0, 0.0))))?;
/// game.spawn(Object::new().sprite(monitor));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RenderTarget {
    pub(crate) texture: Texture,
    pub(crate) size: UVec2,
}

impl RenderTarget {
    /// Its texture, which is also how it is unloaded or named.
    pub fn texture(&self) -> Texture {
        self.texture
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

impl From<RenderTarget> for Sprite {
    fn from(target: RenderTarget) -> Self {
        Self::new(target.texture)
    }
}
