//! The character controller's settings and results.

use serde::{Deserialize, Serialize};

use super::bodies::{BodySet, MassData};
use super::walker::{CharacterSweep, DROP_THROUGH_DEPTH};
use super::{BodyForce, Hit, PhysicsManager};
use crate::base::macros::setters;
use crate::base::math::{Vec2, direction, vec_in_range, vec2};
use crate::world::{ColliderId, OUT_OF_RANGE, ObjectId, World};

/// The time, in seconds, in which a mover brings the mass that its strength allows up to its own
/// speed.
const STRENGTH_TIME: f32 = 1.0 / 60.0;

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
    /// Makes everything a wall to slide along, for a game seen from above.
    pub top_down: bool,
    #[serde(rename = "footing")]
    ground_contact: Option<GroundContact>,
    /// Whether its next move should drop through the platform that it stands on.
    wants_drop: bool,
    /// The one-way platform that it is falling through.
    dropping: Option<GroundContact>,
}

/// What a mover stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct GroundContact {
    ground: ObjectId,
    /// A point under the mover's feet, in the ground's local space.
    local: Vec2,
    /// The same point in world space, as of the last move.
    world: Vec2,
    /// The mover's position after that move. If the game has since moved it, the contact is void.
    position: Vec2,
}

impl Default for Mover {
    fn default() -> Self {
        Self {
            max_slope: 50_f32.to_radians(),
            step_height: 4.0,
            floor_snap: 4.0,
            strength: 1.0,
            top_down: false,
            ground_contact: None,
            wants_drop: false,
            dropping: None,
        }
    }
}

impl Mover {
    setters! {
        max_slope: f32,
        step_height: f32,
        floor_snap: f32,
        strength: f32,
        top_down: bool,
    }

    /// Lets it fall through the one-way platform that it stands on, from its next move on.
    pub(crate) fn drop_through(&mut self) {
        self.wants_drop = self.ground_contact.is_some();
    }

    pub(super) fn drops_through(&self, object: ObjectId) -> bool {
        self.dropping.is_some_and(|platform| platform.ground == object)
    }

    fn is_valid(&self) -> bool {
        (0.0..1.55).contains(&self.max_slope)
            && [self.step_height, self.floor_snap, self.strength]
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
    /// The collider that has pressed it against something else, and overlaps it by half a pixel or
    /// more.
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

pub(crate) fn move_and_slide(
    world: &mut World,
    physics: &mut PhysicsManager,
    id: ObjectId,
    velocity: Vec2,
    dt: f32,
) -> Motion {
    let mut mover = world.component::<Mover>(id).cloned().unwrap_or_default();
    if !vec_in_range(velocity) {
        world.warn_rejected(id, format_args!("the velocity {velocity}: {OUT_OF_RANGE}"));
    } else if !mover.is_valid() {
        world.warn_rejected(
            id,
            format_args!(
                "to move: a mover's slope must be under 89 degrees, and no setting negative"
            ),
        );
    } else if world.is_enabled(id) {
        physics.sync_dirty_bodies(world);
        follow_ground(world, &physics.bodies, id, &mut mover);
        let drops = std::mem::take(&mut mover.wants_drop) && mover.ground_contact.is_some();
        // A lift can descend faster than a fall begins, so it is ignored until the feet are through
        // it.
        let above = |platform: &GroundContact| {
            let top = world
                .slot_of(platform.ground)
                .map(|slot| world.transform(slot).to_world(platform.local).y);
            top.is_some_and(|top| {
                CharacterSweep::new(world, &physics.bodies, id, &mover).feet_y()
                    < top + DROP_THROUGH_DEPTH / 2.0
            })
        };
        mover.dropping =
            if drops { mover.ground_contact.take() } else { mover.dropping.filter(above) };
        let mut sweep = CharacterSweep::new(world, &physics.bodies, id, &mover);
        if drops {
            sweep.drop_into_one_way();
        }
        let mut motion = match mover.top_down {
            true => sweep.move_top_down(velocity, dt),
            false => sweep.move_platformer(velocity, dt, mover.ground_contact.is_some()),
        };
        let position = sweep.position;
        world.set_position(id, position);
        if let Some(wall) = motion.wall
            && push_body(world, physics, id, wall, velocity, &mover, dt)
        {
            motion.velocity =
                if mover.top_down { velocity } else { motion.velocity.with_x(velocity.x) };
        }
        mover.dropping = mover.dropping.filter(|_| !motion.on_floor() && velocity.y >= 0.0);
        mover.ground_contact = motion.floor.and_then(|floor| {
            let (ground, transform) =
                (floor.collider.object, world.transform(floor.collider.object.slot()));
            let local = transform.to_local(vec2(position.x, floor.point.y))?;
            Some(GroundContact { ground, local, world: transform.to_world(local), position })
        });
        world.insert_component(id, mover);
        return motion;
    }
    Motion::default()
}

/// Moves every mover with the platform that it stands on, so that the two are drawn together.
pub(super) fn carry_riders(world: &mut World, bodies: &BodySet) {
    for index in 0.. {
        let Some(id) = world.nth_active_with::<Mover>(index) else { return };
        if let Some(mut mover) =
            world.component::<Mover>(id).filter(|mover| mover.ground_contact.is_some()).cloned()
        {
            follow_ground(world, bodies, id, &mut mover);
            world.insert_component(id, mover);
        }
    }
}

fn follow_ground(world: &mut World, bodies: &BodySet, id: ObjectId, mover: &mut Mover) {
    let stands = |contact: &GroundContact| {
        world.is_enabled(id)
            && world.is_enabled(contact.ground)
            && world.position(id) == Some(contact.position)
    };
    mover.ground_contact = mover.ground_contact.filter(stands);
    let Some(contact) = mover.ground_contact else { return };
    let underfoot = world.transform(contact.ground.slot()).to_world(contact.local);
    // A child already moves with its parent.
    if underfoot != contact.world
        && !world.is_ancestor_or_descendant(id.slot(), contact.ground.slot())
    {
        let mut sweep = CharacterSweep::new(world, bodies, id, mover);
        sweep.move_with_ground(underfoot - contact.world, contact.ground);
        let position = sweep.position;
        world.set_position(id, position);
        mover.ground_contact = Some(GroundContact { world: underfoot, position, ..contact });
    }
}

/// Accelerates a dynamic body that is in the way towards the mover's speed. Returns whether `wall`
/// is a body that the mover can push.
fn push_body(
    world: &mut World,
    physics: &mut PhysicsManager,
    id: ObjectId,
    wall: Hit,
    velocity: Vec2,
    mover: &Mover,
    dt: f32,
) -> bool {
    let Some(record) = physics
        .bodies
        .get(world, wall.collider.object)
        .filter(|record| record.is_dynamic() && mover.strength > 0.0)
    else {
        return false;
    };
    let normal = if mover.top_down { -wall.normal } else { Vec2::X * velocity.x.signum() };
    let speed_difference = (velocity - record.body.velocity).dot(normal).max(0.0);
    let linear = normal
        * speed_difference
        * record
            .mass
            .mass
            .min(MassData::compute(world, id.slot()).mass * mover.strength * dt / STRENGTH_TIME);
    physics.apply_force(world, wall.collider.object, BodyForce { linear, ..BodyForce::default() });
    true
}
