//! The state hash: a fingerprint of the simulation, by which replays and tests see that two runs agree.

use crate::base::hash::StableHasher;
use crate::sim::{Scene, Simulation};

/// The patterns name every field, so that a new one has to be hashed here or left out with a reason. Replays
/// store these hashes, so a change to what is hashed needs a new version of their format.
pub(crate) fn state_hash(sim: &Simulation) -> u64 {
    let Simulation {
        scene,
        rng,
        // Covered scenes stand still, and are hashed once they are on top again.
        stack: _,
        // These hold closures, and values of the game's own types that need not be hashable.
        state: _,
        events: _,
        commands: _,
        // These matter only through what the game does with them, which shows in the world.
        input: _,
        resolution: _,
        audio: _,
        fade: _,
        skin: _,
        // Loading a world does not reset these, so equal worlds can differ in them.
        steps: _,
        handles: _,
    } = sim;
    let mut hasher = StableHasher::default();
    hash_scene(scene, &mut hasher);
    hasher.write_u64(rng.state);
    hasher.finish()
}

fn hash_scene(scene: &Scene, hasher: &mut StableHasher) {
    let Scene {
        world,
        physics,
        // These hold the game's own types or closures. What they do shows in the world.
        behaviours: _,
        timers: _,
        tweens: _,
        events: _,
        streams: _,
        spawners: _,
        agents: _,
        rules: _,
        // Time shows in what moves.
        clock: _,
        // These matter only through what the game does with them, which shows in the world.
        ui_focus: _,
        voices: _,
        listeners: _,
        is_overlay: _,
        // It is a handle.
        id: _,
    } = scene;
    world.hash_into(hasher);
    physics.hash_into(world, hasher);
}
