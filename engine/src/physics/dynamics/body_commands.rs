//! Adding, editing and removing bodies between steps.

use super::body::{Body, BodyKind};
use super::body_set::SleepState;
use super::mass::MassData;
use crate::base::math::Vec2;
use crate::physics::PhysicsManager;
use crate::world::{ObjectId, World};

impl PhysicsManager {
    pub(crate) fn body(&self, world: &World, id: ObjectId) -> Option<Body> {
        self.bodies.get(world, id).map(|record| record.body)
    }

    /// The object whose body the colliders of `id` belong to.
    pub(crate) fn body_of(&self, world: &World, id: ObjectId) -> Option<ObjectId> {
        self.bodies.owner(world, world.slot_of(id)?).map(|record| record.id)
    }

    pub(crate) fn is_asleep(&self, world: &World, id: ObjectId) -> bool {
        self.bodies
            .get(world, id)
            .is_some_and(|record| matches!(record.state, SleepState::Asleep(_)))
    }

    pub(crate) fn mass(&self, world: &World, id: ObjectId) -> Option<f32> {
        self.bodies
            .get(world, id)
            .map(|record| MassData::compute(world, id.slot(), record.body.kind).mass)
    }

    /// Gives an object a body, or changes the one that it has. An unchanged body is not woken.
    pub(crate) fn set_body(&mut self, world: &mut World, id: ObjectId, mut body: Body) {
        let Some(slot) = world.slot_of(id) else { return };
        if let Err(reason) = body.validate() {
            return world.warn_rejected(id, format_args!("a body: {reason}"));
        }
        if body.kind == BodyKind::Static {
            (body.velocity, body.spin) = (Vec2::ZERO, 0.0);
        }
        self.sync_dirty_bodies(world);
        let old = self.body(world, id);
        match old {
            Some(old) if old == body => return,
            // A kinematic body leaves the awake list when it halts.
            Some(old) if old.kind != body.kind || old.kind == BodyKind::Kinematic => {
                self.bodies.make_idle(world, slot)
            }
            Some(_) => {}
            None => self.bodies.insert(world, id, body),
        }
        self.bodies.records[slot].body = body;
        if old.is_some_and(|old| old.kind != body.kind) {
            self.bodies.records[slot].mass = MassData::compute(world, slot, body.kind);
        }
        if old.is_none_or(|old| old.kind != body.kind) {
            world.set_has_body(slot, true);
        }
        self.bodies.wake(world, slot);
        self.joints.wake_connected(world, &mut self.bodies, slot);
    }

    pub(crate) fn remove_body(&mut self, world: &mut World, id: ObjectId) {
        self.sync_dirty_bodies(world);
        if self.bodies.get(world, id).is_some() {
            self.destroy_body(world, id.slot());
            world.set_has_body(id.slot(), false);
        }
    }

    pub(crate) fn wake(&mut self, world: &mut World, id: ObjectId) {
        self.sync_dirty_bodies(world);
        if self.bodies.get(world, id).is_some() {
            self.bodies.wake(world, id.slot());
        }
    }

    /// Updates the bodies whose objects the game has moved, reshaped, disabled or destroyed.
    pub(crate) fn sync_dirty_bodies(&mut self, world: &mut World) {
        while let Some(id) = world.pop_dirty_body() {
            let slot = id.slot();
            if self.bodies.records.get(slot).is_none_or(|record| record.id != id) {
                continue;
            }
            self.joints.wake_connected(world, &mut self.bodies, slot);
            if world.slot_of(id).is_none() {
                self.destroy_body(world, slot);
                continue;
            }
            let record = &mut self.bodies.records[slot];
            record.mass = MassData::compute(world, slot, record.body.kind);
            (record.remainder, record.motion) = (Vec2::ZERO, None);
            if world.is_active(id) {
                self.bodies.wake(world, slot);
            } else {
                self.bodies.make_idle(world, slot);
                world.set_awake(slot, false);
            }
        }
    }

    /// Drops a body and its joints.
    fn destroy_body(&mut self, world: &mut World, slot: u32) {
        for joint in std::mem::take(&mut self.bodies.records[slot].joints) {
            self.joints.remove(world, &mut self.bodies, joint.id);
        }
        self.bodies.make_idle(world, slot);
        self.bodies.records.remove(slot);
    }
}
