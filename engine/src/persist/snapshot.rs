//! Copying the whole simulation, and going back to a copy.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::api::GameManager;
use crate::assets::Sound;
use crate::audio::{MixerState, Voice, Voices};
use crate::base::error::{Error, Result};
use crate::base::macros::opaque_debug;
use crate::base::math::Rng;
use crate::draw::Resolution;
use crate::input::Input;
use crate::physics::PhysicsManager;
use crate::sim::behaviours::Behaviours;
use crate::sim::commands::Backlog;
use crate::sim::scene_stack::{Scene, Stack};
use crate::ui::Skin;
use crate::world::{Components, World};

/// A game as it was at one moment. [`GameManager::snapshot`] takes one. Cloning it copies nothing.
#[derive(Clone)]
pub struct Snapshot(Arc<Moment>);

opaque_debug!(Snapshot);

/// Names once the fields of the manager that a snapshot holds.
macro_rules! moment {
    ($($field:ident: $type:ty,)*) => {
        struct Moment {
            $($field: $type,)*
            resolution: Option<Resolution>,
            /// That of the textures.
            revision: u64,
        }

        impl Moment {
            fn of(game: &GameManager) -> Self {
                let (resolution, revision) = (game.display.resolution, game.art.textures.revision);
                Self { $($field: game.$field.clone(),)* resolution, revision }
            }

            fn read(&mut self, game: &GameManager) {
                $(self.$field.clone_from(&game.$field);)*
                (self.resolution, self.revision) = (game.display.resolution, game.art.textures.revision);
            }

            fn write(&self, game: &mut GameManager) {
                $(game.$field.clone_from(&self.$field);)*
                game.display.resolution = self.resolution;
            }
        }
    };
}

moment! {
    world: World,
    physics: PhysicsManager,
    behaviours: Behaviours,
    scene: Scene,
    stack: Stack,
    voices: Voices,
    music: Option<(Sound, Voice)>,
    desk: MixerState,
    skin: Skin,
    state: Components,
    backlog: Backlog,
    input: Input,
    rng: Rng,
    steps: u64,
    handles: u64,
}

impl Snapshot {
    /// What [`GameManager::steps`] was.
    pub fn steps(&self) -> u64 {
        self.0.steps
    }
}

/// Snapshots. One holds every scene with its objects, components, behaviours, physics, timers, tweens,
/// events and rules, and the game's state, sounds and [`rng`](Self::rng). It leaves out assets,
/// settings, tweaks, and the rules of the first scene, which belong to the caller of each step.
///
/// Take and restore them between steps, or in [`Game::update`](super::Game::update). Going on from the
/// same point of a step with the same input repeats the run exactly. Rules that take a snapshot of
/// their own scene are not in it: their fields stay as they are, and so are a place to keep it.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut game = GameManager::new();
/// game.spawn(Object::new().collider(Collider::circle(8.0)).body(Body::dynamic()));
/// let start = game.snapshot()?;
/// (0..60).for_each(|_| game.step());
/// let first_time = game.state_hash();
///
/// game.restore(&start)?;
/// (0..60).for_each(|_| game.step());
/// assert_eq!(game.state_hash(), first_time);
/// # Ok::<(), Error>(())
/// ```
impl GameManager {
    /// Copies the simulation.
    ///
    /// # Errors
    ///
    /// In a behaviour, a timer, a tween, a later scene's set-up, or `Game::draw`: part of the game is then in use.
    ///
    /// # Performance
    ///
    /// It copies every object. Tiles and colliders' shapes are shared until they change.
    pub fn snapshot(&self) -> Result<Snapshot> {
        puffin::profile_scope!("snapshot");
        self.check_whole("take")?;
        Ok(Snapshot(Arc::new(Moment::of(self))))
    }

    /// The same, in the place of an earlier snapshot, whose memory it uses again.
    ///
    /// # Errors
    ///
    /// As for [`Self::snapshot`].
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result {
        puffin::profile_scope!("snapshot");
        self.check_whole("take")?;
        match Arc::get_mut(&mut snapshot.0) {
            Some(moment) => moment.read(self),
            None => *snapshot = self.snapshot()?,
        }
        Ok(())
    }

    /// Puts the game back as it was. No sound that has been heard is played again.
    ///
    /// An id from before the snapshot means what it meant then, even if its object has been destroyed since.
    /// One from after it must be dropped: ids are given out again in the same order, so it will come to
    /// mean whatever is made in that place. The same holds for timers, tweens, joints and voices.
    ///
    /// Another manager can restore it too, if that has loaded the same assets in the same order.
    ///
    /// # Errors
    ///
    /// As for [`Self::snapshot`], or if a scene's rules took it and that scene has ended.
    pub fn restore(&mut self, Snapshot(moment): &Snapshot) -> Result {
        puffin::profile_scope!("restore");
        self.check_whole("restore")?;
        let ended = "cannot restore a snapshot: the scene whose rules took it has ended";
        let rules = match moment.scene.lacks_rules() {
            true => {
                self.original_of(&moment.scene).ok_or(Error::Invalid(ended.into()))?.rules.clone()
            }
            false => None,
        };
        moment.write(self);
        self.scene.rules = rules.or(self.scene.rules.take());
        let reloaded = moment.revision != self.art.textures.revision;
        let pivots = if reloaded { self.art.sheets.clip_pivots() } else { FxHashMap::default() };
        self.in_every_scene(|game| {
            game.world.forget_frames();
            if reloaded {
                game.refresh_after_reload(&pivots);
            }
        });
        self.edit_settings(|_| {});
        Ok(())
    }

    /// In objects, living or not.
    pub(crate) fn snapshot_size(&self) -> u64 {
        u64::from(self.world.slot_count()) + self.stack.slot_count()
    }

    fn check_whole(&self, verb: &str) -> Result {
        let place = match () {
            () if self.simulating => "a behaviour, a timer or a tween",
            () if self.stack.opening => "a scene's set-up",
            () if self.scene.alpha.is_some() => "Game::draw",
            () => return Ok(()),
        };
        Err(Error::Invalid(format!(
            "cannot {verb} a snapshot in {place}; do it in Game::update, or between steps"
        )))
    }
}
