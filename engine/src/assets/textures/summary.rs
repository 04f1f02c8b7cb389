//! What is kept of an image once its texels have gone to the GPU: enough for picking, and for drawing less.

use std::ops::Range;

use crate::base::math::{Color, UVec2};

/// An image of more texels keeps only one in `SAMPLE_STRIDE` along each axis.
const MAX_WHOLE_TEXELS: usize = 128 * 128;
const SAMPLE_STRIDE: usize = 4;

#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only drawing reads most of it"))]
pub(super) struct TexelSummary {
    width: usize,
    /// A bit for each texel that is not fully transparent, and for each that is fully opaque.
    visible: Box<[u8]>,
    opaque: Box<[u8]>,
    /// Premultiplied, row by row.
    samples: Box<[Color]>,
    stride: usize,
}

impl TexelSummary {
    /// `texels` must be premultiplied.
    pub(super) fn new(size: UVec2, texels: &[Color]) -> Self {
        let bits = |test: fn(u8) -> bool| {
            let byte = |group: &[Color]| {
                group.iter().rfold(0, |bits, texel| bits << 1 | u8::from(test(texel.a)))
            };
            texels.chunks(8).map(byte).collect()
        };
        let (width, stride) =
            (size.x as usize, if texels.len() > MAX_WHOLE_TEXELS { SAMPLE_STRIDE } else { 1 });
        let rows = texels.chunks(width.max(1)).step_by(stride);
        let samples = rows.flat_map(|row| row.iter().step_by(stride).copied()).collect();
        Self {
            width,
            visible: bits(|alpha| alpha > 0),
            opaque: bits(|alpha| alpha == u8::MAX),
            samples,
            stride,
        }
    }

    /// That of a render target. Picking finds all of it, and nothing else is known.
    pub(super) fn unknown(size: UVec2) -> Self {
        let visible = vec![u8::MAX; size.element_product().div_ceil(8) as usize].into();
        Self { visible, ..Self::new(size, &[]) }
    }

    pub(super) fn is_visible(&self, texel: UVec2) -> bool {
        let bit = texel.y as usize * self.width + texel.x as usize;
        all_set(&self.visible, bit..bit + 1)
    }

    /// Whether all of a rectangle within the image is.
    #[cfg(feature = "app")]
    pub(super) fn is_opaque(&self, corner: UVec2, size: UVec2) -> bool {
        let starts =
            (corner.y..corner.y + size.y).map(|y| y as usize * self.width + corner.x as usize);
        { starts }.all(|start| all_set(&self.opaque, start..start + size.x as usize))
    }

    /// The premultiplied mean of a rectangle within the image, from 0 to 255. It is `None` if that holds no sample.
    #[cfg(feature = "app")]
    pub(super) fn mean(&self, corner: UVec2, size: UVec2) -> Option<[f32; 4]> {
        let [columns, rows] = [0, 1].map(|axis| {
            let [start, end] = [corner[axis], corner[axis] + size[axis]]
                .map(|at| (at as usize).div_ceil(self.stride));
            start..end
        });
        let (count, mut sum) = (columns.len() * rows.len(), [0_u64; 4]);
        for first in rows.map(|row| row * self.width.div_ceil(self.stride)) {
            for &Color { r, g, b, a } in
                self.samples.get(first + columns.start..first + columns.end)?
            {
                sum.iter_mut()
                    .zip([r, g, b, a])
                    .for_each(|(sum, channel)| *sum += u64::from(channel));
            }
        }
        (count > 0).then(|| sum.map(|sum| sum as f32 / count as f32))
    }
}

fn all_set(bytes: &[u8], bits: Range<usize>) -> bool {
    let is_set = |bit: usize| bytes.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1);
    let first = bits.start.next_multiple_of(8).min(bits.end);
    let last = (bits.end / 8 * 8).max(first);
    (bits.start..first).chain(last..bits.end).all(is_set)
        && bytes
            .get(first / 8..last / 8)
            .is_some_and(|whole| whole.iter().all(|&byte| byte == u8::MAX))
}

#[cfg(all(test, feature = "app"))]
mod tests {
    use super::*;
    use crate::base::math::{Rng, uvec2};

    #[test]
    fn a_rectangle_is_opaque_just_if_it_misses_the_one_texel_that_is_not() {
        let mut rng = Rng::new(1);
        for _ in 0..2000 {
            let size = uvec2(1 + rng.below(40), 1 + rng.below(4));
            let [hole, a, b] = [(); 3].map(|()| uvec2(rng.below(size.x), rng.below(size.y)));
            let mut texels = vec![Color::WHITE; size.element_product() as usize];
            texels[(hole.y * size.x + hole.x) as usize].a = 254;
            let (first, last) = (a.min(b), a.max(b));
            let is_opaque = TexelSummary::new(size, &texels).is_opaque(first, last - first + 1);
            assert_eq!(is_opaque, hole.clamp(first, last) != hole);
        }
    }
}
