//! Cutting the sorted instances into draw calls.

use super::{Batch, FramePacket};

/// Starts a draw call for each view, which has so many of the instances. If `any_apart`, it also starts one
/// where a texture that stands alone or a material follows another.
pub(super) fn batch(packet: &mut FramePacket, counts: &[u32], any_apart: bool) {
    puffin::profile_scope!("batch");
    packet.batches.clear();
    let mut end = 0;
    for (view, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
        let mut batch = Batch { instances: end..end + count, alone: None, material: 0, view };
        end += count;
        for index in batch.instances.clone().take_while(|_| any_apart) {
            let instance = &packet.instances[index as usize];
            let (alone, material) = (instance.alone(), instance.material());
            let other_texture = alone.is_some() && batch.alone.is_some() && alone != batch.alone;
            if other_texture || material != 0 && batch.material != 0 && material != batch.material {
                packet.batches.push(Batch { instances: batch.instances.start..index, ..batch });
                batch = Batch { instances: index..end, alone: None, material: 0, view };
            }
            (batch.alone, batch.material) = (alone.or(batch.alone), material.max(batch.material));
        }
        packet.batches.push(batch);
    }
}
