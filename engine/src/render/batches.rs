//! Cutting the sorted instances into draw calls.

use super::{DrawBatch, FramePacket};

/// Starts a draw call for each view, which has so many of the instances. If `any_apart`, it also starts one
/// where a texture that stands alone or a material follows another.
pub(super) fn batch(packet: &mut FramePacket, counts: &[u32], any_apart: bool) {
    puffin::profile_scope!("batch");
    packet.batches.clear();
    let mut end = 0;
    for (view, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
        let mut batch =
            DrawBatch { instances: end..end + count, standalone_texture: None, material: 0, view };
        end += count;
        for index in batch.instances.clone().take_while(|_| any_apart) {
            let instance = &packet.instances[index as usize];
            let (alone, material) = (instance.standalone_texture(), instance.material());
            let other_texture = alone.is_some()
                && batch.standalone_texture.is_some()
                && alone != batch.standalone_texture;
            if other_texture || material != 0 && batch.material != 0 && material != batch.material {
                packet.batches.push(DrawBatch { instances: batch.instances.start..index, ..batch });
                batch = DrawBatch {
                    instances: index..end,
                    standalone_texture: None,
                    material: 0,
                    view,
                };
            }
            (batch.standalone_texture, batch.material) =
                (alone.or(batch.standalone_texture), material.max(batch.material));
        }
        packet.batches.push(batch);
    }
}
