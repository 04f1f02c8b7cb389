//! The character mover: its settings, what it remembers, and riding on what moves.

use serde::{Deserialize, Serialize};

use super::bodies::{BodySet, MassData};
use super::walker::{CharacterSweep, DROP_THROUGH_DEPTH};
use super::{BodyForce, Hit, PhysicsManager};
use crate::base::macros::setters;
use crate::base::math::{Vec2, direction, vec_in_range, vec2};
use crate::world::{ColliderId, OUT_OF_RANGE, ObjectId, World};

/// The seconds in which a mover gives its own speed to all that its strength can push.
const STRENGTH_TIME: f32 = 1.0 / 60.0;

/// How an object goes when [`GameManager::move_and_slide`](crate::GameManager::move_and_slide)
/// moves it. It is a component; an object without one gets the default.
///
/// The object needs a solid collider and no body. It keeps a tenth of a pixel from what it meets.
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
    /// How hard it pushes dynamic bodies, as a multiple of its own mass. The default is 1, which at a
    /// walk shifts several times its own weight. At 0 they are walls to it, and so is a crowd,
    /// which otherwise makes way.
    pub strength: f32,
    /// Makes everything a wall to slide along, for a game seen from above.
    pub top_down: bool,
    #[serde(rename = "footing")]
    ground_contact: Option<GroundContact>,
    /// Set until its next move, and the platform that it is falling through after that.
    wants_drop: bool,
    dropping: Option<GroundContact>,
}

/// What a mover stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct GroundContact {
    ground: ObjectId,
    /// A point under its feet: in the ground's own space, and in the world when last seen.
    local: Vec2,
    world: Vec2,
    /// Where the mover was then. If the game has put it elsewhere since, it stands there no more.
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

    /// A normal belongs to a floor if its y is no more than this.
    pub(super) fn max_floor_normal_y(&self) -> f32 {
        1e-4 - direction(self.max_slope).x
    }
}

/// What came of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motion {
    /// What is left of the velocity: the one to start the next move from.
    pub velocity: Vec2,
    /// What it now stands on.
    pub floor: Option<Hit>,
    /// What stopped it going sideways, or what it pushed.
    pub wall: Option<Hit>,
    /// What stopped it going up.
    pub ceiling: Option<Hit>,
    /// What has pressed it against something else, so that it is half a pixel or more inside.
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
        // A lift can go down faster than a fall begins, so it stays open until the feet are through.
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
        let mut walker = CharacterSweep::new(world, &physics.bodies, id, &mover);
        if drops {
            walker.drop_into_one_way();
        }
        let mut motion = match mover.top_down {
            true => walker.move_top_down(velocity, dt),
            false => walker.move_platformer(velocity, dt, mover.ground_contact.is_some()),
        };
        let position = walker.position;
        world.set_position(id, position);
        if let Some(wall) = motion.wall
            && push_body(world, physics, id, wall, velocity, &mover, dt)
        {
            motion.velocity =
                if mover.top_down { velocity } else { motion.velocity.with_x(velocity.x) };
        }
        mover.dropping = mover.dropping.filter(|_| !motion.on_floor() && velocity.y >= 0.0);
        mover.ground_contact = motion.floor.and_then(|floor| {
            let (ground, pose) =
                (floor.collider.object, world.transform(floor.collider.object.slot()));
            let local = pose.to_local(vec2(position.x, floor.point.y))?;
            Some(GroundContact { ground, local, world: pose.to_world(local), position })
        });
        world.insert_component(id, mover);
        return motion;
    }
    Motion::default()
}

/// Moves every mover with what it stands on, so that the two are drawn together.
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
    let stands = |footing: &GroundContact| {
        world.is_enabled(id)
            && world.is_enabled(footing.ground)
            && world.position(id) == Some(footing.position)
    };
    mover.ground_contact = mover.ground_contact.filter(stands);
    let Some(footing) = mover.ground_contact else { return };
    let underfoot = world.transform(footing.ground.slot()).to_world(footing.local);
    // A child goes with its parent already.
    if underfoot != footing.world
        && !world.is_ancestor_or_descendant(id.slot(), footing.ground.slot())
    {
        let mut walker = CharacterSweep::new(world, bodies, id, mover);
        walker.move_with_ground(underfoot - footing.world, footing.ground);
        let position = walker.position;
        world.set_position(id, position);
        mover.ground_contact = Some(GroundContact { world: underfoot, position, ..footing });
    }
}

/// Brings a dynamic body that is in the way towards the mover's speed. Returns whether it was one.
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
    let way = if mover.top_down { -wall.normal } else { Vec2::X * velocity.x.signum() };
    let lag = (velocity - record.body.velocity).dot(way).max(0.0);
    let linear =
        way * lag
            * record.mass.mass.min(
                MassData::compute(world, id.slot()).mass * mover.strength * dt / STRENGTH_TIME,
            );
    physics.apply_force(world, wall.collider.object, BodyForce { linear, ..BodyForce::default() });
    true
}
