//! One scene: a world, and all that runs on it.

use dyn_clone::DynClone;

use super::{Behaviours, Events, Game, SceneClock, Spawners, Streams, Timers, Tweens};
use crate::ai::Agents;
use crate::audio::Voices;
use crate::base::cloning::clone_in_place;
use crate::physics::PhysicsManager;
use crate::ui::UiFocus;
use crate::world::{ObjectId, World};

/// The [`Game`] of a scene other than the first, which a snapshot can copy.
pub(crate) trait Rules: Game + DynClone + Send + Sync {}

impl<G: Game + Clone + Send + Sync> Rules for G {}

dyn_clone::clone_trait_object!(Rules);

/// A new field here does not compile until `persist/hash.rs` and `persist/save/scene.rs` say what they do with it.
pub(crate) struct Scene {
    pub(crate) world: World,
    pub(crate) physics: PhysicsManager,
    pub(crate) behaviours: Behaviours,
    pub(crate) clock: SceneClock,
    pub(crate) timers: Timers,
    pub(crate) tweens: Tweens,
    pub(crate) events: Events,
    pub(crate) streams: Streams,
    pub(crate) spawners: Spawners,
    pub(crate) agents: Agents,
    pub(crate) ui_focus: UiFocus,
    /// The voices that have a position in the world.
    pub(crate) voices: Voices,
    /// The objects from which those are heard.
    pub(crate) listeners: Vec<ObjectId>,
    /// `None` in the first scene, whose rules the caller of each step has, and while they run.
    pub(crate) rules: Option<Box<dyn Rules>>,
    /// It tells the scene from all others, and is 0 for the first.
    pub(crate) id: u64,
    /// Whether the scene below is seen through it.
    pub(crate) is_overlay: bool,
}

clone_in_place!(Scene {
    world,
    physics,
    behaviours,
    clock,
    timers,
    tweens,
    events,
    streams,
    spawners,
    agents,
    ui_focus,
    voices,
    listeners,
    rules,
    id,
    is_overlay
});

impl Scene {
    pub(crate) fn new(id: u64, is_overlay: bool) -> Self {
        Self {
            world: World::default(),
            physics: PhysicsManager::new(),
            behaviours: Behaviours::default(),
            clock: SceneClock::default(),
            timers: Timers::default(),
            tweens: Tweens::default(),
            events: Events::default(),
            streams: Streams::default(),
            spawners: Spawners::default(),
            agents: Agents::default(),
            ui_focus: UiFocus::default(),
            voices: Voices::default(),
            listeners: Vec::new(),
            rules: None,
            id,
            is_overlay,
        }
    }

    /// Whether this is a copy that was made while the scene's rules were running.
    pub(crate) fn lacks_rules(&self) -> bool {
        self.id != 0 && self.rules.is_none()
    }
}
