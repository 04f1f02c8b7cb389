//! Every object's sprite. Objects that look alike share one, so a forest costs four bytes a tree.

use std::ops::Index;

use crate::base::cloning::clone_in_place;
use crate::base::collections::Column;
use crate::draw::CompactSprite;
use crate::world::core::changes::{ChangeKind, ChangeLog};

/// How many of the latest sprites a new one is compared with, by their hashes. One that is missed only costs its own memory.
const RECENT_BITS: u32 = 10;

/// The first sprite is [`CompactSprite::NONE`]. No result depends on which objects share.
#[derive(Default)]
pub(in crate::world) struct SpriteColumn {
    /// By slot, a place in `sprites`.
    places: Column<u32>,
    sprites: Column<CompactSprite>,
    /// How many slots have each of the sprites.
    users: Column<u32>,
    free: Column<u32>,
    /// Places by the hashes of what they held when they were written.
    recent: Vec<u32>,
}

clone_in_place!(SpriteColumn { places, sprites, users, free } scratch { recent });

impl SpriteColumn {
    /// Sets a slot's sprite, growing to reach it.
    #[inline]
    pub(in crate::world) fn set(
        &mut self,
        slot: u32,
        sprite: Option<&CompactSprite>,
        log: &mut ChangeLog,
    ) {
        log.record(slot, ChangeKind::Appearance);
        if self.sprites.is_empty() {
            self.sprites.push(CompactSprite::NONE);
            self.users.push(0);
        }
        let old = self.places.get(slot as usize).copied().unwrap_or(0);
        if old != 0 {
            self.users[old as usize] -= 1;
        }
        let unused = Some(old).filter(|&old| old != 0 && self.users[old as usize] == 0);
        let new = sprite.map_or(0, |sprite| self.share(sprite, unused));
        self.free.extend(unused.filter(|&unused| unused != new));
        *self.places.get_or_grow(slot as usize, 0) = new;
    }

    /// The place of `sprite`, which gains a user. If it needs a new place, it takes `unused` first.
    #[inline]
    fn share(&mut self, sprite: &CompactSprite, unused: Option<u32>) -> u32 {
        let bits = sprite.to_bits();
        let mixed = bits.iter().fold(0, |all: u64, word| {
            (all.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        self.recent.resize(1 << RECENT_BITS, 0);
        let recent = &mut self.recent[(mixed >> (64 - RECENT_BITS)) as usize];
        let is_used = self.users.get(*recent as usize).is_some_and(|&users| users > 0);
        if !(is_used && self.sprites[*recent as usize].to_bits() == bits) {
            *recent = unused.or_else(|| self.free.pop()).unwrap_or(self.sprites.len() as u32);
            *self.sprites.get_or_grow(*recent as usize, *sprite) = *sprite;
        }
        *self.users.get_or_grow(*recent as usize, 0) += 1;
        *recent
    }
}

impl Index<u32> for SpriteColumn {
    type Output = CompactSprite;

    #[inline]
    fn index(&self, slot: u32) -> &CompactSprite {
        &self.sprites[self.places[slot as usize] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::Rng;

    fn sprite(number: u32) -> CompactSprite {
        let mut sprite = CompactSprite::NONE;
        sprite.depth = number as f32 + 1.0;
        sprite
    }

    #[test]
    fn each_slot_has_what_it_was_last_given_and_no_place_is_lost() {
        let (mut rng, mut log) = (Rng::new(1), ChangeLog::default());
        let [mut own, mut copy] = [(); 2].map(|()| (SpriteColumn::default(), [0.0; 40]));
        (0..40).for_each(|slot| own.0.set(slot, None, &mut log));
        copy.0.clone_from(&own.0);
        for round in 0..20_000 {
            let (slot, kinds) = (rng.below(40), [3, 5000][round / 1000 % 2]);
            let new = rng.chance(0.8).then(|| sprite(rng.below(kinds)));
            own.0.set(slot, new.as_ref(), &mut log);
            own.1[slot as usize] = new.map_or(0.0, |new| new.depth);
            match rng.below(100) {
                0 => _ = (copy.0.clone_from(&own.0), copy.1 = own.1),
                1 => _ = (own.0.clone_from(&copy.0), own.1 = copy.1),
                _ => {}
            }
            assert!((0..).zip(own.1).all(|(slot, depth)| own.0[slot].depth == depth));
            assert!(own.0.sprites.len() <= 41);
        }
    }

    #[test]
    fn objects_that_look_alike_share_one_sprite() {
        let (mut column, mut log) = (SpriteColumn::default(), ChangeLog::default());
        (0..1000).for_each(|slot| column.set(slot, Some(&sprite(slot % 4)), &mut log));
        assert_eq!(column.sprites.len(), 5);
    }
}
