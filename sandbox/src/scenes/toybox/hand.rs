//! Dragging bodies with the mouse.

use quadrille::prelude::*;
use quadrille::{BodyKind, JointId};

use super::room::ROOM;

/// The drag that keeps a held thing from whirling.
const STEADYING: f32 = 6.0;

/// An object that follows the cursor, and a spring from it to what it holds.
pub(super) struct Hand {
    id: ObjectId,
    /// The spring, the thing, and that thing's own angular damping.
    held: Option<(JointId, ObjectId, f32)>,
}

impl Hand {
    pub(super) fn new(game: &mut GameManager) -> Self {
        Self { id: game.spawn(Object::new()), held: None }
    }

    pub(super) fn update(&mut self, game: &mut GameManager) -> Result {
        let cursor = game.screen_to_world(game.input().cursor()).clamp(ROOM.min, ROOM.max);
        game.set_position(self.id, cursor);
        if !game.input().held(MouseButton::Left)
            && let Some((spring, thing, damping)) = self.held.take()
        {
            game.remove_joint(spring);
            game.edit_body(thing, |body| body.angular_damping = damping);
        }
        if game.input().pressed(MouseButton::Left) && self.held.is_none() {
            let near = game.overlapping(Circle::new(cursor, 2.0), Filter::SOLID);
            let loose = near
                .into_iter()
                .filter_map(|id| Some((id, game.body(id)?)))
                .find(|(_, body)| body.kind == BodyKind::Dynamic);
            if let Some((thing, body)) = loose {
                let spring =
                    game.add_joint(self.id, thing, Joint::spring(cursor, cursor, 5.0, 0.7))?;
                game.set_body(thing, body.angular_damping(STEADYING));
                self.held = Some((spring, thing, body.angular_damping));
            }
        }
        Ok(())
    }
}
