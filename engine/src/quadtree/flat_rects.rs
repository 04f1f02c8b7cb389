//! A flat list of rectangles: the brute-force baseline that the tree is compared with.

use super::block::{BLOCK_LEN, RectBlock, RectProbe};
use crate::base::cloning::clone_in_place;
use crate::base::collections::{Column, set_bits};
use crate::base::math::Rect;

/// Rectangles packed by key. A change is one store, and a query reads them all.
#[derive(Default)]
pub(crate) struct FlatRects {
    blocks: Column<RectBlock>,
}

clone_in_place!(FlatRects { blocks });

impl FlatRects {
    /// Sets a key's rectangle. [`Rect::EMPTY`] removes it.
    #[inline]
    pub(crate) fn put(&mut self, key: u32, rect: Rect) {
        self.blocks
            .get_or_grow(key as usize / BLOCK_LEN, RectBlock::EMPTY)
            .set(key as usize % BLOCK_LEN, rect);
    }

    /// Visits the keys whose rectangles touch the finite `area`, in rising order. Returns how many
    /// rectangles it tested.
    pub(crate) fn query(&self, area: Rect, visit: impl FnMut(u32)) -> usize {
        self.query_blocks(self.blocks.len(), area, visit);
        self.blocks.len() * BLOCK_LEN
    }

    /// Visits every two keys whose rectangles touch, by testing all against all.
    pub(crate) fn pairs(&self, mut visit: impl FnMut(u32, u32)) {
        for key in 0..self.blocks.len() * BLOCK_LEN {
            let rect = self.blocks[key / BLOCK_LEN].get(key % BLOCK_LEN);
            self.query_blocks(key / BLOCK_LEN + 1, rect, |other| {
                if other < key as u32 {
                    visit(other, key as u32);
                }
            });
        }
    }

    #[inline]
    fn query_blocks(&self, count: usize, area: Rect, mut visit: impl FnMut(u32)) {
        let probe = RectProbe::new(area);
        for (index, block) in self.blocks[..count].iter().enumerate() {
            for i in set_bits(block.touching(&probe)) {
                visit((index * BLOCK_LEN + i) as u32);
            }
        }
    }
}
