//! Where a texture's texels lie within an image.

use serde::{Deserialize, Serialize};

use crate::base::math::{UVec2, uvec2};

/// A picture of `size`, of which a packer may have kept only a part, and may have turned that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cut {
    pub(crate) size: UVec2,
    /// The part that is not clear: its place in the picture, and its size.
    pub(crate) offset: UVec2,
    pub(crate) kept: UVec2,
    /// Where that part is in the image, and whether it lies there a quarter turn clockwise.
    pub(crate) corner: UVec2,
    pub(crate) turned: bool,
}

impl Cut {
    pub(crate) fn plain(corner: UVec2, size: UVec2) -> Self {
        Self { size, kept: size, corner, ..Self::default() }
    }

    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::plain(self.corner, self.size)
    }

    /// The size that it takes up in the image.
    pub(crate) fn footprint(&self) -> UVec2 {
        if self.turned { uvec2(self.kept.y, self.kept.x) } else { self.kept }
    }

    pub(crate) fn fits(&self, image: UVec2) -> bool {
        self.corner.saturating_add(self.footprint()).cmple(image).all()
    }

    /// Whether what is kept lies within the picture, and that is small enough to be a texture.
    pub(crate) fn is_sound(&self) -> bool {
        self.offset.saturating_add(self.kept).cmple(self.size).all()
            && self.size.max_element() <= u16::MAX.into()
    }

    /// A rectangle of the picture. What lies beyond its edges is clear.
    pub(crate) fn part(&self, corner: UVec2, size: UVec2) -> Self {
        let from = corner.max(self.offset);
        let kept = (corner + size).min(self.offset + self.kept).saturating_sub(from);
        if kept.min_element() == 0 {
            return Self { size, ..Self::default() };
        }
        let within = from - self.offset;
        let shift =
            if self.turned { uvec2(self.kept.y - within.y - kept.y, within.x) } else { within };
        Self { size, offset: from - corner, kept, corner: self.corner + shift, turned: self.turned }
    }

    /// The picture at `offset` in a clear one of `size`.
    pub(super) fn padded(&self, offset: UVec2, size: UVec2) -> Self {
        Self { offset: self.offset + offset, ..*self }.part(UVec2::ZERO, size)
    }
}
