//! One camera's view of one frame.

use super::draw_list::DrawList;
use super::{Culling, FramePacket, FrameRequest, PassTarget, PassView, ViewPass};
use crate::base::math::{Quad, Rect};
use crate::draw::{Camera, ScreenFit};
use crate::world::{CameraState, Viewport, World};

/// How many times as far away the view is when the debug tools pull it back.
pub(crate) const PULL_BACK: f32 = 3.0;

/// What the stages need to know about a view. Each view becomes one pass of the packet.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RenderView {
    /// Its index in [`FramePacket::passes`].
    pub(super) pass_index: usize,
    pub(super) pass: PassView,
    pub(super) viewport: Viewport,
    /// The outline of what the game's camera sees, in the world.
    pub(super) outline: Quad,
    /// Covers the whole view, even when that is pulled back.
    pub(super) backdrop: Quad,
    /// An instance that does not touch this is left out.
    pub(super) cull_bounds: Rect,
    /// The screen that it is part of, or its render target.
    pub(super) fit: ScreenFit,
    /// Whether it has a light map.
    pub(super) lit: bool,
}

impl RenderView {
    pub(super) fn for_camera(
        pass_index: usize,
        camera: &CameraState,
        world: &World,
        request: &FrameRequest,
    ) -> Self {
        let target = camera.viewport.target;
        let fit = target.map_or(request.fit, |target| ScreenFit::new(None, target.size, 1.0));
        let area = camera.viewport.screen_area(fit.size);
        let viewport =
            camera.interpolated(request.alpha, fit.size, world.render_settings.pixel_snap);
        let distance =
            if request.overlay.pull_back && viewport.target.is_none() { PULL_BACK } else { 1.0 };
        let mut view =
            Self { lit: world.is_lit(), ..Self::new(pass_index, viewport, area, fit, distance) };
        if request.culling == Culling::None {
            view.cull_bounds = Rect::default().expanded(f32::INFINITY);
        }
        view
    }

    /// A view whose coordinates are the screen's pixels.
    pub(super) fn for_screen(pass_index: usize, fit: ScreenFit) -> Self {
        let viewport = Viewport::default().camera(Camera::at(fit.size / 2.0));
        Self::new(pass_index, viewport, fit.whole_screen(), fit, 1.0)
    }

    fn new(
        pass_index: usize,
        viewport: Viewport,
        area: Rect,
        fit: ScreenFit,
        distance: f32,
    ) -> Self {
        let (camera, outline) = (viewport.camera, viewport.camera.outline(area.size()));
        let pass = PassView {
            camera,
            area: Rect { min: fit.to_physical(area.min), max: fit.to_physical(area.max) },
            scale: fit.scale * camera.zoom / distance,
            visible: outline.bounds(),
        };
        // Twice as wide as needed, so that rounding leaves no gap at the edge.
        let backdrop = camera.outline(area.size() * distance * 2.0);
        Self {
            pass_index,
            pass,
            viewport,
            outline,
            backdrop,
            cull_bounds: pass.visible,
            fit,
            lit: false,
        }
    }

    /// Adds the view's pass to the packet, which must come next. `time` is what materials are given.
    pub(super) fn add_pass(
        &self,
        target: PassTarget,
        time: f32,
        packet: &mut FramePacket,
        list: &mut DrawList,
    ) {
        debug_assert_eq!(self.pass_index, packet.passes.len());
        let (target_size, pixel_size) = (self.fit.target, self.fit.scale);
        packet.passes.push(ViewPass {
            view: self.pass,
            target,
            target_size,
            pixel_size,
            time,
            lighting: None,
        });
        list.counts.push(0);
    }
}
