//! Pairing up to 64 rectangles with each other and with any others, without testing all against all.
//!
//! Their bounds are cut into strips along each axis. For each strip, a word has a bit for each rectangle
//! that has begun by there, and another for each that has not ended. Four such words leave the few
//! that can touch a rectangle.

use wide::{f32x4, u64x4};

use super::block::SimdRect;
use crate::base::collections::set_bits;
use crate::base::math::{Rect, Vec2};

const STRIPS: usize = 32;
/// Most rectangles have no more suspects than this.
const BRANCHLESS_ROUNDS: usize = 2;

/// An entry by itself.
#[derive(Clone, Copy, Default)]
pub(super) struct KeyedRect {
    pub(super) rect: SimdRect,
    pub(super) key: u32,
}

#[derive(Clone, Default)]
pub(super) struct StripIndex {
    /// For each item, the strips of its edges.
    strips: Vec<[i32; 4]>,
    /// An item, and a bit for each that it may touch.
    candidates: Vec<(usize, u64)>,
    found: Vec<[u32; 2]>,
}

impl StripIndex {
    /// Adds the pairs among `items` that have one of the last `own`, which are at most 64 and lie within `bounds`.
    pub(super) fn pairs(
        &mut self,
        bounds: Rect,
        items: &[KeyedRect],
        own: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let guests = items.len() - own;
        if self.candidates.len() < items.len() {
            self.candidates.resize(items.len(), (0, 0));
            self.found.resize(BRANCHLESS_ROUNDS * items.len() + 64, [0; 2]);
        }
        self.assign_strips(bounds, items);
        let mut left = self.find_candidates(guests);
        let (own, suspects, found) =
            (&items[guests..], &mut self.candidates[..], &mut self.found[..]);
        // Taking one suspect of each in turn, and counting what is kept, leaves no branch to guess wrong.
        let mut count = 0;
        for _ in 0..BRANCHLESS_ROUNDS {
            for place in 0..std::mem::take(&mut left) {
                let (index, near) = suspects[place];
                let (a, b, rest) =
                    (&items[index], &own[near.trailing_zeros() as usize], near & (near - 1));
                (found[count], suspects[left]) = ([a.key, b.key], (index, rest));
                count += usize::from(b.rect.touches(a.rect.probe()));
                left += usize::from(rest != 0);
            }
        }
        for &(index, near) in &suspects[..left] {
            if count + 64 > found.len() {
                pairs.extend_from_slice(&found[..std::mem::take(&mut count)]);
            }
            let (key, probe) = (items[index].key, items[index].rect.probe());
            for other in set_bits(near).map(|bit| &own[bit]) {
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

    /// Lists the items that may touch a later one that is no guest, and returns how many.
    #[inline]
    fn find_candidates(&mut self, guests: usize) -> usize {
        // Ends are counted from the far side, so that all four kinds of word build up the same way.
        let (begun, lasting) =
            (|strip: i32| strip as usize % STRIPS, |strip: i32| !strip as usize % STRIPS);
        let (mut table, mut bit) = ([[0_u64; 4]; STRIPS], 1);
        for &[left, top, right, bottom] in &self.strips[guests..] {
            table[begun(left)][0] |= bit;
            table[begun(top)][1] |= bit;
            table[lasting(right)][2] |= bit;
            table[lasting(bottom)][3] |= bit;
            bit <<= 1;
        }
        let mut so_far = u64x4::splat(0);
        for words in &mut table {
            so_far |= u64x4::from_array(*words);
            *words = so_far.to_array();
        }
        let (mut count, mut later, suspects) = (0, u64::MAX, &mut self.candidates[..]);
        for (index, &[left, top, right, bottom]) in self.strips.iter().enumerate() {
            later <<= u32::from(index >= guests);
            let near = table[begun(right)][0]
                & table[begun(bottom)][1]
                & table[lasting(left)][2]
                & table[lasting(top)][3]
                & later;
            suspects[count] = (index, near);
            count += usize::from(near != 0);
        }
        count
    }
}
