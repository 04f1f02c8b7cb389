//! Making instances of the sprites that culling found.
//!
//! In a large world the sprites in view lie far apart in memory, and reading each is a cache miss.
//! So the instances of still sprites are kept from one frame to the next, packed together, and the
//! world says which of them have changed.

use crate::draw::{Art, Instance, Style};
use crate::world::{Stage, World};

/// A sprite's place in the drawing order.
#[derive(Clone, Copy)]
pub(super) struct SortKey {
    /// The view, above the layer, above the depth.
    pub(super) level: u64,
    pub(super) serial: u64,
}

impl SortKey {
    /// Before all else in the first view.
    pub(super) const FIRST: Self = Self { level: 0, serial: 0 };

    /// In the first view.
    #[inline]
    pub(super) fn new(layer: i16, depth: f32, serial: u64) -> Self {
        // Adding zero makes -0 into 0. Flipping a negative float's bits makes it sort as an integer.
        let bits = (depth + 0.0).to_bits();
        let depth = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
        Self { level: u64::from(layer.cast_unsigned() ^ 1 << 15) << 32 | u64::from(depth), serial }
    }

    #[inline]
    pub(super) fn layer(self) -> i16 {
        ((self.level >> 32) as u16 ^ 1 << 15).cast_signed()
    }

    #[inline]
    pub(super) fn in_view(self, view: usize) -> Self {
        Self { level: self.level | (view as u64) << 48, ..self }
    }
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
    /// That of the textures, then.
    revision: u64,
    spare: Vec<Kept>,
    /// The texts that it came across, which are left to the caller.
    pub(super) texts: Vec<(u32, SortKey)>,
}

impl Gatherer {
    /// Hands `take` each visible sprite among `slots`, which must be in rising order. No two calls,
    /// to any gatherer, may have the same `frame`.
    #[inline]
    pub(super) fn gather(
        &mut self,
        world: &mut World,
        art: &Art,
        slots: &[u32],
        (frame, alpha): (u64, f32),
        mut take: impl FnMut(&Stage, SortKey, Instance),
    ) {
        if world.watch.frame.replace(frame) != Some(self.frame)
            || art.textures.revision != self.revision
        {
            self.kept.clear();
        }
        (self.frame, self.revision) = (frame, art.textures.revision);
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
                take(&world.stage, first.key, first.instance);
                continue;
            }
            let Some(shown) = world.shown(slot, alpha) else { continue };
            let sprite = shown.sprite;
            let by_y = world.stage.is_y_sorted(sprite.layer);
            let depth = if by_y { shown.position.y } else { sprite.depth };
            let key = SortKey::new(sprite.layer, depth, shown.id.serial());
            if sprite.style.contains(Style::TEXT) {
                self.texts.push((slot, key));
                continue;
            }
            let Some(region) = art.textures.region(world.texture_of(slot, sprite, &art.sheets))
            else {
                continue;
            };
            let instance = Instance::new(sprite, region, shown.quad);
            take(&world.stage, key, instance);
            if shown.still && !sprite.style.contains(Style::ANIMATED) {
                world.watch(slot);
                self.kept.push(Kept { slot, current: true, key, instance });
            }
        }
    }
}
