//! A bit set of slots that is read back in ascending order.

use super::set_bits;

/// The quadtree returns slots and keys in tree order. Passing them through this set sorts them into
/// memory order, at the cost of one bit each.
#[derive(Clone, Default)]
pub(crate) struct SlotSet {
    words: Vec<u64>,
    /// A bit for each word that may not be zero, so that a few slots among millions are found quickly.
    summary: Vec<u64>,
}

impl SlotSet {
    /// Makes room for the slots below `count`.
    pub(crate) fn set_capacity(&mut self, count: u32) {
        self.words.resize(self.words.len().max((count as usize).div_ceil(64)), 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    #[inline]
    pub(crate) fn insert(&mut self, slot: u32) {
        let word = slot as usize / 64;
        self.summary[word / 64] |= 1 << (word % 64);
        self.words[word] |= 1 << (slot % 64);
    }

    /// Adds or removes a slot, and returns whether that changed the set.
    #[cfg(feature = "app")]
    #[inline]
    pub(crate) fn set(&mut self, slot: u32, is_member: bool) -> bool {
        let (word, bit) = (slot as usize / 64, 1 << (slot % 64));
        let changes = (self.words[word] & bit != 0) != is_member;
        if changes {
            self.summary[word / 64] |= 1 << (word % 64);
            self.words[word] ^= bit;
        }
        changes
    }

    /// Makes it hold just `slots`, and sorts and deduplicates those.
    #[cfg(feature = "app")]
    pub(crate) fn assign(&mut self, slots: &mut Vec<u32>) {
        self.clear();
        slots.drain(..).for_each(|slot| self.insert(slot));
        self.list_into(slots);
    }

    fn clear(&mut self) {
        for (group, used) in self.summary.iter_mut().enumerate() {
            set_bits(std::mem::take(used)).for_each(|bit| self.words[group * 64 + bit] = 0);
        }
    }

    /// Empties the set into `slots`, lowest first.
    pub(crate) fn drain_into(&mut self, slots: &mut Vec<u32>) {
        self.list_into(slots);
        self.clear();
    }

    /// Adds its slots to `slots`, lowest first.
    pub(crate) fn list_into(&self, slots: &mut Vec<u32>) {
        for (group, &used) in self.summary.iter().enumerate() {
            for word in set_bits(used).map(|bit| group * 64 + bit) {
                let first = word as u32 * 64;
                match self.words[word] {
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
