//! A radix sort for pairs of keys.

use std::mem::{replace, swap};

use smallvec::SmallVec;

use crate::base::pool::WorkerPool;

/// The most bits sorted in one pass.
const DIGIT_BITS: u32 = 12;
/// Threads share a list by the top bits of its smaller keys.
const RANGE_BITS: u32 = 4;
const RANGES: usize = 1 << RANGE_BITS;
/// Fewer pairs are not worth handing to another thread.
const MIN_SHARED_PAIRS: usize = if cfg!(test) { 64 } else { 8192 };

type KeyPair = [u32; 2];

/// Buffers that are kept from one sort to the next.
#[derive(Default)]
pub(crate) struct PairSorter {
    /// For each run of the list, its pairs in each range.
    bins: Vec<[Vec<KeyPair>; RANGES]>,
    scratch: [Vec<KeyPair>; RANGES],
}

impl PairSorter {
    /// Puts the smaller key of each pair first, and sorts the pairs. All keys must be below `count`.
    pub(crate) fn sort(&mut self, pairs: &mut [KeyPair], count: u32) {
        let bits = count.next_power_of_two().ilog2();
        pairs.iter_mut().for_each(|pair| *pair = smaller_first(*pair));
        sort_low_bits(pairs, &mut self.scratch[0], bits, 2 * bits);
    }

    /// The same, with the pool's help if the list is long.
    pub(crate) fn sort_shared(&mut self, mut pairs: &mut [KeyPair], count: u32, pool: &WorkerPool) {
        let run_len = pool.run_len(pairs.len(), MIN_SHARED_PAIRS);
        if run_len >= pairs.len() {
            return self.sort(pairs, count);
        }
        let (bits, runs) =
            (count.next_power_of_two().ilog2().max(RANGE_BITS), pairs.chunks(run_len));
        self.bins.resize_with(self.bins.len().max(runs.len()), Default::default);
        let bins = &mut self.bins[..runs.len()];
        pool.for_each(runs.zip(&mut *bins), |(run, bins)| {
            bins.iter_mut().for_each(Vec::clear);
            for pair in run.iter().copied().map(smaller_first) {
                bins[(pair[0] >> (bits - RANGE_BITS)) as usize].push(pair);
            }
        });
        let in_range = |range: usize| bins.iter().map(move |bins| &bins[range]);
        let parts: SmallVec<[_; RANGES]> = (0..RANGES)
            .filter_map(|range| pairs.split_off_mut(..in_range(range).map(Vec::len).sum()))
            .collect();
        let parts = parts.into_iter().zip(&mut self.scratch).enumerate();
        pool.for_each(parts, |(range, (part, scratch))| {
            in_range(range).fold(0, |start, bin| {
                part[start..start + bin.len()].copy_from_slice(bin);
                start + bin.len()
            });
            sort_low_bits(part, scratch, bits, 2 * bits - RANGE_BITS);
        });
    }
}

#[inline]
fn smaller_first([a, b]: KeyPair) -> KeyPair {
    [a.min(b), a.max(b)]
}

/// Sorts by the lowest `bits` of the number that a pair's keys make side by side, each `key_bits` wide.
fn sort_low_bits(pairs: &mut [KeyPair], scratch: &mut Vec<KeyPair>, key_bits: u32, bits: u32) {
    // A short list uses smaller digits, since clearing the counters would cost more than it saves.
    let max_digit_bits = pairs.len().max(16).ilog2().min(DIGIT_BITS);
    let passes = bits.div_ceil(max_digit_bits);
    let width = bits.div_ceil(passes.max(1));
    scratch.resize(pairs.len(), [0; 2]);
    let mut counters = [0_u32; 1 << DIGIT_BITS];
    let starts = &mut counters[..1 << width];
    let (mut from, mut to) = (pairs, &mut scratch[..]);
    for pass in 0..passes {
        let mask = starts.len() - 1;
        let digit = |&[a, b]: &KeyPair| {
            ((u64::from(a) << key_bits | u64::from(b)) >> (pass * width)) as usize & mask
        };
        starts.fill(0);
        from.iter().for_each(|pair| starts[digit(pair)] += 1);
        starts.iter_mut().fold(0, |total, start| total + replace(start, total));
        for pair in from.iter() {
            let start = &mut starts[digit(pair)];
            to[*start as usize] = *pair;
            *start += 1;
        }
        swap(&mut from, &mut to);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::base::testing::seeded;

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn sorts_as_the_library_does(raw in prop::collection::vec(any::<[u32; 2]>(), 0..5000), bits in 0..31_u32, more in 0..3_u32) {
            let count = (1 << bits) + more;
            let mut pairs: Vec<_> = raw.iter().map(|pair| pair.map(|key| key % count)).collect();
            let mut expected: Vec<_> = pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
            expected.sort_unstable();
            let pool = super::WorkerPool::new(more + 1);
            super::PairSorter::default().sort_shared(&mut pairs, count, &pool);
            prop_assert!(pairs == expected);
        }
    }
}
