//! Sets, sorts and helpers for columns that are indexed by slot.

mod column;
mod page_sums;
mod page_versions;
mod paged_map;
mod pair_sort;
#[cfg(feature = "app")]
mod radix_sort;
mod slot_set;
mod sparse_set;
mod union_find;

pub(crate) use column::{Column, Versioned};
pub(crate) use page_sums::PageSums;
pub(crate) use page_versions::Version;
pub(crate) use paged_map::PagedMap;
pub(crate) use pair_sort::PairSorter;
#[cfg(feature = "app")]
pub(crate) use radix_sort::RadixSorter;
pub(crate) use slot_set::SlotSet;
pub(crate) use sparse_set::{LentValues, SetOrder, SparseSet};
pub(crate) use union_find::UnionFind;

/// The indices of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// How many items to [`prefetch`] at a time: enough to keep memory busy, and few enough to stay in
/// the L1 cache.
pub(crate) const PREFETCH_BATCH: usize = 64;

/// Reads values only to bring them into the cache. A long loop waits for each cache miss in turn,
/// but in this short one the misses overlap.
#[inline]
pub(crate) fn prefetch(values: impl Iterator<Item = u32>) {
    std::hint::black_box(values.fold(0, u32::wrapping_add));
}

/// The item at `index`, after lengthening `items` with `filler` if it is too short.
#[inline]
pub(crate) fn get_or_grow<T: Clone>(items: &mut Vec<T>, index: usize, filler: T) -> &mut T {
    if index >= items.len() {
        items.resize(index + 1, filler);
    }
    &mut items[index]
}
