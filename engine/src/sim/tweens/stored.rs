//! A scene's tweens as a save holds them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::description::TweenTarget;
use super::{TweenId, TweenState, Tweens};
use crate::api::GameManager;
use crate::base::error::{FileError, Unstorable};
use crate::base::hash::StableHasher;
use crate::sim::{Scene, match_by_name};
use crate::world::{HashKey, ObjectId, World};

/// With its serial number and its object.
pub(crate) type StoredTween = (u64, ObjectId, TweenState);

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredTweens {
    pub(crate) running: Vec<StoredTween>,
    /// The names of the types of the closures that the set-up's custom tweens had.
    pub(crate) set_up: Vec<String>,
}

impl Tweens {
    /// Those that are still to run and are not transient, in order.
    fn kept(&self, world: &World) -> impl Iterator<Item = (u64, ObjectId, &TweenState)> {
        let live = self
            .list
            .all()
            .into_iter()
            .filter(|entry| entry.flag && world.slot_of(entry.owner).is_some());
        let states =
            live.filter_map(|entry| Some((entry.serial, entry.owner, entry.value.as_ref()?)));
        states.filter(|(.., state)| !state.tween.is_transient)
    }

    pub(crate) fn unstorable(&self, world: &World) -> impl Iterator<Item = Unstorable> {
        self.kept(world).filter_map(|(.., state)| state.tween.unstorable())
    }

    /// Takes in how far each has got. What it has done shows in the world.
    pub(crate) fn hash_into(&self, world: &World, hasher: &mut StableHasher) {
        hasher.write_sum(self.list.sum(world, HashKey::Tweens, |entry| {
            let state =
                entry.value.as_ref().filter(|state| entry.flag && !state.tween.is_transient)?;
            let place = (state.segment as u64) << 1 | u64::from(state.backwards);
            let seconds = state.tween.segments[state.segment].seconds.to_bits().into();
            let elapsed = (state.elapsed + state.skipped_time).to_bits();
            let words = [entry.owner.serial(), place, seconds, elapsed];
            Some(StableHasher::hash_of(|own| {
                words.into_iter().for_each(|word| own.write_u64(word))
            }))
        }));
    }
}

impl StoredTweens {
    /// None may be [unstorable](Tweens::unstorable).
    pub(crate) fn capture(Scene { tweens, world, set_up, .. }: &Scene) -> Self {
        let store = |(serial, owner, state): (u64, ObjectId, &TweenState)| {
            let mut state = state.clone();
            for target in state.tween.targets_mut() {
                if let TweenTarget::Custom(custom) = target {
                    *target = custom.set_up_index.map_or(TweenTarget::Wait, TweenTarget::SetUp);
                }
            }
            (serial, owner, state)
        };
        Self {
            running: tweens.kept(world).map(store).collect(),
            set_up: set_up.tweens.iter().map(|custom| custom.function.name().to_owned()).collect(),
        }
    }

    /// Starts them in the top scene. A change whose function has been removed from the game only takes its time.
    pub(crate) fn restore(self, game: &mut GameManager) -> Result<(), FileError> {
        let (record, format) = (Arc::clone(&game.sim.scene.set_up), &game.host.save_format);
        let made: Vec<_> = record.tweens.iter().map(|custom| custom.function.name()).collect();
        let matches = match_by_name(&self.set_up, &made, record.is_whole());
        let Scene { tweens, world, .. } = &mut game.sim.scene;
        let faulty = || FileError::damaged("one of its tweens is faulty");
        for (serial, owner, mut state) in self.running {
            for target in state.tween.targets_mut() {
                match target {
                    TweenTarget::SetUp(saved) => {
                        *target = match matches.get(*saved).ok_or_else(faulty)? {
                            Some(index) => TweenTarget::Custom(record.tweens[*index].clone()),
                            None if record.is_whole() => TweenTarget::Wait,
                            None => return Err(missing_tween(&self.set_up[*saved])),
                        }
                    }
                    TweenTarget::Registered(name) if format.tweens.get(name).is_none() => {
                        format.types.check_retired("tween", name)?;
                        *target = TweenTarget::Wait;
                    }
                    _ => {}
                }
            }
            tweens.add(
                TweenId(serial, owner),
                Some(state).filter(TweenState::is_valid).ok_or_else(faulty)?,
                world,
            );
        }
        Ok(())
    }
}

fn missing_tween(name: &str) -> FileError {
    FileError::mismatch(format!(
        "it has the custom tween `{name}`, which the saved scene's set-up started and this one has not; \
         start it before the load, or use Tween::registered"
    ))
}
