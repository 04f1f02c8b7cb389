//! A scene's viewports from step to step: following, shaking and cutting.

use super::follow::dejittered_center;
use super::viewport::MAX_VIEWPORTS;
use crate::base::error::{Error, InvalidValue, Result};
use crate::base::math::{Rng, Vec2, direction, is_in_range, snap_to_pixel};
use crate::draw::Camera;
use crate::world::{ObjectId, RenderSettings, Viewport, ViewportId, World};

/// A viewport, and what drawing it needs beyond that.
#[derive(Clone)]
pub(crate) struct CameraState {
    pub(in crate::world) id: ViewportId,
    pub(crate) viewport: Viewport,
    /// The camera that the last step ended with, as drawn.
    previous: Camera,
    /// How far from its camera's centre it is drawn from: to keep a target steady, and to shake.
    snap_offset: Vec2,
    shake_offset: Vec2,
    /// Where its target was at the end of the last step.
    previous_target: Vec2,
    /// In screen pixels, and how many of those die away in a second.
    shake_amplitude: f32,
    shake_decay: f32,
    /// Whether the next frame shows the camera where it is, and not on its way.
    cut: bool,
}

impl CameraState {
    pub(in crate::world) fn new(id: ViewportId, viewport: Viewport) -> Self {
        Self {
            id,
            viewport,
            previous: viewport.camera,
            snap_offset: Vec2::ZERO,
            shake_offset: Vec2::ZERO,
            previous_target: Vec2::ZERO,
            shake_amplitude: 0.0,
            shake_decay: 0.0,
            cut: true,
        }
    }

    /// The viewport with the camera to draw with, `alpha` of the way through the present step.
    pub(crate) fn interpolated(&self, alpha: f32, screen_size: Vec2, snap: bool) -> Viewport {
        let mut camera = if self.cut {
            self.offset_camera()
        } else {
            self.previous.interpolate(self.offset_camera(), alpha)
        };
        if snap {
            // The middle of an odd number of pixels lies within one.
            let half = self.viewport.screen_area(screen_size).size() / 2.0;
            camera.center = snap_to_pixel(camera.center) + half.fract() / camera.zoom;
        }
        self.viewport.camera(camera)
    }

    fn offset_camera(&self) -> Camera {
        let camera = self.viewport.camera;
        camera.center(camera.center + self.snap_offset + self.shake_offset)
    }

    fn step(&mut self, world: &World, screen_size: Vec2, dt: f32, real_dt: f32) {
        let Viewport { camera, follow, .. } = self.viewport;
        let before = std::mem::take(&mut self.snap_offset);
        if let Some(follow) = follow
            && let Some(target) = world.position(follow.target)
        {
            let extent = self.viewport.world_bounds(screen_size).size();
            let center = follow.next_center(camera.center, target, extent, dt);
            let target = [std::mem::replace(&mut self.previous_target, target), target];
            self.viewport.camera.center = center;
            if world.render_settings.pixel_snap {
                self.snap_offset = follow.clamp_to_bounds(
                    dejittered_center(camera.center + before, [camera.center, center], target),
                    extent,
                ) - center;
            }
        }
        // Effects have their own random numbers.
        let way = Rng::new(u64::from(world.step) ^ self.id.0 << 32).direction();
        self.shake_offset =
            direction(camera.rotation).rotate(way) * self.shake_amplitude / camera.zoom;
        self.shake_amplitude = (self.shake_amplitude - self.shake_decay * real_dt).max(0.0);
    }
}

impl RenderSettings {
    /// The main one first.
    pub(crate) fn cameras(&self) -> impl DoubleEndedIterator<Item = &CameraState> {
        [&self.main_camera].into_iter().chain(&self.other_cameras)
    }

    pub(crate) fn main_viewport(&self) -> &Viewport {
        &self.main_camera.viewport
    }

    pub(crate) fn viewport(&self, id: ViewportId) -> Option<Viewport> {
        self.cameras().find(|lens| lens.id == id).map(|lens| lens.viewport)
    }

    pub(crate) fn remove_viewport(&mut self, id: ViewportId) {
        self.other_cameras.retain(|lens| lens.id != id);
    }

