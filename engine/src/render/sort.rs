//! The third stage: putting the instances in drawing order.

use std::mem::take;

use super::draw_list::DrawList;
use super::{FramePacket, Instance};
use crate::base::collections::RadixSorter;

/// An instance's place in the drawing order: by pass, layer, depth and then age.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SortKey {
    /// From the top: 16 bits of pass, 16 of layer and 32 of depth.
    level: u64,
    /// Breaks ties, so that older objects are drawn first.
    serial: u64,
}

impl SortKey {
    /// Sorts before everything else in its pass.
    pub(super) const FIRST: Self = Self { level: 0, serial: 0 };

    /// A key in pass 0. [`Self::in_pass`] moves it to another.
    #[inline]
    pub(super) fn new(layer: i16, depth: f32, serial: u64) -> Self {
        Self { level: u64::from(layer.cast_unsigned() ^ 1 << 15) << 32, serial }.with_depth(depth)
    }

    #[inline]
    pub(super) fn with_depth(self, depth: f32) -> Self {
        // Adding zero makes -0 into 0. Flipping a negative float's bits makes it sort as an integer.
        let bits = (depth + 0.0).to_bits();
        let depth = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
        Self { level: self.level >> 32 << 32 | u64::from(depth), ..self }
    }

    #[inline]
    pub(super) fn layer(self) -> i16 {
        ((self.level >> 32) as u16 ^ 1 << 15).cast_signed()
    }

    #[inline]
    pub(super) fn pass_index(self) -> usize {
        (self.level >> 48) as usize
    }

    #[inline]
    pub(super) fn in_pass(self, pass_index: usize) -> Self {
        Self { level: self.level | (pass_index as u64) << 48, ..self }
    }
}

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(super) struct DrawSorter {
    radix: RadixSorter,
    spare_instances: Vec<Instance>,
    spare_values: Vec<[f32; 4]>,
    spare_indices: Vec<u16>,
}

impl DrawSorter {
    /// Moves the list's instances and materials to the packet, in drawing order. The sort is stable.
    pub(super) fn sort(&mut self, list: &mut DrawList, packet: &mut FramePacket) {
        self.find_order(&list.keys);
        puffin::profile_scope!("pack");
        packet.instances = take(&mut list.instances);
        self.radix.apply(&mut packet.instances, &mut self.spare_instances);

        let FramePacket { instances, material_indices: indices, material_values: values, .. } =
            packet;
        indices.clear();
        values.clear();
        if !list.materials.is_empty() {
            indices.resize(instances.len(), 0);
            values.resize(instances.len(), [0.0; 4]);
            for run in &list.materials {
                indices[run.instances.clone()].fill(run.material);
                values[run.instances.clone()].fill(run.values);
            }
            self.radix.apply(indices, &mut self.spare_indices);
            self.radix.apply(values, &mut self.spare_values);
        }
    }

    fn find_order(&mut self, keys: &[SortKey]) {
        puffin::profile_scope!("sort");
        self.radix.start(keys.len());
        self.radix.sort_by(|i| keys[i].serial);
        self.radix.sort_by(|i| keys[i].level);
    }
}
