//! Objects' positions, rotations and scales.

use crate::api::GameManager;
use crate::base::math::{Transform, Vec2};
use crate::world::ObjectId;

/// Transforms. All are in the world, for a child too, unless they are called local. Children follow
/// every change. Frames between two steps show the object on its way.
impl GameManager {
    /// The object's position.
    #[inline]
    pub fn position(&self, id: ObjectId) -> Option<Vec2> {
        self.sim.scene.world.position(id)
    }

    /// For [`Game::draw`](crate::Game::draw): where the frame in hand shows the object, which is on its way
    /// from where the last step found it.
    pub fn drawn_position(&self, id: ObjectId) -> Option<Vec2> {
        Some(
            self.sim
                .scene
                .world
                .drawn_transform(
                    self.sim.scene.world.slot_of(id)?,
                    self.scratch.draw_alpha.unwrap_or(1.0),
                )
                .position,
        )
    }

    /// Moves the object to `position`.
    #[inline(always)]
    pub fn set_position(&mut self, id: ObjectId, position: Vec2) {
        self.sim.scene.world.set_position(id, position);
    }

    /// Moves the object by `offset`.
    #[inline]
    pub fn translate(&mut self, id: ObjectId, offset: Vec2) {
        if let Some(position) = self.position(id) {
            self.set_position(id, position + offset);
        }
    }

    /// Moves the object to `position` so that neither it nor a descendant is ever drawn on the way. A
    /// camera that follows it cuts there.
    pub fn teleport(&mut self, id: ObjectId, position: Vec2) {
        self.set_position(id, position);
        self.sim.scene.world.reset_interpolation(id);
        self.sim.scene.world.cut_to_targets(self.sim.input.screen_size(), |_, target| target == id);
    }

    /// The object's rotation, in radians clockwise.
    pub fn rotation(&self, id: ObjectId) -> Option<f32> {
        Some(self.transform(id)?.rotation)
    }

    /// Turns the object to `rotation`.
    pub fn set_rotation(&mut self, id: ObjectId, rotation: f32) {
        self.sim.scene.world.edit_transform(id, |transform| transform.rotation = rotation);
    }

    /// Turns the object clockwise by `angle`.
    pub fn rotate(&mut self, id: ObjectId, angle: f32) {
        self.sim.scene.world.edit_transform(id, |transform| transform.rotation += angle);
    }

    /// The object's scale.
    pub fn scale(&self, id: ObjectId) -> Option<Vec2> {
        Some(self.transform(id)?.scale)
    }

    /// Scales the object. A negative scale mirrors it, and its children with it.
    pub fn set_scale(&mut self, id: ObjectId, scale: Vec2) {
        self.sim.scene.world.edit_transform(id, |transform| transform.scale = scale);
    }

    /// The object's whole transform. [`Transform::to_world`] and [`Transform::to_local`] take points
    /// out of the object's own space and into it.
    pub fn transform(&self, id: ObjectId) -> Option<Transform> {
        Some(self.sim.scene.world.transform(self.sim.scene.world.slot_of(id)?))
    }

    /// Sets the object's whole transform.
    pub fn set_transform(&mut self, id: ObjectId, transform: Transform) {
        self.sim.scene.world.edit_transform(id, |own| *own = transform);
    }
}
