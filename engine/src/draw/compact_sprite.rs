//! A sprite as the world stores it.

use bitflags::bitflags;
use bytemuck::cast;

use super::{Blend, Frame, Mesh, Sampling, Sprite, Text};
use crate::assets::{Texture, Textures};
use crate::base::error::InvalidValue;
use crate::base::math::{Color, Quad, Rect, Vec2, is_in_range, vec_in_range, vec2};

bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct SpriteFlags: u16 {
        // An instance has the same bits for sampling and blending.
        const LINEAR = 1;
        const ADDITIVE = 1 << 1;
        const VISIBLE = 1 << 2;
        /// The frame and the size were given, and not taken from the texture.
        const OWN_FRAME = 1 << 3;
        const OWN_SIZE = 1 << 4;
        /// The world has a clip that chooses its texture.
        const ANIMATED = 1 << 5;
        /// It stands for a text, and gives only its bounds, tint and drawing order.
        const TEXT = 1 << 6;
        /// The same for a mesh.
        const MESH = 1 << 7;
        const TILED = 1 << 8;
        const MULTIPLY = 1 << 10;
        const SCREEN = 1 << 11;

        const PLACEHOLDER = Self::TEXT.bits() | Self::MESH.bits();
    }
}

impl SpriteFlags {
    #[inline]
    pub(crate) fn new(sampling: Sampling, blend: Blend) -> Self {
        let mut flags = match blend {
            Blend::Alpha => Self::empty(),
            Blend::Additive => Self::ADDITIVE,
            Blend::Multiply => Self::MULTIPLY,
            Blend::Screen => Self::SCREEN,
        };
        flags.set(Self::LINEAR, sampling == Sampling::Linear);
        flags
    }

    #[inline]
    fn blend(self) -> Blend {
        match self {
            _ if self.contains(Self::ADDITIVE) => Blend::Additive,
            _ if self.contains(Self::MULTIPLY) => Blend::Multiply,
            _ if self.contains(Self::SCREEN) => Blend::Screen,
            _ => Blend::Alpha,
        }
    }
}

/// A validated [`Sprite`], with its frame and size resolved.
#[derive(Clone, Copy)]
pub(crate) struct CompactSprite {
    pub(crate) texture: Texture,
    /// x, y, width and height, within the texture.
    pub(crate) frame: [u16; 4],
    /// Negative along a flipped axis.
    pub(super) size: Vec2,
    pub(super) pivot: Vec2,
    pub(crate) tint: Color,
    pub(crate) depth: f32,
    pub(crate) layer: i16,
    pub(crate) flags: SpriteFlags,
}

const _: () = assert!(size_of::<CompactSprite>() <= 40);

impl CompactSprite {
    /// What an object without a sprite has in its place: nothing to draw, and no extent.
    pub(crate) const NONE: Self = Self {
        texture: Texture::WHITE,
        frame: [0; 4],
        size: Vec2::ZERO,
        pivot: Vec2::ZERO,
        tint: Color::CLEAR,
        depth: 0.0,
        layer: 0,
        flags: SpriteFlags::empty(),
    };

    /// Validates `sprite`, and clips its frame to its texture.
    #[inline]
    pub(crate) fn new(sprite: &Sprite, textures: &Textures) -> Result<Self, InvalidValue> {
        let region = textures
            .region(sprite.texture)
            .ok_or(InvalidValue("its texture was unloaded, or belongs to another game"))?;
        let frame = Frame::clipped(sprite.frame, region.size)
            .ok_or(InvalidValue("its frame has no pixel of its texture"))?;
        let size = sprite.size.unwrap_or(vec2(frame[2].into(), frame[3].into()) / region.scale);
        if !(vec_in_range(size) && size.min_element() >= 0.0) {
            return Err(InvalidValue("its size is negative, not finite or too large"));
        }
        if !(vec_in_range(sprite.pivot) && is_in_range(sprite.depth)) {
            return Err(InvalidValue("its pivot or depth is not finite, or too large"));
        }
        let mut flags = SpriteFlags::new(sprite.sampling, sprite.blend);
        flags.set(SpriteFlags::VISIBLE, sprite.visible);
        flags.set(SpriteFlags::TILED, sprite.tiled);
        flags.set(SpriteFlags::OWN_FRAME, sprite.frame.is_some());
        flags.set(SpriteFlags::OWN_SIZE, sprite.size.is_some());
        let signed = |length: f32, flip| if flip { -length.abs() } else { length.abs() };
        Ok(Self {
            texture: sprite.texture,
            frame,
            size: vec2(signed(size.x, sprite.flip_x), signed(size.y, sprite.flip_y)),
            pivot: sprite.pivot,
            tint: sprite.tint,
            depth: sprite.depth,
            layer: sprite.layer,
            flags,
        })
    }

