//! Where a texture's texels lie within an image.

use serde::{Deserialize, Serialize};

use crate::base::math::{UVec2, uvec2};

/// A picture of `size`, of which a packer may have kept only a part, and may have turned that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PackedRect {
    pub(crate) size: UVec2,
    /// The part that is not clear: its place in the picture, and its size.
    #[serde(rename = "offset")]
    pub(crate) trim_offset: UVec2,
    #[serde(rename = "kept")]
    pub(crate) trimmed_size: UVec2,
    /// Where that part is in the image, and whether it lies there a quarter turn clockwise.
    #[serde(rename = "corner")]
    pub(crate) position: UVec2,
    #[serde(rename = "turned")]
    pub(crate) rotated: bool,
}

impl PackedRect {
    pub(crate) fn plain(corner: UVec2, size: UVec2) -> Self {
        Self { size, trimmed_size: size, position: corner, ..Self::default() }
    }

    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::plain(self.position, self.size)
    }

    /// The size that it takes up in the image.
    pub(crate) fn packed_size(&self) -> UVec2 {
        if self.rotated {
            uvec2(self.trimmed_size.y, self.trimmed_size.x)
        } else {
            self.trimmed_size
        }
    }

    pub(crate) fn fits(&self, image: UVec2) -> bool {
        self.position.saturating_add(self.packed_size()).cmple(image).all()
    }

    /// Whether what is kept lies within the picture, and that is small enough to be a texture.
    pub(crate) fn is_valid(&self) -> bool {
        self.trim_offset.saturating_add(self.trimmed_size).cmple(self.size).all()
            && self.size.max_element() <= u16::MAX.into()
    }

    /// A rectangle of the picture. What lies beyond its edges is clear.
    pub(crate) fn subrect(&self, corner: UVec2, size: UVec2) -> Self {
        let from = corner.max(self.trim_offset);
        let kept = (corner + size).min(self.trim_offset + self.trimmed_size).saturating_sub(from);
        if kept.min_element() == 0 {
            return Self { size, ..Self::default() };
        }
        let within = from - self.trim_offset;
        let shift = if self.rotated {
            uvec2(self.trimmed_size.y - within.y - kept.y, within.x)
        } else {
            within
        };
        Self {
            size,
            trim_offset: from - corner,
            trimmed_size: kept,
            position: self.position + shift,
            rotated: self.rotated,
        }
    }

    /// The picture at `offset` in a clear one of `size`.
    pub(super) fn padded(&self, offset: UVec2, size: UVec2) -> Self {
        Self { trim_offset: self.trim_offset + offset, ..*self }.subrect(UVec2::ZERO, size)
    }
}
