//! The views of one scene, and the instances that each of them gets.

use super::order::SortKey;
use super::overlay::PULL_BACK;
use super::{Culling, FramePacket, FrameRequest, Instance, PassTarget, PassView, ViewPass};
use crate::base::math::{Color, Quad, Rect};
use crate::draw::{Camera, MaterialInstance, ScreenFit};
use crate::world::{CameraState, RenderSettings, Viewport, World};

/// One view being filled.
#[derive(PartialEq)]
pub(super) struct RenderView {
    /// Among the packet's views.
    pub(super) index: usize,
    pub(super) view: PassView,
    pub(super) viewport: Viewport,
    /// What the game's camera sees, and all that the view shows.
    pub(super) outline: Quad,
    pub(super) backdrop: Quad,
    /// A sprite that does not touch this is left out.
    pub(super) limit: Rect,
    /// The screen that it is part of, or its render target.
    pub(super) fit: ScreenFit,
    pub(super) lit: bool,
}

impl RenderView {
    pub(super) fn of_lens(
        index: usize,
        lens: &CameraState,
        world: &World,
        request: &FrameRequest,
    ) -> Self {
        let fit = lens
            .viewport
            .target
            .map_or(request.fit, |target| ScreenFit::new(None, target.size, 1.0));
        let area = lens.viewport.screen_area(fit.size);
        let viewport = lens.interpolated(request.alpha, fit.size, world.render_settings.pixel_snap);
        let distance =
            if request.overlay.pull_back && viewport.target.is_none() { PULL_BACK } else { 1.0 };
        let mut shot =
            Self { lit: world.is_lit(), ..Self::new(index, viewport, area, fit, distance) };
        if request.culling == Culling::None {
            shot.limit = Rect::default().expanded(f32::INFINITY);
        }
        shot
    }

    /// The view in which the screen's own pixels are the world.
    pub(super) fn of_screen(index: usize, fit: ScreenFit) -> Self {
        Self::new(
            index,
            Viewport::default().camera(Camera::at(fit.size / 2.0)),
            fit.whole_screen(),
            fit,
            1.0,
        )
    }

    fn new(index: usize, viewport: Viewport, area: Rect, fit: ScreenFit, distance: f32) -> Self {
        let (camera, outline) = (viewport.camera, viewport.camera.outline(area.size()));
        let view = PassView {
            camera,
            area: Rect { min: fit.to_physical(area.min), max: fit.to_physical(area.max) },
            scale: fit.scale * camera.zoom / distance,
            visible: outline.bounds(),
        };
        // Wider than it need be, so that rounding leaves no gap at the edge.
        Self {
            index,
            view,
            viewport,
            outline,
            backdrop: camera.outline(area.size() * distance * 2.0),
            limit: view.visible,
            fit,
            lit: false,
        }
    }

    /// Makes it the packet's next view.
    pub(super) fn enter(
        &self,
        dest: PassTarget,
        time: f32,
        packet: &mut FramePacket,
        heap: &mut DrawList,
    ) {
        debug_assert_eq!(self.index, packet.passes.len());
        packet.passes.push(ViewPass {
            view: self.view,
            target: dest,
            target_size: self.fit.target,
            time,
            lighting: None,
        });
        heap.counts.push(0);
    }

    pub(super) fn background(&self, stage: &RenderSettings) -> Color {
        self.viewport.background.unwrap_or(stage.background)
    }
}

/// The instances of a frame with their keys, in no order yet.
#[derive(Default, PartialEq)]
pub(super) struct DrawList {
    pub(super) keys: Vec<SortKey>,
    pub(super) instances: Vec<Instance>,
    /// How many each view has.
    pub(super) counts: Vec<u32>,
    /// The places of those that have a material, with their values.
    pub(super) values: Vec<(usize, [f32; 4])>,
}

impl DrawList {
    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.instances.clear();
        self.counts.clear();
        self.values.clear();
    }

    /// Gives what `draw` adds a material, if there is one.
    #[inline]
    pub(super) fn shaded<R>(
        &mut self,
        shading: Option<MaterialInstance>,
        draw: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let (first, result) = (self.instances.len(), draw(self));
        if let Some(MaterialInstance { material, values }) = shading {
            self.instances[first..].iter_mut().for_each(|instance| instance.shade(material));
            self.values.extend((first..self.instances.len()).map(|place| (place, values)));
        }
        result
    }

    #[inline]
    pub(super) fn add(&mut self, shot: &RenderView, key: SortKey, instance: Instance) {
        if instance.quad.bounds().touches(shot.limit) {
            self.keys.push(key.in_view(shot.index));
            self.instances.push(instance);
            self.counts[shot.index] += 1;
        }
    }
}
