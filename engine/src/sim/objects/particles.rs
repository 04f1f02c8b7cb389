//! One-off bursts of particles.

use crate::api::GameManager;
use crate::base::math::Transform;
use crate::draw::Emitter;
use crate::sim::Object;
use crate::world::ObjectId;

/// Spawns an object of scenery that emits `count` particles at once, and lasts as long as they can.
pub(crate) fn spawn_burst(
    game: &mut GameManager,
    emitter: &Emitter,
    at: Transform,
    count: u32,
) -> ObjectId {
    let Transform { position, rotation, .. } = at;
    let id =
        game.spawn(Object::at(position).rotation(rotation).scenery().lifetime(emitter.0.life.end));
    game.set_emitter(id, emitter.clone().rate(0.0).burst(count));
    id
}
