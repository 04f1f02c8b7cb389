//! A radix sort for pairs of keys.

/// The most bits sorted in one pass.
const DIGIT_BITS: u32 = 12;

/// Puts the smaller key of each pair first, and sorts the pairs. All keys must be below `count`.
pub(crate) fn sort_pairs(pairs: &mut Vec<[u32; 2]>, scratch: &mut Vec<[u32; 2]>, count: u32) {
    let bits = count.next_power_of_two().ilog2();
    // A short list uses smaller digits, since clearing the counters would cost more than it saves.
    let max_digit_bits = pairs.len().max(16).ilog2().min(DIGIT_BITS);
    let passes = (2 * bits).div_ceil(max_digit_bits);
    let width = (2 * bits).div_ceil(passes.max(1));
    pairs.iter_mut().for_each(|pair| *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])]);
    scratch.resize(pairs.len(), [0; 2]);
    let mut counters = [0_u32; 1 << DIGIT_BITS];
    let starts = &mut counters[..1 << width];
    for pass in 0..passes {
        let mask = starts.len() - 1;
        let digit = |&[a, b]: &[u32; 2]| {
            ((u64::from(a) << bits | u64::from(b)) >> (pass * width)) as usize & mask
        };
        starts.fill(0);
        pairs.iter().for_each(|pair| starts[digit(pair)] += 1);
        starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        let sorted = &mut scratch[..];
        for pair in pairs.iter() {
            let start = &mut starts[digit(pair)];
            sorted[*start as usize] = *pair;
            *start += 1;
        }
        std::mem::swap(pairs, scratch);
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
            super::sort_pairs(&mut pairs, &mut Vec::new(), count);
            prop_assert!(pairs == expected);
        }
    }
}
