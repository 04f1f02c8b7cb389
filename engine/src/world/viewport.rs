//! Viewports: cameras with a part of the screen each.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::follow::steadied;
use super::{Follow, ObjectId, Stage, World};
use crate::builders::setters;
use crate::draw::{Camera, RenderTarget};
use crate::error::{Error, Result};
use crate::math::{Color, Rect, Rng, Vec2, direction, is_sane, snapped};

/// The most viewports in a scene, the main one included.
pub(super) const MOST_VIEWPORTS: usize = 8;

/// A handle to a viewport of the scene that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ViewportId(pub(crate) u64);

impl ViewportId {
    /// The one that every scene starts with, and whose camera is "the camera".
    pub const MAIN: Self = Self(0);
}

/// A part of the screen that shows the world through a camera: half of a split screen, or a minimap.
/// Each is one more draw call, in front of those added before it.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// let [one, two] = [-500.0, 500.0].map(|x| game.spawn(Object::at(vec2(x, 0.0))));
/// game.edit_viewport(ViewportId::MAIN, |left| *left = Viewport::new(Rect::new(0.0, 0.0, 0.5, 1.0)).follow(Follow::new(one)));
/// game.add_viewport(Viewport::new(Rect::new(0.5, 0.0, 0.5, 1.0)).follow(Follow::new(two)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Viewport {
    /// In shares of the screen, from (0, 0) at its top left to (1, 1).
    pub area: Rect,
    /// What it looks at.
    pub camera: Camera,
    /// What moves its camera, if not the game.
    pub follow: Option<Follow>,
    /// The colour behind everything in it, or `None` for the scene's.
    pub background: Option<Color>,
    /// The lowest layer that it shows.
    pub min_layer: i16,
    /// The highest.
    pub max_layer: i16,
    /// What it draws to in place of the screen, and then takes for the screen.
    #[serde(default)]
    pub target: Option<RenderTarget>,
}

impl Default for Viewport {
    /// All of the screen.
    fn default() -> Self {
        Self::new(Rect::new(0.0, 0.0, 1.0, 1.0))
    }
}

impl Viewport {
    /// Shows every layer in `area`, through a camera at the origin.
    pub const fn new(area: Rect) -> Self {
        Self {
            area,
            camera: Camera::at(Vec2::ZERO),
            follow: None,
            background: None,
            min_layer: i16::MIN,
            max_layer: i16::MAX,
            target: None,
        }
    }

    setters! {
        camera: Camera,
        follow: Follow,
        background: Color,
        target: RenderTarget,
    }

    /// Shows only these layers.
    #[must_use]
    pub fn sprite_layers(self, layers: RangeInclusive<i16>) -> Self {
        Self { min_layer: *layers.start(), max_layer: *layers.end(), ..self }
    }

    /// The part of a screen of `screen_size` that it covers. Edges inside the screen lie on whole pixels.
    pub fn screen_area(&self, screen_size: Vec2) -> Rect {
        let screen_size = self.target.map_or(screen_size, |target| target.size());
        let place = |shares: Vec2| {
            Vec2::select(
                shares.cmpge(Vec2::ONE),
                screen_size,
                snapped(shares * screen_size).min(screen_size),
            )
        };
        Rect { min: place(self.area.min), max: place(self.area.max) }
    }

    /// The point of the world that it shows at a point of the screen.
    pub fn screen_to_world(&self, point: Vec2, screen_size: Vec2) -> Vec2 {
        let area = self.screen_area(screen_size);
        self.camera.screen_to_world(point - area.min, area.size())
    }

    /// The inverse of [`Self::screen_to_world`].
    pub fn world_to_screen(&self, point: Vec2, screen_size: Vec2) -> Vec2 {
        let area = self.screen_area(screen_size);
        area.min + self.camera.world_to_screen(point, area.size())
    }

    /// The smallest rectangle of the world that holds all that it shows.
    pub fn world_bounds(&self, screen_size: Vec2) -> Rect {
        self.camera.bounds(self.screen_area(screen_size).size())
    }

    #[inline]
    pub(crate) fn shows(&self, layer: i16) -> bool {
        (self.min_layer..=self.max_layer).contains(&layer)
    }

    pub(super) fn fault(&self) -> Option<&'static str> {
        if !self.camera.is_sane() {
            Some("its camera's numbers must be finite, and the zoom from 1e-6 to 1e6")
        } else if !(Self::default().area.expanded(1e-4).encloses(self.area)
            && self.area.min.cmple(self.area.max).all())
        {
            Some("its area is in shares of the screen, and must lie from 0 to 1")
        } else if !self.follow.is_none_or(|follow| follow.is_sane()) {
            Some(
                "the numbers by which it follows must be finite, and its smoothing and dead zone not negative",
            )
        } else {
            None
        }
    }
}

/// A viewport, and what drawing it needs beyond that.
#[derive(Clone)]
pub(crate) struct Lens {
    pub(super) id: ViewportId,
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
    pub(super) fn new(id: ViewportId, viewport: Viewport) -> Self {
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

    pub(super) fn forget_previous(&mut self) {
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
