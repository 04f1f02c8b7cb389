//! What a game can read of a joint.

use serde::{Deserialize, Serialize};

use super::description::{JointId, JointKind};
use super::set::JointRecord;
use crate::base::math::Vec2;
use crate::world::{ObjectId, World};

/// The event that is sent when a joint has broken under its [`break_force`](super::Joint::break_force) or its
/// [`break_torque`](super::Joint::break_torque). The joint is gone by then.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointBroken {
    /// The id that it had.
    pub joint: JointId,
    /// The two objects that it held.
    pub objects: [ObjectId; 2],
    /// Midway between its anchors.
    pub point: Vec2,
}

/// A joint's present state and its settings, as [`GameManager::joint`](crate::GameManager::joint) gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointInfo {
    /// The objects whose bodies it holds.
    pub objects: [ObjectId; 2],
    /// Where it holds each of them, in world space.
    pub anchors: [Vec2; 2],
    /// How far the second has turned relative to the first since they were joined, in radians clockwise, whole turns included.
    pub angle: f32,
    /// How far a slider or a wheel has travelled along its axis. For the other kinds it is the distance between the anchors.
    pub translation: f32,
    /// The mean force that it put on the second object when it was last solved.
    pub force: Vec2,
    /// The same for the torque about its anchor.
    pub torque: f32,
    /// The [length](super::Joint::length) of a rod, a rope or a spring.
    pub length: Option<f32>,
    /// Its lower and upper [limits](super::Joint::limits).
    pub limits: Option<[f32; 2]>,
    /// The speed and the strength of its [motor](super::Joint::motor), if its kind has one.
    pub motor: Option<(f32, f32)>,
    /// The frequency and the damping of its [spring](super::Joint::stiffness).
    pub stiffness: Option<(f32, f32)>,
    /// See [`Joint::max_force`](super::Joint::max_force).
    pub max_force: Option<f32>,
    /// See [`Joint::break_force`](super::Joint::break_force).
    pub break_force: Option<f32>,
    /// See [`Joint::break_torque`](super::Joint::break_torque).
    pub break_torque: Option<f32>,
    /// Whether the two objects [collide](super::Joint::colliding) with each other.
    pub colliding: bool,
}

impl JointInfo {
    /// Both of the record's objects must be alive.
    pub(in crate::physics) fn of(world: &World, record: &JointRecord) -> Self {
        let (JointRecord { objects, joint, forces, .. }, offsets) =
            (record, record.anchor_offsets(world));
        let anchors = [0, 1].map(|side| world.position_in(objects[side].slot()) + offsets[side]);
        let (between, mut length, mut max_force) = (anchors[1] - anchors[0], None, None);
        let mut translation = between.length();
        match joint.kind {
            JointKind::Distance { length: own, .. } => length = Some(own),
            JointKind::Slider { .. } | JointKind::Wheel { .. } => {
                translation = between.dot(record.world_axis(world))
            }
            JointKind::Target { max_force: own } => max_force = own,
            JointKind::Revolute { .. } | JointKind::Weld => {}
        }
        Self {
            objects: *objects,
            anchors,
            angle: record.angle(world),
            translation,
            force: forces.reaction.truncate(),
            torque: forces.reaction.z,
            length,
            limits: joint.travel_limits(),
            motor: joint.drive(),
            stiffness: joint.any_spring().map(|spring| (spring.hertz, spring.damping)),
            max_force,
            break_force: joint.break_force,
            break_torque: joint.break_torque,
            colliding: joint.collide_connected,
        }
    }
}
