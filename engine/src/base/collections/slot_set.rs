//! A bit set of slots that is read back in ascending order.

use super::set_bits;

/// The quadtree returns slots and keys in tree order. Passing them through this set sorts them into
/// memory order, at the cost of one bit each.
#[derive(Clone, Default)]
pub(crate) struct SlotSet {
    words: Vec<u64>,
    /// A bit for each non-zero word, so that a few slots among millions are found quickly.
    summary: Vec<u64>,
}

impl SlotSet {
    /// Makes room for the slots below `count`.
    pub(crate) fn set_capacity(&mut self, count: u32) {
        self.words.resize((count as usize).div_ceil(64), 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    #[inline]
    pub(crate) fn insert(&mut self, slot: u32) {
        let word = slot as usize / 64;
        self.summary[word / 64] |= 1 << (word % 64);
        self.words[word] |= 1 << (slot % 64);
    }

    /// Sorts and deduplicates `slots`, which must all be below `count`.
    #[cfg(feature = "app")]
    pub(crate) fn sort(&mut self, slots: &mut Vec<u32>, count: u32) {
        if !slots.is_sorted_by(|a, b| a < b) {
            self.set_capacity(count);
            slots.drain(..).for_each(|slot| self.insert(slot));
            self.drain_into(slots);
        }
    }

    /// Empties the set into `slots`, lowest first.
    pub(crate) fn drain_into(&mut self, slots: &mut Vec<u32>) {
        for (group, used) in self.summary.iter_mut().enumerate() {
            for word in set_bits(std::mem::take(used)).map(|bit| group * 64 + bit) {
                let first = word as u32 * 64;
                match std::mem::take(&mut self.words[word]) {
                    u64::MAX => slots.extend(first..first + 64),
                    mut bits => {
                        // Most words have few bits set. Writing three slots, and truncating to
                        // those that were set, avoids mispredicted branches.
                        let mut end = slots.len();
                        slots.extend([(); 3].map(|()| {
                            let slot = first + bits.trailing_zeros();
                            (end, bits) =
                                (end + usize::from(bits != 0), bits & bits.wrapping_sub(1));
                            slot
                        }));
                        slots.truncate(end);
                        slots.extend(set_bits(bits).map(|bit| first + bit as u32));
                    }
                }
            }
        }
    }
}
