//! A scene as a save holds it.

use std::mem::swap;

use serde::{Deserialize, Serialize};

use super::attachments::StoredAttachments;
use crate::api::GameManager;
use crate::assets::Texture;
use crate::base::error::FileError;
use crate::base::math::{Rng, TIME_EPSILON};
use crate::draw::{Sprite, Text};
use crate::persist::registry::{StoredBehaviours, StoredComponents, StoredState};
use crate::physics::{PhysicsManager, StoredPhysics};
use crate::sim::{
    Behaviours, Scene, Simulation, StoredTween, TimerAction, Tweens, schedule_clip_end,
    swap_top_scene,
};
use crate::world::{ClipPlayback, ObjectId, StoredWorld, World};

/// No count of steps or handles that a game can reach is above this.
const MAX_COUNT: u64 = 1 << 60;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredScene {
    /// The scene's clock, in steps.
    elapsed: f64,
    time_scale: f32,
    rng: Rng,
    handles: u64,
    world: StoredWorld,
    #[serde(rename = "looks")]
    visuals: Vec<(ObjectId, StoredVisual)>,
    #[serde(default)]
    #[serde(rename = "trim")]
    attachments: StoredAttachments,
    physics: StoredPhysics,
    lifetimes: Vec<(ObjectId, f64)>,
    tweens: Vec<StoredTween>,
    listeners: Vec<ObjectId>,
    components: StoredComponents,
    behaviours: StoredBehaviours,
    state: StoredState,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredVisual {
    Sprite(Sprite),
    /// The clip gives the sprite its texture.
    Clip(Sprite, ClipPlayback),
    Text(Box<Text>),
}

impl StoredVisual {
    fn capture(id: ObjectId, game: &GameManager) -> Option<Self> {
        match (game.sprite(id), game.sim.scene.world.clip_playback(id)) {
            (Some(sprite), Some(playback)) => {
                Some(Self::Clip(Sprite { texture: Texture::WHITE, ..sprite }, playback))
            }
            (Some(sprite), None) => Some(Self::Sprite(sprite)),
            (None, _) => game.text(id).map(|text| Self::Text(text.into())),
        }
    }

    fn restore(self, id: ObjectId, game: &mut GameManager) {
        match self {
            Self::Sprite(sprite) => game.set_sprite(id, sprite),
            Self::Clip(saved, playback) => {
                game.restart_animation(id, playback.clip);
                game.edit_sprite(id, |sprite| {
                    *sprite = Sprite { texture: sprite.texture, ..saved }
                });
                game.sim.scene.world.resume_clip(id, playback);
                schedule_clip_end(game, id);
            }
            Self::Text(text) => game.set_text(id, *text),
        }
    }
}

impl StoredScene {
    /// The scene on top. The patterns name every field, so that a new one has to be saved here or left out with
    /// a reason.
    pub(super) fn capture(game: &GameManager) -> Result<Self, FileError> {
        let Simulation {
            scene,
            rng,
            handles,
            // Only the types that the `SaveFormat` names are saved.
            state: _,
            // A save holds one scene, and nothing that is on its way between two steps.
            stack: _,
            events: _,
            commands: _,
            fade: _,
            // These go on as they are when a world is loaded.
            audio: _,
            input: _,
            resolution: _,
            skin: _,
            steps: _,
        } = &game.sim;
        let Scene {
            world,
            physics,
            listeners,
            // Of these, the named behaviours, the time and its scale, the lifetimes, and the tweens without closures.
            behaviours,
            clock,
            timers,
            tweens,
            // These hold closures. They stay in the scene, and find their objects again by `ChunkOf` and `SpawnedBy`.
            streams: _,
            spawners: _,
            // A load drops trees, sight and waiting requests, and keeps the budgets, the events and the rules.
            agents: _,
            events: _,
            rules: _,
            // These stay with the scene that the save is loaded into.
            ui_focus: _,
            voices: _,
            id: _,
            is_overlay: _,
        } = scene;
        let format = &game.host.save_format;
        format.types.check_names()?;
        let stored_world = world.to_stored();
        Ok(Self {
            elapsed: clock.elapsed,
            time_scale: clock.scale,
            rng: rng.clone(),
            handles: *handles,
            visuals: stored_world
                .ids()
                .filter_map(|id| Some((id, StoredVisual::capture(id, game)?)))
                .collect(),
            attachments: StoredAttachments::capture(game, stored_world.ids()),
            world: stored_world,
            physics: physics.stored(world),
            lifetimes: timers.lifetimes().filter(|&(id, _)| game.is_alive(id)).collect(),
            tweens: tweens.to_stored(),
            listeners: listeners.clone(),
            components: format.types.write_components(game)?,
            behaviours: format.types.write_behaviours(behaviours, world)?,
            state: format.types.write_state(game)?,
        })
    }

    /// Takes the place of what the scene on top holds, or changes nothing. `version` is that of the game that
    /// saved it.
    pub(super) fn restore(self, game: &mut GameManager, version: u32) -> Result<(), FileError> {
        let (state, emptied) = (game.sim.state.clone(), without_objects(&game.sim.scene));
        let mut before = swap_top_scene(game, emptied);
        if let Err(cause) = self.fill(game, version) {
            swap_top_scene(game, before);
            game.sim.state = state;
            return Err(cause);
        }
        let world = &mut game.sim.scene.world;
        swap(&mut world.render_settings.canvases, &mut before.world.render_settings.canvases);
        world.index.optimize();
        Ok(())
    }

    /// Fills the scene on top, which has no objects.
    fn fill(self, game: &mut GameManager, version: u32) -> Result<(), FileError> {
        let Self {
            elapsed,
            time_scale,
            rng,
            handles,
            world,
            visuals,
            attachments,
            physics,
            lifetimes,
            tweens,
            listeners,
            components,
            behaviours,
            state,
        } = self;
        if !(0.0..MAX_COUNT as f64).contains(&elapsed) || handles > MAX_COUNT {
            return Err(FileError::damaged("its clock or its count of handles is out of range"));
        }
        let scene = &mut game.sim.scene;
        let time_before = scene.clock.seconds();
        scene.clock.elapsed = elapsed;
        scene.world.time = scene.clock.seconds();
        scene.world.begin_step();
        scene.timers = scene.timers.callbacks_shifted_by(scene.world.time - time_before);
        for (id, time) in lifetimes {
            scene.timers.schedule(time.max(TIME_EPSILON), TimerAction::Destroy(id));
        }
        scene.listeners = listeners;
        game.set_time_scale(time_scale);

        game.sim.scene.world.restore(world, &game.assets.render.textures)?;
        visuals.into_iter().for_each(|(id, visual)| visual.restore(id, game));
        game.sim.scene.tweens = Tweens::from_stored(tweens, &game.sim.scene.world)
            .ok_or(FileError::damaged("one of its tweens is faulty"))?;
        attachments.restore(game);
        game.sim.scene.physics.restore(&mut game.sim.scene.world, physics)?;

        let format = game.host.save_format.clone();
        format.types.check_names()?;
        let migrator = format.migrator(version);
        format.types.read_components(game, &components, migrator)?;
        format.types.read_behaviours(game, &behaviours, migrator)?;
        format.types.read_state(game, &state, migrator)?;
        (game.sim.rng, game.sim.handles) = (rng, game.sim.handles.max(handles));
        Ok(())
    }
}

/// What stays of a scene when a saved world is loaded into it.
fn without_objects(scene: &Scene) -> Scene {
    let mut kept = Scene {
        world: World::default(),
        physics: PhysicsManager::new(),
        behaviours: Behaviours::default(),
        tweens: Tweens::default(),
        listeners: Vec::new(),
        clock: scene.clock.clone(),
        timers: scene.timers.clone(),
        events: scene.events.clone(),
        streams: scene.streams.clone(),
        spawners: scene.spawners.clone(),
        agents: scene.agents.clone(),
        ui_focus: scene.ui_focus.clone(),
        voices: scene.voices.clone(),
        rules: scene.rules.clone(),
        id: scene.id,
        is_overlay: scene.is_overlay,
    };
    kept.streams.forget_objects();
    kept.spawners.forget_objects();
    kept.agents.forget_objects();
    kept
}
