//! The last stage: cutting the sorted instances into draw calls.

use super::{DrawBatch, FramePacket};

/// Starts a batch for each pass, and wherever an instance needs another standalone texture or
/// material than the batch has. `counts` says how many instances each pass has.
///
/// With no standalone textures and no materials, the instances are not read at all.
pub(super) fn batch(counts: &[u32], has_standalone_textures: bool, packet: &mut FramePacket) {
    puffin::profile_scope!("batch");
    let may_split = has_standalone_textures || !packet.material_indices.is_empty();
    packet.batches.clear();
    let mut end = 0;
    for (view, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
        let new_batch =
            |instances| DrawBatch { instances, standalone_texture: None, material: 0, view };
        let mut batch = new_batch(end..end + count);
        end += count;
        for index in batch.instances.clone().take_while(|_| may_split) {
            let texture = packet.instances[index as usize].standalone_texture();
            let material = packet.material_indices.get(index as usize).copied().unwrap_or(0);
            let other_texture = texture.zip(batch.standalone_texture).is_some_and(|(a, b)| a != b);
            let other_material = material != 0 && batch.material != 0 && material != batch.material;
            if other_texture || other_material {
                packet.batches.push(DrawBatch { instances: batch.instances.start..index, ..batch });
                batch = new_batch(index..end);
            }
            batch.standalone_texture = texture.or(batch.standalone_texture);
            batch.material = material.max(batch.material);
        }
        packet.batches.push(batch);
    }
}
