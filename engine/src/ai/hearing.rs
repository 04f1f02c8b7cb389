//! Noises, and who hears them. They have nothing to do with what the player hears.

use serde::{Deserialize, Serialize};

use crate::api::GameManager;
use crate::base::macros::setters;
use crate::base::math::{Circle, Layers, Vec2};
use crate::physics::Filter;
use crate::world::ObjectId;

/// The component of an object that hears [noises](GameManager::make_noise).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hearing {
    /// The fraction of a noise's radius within which it hears that, up to 1, which is the default.
    pub keenness: f32,
    /// The layers that muffle a noise. The default is [`Layers::DEFAULT`].
    pub muffled_by: Layers,
    /// The fraction of that distance that is left behind one of those. The default is 0.5.
    pub muffling: f32,
}

impl Default for Hearing {
    fn default() -> Self {
        Self { keenness: 1.0, muffled_by: Layers::DEFAULT, muffling: 0.5 }
    }
}

impl Hearing {
    setters! {
        keenness: f32,
        muffled_by: Layers,
        muffling: f32,
    }
}

/// The event of an object hearing a noise. The last one is also a fact of that object's, until the game removes it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heard {
    /// The one that heard it.
    pub listener: ObjectId,
    /// Where it was made.
    pub position: Vec2,
    /// What made it.
    pub source: Option<ObjectId>,
    /// The scene's time then.
    pub time: f32,
}

/// Sends [`Heard`] for each object that the noise reaches.
pub(crate) fn make_noise(
    game: &mut GameManager,
    position: Vec2,
    radius: f32,
    source: Option<ObjectId>,
) {
    let time = game.time();
    for listener in game.objects_in_bounds(Circle::new(position, radius).bounds()) {
        let Some((hearing, ear)) = game.get::<Hearing>(listener).zip(game.position(listener))
        else {
            continue;
        };
        let (distance, reach) = (ear.distance(position), radius * hearing.keenness.min(1.0));
        let is_clear = || {
            let hit =
                game.raycast(ear, position, Filter::except(listener).layers(hearing.muffled_by));
            hit.is_none_or(|hit| Some(hit.collider.object) == source)
        };
        let carries = distance <= reach && (distance <= reach * hearing.muffling || is_clear());
        if carries && source != Some(listener) && game.sim.scene.world.is_active(listener) {
            let heard = Heard { listener, position, source, time };
            game.set_fact(listener, heard);
            game.send(heard);
        }
    }
}
