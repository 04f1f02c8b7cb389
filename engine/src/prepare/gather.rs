//! Making instances of the sprites that culling found.
//!
//! In a large world the sprites in view lie far apart in memory, and reading each is a cache miss.
//! So the instances of still sprites are kept from one frame to the next, packed together, and the
//! world says which of them have changed.

use super::{Lent, Request};
use crate::draw::Instance;

/// A sprite's place in the drawing order.
#[derive(Clone, Copy)]
pub(super) struct SortKey {
    /// The layer, above the depth.
    pub(super) level: u64,
    pub(super) serial: u64,
}

#[derive(Clone, Copy)]
struct Kept {
    slot: u32,
    current: bool,
    key: SortKey,
    instance: Instance,
}

#[derive(Default)]
pub(super) struct Gatherer {
    /// The still sprites of frame `frame`, by slot.
    kept: Vec<Kept>,
    frame: u64,
    spare: Vec<Kept>,
}

impl Gatherer {
    /// Hands `take` each visible sprite among `slots`, which must be in rising order.
    #[inline]
    pub(super) fn gather(
        &mut self,
        Lent { world, textures }: &mut Lent,
        slots: &[u32],
        request: Request,
        mut take: impl FnMut(SortKey, Instance),
    ) {
        if world.watch.frame.replace(request.number) != Some(self.frame) {
            self.kept.clear();
        }
        self.frame = request.number;
        for slot in world.watch.changed.drain(..) {
            if let Ok(found) = self.kept.binary_search_by_key(&slot, |kept| kept.slot) {
                self.kept[found].current = false;
            }
        }
        std::mem::swap(&mut self.kept, &mut self.spare);
        self.kept.clear();

        let mut earlier = &self.spare[..];
        for &slot in slots {
            while let [first, rest @ ..] = earlier
                && first.slot < slot
            {
                earlier = rest;
            }
            if let [first, rest @ ..] = earlier
                && first.slot == slot
                && first.current
            {
                earlier = rest;
                self.kept.push(*first);
                take(first.key, first.instance);
                continue;
            }
            let Some(shown) = world.shown(slot, request.alpha) else { continue };
            let sprite = shown.sprite;
            let Some(region) = textures.region(sprite.texture) else { continue };
            let by_y = world.stage.is_y_sorted(sprite.layer);
            let depth = if by_y { shown.position.y } else { sprite.depth };
            let key = SortKey { level: level(sprite.layer, depth), serial: shown.id.serial() };
            let instance = Instance::new(sprite, region, shown.quad);
            take(key, instance);
            if shown.still {
                world.watch(slot);
                self.kept.push(Kept { slot, current: true, key, instance });
            }
        }
    }
}

/// A number that sorts as (`layer`, `depth`) does.
#[inline]
fn level(layer: i16, depth: f32) -> u64 {
    // Adding zero makes -0 into 0. Flipping a negative float's bits makes it sort as an integer.
    let bits = (depth + 0.0).to_bits();
    let depth = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
    u64::from(layer.cast_unsigned() ^ 1 << 15) << 32 | u64::from(depth)
}
