//! Sleeping: finding the islands of bodies that have come to rest.

use super::body_set::BodySet;
use crate::base::collections::UnionFind;
use crate::world::World;

/// A body may sleep while every point of it is slower than this many pixels a second.
pub(in crate::physics) const SLEEP_THRESHOLD: f32 = 1.5;
/// An island sleeps once all its bodies have been slow for this many seconds.
const TIME_TO_SLEEP: f32 = 0.5;

/// Groups the awake bodies that touch or are joined into islands. Static bodies belong to none.
#[derive(Clone, Default)]
pub(in crate::physics) struct IslandBuilder {
    /// By index among the awake bodies.
    sets: UnionFind,
    /// For each root, whether any body in its island is not ready to sleep.
    stays_awake: Vec<bool>,
    /// The root, index and slot of each body that is about to sleep.
    sleepers: Vec<(u32, u32, u32)>,
}

impl IslandBuilder {
    /// Puts to sleep every island whose bodies are all ready. `links` holds the solver indices of
    /// each contact and joint.
    pub(in crate::physics) fn sleep_resting_islands(
        &mut self,
        world: &mut World,
        bodies: &mut BodySet,
        links: impl Iterator<Item = [u32; 2]>,
    ) {
        let record = |index: u32| &bodies.records[bodies.awake[index as usize]];
        let ready =
            |index: u32| record(index).is_dynamic() && record(index).sleep_time >= TIME_TO_SLEEP;
        let indices = 0..bodies.awake.len() as u32;
        if !indices.clone().any(ready) {
            return;
        }
        puffin::profile_scope!("islands");
        self.sets.reset(indices.len());
        // A kinematic body is awake only while it moves, and then keeps its partners awake too.
        links
            .map(|link| link.map(|solver_index| solver_index.wrapping_sub(1)))
            .filter(|link| link.iter().all(|index| indices.contains(index)))
            .for_each(|link| self.sets.join(link));
        self.stays_awake.clear();
        self.stays_awake.resize(indices.len(), false);
        for index in indices.clone().filter(|&index| !ready(index)) {
            let root = self.sets.root(index);
            self.stays_awake[root as usize] = true;
        }
        for index in indices {
            let root = self.sets.root(index);
            if !self.stays_awake[root as usize] {
                self.sleepers.push((root, index, bodies.awake[index as usize]));
            }
        }
        self.sleepers.sort_unstable();
        for island in self.sleepers.chunk_by(|a, b| a.0 == b.0) {
            bodies.put_to_sleep(world, island.iter().map(|&(.., slot)| slot));
        }
        self.sleepers.clear();
    }
}
