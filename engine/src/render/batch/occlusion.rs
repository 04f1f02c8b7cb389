//! Hiding the instances that opaque ones cover.
//!
//! The edges of the upright opaque instances cut a view into a grid, which for tiles has one cell for each. Going from the front
//! to the back, each of those fills its cells, and whatever lies wholly on filled cells is hidden.

use std::ops::Range;

use crate::base::math::{Rect, Vec2};
use crate::render::{Instance, PassView};

/// Only so many of a view's instances are looked at, from the back, where tiles and backgrounds are.
const MAX_INSTANCES: usize = 1 << 15;
/// It stops after reading this many words of the grid, which opaque sprites that lie anyhow make large.
const MAX_WORK: usize = 1 << 17;
/// An edge this near a pixel's centre may fall on either side of it.
const TIE_DISTANCE: f32 = 1.0 / 256.0;

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(super) struct Occluder {
    /// Along x and along y, by [`EdgeScale::places`]: how many of the grid's lines are at that place or before it.
    lines: [Vec<u32>; 2],
    /// A bit for each cell, row by row.
    filled: Vec<u64>,
}

impl Occluder {
    /// `instances` are those of one view, in drawing order.
    pub(super) fn hide_covered(&mut self, instances: &mut [Instance], view: &PassView) {
        let occludes = |instance: &Instance| instance.is_opaque() && instance.quad.is_upright();
        let last = instances.iter().take(MAX_INSTANCES).rposition(occludes);
        let Some(last) = last.filter(|&last| last > 0 && view.camera.rotation == 0.0) else {
            return;
        };
        puffin::profile_scope!("hide what is covered");
        let (instances, scale) = (&mut instances[..=last], EdgeScale::new(view));
        for (lines, len) in self.lines.iter_mut().zip(scale.place_counts()) {
            lines.clear();
            lines.resize(len, 0);
        }
        for instance in instances.iter().filter(|instance| occludes(instance)) {
            for (lines, [from, to]) in
                self.lines.iter_mut().zip(scale.places(instance.quad.bounds()))
            {
                (lines[from], lines[to]) = (1, 1);
            }
        }
        let [columns, rows] = self.lines.each_mut().map(|lines| {
            lines.iter_mut().fold(0, |count, lines| {
                *lines += count;
                *lines
            }) as usize
                + 1
        });
        let (row_len, mut work) = (columns.div_ceil(64), 0);
        self.filled.clear();
        self.filled.resize(rows * row_len, 0);

        for instance in instances.iter_mut().rev() {
            let margin = if instance.has_soft_edge() { 1.5 / view.scale } else { 0.0 };
            let places = scale.places(instance.quad.bounds().expanded(margin));
            // A cell is numbered by the lines before it.
            let [columns, rows] = [0, 1].map(|axis| {
                let (lines, [from, to]) = (&self.lines[axis], places[axis]);
                lines[from] as usize..if to > from { lines[to - 1] as usize + 1 } else { 0 }
            });
            let (fills, mut is_covered) = (occludes(instance), true);
            for (word, mask) in words_of(columns) {
                work += rows.len();
                for row in rows.clone() {
                    let filled = &mut self.filled[row * row_len + word];
                    is_covered &= *filled & mask == mask;
                    *filled |= if fills { mask } else { 0 };
                }
            }
            // One with both edges at one pixel's centre may yet have that pixel.
            if is_covered && places.iter().all(|&[from, to]| to > from || from % 2 == 0) {
                instance.hide();
            }
            if work > MAX_WORK {
                return;
            }
        }
    }
}

/// Gives edges places along a view: an even one between two pixels' centres, and an odd one at a centre.
struct EdgeScale {
    center: Vec2,
    scale: f32,
    /// The middle of the view, and its size, in pixels from the corner of its first.
    middle: Vec2,
    size: Vec2,
}

impl EdgeScale {
    fn new(view: &PassView) -> Self {
        let (min, max) = (view.area.min.round(), view.area.max.round());
        Self {
            center: view.camera.center,
            scale: view.scale,
            middle: view.area.center() - min,
            size: (max - min).max(Vec2::ZERO),
        }
    }

    fn place_counts(&self) -> [usize; 2] {
        self.size.to_array().map(|pixels| 2 * pixels as usize + 1)
    }

    /// Along x and along y, those of a rectangle's two edges.
    #[inline]
    fn places(&self, Rect { min, max }: Rect) -> [[usize; 2]; 2] {
        let [min, max] = [min, max].map(|corner| {
            let pixels =
                ((corner - self.center) * self.scale + self.middle).clamp(Vec2::ZERO, self.size);
            (pixels + (0.5 - TIE_DISTANCE)).as_uvec2() + (pixels + (0.5 + TIE_DISTANCE)).as_uvec2()
        });
        [0, 1].map(|axis| [min[axis] as usize, max[axis] as usize])
    }
}

/// The words that a range of bits is in, each with a mask of those.
#[inline]
fn words_of(bits: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if bits.is_empty() { 0..0 } else { bits.start / 64..bits.end.div_ceil(64) };
    words.map(move |word| {
        let (from, to) = (bits.start.saturating_sub(word * 64), (bits.end - word * 64).min(64));
        (word, u64::MAX >> (64 - (to - from)) << from)
    })
}
