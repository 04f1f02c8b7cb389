//! A stable radix sort that keeps its buffers.

/// The most bits sorted in one pass: 2,048 counters still fit the first-level cache.
const DIGIT_BITS: u32 = 11;

/// Works out the sorted order of a list without moving its items.
///
/// Sort by the least significant key first. A key that is already in order costs one reading, and
/// any other costs a pass for every 11 bits of its range.
#[derive(Clone, Default)]
pub(crate) struct RadixSorter {
    len: usize,
    /// The order so far, or empty while that is the list's own.
    items: Vec<RadixItem>,
    scratch: Vec<RadixItem>,
}

#[derive(Clone, Copy, Default)]
struct RadixItem {
    key: u32,
    index: u32,
}

impl RadixSorter {
    /// Starts on a list of `len` items.
    pub(crate) fn start(&mut self, len: usize) {
        self.len = len;
        self.items.clear();
    }

    /// Sorts by the key of the item at each index, keeping the order of equal ones.
    pub(crate) fn sort_by(&mut self, key_of: impl Fn(usize) -> u64) {
        let survey = match self.order() {
            Some(order) => KeyStats::of(order.map(&key_of)),
            None => KeyStats::of((0..self.len).map(&key_of)),
        };
        let Some(KeyStats { min: least, max: most, rotation: turn }) = survey else { return };
        if self.items.is_empty() {
            self.items.extend((0..self.len as u32).map(|index| RadixItem { key: 0, index }));
        }
        if let Some(turn) = turn {
            return self.items.rotate_left(turn);
        }
        self.scratch.resize(self.len, RadixItem::default());
        let bits = (most - least).ilog2() + 1;
        for low in (0..bits).step_by(32) {
            for item in &mut self.items {
                item.key = ((key_of(item.index as usize) - least) >> low) as u32;
            }
            let bits = (bits - low).min(32);
            let width = bits.div_ceil(bits.div_ceil(DIGIT_BITS));
            for shift in (0..bits).step_by(width as usize) {
                self.pass(shift, (1 << width) - 1);
            }
        }
    }

    /// Puts the list itself in the order found, by way of `scratch`.
    pub(crate) fn apply<T: Copy>(&self, list: &mut Vec<T>, scratch: &mut Vec<T>) {
        if let Some(order) = self.order() {
            std::mem::swap(list, scratch);
            list.clear();
            list.extend(order.map(|i| scratch[i]));
        }
    }

    /// The indices in sorted order, or `None` if the list is in that order as it stands.
    fn order(&self) -> Option<impl Iterator<Item = usize>> {
        (!self.items.is_empty()).then(|| self.items.iter().map(|item| item.index as usize))
    }

    fn pass(&mut self, shift: u32, mask: usize) {
        let mut starts = [0_u32; 1 << DIGIT_BITS];
        let digit =
            |item: &RadixItem| (item.key >> shift) as usize & mask & ((1 << DIGIT_BITS) - 1);
        for item in &self.items {
            starts[digit(item)] += 1;
        }
        let mut total = 0;
        for start in &mut starts[..=mask] {
            total += std::mem::replace(start, total);
        }
        for item in &self.items {
            let start = &mut starts[digit(item)];
            self.scratch[*start as usize] = *item;
            *start += 1;
        }
        std::mem::swap(&mut self.items, &mut self.scratch);
    }
}

/// What one reading tells of keys that are out of order.
struct KeyStats {
    min: u64,
    max: u64,
    /// Where they would be in order if read from there, round to the start again. Slots are reused
    /// in turn, so that is how the ages of bullets and the like lie in memory.
    rotation: Option<usize>,
}

impl KeyStats {
    /// `None` if the keys never fall.
    fn of(mut keys: impl Iterator<Item = u64>) -> Option<Self> {
        let first = keys.next()?;
        let (mut most, mut rising) = (first, 1);
        let fallen = loop {
            let key = keys.next()?;
            if key < most {
                break key;
            }
            (most, rising) = (key, rising + 1);
        };
        let (mut least, mut last, mut falls_again) = (first.min(fallen), fallen, false);
        for key in keys {
            falls_again |= key < last;
            (least, most, last) = (least.min(key), most.max(key), key);
        }
        Some(Self {
            min: least,
            max: most,
            rotation: (!falls_again && last < first).then_some(rising),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::RadixSorter;
    use crate::base::testing::seeded;

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn sorts_as_a_stable_sort_by_both_keys_does(
            raw in prop::collection::vec((any::<u64>(), any::<u64>()), 0..200),
            shifts in (0..64_u32, 0..64_u32),
            turn in prop::option::of(0..200_usize),
        ) {
            let mut keys: Vec<_> = raw.iter().map(|(a, b)| (a >> shifts.0, b >> shifts.1)).collect();
            if let Some(turn) = turn.filter(|&turn| turn < keys.len()) {
                keys.sort_by_key(|key| key.1);
                keys.rotate_left(turn);
            }
            let mut sorter = RadixSorter::default();
            sorter.start(keys.len());
            sorter.sort_by(|i| keys[i].1);
            sorter.sort_by(|i| keys[i].0);
            let mut expected: Vec<_> = (0..keys.len()).collect();
            let mut found = expected.clone();
            sorter.apply(&mut found, &mut Vec::new());
            expected.sort_by_key(|&i| keys[i]);
            prop_assert_eq!(found, expected);
        }
    }
}
