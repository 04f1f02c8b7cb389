//! Finding the groups of bodies that can sleep.

use super::bodies::Bodies;
use crate::world::World;

/// A body slower than this many pixels a second, at every point, counts as slow.
pub(super) const SLOW: f32 = 1.5;
/// An island sleeps once all its bodies have been slow for this many seconds.
const SLEEP_AFTER: f32 = 0.5;

/// Bodies that touch or are joined form an island. Immovable ones belong to none.
#[derive(Clone, Default)]
pub(super) struct Islands {
    /// By place among the awake bodies: a union-find forest, and whether each root must stay awake.
    parents: Vec<u32>,
    restless: Vec<bool>,
    /// Each sleeper's root, its own place and its slot.
    sleepers: Vec<(u32, u32, u32)>,
}

impl Islands {
    /// Puts the islands that are ready to sleep. `links` are places among the awake bodies plus one.
    pub(super) fn sleep(
        &mut self,
        world: &mut World,
        bodies: &mut Bodies,
        links: impl Iterator<Item = [u32; 2]>,
    ) {
        let record = |place: u32| &bodies.records[bodies.awake[place as usize]];
        let ready =
            |place: u32| record(place).is_dynamic() && record(place).slow_for >= SLEEP_AFTER;
        let places = 0..bodies.awake.len() as u32;
        if !places.clone().any(ready) {
            return;
        }
        puffin::profile_scope!("islands");
        self.parents.clear();
        self.parents.extend(places.clone());
        // A kinematic body is awake only while it moves, and then keeps its partners awake too.
        for [a, b] in links.filter(|link| !link.contains(&0)) {
            let (a, b) = (self.root(a - 1), self.root(b - 1));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        self.restless.clear();
        self.restless.resize(self.parents.len(), false);
        for place in places.clone().filter(|&place| !ready(place)) {
            let root = self.root(place);
            self.restless[root as usize] = true;
        }
        for place in places {
            let root = self.root(place);
            if !self.restless[root as usize] {
                self.sleepers.push((root, place, bodies.awake[place as usize]));
            }
        }
        self.sleepers.sort_unstable();
        for island in self.sleepers.chunk_by(|a, b| a.0 == b.0) {
            bodies.put_to_sleep(world, island.iter().map(|&(.., slot)| slot));
        }
        self.sleepers.clear();
    }

    fn root(&mut self, mut place: u32) -> u32 {
        while self.parents[place as usize] != place {
            self.parents[place as usize] = self.parents[self.parents[place as usize] as usize];
            place = self.parents[place as usize];
        }
        place
    }
}
