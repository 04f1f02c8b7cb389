//! Reading from the world the sprites that culling found.
//!
//! The game waits meanwhile, and in a large world each sprite is a cache miss. So how each one looks is kept
//! from frame to frame. Of one that moves, only the position is read, and of one that stands still, nothing.

use super::order::SortKey;
use super::{Instance, RenderAssets};
use crate::base::math::Vec2;
use crate::draw::SpriteFlags;
use crate::world::World;

/// All of a sprite but its position.
#[derive(Clone, Copy)]
struct CachedLook {
    instance: Instance,
    key: SortKey,
    by_y: bool,
}

/// A sprite in one frame.
#[derive(Clone, Copy)]
struct CachedSprite {
    slot: u32,
    /// Its place among the looks.
    look: u32,
    position: Vec2,
    /// Whether all this holds until the world says otherwise.
    still: bool,
}

#[derive(Default)]
pub(super) struct SpriteCache {
    /// The sprites of frame `frame`, by slot.
    sights: Vec<CachedSprite>,
    frame: u64,
    /// That of the textures, then.
    revision: u64,
    /// Whether every slot that it was last given is one of those, and stands still.
    pub(super) at_rest: bool,
    spare: Vec<CachedSprite>,
    looks: Vec<CachedLook>,
    free_looks: Vec<u32>,
    /// The texts, and the sprites with materials, that it came across. They are left to the caller.
    pub(super) specials: Vec<(u32, SortKey)>,
}

impl SpriteCache {
    /// Reads the visible sprites among `slots`, which must be in rising order, once it has caught up. Returns
    /// whether they are any different from the last frame's.
    pub(super) fn gather(
        &mut self,
        world: &mut World,
        art: &RenderAssets,
        slots: &[u32],
        alpha: f32,
    ) -> bool {
        let before = std::mem::take(&mut self.sights);
        let (mut sights, mut earlier) = (std::mem::take(&mut self.spare), &before[..]);
        sights.clear();
        let mut unchanged = 0;
        for &slot in slots {
            while let [gone, rest @ ..] = earlier
                && gone.slot < slot
            {
                self.free_looks.push(gone.look);
                earlier = rest;
            }
            if let [known, rest @ ..] = earlier
                && known.slot == slot
            {
                earlier = rest;
                if known.still {
                    sights.push(*known);
                    unchanged += 1;
                    continue;
                }
                if let Some((position, still)) = world.sight(slot, alpha) {
                    sights.push(CachedSprite { position, still, ..*known });
                    continue;
                }
                self.free_looks.push(known.look);
            }
            sights.extend(self.read(world, art, slot, alpha));
        }
        self.free_looks.extend(earlier.iter().map(|gone| gone.look));
        let changed = unchanged != before.len().max(sights.len());
        self.at_rest = unchanged == slots.len();
        (self.sights, self.spare) = (sights, before);
        changed
    }

    /// The sprites last gathered, by slot. This needs no world.
    #[inline]
    pub(super) fn sprites(&self) -> impl Iterator<Item = (SortKey, Instance)> {
        self.sights.iter().map(|&CachedSprite { look, position, .. }| {
            let CachedLook { mut instance, key, by_y } = self.looks[look as usize];
            instance.quad.origin += position;
            (if by_y { key.at_depth(position.y) } else { key }, instance)
        })
    }

    /// Stops trusting what has changed since the last frame, and returns whether it knows that frame at all.
    /// No two calls, to any gatherer, may have the same `frame`.
    pub(super) fn catch_up(&mut self, world: &mut World, art: &RenderAssets, frame: u64) -> bool {
        let known = world.changes.frame.replace(frame) == Some(self.frame)
            && art.textures.revision == self.revision;
        if !known {
            self.sights.clear();
            self.looks.clear();
            self.free_looks.clear();
        }
        (self.frame, self.revision) = (frame, art.textures.revision);
        for slot in world.changes.changed.drain(..) {
            if let Ok(found) = self.sights.binary_search_by_key(&slot, |sight| sight.slot) {
                (self.sights[found].still, self.at_rest) = (false, false);
            }
        }
        known
    }

    /// Reads all of a sprite.
    #[inline(never)]
    fn read(
        &mut self,
        world: &mut World,
        art: &RenderAssets,
        slot: u32,
        alpha: f32,
    ) -> Option<CachedSprite> {
        let shown = world.drawn_sprite(slot, alpha)?;
        let (sprite, position) = (shown.sprite, shown.position);
        let by_y = world.render_settings.is_y_sorted(sprite.layer);
        let key = SortKey::new(
            sprite.layer,
            if by_y { position.y } else { sprite.depth },
            shown.id.serial(),
        );
        if sprite.flags.contains(SpriteFlags::TEXT) || world.shading(slot).is_some() {
            self.specials.push((slot, key));
            return None;
        }
        let region = art.textures.region(world.current_texture(slot, sprite, &art.sheets))?;
        let found =
            CachedLook { instance: Instance::new(sprite, region, shown.outline), key, by_y };
        let look = self.free_looks.pop().unwrap_or(self.looks.len() as u32);
        *crate::base::collections::get_or_grow(&mut self.looks, look as usize, found) = found;
        if !(shown.turning || sprite.flags.contains(SpriteFlags::ANIMATED)) {
            world.know_look(slot);
        }
        Some(CachedSprite { slot, look, position, still: false })
    }
}
