//! Objects' sprites, and the entries that stand for objects in the index.

use crate::base::math::{Quad, Rect, Transform, Vec2, angle_of};
use crate::draw::{CompactSprite, SpriteFlags};
use crate::quadtree::Lane;
use crate::world::core::slots::{ObjectFlags, Slot};
use crate::world::{ObjectId, World};

/// A mover's entry is stretched along its path, at no more than this many pixels per step, so that
/// most of its moves leave the tree alone.
const MAX_LEAD_PER_STEP: f32 = 2.0;
/// The fewest steps that it is stretched for. Each object adds up to 31 of its own, so that a crowd
/// that set off together does not come back to the tree all in one step.
const MIN_LEAD_STEPS: u32 = 24;
/// Room on every side of a mover, in pixels, for a path that bends.
const FAT_MARGIN: f32 = 4.0;
/// A move in one step that is longer than this many pixels is a leap.
const TELEPORT_DISTANCE: f32 = 128.0;
/// A sprite that reaches no more pixels than this is taken for a square when it moves.
const SMALL_REACH: u8 = 32;

impl ObjectFlags {
    /// The lane of the object's own entry. Its colliders stand for one that has nothing else. One
    /// with anything attached keeps its entry.
    #[inline]
    pub(in crate::world) fn lane(self) -> Option<Lane> {
        if self.contains(Self::DISABLED) {
            None
        } else if self.contains(Self::SPRITE) {
            Some(if self.contains(Self::PARALLAX) { Lane::Parallax } else { Lane::Sprites })
        } else {
            (self.contains(Self::ATTACHED) || !self.contains(Self::COLLIDERS)).then_some(Lane::Bare)
        }
    }
}

/// A visible sprite at the moment being drawn.
pub(crate) struct DrawnSprite<'a> {
    pub(crate) id: ObjectId,
    pub(crate) sprite: &'a CompactSprite,
    pub(crate) position: Vec2,
    /// Around the position.
    pub(crate) outline: Quad,
    /// Whether it is turned or scaled in the course of the step.
    pub(crate) turning: bool,
}

impl DrawnSprite<'_> {
    pub(crate) fn quad(&self) -> Quad {
        self.outline.translated(self.position)
    }
}

impl World {
    /// The object's sprite, or what stands for its text.
    #[inline]
    pub(crate) fn sprite(&self, id: ObjectId) -> Option<&CompactSprite> {
        self.slots
            .get(id)?
            .flags
            .contains(ObjectFlags::SPRITE)
            .then(|| &self.sprites[id.slot() as usize])
    }

    /// A clip or a text stays only if the new sprite's style says so.
    pub(crate) fn set_sprite(&mut self, id: ObjectId, sprite: Option<CompactSprite>) {
        let Some(slot) = self.slot_of(id) else { return };
        let (flags, sprite) = (
            self.render_settings.flags_for(sprite.as_ref()),
            sprite.unwrap_or(CompactSprite::NONE),
        );
        if (self.sprites[slot as usize].flags - sprite.flags)
            .intersects(SpriteFlags::ANIMATED | SpriteFlags::TEXT)
        {
            self.remove_clip_and_text(slot);
        }
        let place = &mut self.slots[slot];
        let old_lane = place.flags.lane();
        place.flags = (place.flags - ObjectFlags::SPRITE - ObjectFlags::PARALLAX) | flags;
        let old = std::mem::replace(&mut self.sprites[slot as usize], sprite);
        if old_lane != place.flags.lane() {
            self.change_lane(slot, old_lane);
        } else if old.quad().bounds() != sprite.quad().bounds() {
            self.reindex(slot);
        }
        self.report_change(slot);
    }

    #[inline]
    pub(in crate::world) fn remove_clip_and_text(&mut self, slot: u32) {
        self.animations.remove(slot);
        self.labels.remove(slot);
    }

    /// Visits the slots of the sprites on `layer` that may touch `area`, for a layer with parallax.
    pub(crate) fn parallax_candidates(
        &self,
        layer: i16,
        area: Rect,
        mut visit: impl FnMut(u32),
    ) -> usize {
        self.index.candidates(Lane::Parallax, area, |slot| {
            if self.sprites[slot as usize].layer == layer {
                visit(slot);
            }
        })
    }

