//! A set of slots that is read back in order.

use super::set_bits;

/// The tree gives slots and keys in its own order. Marking them here puts them in memory order for the
/// price of a bit each.
#[derive(Clone, Default)]
pub(crate) struct SlotSet {
    words: Vec<u64>,
    /// A bit for each word in use, so that a few marks among millions of slots are quickly found.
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

    /// Puts slots that are all below `count` in rising order, once each.
    #[cfg(feature = "app")]
    pub(crate) fn sort(&mut self, slots: &mut Vec<u32>, count: u32) {
        if !slots.is_sorted_by(|a, b| a < b) {
            self.set_capacity(count);
            slots.drain(..).for_each(|slot| self.insert(slot));
            self.drain_into(slots);
        }
    }

    /// Moves the marked slots into `slots`, lowest first.
    pub(crate) fn drain_into(&mut self, slots: &mut Vec<u32>) {
        for (group, used) in self.summary.iter_mut().enumerate() {
            for word in set_bits(std::mem::take(used)).map(|bit| group * 64 + bit) {
                let first = word as u32 * 64;
                match std::mem::take(&mut self.words[word]) {
                    u64::MAX => slots.extend(first..first + 64),
                    mut bits => {
                        // Most words have few marks. Listing three, and keeping those that are, guesses no branch wrong.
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
