//! Reading a world of format 1, which is one scene.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::scene::StoredScene;
use super::stored::StoredGame;
use super::timers::StoredTimers;
use crate::base::collections::SetOrder;
use crate::base::math::Rng;
use crate::persist::file::Blob;
use crate::persist::registry::{StoredBehaviours, StoredColumn, StoredState};
use crate::persist::save::attachments::StoredAttachments;
use crate::persist::save::objects::{StoredObjects, StoredVisual};
use crate::physics::StoredPhysics;
use crate::sim::{Counters, SceneClock, StoredTween, StoredTweens};
use crate::world::{ObjectId, StoredWorld};

#[derive(Deserialize)]
pub(super) struct Format1World {
    elapsed: f64,
    time_scale: f32,
    rng: Rng,
    handles: u64,
    world: StoredWorld,
    looks: Vec<(ObjectId, StoredVisual)>,
    #[serde(default)]
    trim: StoredAttachments,
    physics: StoredPhysics,
    lifetimes: Vec<(ObjectId, f64)>,
    tweens: Vec<StoredTween>,
    listeners: Vec<ObjectId>,
    components: BTreeMap<String, Vec<(ObjectId, Blob)>>,
    behaviours: StoredBehaviours,
    state: StoredState,
}

impl Format1World {
    /// `clock` is that of the scene that it is loaded into, whose pause it keeps.
    pub(super) fn upgrade(self, clock: &SceneClock) -> StoredGame {
        let column = |(name, values)| (name, StoredColumn { values, order: SetOrder::default() });
        let scene = StoredScene {
            clock: SceneClock { elapsed: self.elapsed, scale: self.time_scale, ..clock.clone() }
                .to_stored(),
            objects: StoredObjects::from_format_1(self.world, self.looks, self.trim, self.physics),
            components: self.components.into_iter().map(column).collect(),
            behaviours: self.behaviours,
            rules: None,
            timers: StoredTimers::from_lifetimes(self.lifetimes),
            tweens: StoredTweens { running: self.tweens, set_up: Vec::new() },
            events: Default::default(),
            streams: Default::default(),
            spawners: Default::default(),
            agents: Default::default(),
            focus: Default::default(),
            seen_input: Default::default(),
            voices: Default::default(),
            listeners: self.listeners,
        };
        let counters =
            Counters { rng: self.rng.state, handles: self.handles, ..Counters::default() };
        StoredGame { state: self.state, counters, scenes: vec![scene], shared: None }
    }
}
