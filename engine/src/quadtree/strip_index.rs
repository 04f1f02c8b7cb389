//! Finding the touching pairs among up to 64 rectangles, and between them and any others, without
//! testing all against all.
//!
//! The bounds are divided into strips along each axis. For each strip, one bit mask holds the
//! rectangles that begin at or before it, and another those that end at or after it. The AND of
//! four such masks leaves the few candidates that can touch a given rectangle.

use wide::{f32x4, u64x4};

use super::PairFilter;
use super::block::SimdRect;
use crate::base::collections::set_bits;
use crate::base::math::{Rect, Vec2};

const STRIPS: usize = 32;
/// Most rectangles have no more candidates than this.
const BRANCHLESS_ROUNDS: usize = 2;

/// A copy of one entry.
#[derive(Clone, Copy, Default)]
pub(super) struct KeyedRect {
    pub(super) rect: SimdRect,
    pub(super) key: u32,
    /// It is filled in only by a search that heeds it.
    pub(super) filter: PairFilter,
}

#[derive(Clone, Default)]
pub(super) struct StripIndex {
    /// For each item, the strips of its edges.
    strips: Vec<[i32; 4]>,
    /// An item's index, and a mask of the items that it may touch.
    candidates: Vec<(usize, u64)>,
    found: Vec<[u32; 2]>,
}

impl StripIndex {
    /// Adds the touching pairs among `items` that include one of the last `own` items. Those must
    /// be at most 64, and lie within `bounds`. Two of those make a pair only if they are `mutual`.
    pub(super) fn pairs(
        &mut self,
        bounds: Rect,
        items: &[KeyedRect],
        (own, mutual): (usize, bool),
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let foreign_count = items.len() - own;
        if self.candidates.len() < items.len() {
            self.candidates.resize(items.len(), (0, 0));
            self.found.resize(BRANCHLESS_ROUNDS * items.len() + 64, [0; 2]);
        }
        self.assign_strips(bounds, items);
        let mut remaining =
            self.find_candidates(foreign_count, if mutual { items.len() } else { foreign_count });
        let (own, candidates, found) =
            (&items[foreign_count..], &mut self.candidates[..], &mut self.found[..]);
        // Each round tests one candidate of every item, and advances counts instead of branching.
        let mut count = 0;
        for _ in 0..BRANCHLESS_ROUNDS {
            for i in 0..std::mem::take(&mut remaining) {
                let (index, mask) = candidates[i];
                let (a, b, rest) =
                    (&items[index], &own[mask.trailing_zeros() as usize], mask & (mask - 1));
                (found[count], candidates[remaining]) = ([a.key, b.key], (index, rest));
                count += usize::from(b.rect.touches(a.rect.probe()));
                remaining += usize::from(rest != 0);
            }
        }
        for &(index, mask) in &candidates[..remaining] {
            if count + 64 > found.len() {
                pairs.extend_from_slice(&found[..std::mem::take(&mut count)]);
            }
            let (key, probe) = (items[index].key, items[index].rect.probe());
            for other in set_bits(mask).map(|bit| &own[bit]) {
                found[count] = [key, other.key];
                count += usize::from(other.rect.touches(probe));
            }
        }
        pairs.extend_from_slice(&found[..count]);
    }

    #[inline]
    fn assign_strips(&mut self, Rect { min, max }: Rect, items: &[KeyedRect]) {
        let signed = |vector: Vec2| f32x4::from_array([vector.x, vector.y, -vector.x, -vector.y]);
        let (origin, scale, last) =
            (signed(min), signed(STRIPS as f32 / (max - min)), f32x4::splat(STRIPS as f32 - 1.0));
        self.strips.clear();
        self.strips.extend(items.iter().map(|item| {
            ((item.rect.0 - origin) * scale)
                .fast_max(f32x4::ZERO)
                .fast_min(last)
                .fast_trunc_int()
                .to_array()
        }));
    }

    /// Lists those of the first `len` items that may touch a later item, not counting the first `foreign_count` as
    /// targets. Returns how many it listed.
    #[inline]
    fn find_candidates(&mut self, foreign_count: usize, len: usize) -> usize {
        // Ends are indexed from the far side, so that one prefix OR builds all four kinds of mask.
        let (begun, not_ended) =
            (|strip: i32| strip as usize % STRIPS, |strip: i32| !strip as usize % STRIPS);
        let (mut table, mut bit) = ([[0_u64; 4]; STRIPS], 1);
        for &[remaining, top, right, bottom] in &self.strips[foreign_count..] {
            table[begun(remaining)][0] |= bit;
            table[begun(top)][1] |= bit;
            table[not_ended(right)][2] |= bit;
            table[not_ended(bottom)][3] |= bit;
            bit <<= 1;
        }
        let mut so_far = u64x4::splat(0);
        for words in &mut table {
            so_far |= u64x4::from_array(*words);
            *words = so_far.to_array();
        }
        let (mut count, mut later, candidates) = (0, u64::MAX, &mut self.candidates[..]);
        for (index, &[remaining, top, right, bottom]) in self.strips[..len].iter().enumerate() {
            later <<= u32::from(index >= foreign_count);
            let mask = table[begun(right)][0]
                & table[begun(bottom)][1]
                & table[not_ended(remaining)][2]
                & table[not_ended(top)][3]
                & later;
            candidates[count] = (index, mask);
            count += usize::from(mask != 0);
        }
        count
    }
}
