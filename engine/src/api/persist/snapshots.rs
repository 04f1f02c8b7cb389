//! Taking and restoring snapshots, and the state hash.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::persist::{Snapshot, state_hash};

/// Snapshots. One holds every scene with its objects, components, behaviours, physics, timers, tweens,
/// events and rules, and the game's state, sounds and [`rng`](Self::rng). It leaves out assets, the player's
/// settings, tweaks, volumes and voice limit, and the rules of the first scene, which belong to the
/// caller of each step.
///
/// Take and restore them between steps, or in [`Game::update`](crate::Game::update). Going on from the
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
    /// In a behaviour, a timer, a tween, [`Self::for_each`], a later scene's set-up, or `Game::draw`: part of the game is then in use.
    ///
    /// # Performance
    ///
    /// A snapshot that needs new memory copies every object. While any of this manager's snapshots is alive, new ones take over
    /// the memory of those that have been dropped, and copy only what has changed since those were taken.
    pub fn snapshot(&self) -> Result<Snapshot> {
        Snapshot::take(self)
    }

    /// The same, in the place of an earlier snapshot, of which it replaces only what has changed.
    ///
    /// # Errors
    ///
    /// As for [`Self::snapshot`].
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result {
        snapshot.retake(self)
    }

    /// Puts the game back as it was, at the cost of what has changed since. No sound that has been heard is played again.
    ///
    /// An id from before the snapshot means what it meant then, even if its object has been destroyed since.
    /// One from after it must be dropped: ids are given out again in the same order, so it will come to
    /// mean whatever is made in that place. The same holds for timers, tweens, joints and voices.
    ///
    /// Another manager can restore it too, if that has loaded the same assets in the same order.
    ///
    /// # Errors
    ///
    /// As for [`Self::snapshot`], though it may be in `for_each`, or if a scene's rules took it and that scene has ended.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result {
        snapshot.restore(self)
    }
}

/// The state hash.
impl GameManager {
    /// A fingerprint of the game. It covers every scene's objects, physics, timers, tweens, agents and sounds,
    /// the [`Rng`](crate::Rng), and the values of all the types that the [`SaveFormat`](crate::SaveFormat) names. It
    /// leaves out how things look, scenery, and what is transient. Two runs that went the same way have the same one,
    /// on any platform.
    ///
    /// # Performance
    ///
    /// The first reads every object. Later ones read only the objects that have changed, and their neighbours in memory.
    pub fn state_hash(&self) -> u64 {
        state_hash(self)
    }
}