    pub(crate) fn cut(&mut self, id: ViewportId) {
        self.cameras_mut().filter(|lens| lens.id == id).for_each(|lens| lens.cut = true);
    }

    pub(in crate::world) fn store_previous_cameras(&mut self) {
        self.cameras_mut()
            .for_each(|lens| (lens.previous, lens.cut) = (lens.offset_camera(), false));
    }

    fn cameras_mut(&mut self) -> impl Iterator<Item = &mut CameraState> {
        [&mut self.main_camera].into_iter().chain(&mut self.other_cameras)
    }
}

impl World {
    pub(crate) fn add_viewport(
        &mut self,
        id: ViewportId,
        viewport: Viewport,
        screen_size: Vec2,
    ) -> Result {
        let is_full = self.render_settings.cameras().count() == MAX_VIEWPORTS;
        if let Err(fault) =
            viewport.validate().and(InvalidValue::unless(!is_full, "a scene can have 8 in all"))
        {
            return Err(Error::Invalid(format!("cannot add a viewport: {fault}")));
        }
        self.render_settings.other_cameras.push(CameraState::new(id, Viewport::default()));
        self.set_viewport(id, viewport, screen_size);
        Ok(())
    }

    /// Returns whether it was taken. A camera that had nothing to follow cuts to its target, and so does
    /// one that is changed again before it is next drawn.
    pub(crate) fn set_viewport(
        &mut self,
        id: ViewportId,
        viewport: Viewport,
        screen_size: Vec2,
    ) -> bool {
        if let Err(fault) = viewport.validate() {
            self.warn_once(format_args!("refused a change to a viewport or its camera: {fault}"));
            return false;
        }
        let Some(lens) = self.render_settings.cameras_mut().find(|lens| lens.id == id) else {
            return true;
        };
        let before =
            std::mem::replace(&mut lens.viewport, viewport).follow.map(|follow| follow.target);
        let idle = before.is_none_or(|target| self.slots.get(target).is_none());
        if let Some(follow) =
            viewport.follow.filter(|follow| idle || lens.cut && before == Some(follow.target))
        {
            lens.cut |= self.slots.get(follow.target).is_some();
            self.cut_to_targets(screen_size, |cutting, target| cutting && target == follow.target);
        }
        true
    }

    pub(crate) fn shake(&mut self, id: ViewportId, pixels: f32, seconds: f32) {
        if !(is_in_range(pixels) && is_in_range(seconds)) {
            return self.warn_once(format_args!("refused a shake: its numbers must be finite"));
        }
        for lens in self
            .render_settings
            .cameras_mut()
            .filter(|lens| lens.id == id && pixels >= lens.shake_amplitude && seconds > 0.0)
        {
            (lens.shake_amplitude, lens.shake_decay) = (pixels, (pixels / seconds).min(f32::MAX));
        }
    }

    /// Cuts to their targets the cameras that `chosen` picks, by whether they are cutting already and by that target.
    pub(crate) fn cut_to_targets(
        &mut self,
        screen_size: Vec2,
        chosen: impl Fn(bool, ObjectId) -> bool,
    ) {
        for lens in self.render_settings.cameras_mut() {
            if let Some(follow) =
                lens.viewport.follow.filter(|follow| chosen(lens.cut, follow.target))
                && let Some(place) = self.slots.get(follow.target)
            {
                let extent = lens.viewport.world_bounds(screen_size).size();
                (lens.viewport.camera.center, lens.cut) =
                    (follow.clamp_to_bounds(place.position + follow.offset, extent), true);
            }
        }
    }

    /// Follows and shakes. A shake dies away at its own pace, also in slow motion.
    pub(crate) fn step_cameras(&mut self, screen_size: Vec2, dt: f32, real_dt: f32) {
        for index in 0..=self.render_settings.other_cameras.len() {
            let mut lens = index
                .checked_sub(1)
                .map_or(&self.render_settings.main_camera, |other| {
                    &self.render_settings.other_cameras[other]
                })
                .clone();
            lens.step(self, screen_size, dt, real_dt);
            *index.checked_sub(1).map_or(&mut self.render_settings.main_camera, |other| {
                &mut self.render_settings.other_cameras[other]
            }) = lens;
        }
    }
}
