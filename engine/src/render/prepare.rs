//! Preparing a frame: from the visible worlds to a packet for the GPU.

use web_time::Instant;

use super::batch::Batcher;
use super::cull::Culler;
use super::draw_list::DrawList;
use super::extract::Extractor;
use super::sort::DrawSorter;
use super::{Culling, DebugOverlay, FramePacket, RenderAssets};
use crate::base::math::Color;
use crate::base::pool::WorkerPool;
use crate::draw::ScreenFit;
use crate::world::World;

/// What a frame is prepared from. The game thread moves it here, and waits to have it back.
#[derive(Default)]
pub(crate) struct FrameSource {
    /// The worlds of the visible scenes, from back to front. They are only read.
    pub(crate) worlds: Vec<World>,
    /// Preparing adds glyphs to the atlas, and takes the pending uploads.
    pub(crate) assets: RenderAssets,
    pub(crate) pool: Option<WorkerPool>,
}

/// Which frame to prepare, and how.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameRequest {
    /// One more than that of the previous frame.
    pub(crate) number: u64,
    /// How far through the last step to draw, from 0 to 1.
    pub(crate) alpha: f32,
    /// The index of the top scene of an online match, and the same for it.
    pub(crate) match_alpha: Option<(usize, f32)>,
    pub(crate) fit: ScreenFit,
    pub(crate) culling: Culling,
    pub(crate) overlay: DebugOverlay,
    /// The colour of the scene fade, which covers the whole screen.
    pub(crate) fade: Color,
    /// Whether the game goes on as soon as it has its worlds back.
    pub(crate) overlaps: bool,
}

impl FrameRequest {
    /// The request for one of `count` scenes. Those behind the front one are paused, so they are
    /// drawn as their last step ended.
    pub(super) fn for_scene(self, index: usize, count: usize) -> Self {
        let alpha = match self.match_alpha {
            Some((scene, alpha)) if scene == index => alpha,
            _ if index + 1 == count => self.alpha,
            _ => 1.0,
        };
        Self { alpha, ..self }
    }
}

/// The stages, with the caches and buffers that they keep from frame to frame.
#[derive(Default)]
pub(super) struct Preparer {
    culler: Culler,
    extractor: Extractor,
    draw_list: DrawList,
    sorter: DrawSorter,
    batcher: Batcher,
    /// The last frame that differed from the one before it.
    built_in_frame: u64,
}

impl Preparer {
    /// Fills `packet`, and passes `source` to `give_back` as soon as it has been read.
    ///
    /// If nothing has changed, the packet gets no new instances or batches: see
    /// [`FramePacket::reuse_instances_of`].
    pub(super) fn prepare(
        &mut self,
        mut source: FrameSource,
        request: FrameRequest,
        packet: &mut FramePacket,
        give_back: impl FnOnce(FrameSource),
    ) {
        puffin::profile_scope!("prepare");
        let start = Instant::now();
        let FrameSource { worlds, assets, pool } = &mut source;
        let pool = &pool.clone().unwrap_or_else(|| WorkerPool::new(1));
        packet.begin_frame();

        let culled = self.culler.cull(worlds, &request, &mut packet.stats);
        let changed = self.extractor.extract(worlds, culled, (assets, pool), &request, packet);
        give_back(source);
        // The next step may be running by now. It needs one core, and on two that leaves none to help.
        let pool = if request.overlaps && pool.workers() <= 2 { &pool.limited_to(1) } else { pool };
        if changed {
            let list = &mut self.draw_list;
            self.extractor.fill_draw_list(culled, list, pool, packet);
            self.sorter.sort(list, packet);
            self.extractor.add_particles_and_overlay(list, pool, packet);
            self.batcher.batch(list, self.extractor.has_standalone_textures(), packet);
            self.built_in_frame = request.number;
        }

        packet.built_in_frame = self.built_in_frame;
        packet.stats.prepare = start.elapsed() - packet.stats.cull;
    }
}
