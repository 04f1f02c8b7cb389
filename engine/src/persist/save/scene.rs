//! A scene as a save holds it. Errors are causes alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::format::{NamedCodecs, StoredColumn};
use super::visuals::SavedVisuals;
use super::{Old, SaveFormat};
use crate::api::GameManager;
use crate::assets::Texture;
use crate::base::error::FileError;
use crate::base::math::{Rng, TIME_EPSILON};
use crate::draw::{Sprite, Text};
use crate::persist::file::Blob;
use crate::physics::StoredPhysics;
use crate::sim::timers::TimerAction;
use crate::sim::tweens::{StoredTween, Tweens};
use crate::world::{ClipPlayback, ObjectId, StoredWorld};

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
    attachments: SavedVisuals,
    physics: StoredPhysics,
    lifetimes: Vec<(ObjectId, f64)>,
    tweens: Vec<StoredTween>,
    listeners: Vec<ObjectId>,
    components: BTreeMap<String, StoredColumn>,
    /// With whether each has started.
    behaviours: Vec<(ObjectId, String, bool, Blob)>,
    state: BTreeMap<String, Blob>,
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
    fn of(id: ObjectId, game: &GameManager) -> Option<Self> {
        match (game.sprite(id), game.world.clip_playback(id)) {
            (Some(sprite), Some(playing)) => {
                Some(Self::Clip(Sprite { texture: Texture::WHITE, ..sprite }, playing))
            }
            (Some(sprite), None) => Some(Self::Sprite(sprite)),
            (None, _) => game.text(id).map(|text| Self::Text(text.into())),
        }
    }

    fn give(self, id: ObjectId, game: &mut GameManager) {
        match self {
            Self::Sprite(sprite) => game.set_sprite(id, sprite),
            Self::Clip(saved, playing) => {
                game.restart_animation(id, playing.clip);
                game.edit_sprite(id, |sprite| {
                    *sprite = Sprite { texture: sprite.texture, ..saved }
                });
                game.world.resume_clip(id, playing);
                game.await_clip_end(id);
            }
            Self::Text(text) => game.set_text(id, *text),
        }
    }
}

impl StoredScene {
    pub(crate) fn of(game: &GameManager) -> Result<Self, FileError> {
        let (format, world) = (&game.save_format, game.world.to_stored());
        format.check_names()?;
        let mut stored = Self {
            elapsed: game.scene.clock.elapsed,
            time_scale: game.time_scale(),
            rng: game.rng.clone(),
            handles: game.handles,
            visuals: world.ids().filter_map(|id| Some((id, StoredVisual::of(id, game)?))).collect(),
            attachments: SavedVisuals::of(game, world.ids()),
            world,
            physics: game.physics.stored(&game.world),
            lifetimes: game.scene.timers.lifetimes().filter(|&(id, _)| game.is_alive(id)).collect(),
            tweens: game.scene.tweens.to_stored(),
            listeners: game.scene.listeners.clone(),
            components: BTreeMap::new(),
            behaviours: Vec::new(),
            state: BTreeMap::new(),
        };
        for (name, kind) in format.components.newest() {
            let column = (kind.write)(game).map_err(about(name))?;
            stored.components.extend((!column.is_empty()).then(|| (name.clone(), column)));
        }
        let kinds: Vec<_> = format.behaviours.newest().collect();
        for (id, behaviour, started) in game.behaviours.all().filter(|&(id, ..)| game.is_alive(id))
        {
            let behaviour = behaviour.ok_or(FileError::invalid(
                "a behaviour is running; save in Game::update or a timer",
            ))?;
            if let Some((name, blob)) =
                kinds.iter().find_map(|&(name, kind)| Some((name, (kind.write)(behaviour)?)))
            {
                stored.behaviours.push((id, name.clone(), started, blob.map_err(about(name))?));
            }
        }
        for (name, kind) in format.states.newest() {
            let blob = (kind.write)(game).transpose().map_err(about(name))?;
            stored.state.extend(blob.map(|blob| (name.clone(), blob)));
        }
        Ok(stored)
    }

    /// Takes the place of what the scene on top holds, or changes nothing. `version` is the game's that saved it.
    pub(crate) fn revive(self, game: &mut GameManager, version: u32) -> Result<(), FileError> {
        let state = game.state.clone();
        game.refill_scene(|game| self.fill(game, version)).inspect_err(|_| game.state = state)
    }

    fn fill(self, game: &mut GameManager, version: u32) -> Result<(), FileError> {
        if !(0.0..MAX_COUNT as f64).contains(&self.elapsed) || self.handles > MAX_COUNT {
            return Err(FileError::damaged("its clock or its count of handles is out of range"));
        }
        let (before, scene) = (game.scene.clock.seconds(), &mut game.scene);
        scene.clock.elapsed = self.elapsed;
        game.world.time = scene.clock.seconds();
        game.world.begin_step();
        scene.timers = scene.timers.calls_shifted(game.world.time - before);
        self.lifetimes.into_iter().for_each(|(id, time)| {
            scene.timers.schedule(time.max(TIME_EPSILON), TimerAction::Destroy(id))
        });
        scene.listeners = self.listeners;
        game.set_time_scale(self.time_scale);
        game.world.restore(self.world, &game.art.textures)?;
        self.visuals.into_iter().for_each(|(id, look)| look.give(id, game));
        game.scene.tweens = Tweens::from_stored(self.tweens, &game.world)
            .ok_or(FileError::damaged("one of its tweens is faulty"))?;
        self.attachments.give(game);
        game.reset_systems();
        game.physics.restore(&mut game.world, self.physics)?;

        let format = &game.save_format.clone();
        format.check_names()?;
        for (name, column) in &self.components {
            let Some(kind) = known(format, &format.components, "component", name)? else {
                continue;
            };
            for (id, bytes) in column {
                (kind.read)(game, *id, format, Old { version, bytes }).map_err(about(name))?;
            }
        }
        for (id, name, started, bytes) in &self.behaviours {
            let Some(kind) = known(format, &format.behaviours, "behaviour", name)? else {
                continue;
            };
            game.behaviours.add(
                *id,
                (kind.read)(format, Old { version, bytes }).map_err(about(name))?,
                *started,
                &game.world,
            );
        }
        format.states.newest().for_each(|(_, kind)| (kind.remove)(game));
        for (name, bytes) in &self.state {
            let Some(kind) = known(format, &format.states, "state", name)? else { continue };
            (kind.read)(game, format, Old { version, bytes }).map_err(about(name))?;
        }
        (game.rng, game.handles) = (self.rng, game.handles.max(self.handles));
        Ok(())
    }
}

/// `None` for a name that is retired.
fn known<'a, K>(
    format: &SaveFormat,
    names: &'a NamedCodecs<K>,
    noun: &str,
    name: &String,
) -> Result<Option<&'a K>, FileError> {
    match names.find(name) {
        None if !format.retired.contains(name) => Err(FileError::mismatch(format!(
            "the save format has no {noun} {name:?}; add it, or retire it"
        ))),
        found => Ok(found),
    }
}

fn about(name: &str) -> impl Fn(FileError) -> FileError {
    move |cause| cause.context(format_args!("{name:?}"))
}
