//! A camera that follows an object.

use serde::{Deserialize, Serialize};

use crate::base::macros::setters;
use crate::base::math::{Rect, Vec2, clamp_to_range, snap_to_pixel, vec_in_range};
use crate::world::ObjectId;

/// How a camera follows an object. It does so at the end of every step, and stays where it is once
/// the object is gone.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// let hero = game.spawn(Object::new());
/// game.follow(Follow::new(hero).dead_zone(vec2(64.0, 32.0)));
/// game.set_position(hero, vec2(100.0, 10.0));
/// game.step();
/// assert_eq!(game.camera().center, vec2(68.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Follow {
    /// What it follows.
    pub target: ObjectId,
    /// From the target to the point that is kept in the middle.
    pub offset: Vec2,
    /// The time, in seconds, in which it makes up about two thirds of its lag. The default is 0,
    /// for no lag.
    pub smoothing: f32,
    /// The size of a box around the middle, in world pixels, within which the target moves freely.
    pub dead_zone: Vec2,
    /// The part of the world that the view stays within, apart from shaking. If it is smaller than
    /// the view, it is centred.
    pub bounds: Option<Rect>,
}

impl Follow {
    /// Keeps `target` exactly in the middle.
    pub const fn new(target: ObjectId) -> Self {
        Self { target, offset: Vec2::ZERO, smoothing: 0.0, dead_zone: Vec2::ZERO, bounds: None }
    }

    setters! {
        offset: Vec2,
        smoothing: f32,
        dead_zone: Vec2,
        bounds: Rect,
    }

    pub(in crate::world) fn is_valid(&self) -> bool {
        let bounds = self.bounds.unwrap_or_default();
        [self.offset, self.dead_zone, bounds.min, bounds.max].into_iter().all(vec_in_range)
            && self.dead_zone.min_element() >= 0.0
            && self.smoothing >= 0.0
    }

    /// Where a camera at `center` that sees `extent` of the world is after `dt` seconds.
    pub(in crate::world) fn next_center(
        &self,
        center: Vec2,
        target: Vec2,
        extent: Vec2,
        dt: f32,
    ) -> Vec2 {
        let (aim, half_zone) = (target + self.offset, self.dead_zone / 2.0);
        let goal = self.clamp_to_bounds(center.clamp(aim - half_zone, aim + half_zone), extent);
        let remaining = if self.smoothing > 0.0 { libm::expf(-dt / self.smoothing) } else { 0.0 };
        self.clamp_to_bounds(goal + (center - goal) * remaining, extent)
    }

    /// Clamps a centre so that the view stays within the bounds, and to the engine's number range,
    /// which the offset could exceed.
    pub(in crate::world) fn clamp_to_bounds(&self, center: Vec2, extent: Vec2) -> Vec2 {
        clamp_to_range(self.bounds.map_or(center, |bounds| {
            let room = ((bounds.size() - extent) / 2.0).max(Vec2::ZERO);
            center.clamp(bounds.center() - room, bounds.center() + room)
        }))
    }
}

/// Where to draw from under pixel snapping. Each array holds the last step's value and this one's.
///
/// A camera that moves with its target at a distance of 10.5 pixels would round to 10 and 11
/// alternately, and the target would jitter. So that distance is rounded first.
pub(in crate::world) fn dejittered_center(
    drawn: Vec2,
    center: [Vec2; 2],
    target: [Vec2; 2],
) -> Vec2 {
    let (moved, target_moved) = (center[1] - center[0], target[1] - target[0]);
    let same_speed = (moved - target_moved).abs().cmplt(target_moved.abs() * 0.25);
    let wanted =
        Vec2::select(same_speed, target[1] + snap_to_pixel(center[1] - target[1]), center[1]);
    // The result never moves against the camera, which would make the background jitter.
    let backwards =
        ((wanted - drawn) * moved).cmplt(Vec2::ZERO) & (drawn - center[1]).abs().cmplt(Vec2::ONE);
    Vec2::select(backwards, drawn, wanted)
}
