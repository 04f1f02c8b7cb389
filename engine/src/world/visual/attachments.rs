//! Objects' lights, emitters and materials.

use crate::base::collections::SparseSet;
use crate::base::math::{Rect, is_in_range};
use crate::draw::{Emitter, Light, MaterialInstance};
use crate::quadtree::Lane;
use crate::world::core::slots::ObjectFlags;
use crate::world::{EmitterState, ObjectId, World};

/// By slot, which is also a light's and an emitter's key in the index.
#[derive(Clone, Default)]
pub(in crate::world) struct Attachments {
    lights: SparseSet<Light>,
    emitters: SparseSet<EmitterState>,
    pub(in crate::world) shadings: SparseSet<MaterialInstance>,
}

impl Attachments {
    pub(in crate::world) fn any_on(&self, slot: u32) -> bool {
        self.lights.get(slot).is_some() || self.emitters.get(slot).is_some()
    }
}

impl World {
    #[inline]
    pub(crate) fn shading(&self, slot: u32) -> Option<MaterialInstance> {
        self.attachments.shadings.get(slot).copied()
    }

    pub(crate) fn set_shading(&mut self, id: ObjectId, shading: Option<MaterialInstance>) {
        let Some(slot) = self.slot_of(id) else { return };
        match shading {
            Some(MaterialInstance { values, .. }) if !values.into_iter().all(is_in_range) => {
                self.warn_rejected(id, format_args!("the values {values:?}: they must be finite"))
            }
            Some(shading) => self.attachments.shadings.insert(slot, shading),
            None => _ = self.attachments.shadings.remove(slot),
        }
        self.report_change(slot);
    }

    pub(crate) fn light(&self, slot: u32) -> Option<&Light> {
        self.attachments.lights.get(slot)
    }

    /// Whether it is drawn any differently for its lighting.
    pub(crate) fn is_lit(&self) -> bool {
        self.render_settings.ambient != crate::base::math::Color::WHITE
            || !self.attachments.lights.slots().is_empty()
    }

    pub(crate) fn set_light(&mut self, id: ObjectId, light: Option<Light>) {
        let Some(slot) = self.slot_of(id) else { return };
        let reach = |light: &Light| (light.radius, light.offset);
        let same_reach = self.light(slot).map(reach) == light.as_ref().map(reach);
        match light {
            Some(light) if !light.is_valid() => {
                return self.warn_rejected(
                    id,
                    format_args!(
                        "a light: its numbers must be finite, and its lengths from 0 to 1e6"
                    ),
                );
            }
            Some(light) => self.attachments.lights.insert(slot, light),
            None => _ = self.attachments.lights.remove(slot),
        }
        if !same_reach {
            self.on_attachments_changed(slot);
        }
    }

    pub(crate) fn emitter_state(&self, slot: u32) -> Option<&EmitterState> {
        self.attachments.emitters.get(slot)
    }

    pub(crate) fn has_emitters(&self) -> bool {
        !self.attachments.emitters.slots().is_empty()
    }

    pub(crate) fn set_emitter(&mut self, id: ObjectId, emitter: Option<Emitter>) {
        let Some(slot) = self.slot_of(id) else { return };
        match emitter {
            Some(emitter) if let Err(fault) = emitter.0.validate() => {
                return self.warn_rejected(id, format_args!("an emitter: {fault}"));
            }
            Some(emitter) => {
                let (recipe, pose) =
                    (&emitter.0, [self.transform(slot).position, self.axes(slot).facing]);
                let mut emitting =
                    EmitterState::new(emitter.clone(), pose, id.serial() ^ self.time.to_bits());
                emitting.set_rate(
                    recipe.rate,
                    self.time - if recipe.prewarmed { recipe.life.end.into() } else { 0.0 },
                );
                emitting.burst(recipe.burst, self.time);
                self.attachments.emitters.insert(slot, emitting);
            }
            None => _ = self.attachments.emitters.remove(slot),
        }
        self.on_attachments_changed(slot);
    }

    /// Changes an emitter's rate, if that is given, and makes `burst` particles at once.
    pub(crate) fn emit(&mut self, id: ObjectId, rate: Option<f32>, burst: u32) {
        let Some(emitting) =
            self.slot_of(id).and_then(|slot| self.attachments.emitters.get_mut(slot))
        else {
            return;
        };
        let rate = rate.unwrap_or(emitting.rate);
        if let Err(fault) = emitting.emitter.0.validate_count(rate, burst) {
            return self.warn_rejected(id, format_args!("to emit: {fault}"));
        }
        emitting.set_rate(rate, self.time);
        emitting.burst(burst, self.time);
    }

    /// Follows the making of the object's own entry.
    pub(in crate::world) fn index_attachments(&mut self, slot: u32) {
        let (place, axes, slack) =
            (self.slots[slot], self.axes(slot), self.fat_bounds[slot as usize]);
        let enabled = !place.flags.contains(ObjectFlags::DISABLED);
        match self.light(slot).filter(|_| enabled) {
            Some(light) => {
                let reach = light.radius + (light.offset * axes.scale).abs().element_sum();
                self.index.put(Lane::Lights, slot, slack.expanded(reach));
            }
            None => self.index.remove(Lane::Lights, slot),
        }
        let Some(emitting) = self.attachments.emitters.get_mut(slot).filter(|_| enabled) else {
            return self.index.remove(Lane::Emitters, slot);
        };
        let leapt = place.position_at_start(self.step) == place.position;
        let times = [if leapt { self.time } else { self.previous_time }, self.time];
        let bounds = emitting.record_move([place.position, axes.facing], self.step, times);
        if emitting.emitter.0.following {
            self.index.put(Lane::Emitters, slot, bounds.swept(slack.translated(-place.position)));
        } else {
            self.index.put(Lane::Emitters, slot, bounds);
            // Its trail needs every move.
            self.fat_bounds[slot as usize] = Rect::from_corners(place.position, place.position);
        }
    }

    pub(in crate::world) fn remove_attachments(&mut self, slot: u32) {
        self.attachments.lights.remove(slot);
        self.attachments.emitters.remove(slot);
        self.index_attachments(slot);
    }

    fn on_attachments_changed(&mut self, slot: u32) {
        let (old_lane, any) = (
            self.slots[slot].flags.lane(),
            self.attachments.any_on(slot) || self.tilemap(slot).is_some(),
        );
        self.slots[slot].flags.set(ObjectFlags::ATTACHED, any);
        self.change_lane(slot, old_lane);
        if !any {
            self.index_attachments(slot);
        }
    }
}
