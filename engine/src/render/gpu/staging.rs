//! Staging buffers for each frame's uploads.

use std::collections::VecDeque;

use wgpu::util::StagingBelt;

use super::Gpu;
use crate::base::error::Result;
use crate::platform::IS_WEB;

/// The size of a staging buffer. Larger writes are split, so that every buffer can be reused in any
/// frame.
const CHUNK_BYTES: usize = 1 << 20;
/// Frames that the GPU may be behind. Each holds on to its staging buffers.
const FRAMES_IN_FLIGHT: usize = 2;

/// Reuses staging buffers, where `Queue::write_buffer` would make one for every call. A browser has its own, and paces the
/// frames itself.
pub(super) struct StagingBuffers {
    belt: StagingBelt,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

impl StagingBuffers {
    pub(super) fn new() -> Self {
        Self { belt: StagingBelt::new(CHUNK_BYTES as u64), in_flight: VecDeque::new() }
    }

    /// Sleeps until the GPU has room for another frame.
    pub(super) fn wait_for_room(&mut self, gpu: &Gpu) -> Result {
        match self.in_flight.len() >= FRAMES_IN_FLIGHT {
            true => gpu.wait_for(self.in_flight.pop_front()),
            false => Ok(()),
        }
    }

    pub(super) fn write(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        bytes: &[u8],
    ) {
        if IS_WEB {
            return gpu.queue.write_buffer(target, 0, bytes);
        }
        for (chunk, offset) in bytes.chunks(CHUNK_BYTES).zip((0..).step_by(CHUNK_BYTES)) {
            if let Some(size) = wgpu::BufferSize::new(chunk.len() as u64) {
                self.belt
                    .write_buffer(encoder, target, offset, size, &gpu.device)
                    .copy_from_slice(chunk);
            }
        }
    }

    pub(super) fn submit(&mut self, gpu: &Gpu, encoder: wgpu::CommandEncoder) {
        if IS_WEB {
            gpu.queue.submit([encoder.finish()]);
            return;
        }
        self.belt.finish();
        self.in_flight.push_back(gpu.queue.submit([encoder.finish()]));
        self.belt.recall();
    }
}
