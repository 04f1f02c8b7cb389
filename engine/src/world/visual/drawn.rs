//! Objects as they are drawn: interpolated between two steps, and snapped to pixels if that is on.

use crate::base::math::{Quad, Rect, Transform, Vec2, angle_of};
use crate::draw::{CompactSprite, SpriteFlags};
use crate::quadtree::Lane;
use crate::world::core::flags::ObjectFlags;
use crate::world::{ObjectId, World};

/// A visible sprite at the moment being drawn.
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only drawing reads it"))]
pub(crate) struct DrawnSprite<'a> {
    pub(crate) id: ObjectId,
    pub(crate) sprite: &'a CompactSprite,
    pub(crate) position: Vec2,
    /// Relative to the position.
    pub(crate) outline: Quad,
    /// Whether `position` holds until the change log names the object.
    pub(crate) position_at_rest: bool,
    /// The same for everything else. It is false while the sprite is animated, rotating or scaling.
    pub(crate) appearance_at_rest: bool,
}

impl DrawnSprite<'_> {
    /// The outline in world coordinates.
    pub(crate) fn quad(&self) -> Quad {
        self.outline.translated(self.position)
    }
}

impl World {
    /// The sprite in `slot`, `alpha` of the way through the present step, if it has a visible one.
    #[inline(always)]
    pub(crate) fn drawn_sprite(&self, slot: u32, alpha: f32) -> Option<DrawnSprite<'_>> {
        let (object, sprite) = (&self.slots[slot], &self.sprites[slot]);
        let id = object
            .id
            .filter(|_| sprite.is_visible() && !object.flags.contains(ObjectFlags::DISABLED))?;
        let mut outline = sprite.quad();
        let mut appearance_at_rest = !sprite.flags.contains(SpriteFlags::ANIMATED);
        if object.flags.contains(ObjectFlags::ORIENTATION) {
            let orientation = &self.orientations[slot];
            let axes = orientation.interpolated(self.step, alpha);
            outline = outline.scaled_and_rotated(axes.facing, axes.scale);
            appearance_at_rest &= orientation.is_at_rest(self.step);
        }
        if self.render_settings.pixel_snap {
            outline = outline.snapped();
        }
        let (position, position_at_rest) = self.drawn_position(slot, alpha);
        Some(DrawnSprite { id, sprite, position, outline, position_at_rest, appearance_at_rest })
    }

    /// Only [`DrawnSprite::position`] and [`DrawnSprite::position_at_rest`], which cost one cache miss.
    #[inline(always)]
    pub(crate) fn drawn_position(&self, slot: u32, alpha: f32) -> (Vec2, bool) {
        let object = &self.slots[slot];
        (
            self.render_settings.snap(object.interpolated(self.step, alpha)),
            object.is_at_rest(self.step),
        )
    }

    /// The transform of the object in a living slot, `alpha` of the way through the present step.
    pub(crate) fn drawn_transform(&self, slot: u32, alpha: f32) -> Transform {
        let position = self.slots[slot].interpolated(self.step, alpha);
        self.orientations
            .get(slot)
            .map(|orientation| orientation.interpolated(self.step, alpha))
            .map_or(Transform::at(position), |axes| Transform {
                position,
                rotation: angle_of(axes.facing),
                scale: axes.scale,
            })
    }

    /// Visits the slots of the sprites on a parallax `layer` that may touch `area`, and returns how
    /// many entries it tested.
    pub(crate) fn parallax_candidates(
        &self,
        layer: i16,
        area: Rect,
        mut visit: impl FnMut(u32),
    ) -> usize {
        self.index.candidates(Lane::Parallax, area, |slot| {
            if self.sprites[slot].layer == layer {
                visit(slot);
            }
        })
    }
}
