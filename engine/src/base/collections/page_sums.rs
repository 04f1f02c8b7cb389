//! A sum over the pages of some columns, of which only those that have changed are summed again.

use std::ops::Range;

use super::column::Versioned;
use super::page_versions::{PAGE_LEN, PageVersions, Version};

#[derive(Default)]
pub(crate) struct PageSums {
    /// For each column, the versions that the sums are of.
    summed: Vec<PageVersions>,
    context: Version,
    sums: Vec<u64>,
    total: u64,
    changed: Vec<usize>,
}

impl PageSums {
    /// The wrapping sum of what `sum_page` gives for the indices of each page. That may depend on nothing but that page of
    /// each of the `columns`, and whatever `context` stands for.
    pub(crate) fn total<'a>(
        &mut self,
        columns: impl Iterator<Item = &'a dyn Versioned>,
        context: Version,
        sum_page: impl Fn(Range<usize>) -> u64,
    ) -> u64 {
        if context != self.context {
            *self = Self { context, ..Self::default() };
        }
        for (index, column) in columns.enumerate() {
            let summed = super::get_or_grow(&mut self.summed, index, PageVersions::default());
            summed.catch_up(&column.versions(), |page| self.changed.push(page));
        }
        self.changed.sort_unstable();
        self.changed.dedup();
        for page in self.changed.drain(..) {
            let sum = sum_page(page * PAGE_LEN..(page + 1) * PAGE_LEN);
            let old = std::mem::replace(super::get_or_grow(&mut self.sums, page, 0), sum);
            self.total = self.total.wrapping_sub(old).wrapping_add(sum);
        }
        self.total
    }
}