    /// Like [`Self::new`], for a saved sprite that had `size`. It keeps that size, even if its texture now has
    /// another or is gone.
    pub(crate) fn with_saved_size(
        sprite: &Sprite,
        size: Option<Vec2>,
        textures: &Textures,
    ) -> Result<Self, InvalidValue> {
        let sized = Sprite { size: size.or(sprite.size), ..*sprite };
        Self::new(sprite, textures)
            .and_then(|now| match size {
                Some(size) if size != now.size() => Self::new(&sized, textures),
                _ => Ok(now),
            })
            .or_else(|_| Self::new(&Sprite { frame: None, ..sized }, textures))
            .or_else(|_| {
                let plain = Sprite { texture: Texture::WHITE, frame: None, ..sized };
                Ok(Self { texture: sprite.texture, ..Self::new(&plain, textures)? })
            })
    }

    /// Unlike `==`, comparing these tells 0 from -0, which is a flip.
    #[inline]
    pub(crate) fn to_bits(self) -> [u64; 5] {
        let Self { texture, frame, size, pivot, tint, depth, layer, flags } = self;
        let order = u32::from(layer.cast_unsigned()) << 16 | u32::from(flags.bits());
        let halves = [[texture.number(), cast(tint)], [depth.to_bits(), order]];
        [cast(frame), cast(size), cast(pivot), cast(halves[0]), cast(halves[1])]
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.size.abs()
    }

    /// Stands for a text whose ink lies within `bounds`, which must have an area.
    pub(crate) fn from_text(text: &Text, bounds: Rect) -> Self {
        let Text { color: tint, depth, layer, .. } = *text;
        let flags = SpriteFlags::VISIBLE | SpriteFlags::TEXT;
        Self { tint, depth, layer, flags, ..Self::covering(bounds) }
    }

    /// The same for a mesh.
    pub(crate) fn from_mesh(mesh: &Mesh, bounds: Rect) -> Self {
        let (&Mesh { tint, depth, layer, .. }, mut flags) = (mesh, SpriteFlags::MESH);
        flags.set(SpriteFlags::VISIBLE, mesh.visible);
        Self { tint, depth, layer, flags, ..Self::covering(bounds) }
    }

    fn covering(bounds: Rect) -> Self {
        Self { size: bounds.size(), pivot: -bounds.min / bounds.size(), ..Self::NONE }
    }

    #[inline]
    pub(crate) fn to_sprite(self) -> Sprite {
        let [x, y, width, height] = self.frame.map(u32::from);
        let has = |flags| self.flags.contains(flags);
        Sprite {
            texture: self.texture,
            frame: has(SpriteFlags::OWN_FRAME).then_some(Frame { x, y, width, height }),
            size: has(SpriteFlags::OWN_SIZE).then_some(self.size.abs()),
            tiled: has(SpriteFlags::TILED),
            pivot: self.pivot,
            flip_x: self.size.x.is_sign_negative(),
            flip_y: self.size.y.is_sign_negative(),
            tint: self.tint,
            layer: self.layer,
            depth: self.depth,
            sampling: if has(SpriteFlags::LINEAR) { Sampling::Linear } else { Sampling::Nearest },
            blend: self.flags.blend(),
            visible: has(SpriteFlags::VISIBLE),
        }
    }

    #[inline]
    pub(crate) fn is_visible(&self) -> bool {
        self.flags.contains(SpriteFlags::VISIBLE)
    }

    /// Its outline around the object's position, before the object's rotation and scale.
    #[inline]
    pub(crate) fn quad(&self) -> Quad {
        Quad::axis_aligned(-self.pivot * self.size, self.size)
    }
}
