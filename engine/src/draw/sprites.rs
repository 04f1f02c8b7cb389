//! A sprite, as a game describes it.

use serde::{Deserialize, Serialize};

use crate::assets::Texture;
use crate::base::macros::setters;
use crate::base::math::{Color, Vec2};

/// An image drawn at an object's transform. A [`Texture`] converts to one.
///
/// Sprites are drawn by layer, then by depth (or by y, on a y-sorted layer), then in the order in
/// which their objects were made. The greater is on top.
///
/// ```
/// # use quadrille::prelude::*;
/// # let sheet = Texture::WHITE;
/// let hero = Sprite::new(sheet).frame(Frame::cell(2, 0, 16, 16)).pivot(vec2(0.5, 1.0)).layer(1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sprite {
    /// The image.
    pub texture: Texture,
    /// The part of the image to show, or `None` for all of it. It is cut to the image's edges.
    pub frame: Option<Frame>,
    /// The size in world pixels, not negative, or `None` for the frame's own.
    pub size: Option<Vec2>,
    /// Whether the frame repeats at its own size to fill `size`, from the top left corner, and is not stretched.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tiled: bool,
    /// The point that sits at the object's position, from (0, 0) at the top left to (1, 1). The
    /// sprite turns, scales and flips about it. The default is the middle.
    pub pivot: Vec2,
    /// Mirrors left and right.
    pub flip_x: bool,
    /// Mirrors top and bottom.
    pub flip_y: bool,
    /// Multiplies the image's colours and opacity. The object's children [inherit](crate::Inheritance) the opacity.
    pub tint: Color,
    /// The first key of the drawing order.
    pub layer: i16,
    /// The second key of the drawing order, unless the layer is y-sorted.
    pub depth: f32,
    /// How the image is read when it is scaled or turned.
    pub sampling: Sampling,
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// A hidden sprite is not drawn, nor are its object's children, but queries still find them.
    pub visible: bool,
}

impl Sprite {
    /// All of `texture`, at its own size and centred.
    pub const fn new(texture: Texture) -> Self {
        Self {
            texture,
            frame: None,
            size: None,
            tiled: false,
            pivot: Vec2::splat(0.5),
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
            layer: 0,
            depth: 0.0,
            sampling: Sampling::Nearest,
            blend: Blend::Alpha,
            visible: true,
        }
    }

    /// A plain rectangle.
    pub fn solid(color: Color, size: Vec2) -> Self {
        Self::new(Texture::WHITE).tint(color).size(size)
    }

    setters! {
        frame: Frame,
        size: Vec2,
        tiled: bool,
        pivot: Vec2,
        flip_x: bool,
        flip_y: bool,
        tint: Color,
        layer: i16,
        depth: f32,
        sampling: Sampling,
        blend: Blend,
        visible: bool,
    }
}

impl From<Texture> for Sprite {
    fn from(texture: Texture) -> Self {
        Self::new(texture)
    }
}

/// A rectangle of an image, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl Frame {
    /// The rectangle with its top left corner at (`x`, `y`).
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// One cell of a sheet whose cells are all `width` by `height`, counted from 0.
    pub const fn cell(column: u32, row: u32, width: u32, height: u32) -> Self {
        Self::new(column.saturating_mul(width), row.saturating_mul(height), width, height)
    }

    /// The x, y, width and height of what a frame has of an image of this size, unless that is nothing. `None` stands for the whole
    /// image. The rest of a frame would show the image's neighbours in the atlas.
    #[inline]
    pub(crate) fn clipped(frame: Option<Self>, image_size: [u16; 2]) -> Option<[u16; 4]> {
        let [width, height] = image_size.map(u32::from);
        let own = frame.unwrap_or(Self::new(0, 0, width, height));
        let width = own.width.min(width.saturating_sub(own.x));
        let height = own.height.min(height.saturating_sub(own.y));
        (width > 0 && height > 0).then(|| [own.x, own.y, width, height].map(|value| value as u16))
    }
}

/// How an image is filtered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Sampling {
    /// Square pixels, for pixel art. At a zoom that is not whole, a pixel of the screen that lies on several of them takes
    /// their mean, so that the picture stays steady as it moves.
    #[default]
    Nearest,
    /// Smooth, for painted art. Drawn small, it is read from mipmaps.
    Linear,
}

/// How a sprite combines with what is behind it. Only the first is lit. The first two share a draw call, and each of the
/// others takes its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blend {
    /// It covers by its opacity.
    #[default]
    Alpha,
    /// It adds its light, as fire and glows do.
    Additive,
    /// It darkens by its colour, as shadows and stained glass do. White changes nothing.
    Multiply,
    /// It lightens by its colour, and never goes past white, as mist does. Black changes nothing.
    Screen,
}
