//! Giving each island the highest level that any of its bodies needs.

use std::ops::Range;

use super::body_states::BodyStates;
use crate::base::collections::UnionFind;
use crate::physics::dynamics::{BodySet, SubStepLevel};

/// An island's level times its count of contacts and joints is kept within this, so that a huge pile does not stall the game.
const WORK_BUDGET: u32 = 32_768;
/// An island of any size may have this level.
const ALWAYS_ALLOWED: u32 = 4;

#[derive(Default)]
pub(super) struct IslandLevels {
    /// By solver index. It is 0 for what is immovable.
    levels: Vec<u8>,
    /// The solver indices that have been found to need a level in this step, each with how much.
    needs: Vec<(u32, f32)>,
    islands: UnionFind,
    /// For each root, the count of its island's contacts and joints.
    sizes: Vec<u32>,
    /// Ascending. The first is always the lowest level that an island may have.
    in_use: Vec<u8>,
}

impl IslandLevels {
    pub(super) fn begin(&mut self, states: &BodyStates) {
        self.levels.clear();
        self.levels.extend(states.bodies.iter().map(|body| body.level));
    }

    /// Notes that the movable body with this solver index needs a level of at least `need`.
    #[inline]
    pub(super) fn require(&mut self, index: u32, need: f32) {
        if !SubStepLevel::ignores(need) {
            self.needs.push((index, need));
        }
    }

    /// `links` holds the solver indices of each contact and joint.
    pub(super) fn assign(
        &mut self,
        bodies: &mut BodySet,
        states: &BodyStates,
        links: impl Iterator<Item = [u32; 2]> + Clone,
        lowest: u8,
    ) {
        for (index, need) in self.needs.drain(..) {
            if let Some(&slot) = bodies
                .awake
                .get(index.wrapping_sub(1) as usize)
                .filter(|_| states.bodies[index as usize].level > 0)
            {
                bodies.records[slot].level.require(need);
                self.levels[index as usize] = bodies.records[slot].level.get();
            }
        }
        self.in_use.clear();
        self.in_use.push(lowest);
        if self.levels.iter().fold(0, |highest, &level| level.max(highest)) > lowest {
            self.spread_over_islands(links, lowest);
        } else if lowest > 1 {
            self.levels.iter_mut().filter(|level| **level > 0).for_each(|level| *level = lowest);
        }
    }

    pub(super) fn in_use(&self) -> &[u8] {
        &self.in_use
    }

    /// The level in which a contact or a joint between two solver indices is solved.
    #[inline]
    pub(super) fn of_link(&self, [a, b]: [u32; 2]) -> u8 {
        match self.in_use[..] {
            [only] => only,
            _ => self.levels[a as usize].max(self.levels[b as usize]).max(self.in_use[0]),
        }
    }

    /// The runs of solver indices that a level moves, some perhaps twice: its own bodies, and the immovable ones that they are linked to.
    /// The lowest level moves all that are immovable.
    pub(super) fn members(
        &self,
        level: u8,
        links: impl Iterator<Item = [u32; 2]>,
    ) -> impl Iterator<Item = Range<usize>> {
        let (is_lowest, is_only) = (level == self.in_use[0], self.in_use.len() == 1);
        let own = self.levels.iter().enumerate().skip(1).take_while(move |_| !is_only);
        let own = own.filter(move |&(_, &own)| own == level || own == 0 && is_lowest);
        let linked =
            links.take_while(move |_| !is_lowest).filter(move |&link| self.of_link(link) == level);
        let immovable = linked
            .flatten()
            .map(|index| index as usize)
            .filter(|&index| index != 0 && self.levels[index] == 0);
        let singles = own.map(|(index, _)| index).chain(immovable).map(|index| index..index + 1);
        singles.chain(is_only.then_some(1..self.levels.len()))
    }

    fn spread_over_islands(&mut self, links: impl Iterator<Item = [u32; 2]> + Clone, lowest: u8) {
        let (levels, islands) = (&mut self.levels, &mut self.islands);
        let is_movable = |index: u32| levels[index as usize] > 0;
        islands.reset(levels.len());
        links
            .clone()
            .filter(|link| link.iter().copied().all(is_movable))
            .for_each(|link| islands.join(link));
        self.sizes.clear();
        self.sizes.resize(levels.len(), 0);
        links.for_each(|[a, b]| {
            self.sizes[islands.root(if is_movable(a) { a } else { b }) as usize] += 1
        });
        for index in 0..levels.len() {
            let root = islands.root(index as u32) as usize;
            levels[root] = levels[root].max(levels[index]);
        }
        // A root is the lowest index of its island, and so is settled before the rest.
        for index in 0..levels.len() {
            let root = islands.root(index as u32) as usize;
            if root != index {
                levels[index] = levels[root];
            } else if levels[root] > 0 {
                let allowed =
                    1 << (WORK_BUDGET / self.sizes[root].max(1)).max(ALWAYS_ALLOWED).ilog2();
                levels[root] = (u32::from(levels[root]).min(allowed) as u8).max(lowest);
                if let Err(place) = self.in_use.binary_search(&levels[root]) {
                    self.in_use.insert(place, levels[root]);
                }
            }
        }
    }
}
