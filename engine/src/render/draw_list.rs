//! Instances with their sort keys: what extraction makes, and sorting takes.

use std::ops::Range;

use super::Instance;
use super::sort::SortKey;
use super::view::RenderView;
use crate::draw::MaterialInstance;

/// The instances of every view of a frame, not yet sorted.
#[derive(Default, PartialEq)]
pub(super) struct DrawList {
    /// One for each instance.
    pub(super) keys: Vec<SortKey>,
    pub(super) instances: Vec<Instance>,
    /// How many instances each pass has.
    pub(super) counts: Vec<u32>,
    pub(super) materials: Vec<MaterialRun>,
    /// Unless this is set, every instance is [lean](Instance::is_lean).
    pub(super) has_plain: bool,
}

/// Consecutive instances of a list that share a material and its values.
#[derive(PartialEq)]
pub(super) struct MaterialRun {
    pub(super) instances: Range<usize>,
    /// See `Material::gpu_index`.
    pub(super) material: u16,
    pub(super) values: [f32; 4],
}

impl DrawList {
    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.instances.clear();
        self.counts.clear();
        self.materials.clear();
        self.has_plain = false;
    }

    /// Adds an instance to a view, unless it lies outside that.
    #[inline]
    pub(super) fn add(&mut self, view: &RenderView, key: SortKey, instance: Instance) {
        if instance.quad.bounds().touches(view.cull_bounds) {
            self.keys.push(key.in_pass(view.pass_index));
            self.instances.push(instance);
            self.has_plain |= !instance.is_lean();
            self.counts[view.pass_index] += 1;
        }
    }

    /// Runs `add`, and gives the instances that it adds the material, if there is one.
    #[inline]
    pub(super) fn with_material<R>(
        &mut self,
        material: Option<MaterialInstance>,
        add: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let first = self.instances.len();
        let result = add(self);
        if let Some(MaterialInstance { material, values }) = material
            && first < self.instances.len()
        {
            let (instances, material) = (first..self.instances.len(), material.gpu_index());
            if material != 0 {
                self.instances[first..].iter_mut().for_each(Instance::set_has_material);
            }
            self.materials.push(MaterialRun { instances, material, values });
        }
        result
    }

    /// Adds all of a list that has the same passes.
    pub(super) fn append(&mut self, other: &Self) {
        let first = self.instances.len();
        self.has_plain |= other.has_plain;
        self.keys.extend(&other.keys);
        self.instances.extend(&other.instances);
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
        self.materials.extend(other.materials.iter().map(|run| MaterialRun {
            instances: first + run.instances.start..first + run.instances.end,
            ..*run
        }));
    }
}