    /// The sprite in `slot`, `alpha` of the way through the present step, if there is one to see.
    #[inline(always)]
    pub(crate) fn drawn_sprite(&self, slot: u32, alpha: f32) -> Option<DrawnSprite<'_>> {
        let (place, sprite) = (&self.slots[slot], &self.sprites[slot as usize]);
        let id = place
            .id
            .filter(|_| sprite.is_visible() && !place.flags.contains(ObjectFlags::DISABLED))?;
        let (mut outline, mut turning) = (sprite.quad(), false);
        if place.flags.contains(ObjectFlags::TURN) {
            let turn = &self.orientations[slot];
            let axes = turn.interpolated(self.step, alpha);
            outline = outline.scaled_and_rotated(axes.facing, axes.scale);
            turning = turn.axes_at_start(self.step) != turn.current;
        }
        if self.render_settings.pixel_snap {
            outline = outline.snapped();
        }
        let position = self.render_settings.snap(place.interpolated(self.step, alpha));
        Some(DrawnSprite { id, sprite, position, outline, turning })
    }

    /// The pose in a living slot, `alpha` of the way through the present step.
    pub(crate) fn drawn_transform(&self, slot: u32, alpha: f32) -> Transform {
        let position = self.slots[slot].interpolated(self.step, alpha);
        self.orientations.get(slot).map(|turn| turn.interpolated(self.step, alpha)).map_or(
            Transform::at(position),
            |axes| Transform { position, rotation: angle_of(axes.facing), scale: axes.scale },
        )
    }

    /// The outline of the sprite in `slot` around its position: a point, if it has none.
    pub(in crate::world) fn outline(&self, slot: u32) -> Quad {
        let quad = self.sprites[slot as usize].quad();
        self.orientations
            .get(slot)
            .map_or(quad, |turn| quad.scaled_and_rotated(turn.current.facing, turn.current.scale))
    }

    /// Takes an object's entry out of `old_lane` and puts it where it now belongs.
    pub(in crate::world) fn change_lane(&mut self, slot: u32, old_lane: Option<Lane>) {
        if let Some(lane) = old_lane {
            self.index.remove(lane, slot);
        }
        self.reindex(slot);
    }

    /// Gives an object an entry that covers it wherever it can be drawn in this step, and wherever
    /// it is likely to go soon.
    pub(in crate::world) fn reindex(&mut self, slot: u32) {
        let extent = self.extent(slot);
        self.slots[slot].reach = (extent.max.max(-extent.min).max_element() + 1.0) as u8;
        self.index_object(slot, extent);
        if self.slots[slot].flags.contains(ObjectFlags::ATTACHED) {
            self.index_tile_chunks(slot);
            self.index_attachments(slot);
        }
    }

    /// The same after nothing but a move. The sprite is a cache miss away, so a small one is not read.
    pub(in crate::world) fn reindex_moved(&mut self, slot: u32) {
        let Slot { reach, flags: has, .. } = self.slots[slot];
        match reach <= SMALL_REACH && !has.contains(ObjectFlags::ATTACHED) {
            true => self.index_object(slot, Rect::default().expanded(reach.into())),
            false => self.reindex(slot),
        }
    }

    fn index_object(&mut self, slot: u32, extent: Rect) {
        let place = &self.slots[slot];
        let Some(lane) = place.flags.lane() else { return };
        let (from, to) = (place.position_at_start(self.step), place.position);
        let mut slack = Rect::from_corners(from, to);
        if from != to {
            let pace =
                (to - from).clamp(Vec2::splat(-MAX_LEAD_PER_STEP), Vec2::splat(MAX_LEAD_PER_STEP));
            let lead = pace * (MIN_LEAD_STEPS + slot % 32) as f32;
            slack = slack.union(Rect::from_corners(to, to + lead)).expanded(FAT_MARGIN);
            if (to - from).abs().max_element() > TELEPORT_DISTANCE {
                self.overextended.extend(place.id);
            }
        }
        self.fat_bounds[slot as usize] = slack;
        self.index.put(lane, slot, extent.swept(slack));
    }

    /// What an object's sprite can cover around its position in this step.
    fn extent(&self, slot: u32) -> Rect {
        if !self.slots[slot].flags.contains(ObjectFlags::ROUND_ENTRY) {
            return self.outline(slot).bounds();
        }
        let (turn, upright) =
            (&self.orientations[slot], self.sprites[slot as usize].quad().bounds());
        let scale = turn.current.scale.abs().max(turn.axes_at_start(self.step).scale.abs());
        let corner = upright.min.abs().max(upright.max.abs()) * scale;
        // A hair more than the radius, for the rounding in a rotation.
        Rect::default().expanded(libm::hypotf(corner.x, corner.y) * 1.001)
    }
}
