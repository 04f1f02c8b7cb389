//! Pictures that stretch without their corners doing so.

use serde::{Deserialize, Serialize};

#[cfg(feature = "app")]
use super::Frame;
use super::Sprite;
#[cfg(feature = "app")]
use crate::base::math::{Rect, Vec2};
use crate::base::math::{UVec2, uvec2};

/// A picture cut into nine, for frames of any size: its corners keep their size, and its edges and
/// middle stretch.
///
/// ```
/// # use quadrille::prelude::*;
/// # let (mut game, window) = (GameManager::new(), Texture::WHITE);
/// game.canvas().screen().nine_slice(Rect::new(8.0, 8.0, 200.0, 60.0), NineSlice::new(window, 4).scale(2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct NineSlice {
    pub(crate) sprite: Sprite,
    /// At the top left, and at the bottom right.
    borders: [UVec2; 2],
    scale: f32,
}

impl NineSlice {
    /// With a border of the same width, in the picture's pixels, on every side. The sprite's size,
    /// pivot and flips are not used.
    pub fn new(sprite: impl Into<Sprite>, border: u32) -> Self {
        Self { sprite: sprite.into(), borders: [UVec2::splat(border); 2], scale: 1.0 }
    }

    /// Gives each side its own border.
    pub fn borders(self, left: u32, top: u32, right: u32, bottom: u32) -> Self {
        Self { borders: [uvec2(left, top), uvec2(right, bottom)], ..self }
    }

    /// Enlarges the corners and edges.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// The slices of `source` that fill `area`, each at its top left corner. In an area too small for
    /// the corners, they shrink.
    #[cfg(feature = "app")]
    pub(crate) fn slices(&self, source: Frame, area: Rect) -> impl Iterator<Item = (Vec2, Sprite)> {
        let (corner, size) = (uvec2(source.x, source.y), uvec2(source.width, source.height));
        let near = self.borders[0].min(size);
        let far = self.borders[1].min(size - near);
        let scale =
            (area.size() / (near + far).max(UVec2::ONE).as_vec2()).min(Vec2::splat(self.scale));
        let cuts = [UVec2::ZERO, near, size - far, size].map(|cut| corner + cut);
        let edges = [
            area.min,
            area.min + near.as_vec2() * scale,
            area.max - far.as_vec2() * scale,
            area.max,
        ];
        let sprite = self.sprite.pivot(Vec2::ZERO).flip_x(false).flip_y(false);
        (0..9).map(|index| (index % 3, index / 3)).filter_map(move |(i, j)| {
            let frame = Frame::new(
                cuts[i].x,
                cuts[j].y,
                cuts[i + 1].x - cuts[i].x,
                cuts[j + 1].y - cuts[j].y,
            );
            let (from, to) = (edges[i].with_y(edges[j].y), edges[i + 1].with_y(edges[j + 1].y));
            (frame.width * frame.height > 0 && to.cmpgt(from).all())
                .then(|| (from, sprite.frame(frame).size(to - from)))
        })
    }
}
