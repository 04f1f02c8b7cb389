//! Finding the groups of bodies that can sleep.

use super::bodies::BodySet;
use crate::world::World;

/// A body slower than this many pixels a second, at every point, counts as slow.
pub(super) const SLEEP_THRESHOLD: f32 = 1.5;
/// An island sleeps once all its bodies have been slow for this many seconds.
const TIME_TO_SLEEP: f32 = 0.5;

/// Bodies that touch or are joined form an island. Immovable ones belong to none.
#[derive(Clone, Default)]
pub(super) struct IslandBuilder {
    /// By place among the awake bodies: a union-find forest, and whether each root must stay awake.
    parents: Vec<u32>,
    stays_awake: Vec<bool>,
    /// Each sleeper's root, its own place and its slot.
    sleepers: Vec<(u32, u32, u32)>,
}

impl IslandBuilder {
    /// Puts the islands that are ready to sleep. `links` are places among the awake bodies plus one.
    pub(super) fn sleep_resting_islands(
        &mut self,
        world: &mut World,
        bodies: &mut BodySet,
        links: impl Iterator<Item = [u32; 2]>,
    ) {
        let record = |place: u32| &bodies.records[bodies.awake[place as usize]];
        let ready =
            |place: u32| record(place).is_dynamic() && record(place).sleep_time >= TIME_TO_SLEEP;
        let places = 0..bodies.awake.len() as u32;
        if !places.clone().any(ready) {
            return;
        }
        puffin::profile_scope!("islands");
        self.parents.clear();
        self.parents.extend(places.clone());
        // A kinematic body is awake only while it moves, and then keeps its partners awake too.
        for [a, b] in links.filter(|link| !link.contains(&0)) {
            let (a, b) = (self.find_root(a - 1), self.find_root(b - 1));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        self.stays_awake.clear();
        self.stays_awake.resize(self.parents.len(), false);
        for place in places.clone().filter(|&place| !ready(place)) {
            let root = self.find_root(place);
            self.stays_awake[root as usize] = true;
        }
        for place in places {
            let root = self.find_root(place);
            if !self.stays_awake[root as usize] {
                self.sleepers.push((root, place, bodies.awake[place as usize]));
            }
        }
        self.sleepers.sort_unstable();
        for island in self.sleepers.chunk_by(|a, b| a.0 == b.0) {
            bodies.put_to_sleep(world, island.iter().map(|&(.., slot)| slot));
        }
        self.sleepers.clear();
    }

    fn find_root(&mut self, mut place: u32) -> u32 {
        while self.parents[place as usize] != place {
            self.parents[place as usize] = self.parents[self.parents[place as usize] as usize];
            place = self.parents[place as usize];
        }
        place
    }
}
