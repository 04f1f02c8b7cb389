//! Dragging bodies with the mouse.

use quadrille::prelude::*;
use quadrille::{BodyKind, JointId};

/// An object that follows the cursor, and a target joint from it to what it holds.
pub(super) struct Hand {
    id: ObjectId,
    grip: Option<JointId>,
}

impl Hand {
    pub(super) fn new(game: &mut GameManager) -> Self {
        Self { id: game.spawn(Object::new()), grip: None }
    }

    /// It lets go when the room changes, and so is never outside `bounds`.
    pub(super) fn update(&mut self, game: &mut GameManager, bounds: Rect) -> Result {
        let cursor = game.screen_to_world(game.input().cursor()).clamp(bounds.min, bounds.max);
        let has_left = game.position(self.id).is_none_or(|at| !bounds.expanded(1.0).contains(at));
        game.set_position(self.id, cursor);
        if let Some(grip) = self.grip.take_if(|_| has_left || !game.input().held(MouseButton::Left))
        {
            game.remove_joint(grip);
        }
        if game.input().pressed(MouseButton::Left) && self.grip.is_none() {
            let near = game.overlapping(Circle::new(cursor, 3.0), Filter::SOLID);
            let is_loose =
                |&id: &ObjectId| game.body(id).is_some_and(|body| body.kind == BodyKind::Dynamic);
            if let Some(thing) = near.into_iter().find(is_loose) {
                self.grip = Some(game.add_joint(self.id, thing, Joint::target(cursor))?);
            }
        }
        Ok(())
    }
}
