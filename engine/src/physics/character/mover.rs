//! The character controller's settings and results.

use serde::{Deserialize, Serialize};

use crate::base::macros::setters;
use crate::base::math::{Vec2, direction};
use crate::physics::query::Hit;
use crate::world::{ColliderId, ObjectId, World};

/// A character controller: the settings that
/// [`GameManager::move_and_slide`](crate::GameManager::move_and_slide) uses. It is a component, and
/// an object without one gets the default.
///
/// The object needs a solid collider and no body. It keeps a gap of a tenth of a pixel from
/// obstacles.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// game.spawn(Object::at(vec2(0.0, 40.0)).collider(Collider::rect(vec2(400.0, 16.0))));
/// let hero = game.spawn(Object::new().collider(Collider::rect(vec2(10.0, 16.0))).with(Mover::default()));
/// let mut motion = Motion::default();
/// for _ in 0..30 {
///     let velocity = vec2(90.0, motion.velocity.y) + game.gravity() * game.dt();
///     motion = game.move_and_slide(hero, velocity);
///     game.step();
/// }
/// assert!(motion.on_floor() && motion.velocity == vec2(90.0, 0.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mover {
    /// The steepest slope that counts as floor, in radians. The default is 50 degrees.
    pub max_slope: f32,
    /// The tallest step that it walks up, in pixels. The default is 4.
    pub step_height: f32,
    /// How far it follows the floor down before it falls, in pixels. The default is 4.
    pub floor_snap: f32,
    /// How hard it pushes dynamic bodies, as a multiple of its own mass. The default is 1, which at
    /// walking speed shifts several times its own weight. At 0, dynamic bodies and crowd colliders
    /// block it like walls.
    pub strength: f32,
    /// How hard it presses on a dynamic body that it stands on, as a multiple of the weight that its colliders would have as a
    /// body. The default is 1.
    #[serde(default = "default_weight")]
    pub weight: f32,
    /// Makes everything a wall to slide along, for a game seen from above.
    pub top_down: bool,
    #[serde(rename = "footing")]
    pub(super) ground_contact: Option<GroundContact>,
    /// Whether its next move should drop through the platform that it stands on.
    pub(super) wants_drop: bool,
    /// The one-way platform that it is falling through.
    pub(super) dropping: Option<GroundContact>,
    /// How fast it was falling, if it has landed since physics last ran.
    #[serde(default)]
    pub(super) landing_speed: f32,
    /// The wall that has pressed it against something since its last move.
    #[serde(default)]
    pub(super) crushed_by: Option<ColliderId>,
}

fn default_weight() -> f32 {
    1.0
}

/// What a mover stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GroundContact {
    pub(super) ground: ObjectId,
    /// A point under the mover's feet, in the ground's local space.
    pub(super) local: Vec2,
    /// The same point in world space, as of the last move.
    pub(super) world: Vec2,
    /// The mover's position after that move. If the game has since moved it, the contact is void.
    pub(super) position: Vec2,
}

impl GroundContact {
    /// How far the ground has moved under the mover `id` without taking it along. A child already moves with its parent.
    pub(super) fn slip(&self, world: &World, id: ObjectId) -> Vec2 {
        match world.is_ancestor_or_descendant(id.slot(), self.ground.slot()) {
            true => Vec2::ZERO,
            false => self.underfoot(world) - self.world,
        }
    }

    pub(super) fn underfoot(&self, world: &World) -> Vec2 {
        world.transform(self.ground.slot()).to_world(self.local)
    }
}

impl Default for Mover {
    fn default() -> Self {
        Self {
            max_slope: 50_f32.to_radians(),
            step_height: 4.0,
            floor_snap: 4.0,
            strength: 1.0,
            weight: default_weight(),
            top_down: false,
            ground_contact: None,
            wants_drop: false,
            dropping: None,
            landing_speed: 0.0,
            crushed_by: None,
        }
    }
}

impl Mover {
    setters! {
        max_slope: f32,
        step_height: f32,
        floor_snap: f32,
        strength: f32,
        weight: f32,
        top_down: bool,
    }

    /// Lets it fall through the one-way platform that it stands on, from its next move on.
    pub(crate) fn drop_through(&mut self) {
        self.wants_drop = self.ground_contact.is_some();
    }

    /// The object that it stands on.
    pub(in crate::physics) fn ground(&self) -> Option<ObjectId> {
        self.ground_contact.map(|contact| contact.ground)
    }

    /// What it stands on, unless the game has since put it elsewhere or taken that away. `id` is its object.
    pub(super) fn footing(&self, world: &World, id: ObjectId) -> Option<GroundContact> {
        self.ground_contact.filter(|contact| {
            world.is_enabled(id)
                && world.is_enabled(contact.ground)
                && world.position(id) == Some(contact.position)
        })
    }

    pub(super) fn drops_through(&self, object: ObjectId) -> bool {
        self.dropping.is_some_and(|platform| platform.ground == object)
    }

    pub(super) fn is_valid(&self) -> bool {
        (0.0..1.55).contains(&self.max_slope)
            && [self.step_height, self.floor_snap, self.strength, self.weight]
                .iter()
                .all(|value| (0.0..=1e6).contains(value))
    }

    /// A surface is a floor if its normal's y is at most this. Up is -y.
    pub(super) fn max_floor_normal_y(&self) -> f32 {
        1e-4 - direction(self.max_slope).x
    }
}

/// The result of [`GameManager::move_and_slide`](crate::GameManager::move_and_slide).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motion {
    /// The velocity that remains after collisions. Start the next move from it.
    pub velocity: Vec2,
    /// What it now stands on.
    pub floor: Option<Hit>,
    /// What stopped it going sideways, or what it pushed.
    pub wall: Option<Hit>,
    /// What stopped it going up.
    pub ceiling: Option<Hit>,
    /// The collider that has pressed it against something else, and has overlapped it by half a pixel or
    /// more since its last move.
    pub crushed_by: Option<ColliderId>,
}

impl Motion {
    /// Whether it stands on something.
    pub fn on_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// Whether it ran into a wall.
    pub fn on_wall(&self) -> bool {
        self.wall.is_some()
    }

    /// Whether it hit its head.
    pub fn on_ceiling(&self) -> bool {
        self.ceiling.is_some()
    }
}
