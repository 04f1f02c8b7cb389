//! A scene's viewports from step to step: following, shaking and cutting.

use super::follow::steadied;
use super::viewport::MOST_VIEWPORTS;
use crate::base::error::{Error, Result};
use crate::base::math::{Rng, Vec2, direction, is_sane, snapped};
use crate::draw::Camera;
use crate::world::{ObjectId, Stage, Viewport, ViewportId, World};

/// A viewport, and what drawing it needs beyond that.
#[derive(Clone)]
pub(crate) struct Lens {
    pub(in crate::world) id: ViewportId,
    pub(crate) viewport: Viewport,
    /// The camera that the last step ended with, as drawn.
    previous: Camera,
    /// How far from its camera's centre it is drawn from: to keep a target steady, and to shake.
    steadying: Vec2,
    jolt: Vec2,
    /// Where its target was at the end of the last step.
    sighted: Vec2,
    /// In screen pixels, and how many of those die away in a second.
    shake: f32,
    calming: f32,
    /// Whether the next frame shows the camera where it is, and not on its way.
    cut: bool,
}

impl Lens {
    pub(in crate::world) fn new(id: ViewportId, viewport: Viewport) -> Self {
        Self {
            id,
            viewport,
            previous: viewport.camera,
            steadying: Vec2::ZERO,
            jolt: Vec2::ZERO,
            sighted: Vec2::ZERO,
            shake: 0.0,
            calming: 0.0,
            cut: true,
        }
    }

    /// The viewport with the camera to draw with, `alpha` of the way through the present step.
    pub(crate) fn as_drawn(&self, alpha: f32, screen_size: Vec2, snap: bool) -> Viewport {
        let mut camera =
            if self.cut { self.drawn() } else { self.previous.towards(self.drawn(), alpha) };
        if snap {
            // The middle of an odd number of pixels lies within one.
            let half = self.viewport.screen_area(screen_size).size() / 2.0;
            camera.center = snapped(camera.center) + half.fract() / camera.zoom;
        }
        self.viewport.camera(camera)
    }

    fn drawn(&self) -> Camera {
        let camera = self.viewport.camera;
        camera.center(camera.center + self.steadying + self.jolt)
    }

    fn step(&mut self, world: &World, screen_size: Vec2, dt: f32, real_dt: f32) {
        let Viewport { camera, follow, .. } = self.viewport;
        let before = std::mem::take(&mut self.steadying);
        if let Some(follow) = follow
            && let Some(target) = world.position(follow.target)
        {
            let extent = self.viewport.world_bounds(screen_size).size();
            let center = follow.chase(camera.center, target, extent, dt);
            let target = [std::mem::replace(&mut self.sighted, target), target];
            self.viewport.camera.center = center;
            if world.stage.pixel_snap {
                self.steadying = follow.confine(
                    steadied(camera.center + before, [camera.center, center], target),
                    extent,
                ) - center;
            }
        }
        // Effects have their own random numbers.
        let way = Rng::new(u64::from(world.step) ^ self.id.0 << 32).direction();
        self.jolt = direction(camera.rotation).rotate(way) * self.shake / camera.zoom;
        self.shake = (self.shake - self.calming * real_dt).max(0.0);
    }
}

impl Stage {
    /// The main one first.
    pub(crate) fn lenses(&self) -> impl DoubleEndedIterator<Item = &Lens> {
        [&self.main].into_iter().chain(&self.others)
    }

    pub(crate) fn main_viewport(&self) -> &Viewport {
        &self.main.viewport
    }

    pub(crate) fn viewport(&self, id: ViewportId) -> Option<Viewport> {
        self.lenses().find(|lens| lens.id == id).map(|lens| lens.viewport)
    }

    pub(crate) fn remove_viewport(&mut self, id: ViewportId) {
        self.others.retain(|lens| lens.id != id);
    }

    pub(crate) fn cut(&mut self, id: ViewportId) {
        self.lenses_mut().filter(|lens| lens.id == id).for_each(|lens| lens.cut = true);
    }

    pub(in crate::world) fn forget_previous(&mut self) {
        self.lenses_mut().for_each(|lens| (lens.previous, lens.cut) = (lens.drawn(), false));
    }

    fn lenses_mut(&mut self) -> impl Iterator<Item = &mut Lens> {
        [&mut self.main].into_iter().chain(&mut self.others)
    }
}

impl World {
    pub(crate) fn add_viewport(
        &mut self,
        id: ViewportId,
        viewport: Viewport,
        screen_size: Vec2,
    ) -> Result {
        let is_full = self.stage.lenses().count() == MOST_VIEWPORTS;
        if let Some(fault) = viewport.fault().or(is_full.then_some("a scene can have 8 in all")) {
            return Err(Error::Invalid(format!("cannot add a viewport: {fault}")));
        }
        self.stage.others.push(Lens::new(id, Viewport::default()));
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
        if let Some(fault) = viewport.fault() {
            self.warn_once(format_args!("refused a change to a viewport or its camera: {fault}"));
            return false;
        }
        let Some(lens) = self.stage.lenses_mut().find(|lens| lens.id == id) else { return true };
        let before =
            std::mem::replace(&mut lens.viewport, viewport).follow.map(|follow| follow.target);
        let idle = before.is_none_or(|target| self.places.get(target).is_none());
        if let Some(follow) =
            viewport.follow.filter(|follow| idle || lens.cut && before == Some(follow.target))
        {
            lens.cut |= self.places.get(follow.target).is_some();
            self.recenter(screen_size, |cutting, target| cutting && target == follow.target);
        }
        true
    }

    pub(crate) fn shake(&mut self, id: ViewportId, pixels: f32, seconds: f32) {
        if !(is_sane(pixels) && is_sane(seconds)) {
            return self.warn_once(format_args!("refused a shake: its numbers must be finite"));
        }
        for lens in self
            .stage
            .lenses_mut()
            .filter(|lens| lens.id == id && pixels >= lens.shake && seconds > 0.0)
        {
            (lens.shake, lens.calming) = (pixels, (pixels / seconds).min(f32::MAX));
        }
    }

    /// Cuts to their targets the cameras that `chosen` picks, by whether they are cutting already and by that target.
    pub(crate) fn recenter(&mut self, screen_size: Vec2, chosen: impl Fn(bool, ObjectId) -> bool) {
        for lens in self.stage.lenses_mut() {
            if let Some(follow) =
                lens.viewport.follow.filter(|follow| chosen(lens.cut, follow.target))
                && let Some(place) = self.places.get(follow.target)
            {
                let extent = lens.viewport.world_bounds(screen_size).size();
                (lens.viewport.camera.center, lens.cut) =
                    (follow.confine(place.position + follow.offset, extent), true);
            }
        }
    }

    /// Follows and shakes. A shake dies away at its own pace, also in slow motion.
    pub(crate) fn move_cameras(&mut self, screen_size: Vec2, dt: f32, real_dt: f32) {
        for index in 0..=self.stage.others.len() {
            let mut lens = index
                .checked_sub(1)
                .map_or(&self.stage.main, |other| &self.stage.others[other])
                .clone();
            lens.step(self, screen_size, dt, real_dt);
            *index
                .checked_sub(1)
                .map_or(&mut self.stage.main, |other| &mut self.stage.others[other]) = lens;
        }
    }
}
