//! Which colliders touch.

use smallvec::SmallVec;

use crate::base::cloning::clone_in_place;
use crate::base::collections::Column;
use crate::base::hash::StableHasher;
use crate::world::{ColliderId, HashKey, World};

/// Two colliders, the older first, and how many pairs of their shapes touch.
type TouchCount = ([ColliderId; 2], u32);

#[derive(Default)]
pub(in crate::physics) struct TouchingPairs {
    /// By the slot of the younger collider's object, sorted. The ground, which touches the most, is seldom that.
    by_slot: Column<SmallVec<[TouchCount; 1]>>,
}

clone_in_place!(TouchingPairs { by_slot });

impl TouchingPairs {
    pub(in crate::physics) fn contains(&self, a: ColliderId, b: ColliderId) -> bool {
        let pair = [a.min(b), a.max(b)];
        let list = self.by_slot.get(pair[1].object.slot() as usize);
        list.is_some_and(|list| place_of(list, pair).is_ok())
    }

    /// Counts one more reason why two colliders touch. Returns whether it is the first.
    #[inline]
    pub(in crate::physics) fn add(&mut self, a: ColliderId, b: ColliderId) -> bool {
        let pair = [a.min(b), a.max(b)];
        let list = self.by_slot.get_or_grow(pair[1].object.slot() as usize, SmallVec::new());
        let place = place_of(list, pair);
        match place {
            Ok(place) => list[place].1 += 1,
            Err(place) => list.insert(place, (pair, 1)),
        }
        place.is_err()
    }

    /// Counts one reason fewer. Returns whether it was the last.
    #[inline]
    pub(in crate::physics) fn remove(&mut self, a: ColliderId, b: ColliderId) -> bool {
        let pair = [a.min(b), a.max(b)];
        let Some(list) = self.by_slot.get_mut(pair[1].object.slot() as usize) else { return false };
        let Ok(place) = place_of(list, pair) else { return false };
        list[place].1 -= 1;
        list[place].1 == 0 && list.remove(place).1 == 0
    }

    /// Reads what [`Self::add`] and [`Self::remove`] will for a younger collider. The result is only for `prefetch`.
    #[inline]
    pub(in crate::physics) fn prefetch_word(&self, younger: ColliderId) -> u32 {
        self.by_slot.get(younger.object.slot() as usize).map_or(0, |list| list.len() as u32)
    }

    /// The sum of the pairs' fingerprints, leaving out those that involve scenery.
    pub(in crate::physics) fn sum(&self, world: &World) -> u64 {
        let context = world.scenery_version();
        world.sum_over_objects(HashKey::Contacts, &[&self.by_slot], context, |id| {
            let pairs = self.by_slot.get(id.slot() as usize).into_iter().flatten();
            let counted = pairs.filter(|([a, b], _)| b.object == id && !world.is_scenery(a.object));
            counted.map(|&(pair, _)| hash_pair(pair)).fold(0, u64::wrapping_add)
        })
    }
}

#[inline]
fn place_of(list: &[TouchCount], pair: [ColliderId; 2]) -> Result<usize, usize> {
    list.binary_search_by_key(&pair, |&(own, _)| own)
}

fn hash_pair(pair: [ColliderId; 2]) -> u64 {
    StableHasher::hash_of(|hasher| {
        for collider in pair {
            hasher.write_u64(collider.object.serial());
            hasher.write_u64(collider.index.into());
        }
    })
}
