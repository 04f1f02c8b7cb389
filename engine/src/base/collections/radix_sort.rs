//! A stable radix sort that keeps its buffers.

/// The most bits sorted in one pass: 2,048 counters still fit the first-level cache.
const DIGIT_BITS: u32 = 11;

/// Works out the sorted order of a list without moving its items.
///
/// Sort by the least significant key first. A key that is already in order costs one scan, and any
/// other costs a pass for every 11 bits of its range.
#[derive(Clone, Default)]
pub(crate) struct RadixSorter {
    len: usize,
    /// The order so far. It is empty while that is the list's original order.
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
        let stats = match self.order() {
            Some(order) => KeyStats::of(order.map(&key_of)),
            None => KeyStats::of((0..self.len).map(&key_of)),
        };
        let Some(KeyStats { min, max, rotation }) = stats else { return };
        if self.items.is_empty() {
            self.items.extend((0..self.len as u32).map(|index| RadixItem { key: 0, index }));
        }
        if let Some(rotation) = rotation {
            return self.items.rotate_left(rotation);
        }
        self.scratch.resize(self.len, RadixItem::default());
        let bits = (max - min).ilog2() + 1;
        for low in (0..bits).step_by(32) {
            for item in &mut self.items {
                item.key = ((key_of(item.index as usize) - min) >> low) as u32;
            }
            let bits = (bits - low).min(32);
            let width = bits.div_ceil(bits.div_ceil(DIGIT_BITS));
            for shift in (0..bits).step_by(width as usize) {
                self.pass(shift, (1 << width) - 1);
            }
        }
    }

    /// Reorders `list` into the sorted order, using `scratch`.
    pub(crate) fn apply<T: Copy>(&self, list: &mut Vec<T>, scratch: &mut Vec<T>) {
        if let Some(order) = self.order() {
            std::mem::swap(list, scratch);
            list.clear();
            list.extend(order.map(|i| scratch[i]));
        }
    }

    /// [`Self::apply`] for a part of a list, at the cost of one more copy.
    pub(crate) fn apply_in_place<T: Copy>(&self, part: &mut [T], scratch: &mut Vec<T>) {
        if let Some(order) = self.order() {
            part.clone_into(scratch);
            part.iter_mut().zip(order).for_each(|(item, i)| *item = scratch[i]);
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

/// What one scan finds out about keys that are not in order.
struct KeyStats {
    min: u64,
    max: u64,
    /// The left rotation that sorts the keys, if one does. Slots are reused in a cycle, so the ages
    /// of short-lived objects such as bullets often lie in memory like this.
    rotation: Option<usize>,
}

impl KeyStats {
    /// `None` if the keys are already in order.
    fn of(mut keys: impl Iterator<Item = u64>) -> Option<Self> {
        let first = keys.next()?;
        let (mut max, mut rising) = (first, 1);
        let first_descent = loop {
            let key = keys.next()?;
            if key < max {
                break key;
            }
            (max, rising) = (key, rising + 1);
        };
        let (mut min, mut last, mut falls_again) = (first.min(first_descent), first_descent, false);
        for key in keys {
            falls_again |= key < last;
            (min, max, last) = (min.min(key), max.max(key), key);
        }
        Some(Self { min, max, rotation: (!falls_again && last < first).then_some(rising) })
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
            rotation in prop::option::of(0..200_usize),
        ) {
            let mut keys: Vec<_> = raw.iter().map(|(a, b)| (a >> shifts.0, b >> shifts.1)).collect();
            if let Some(rotation) = rotation.filter(|&rotation| rotation < keys.len()) {
                keys.sort_by_key(|key| key.1);
                keys.rotate_left(rotation);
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
