//! Objects' lights and emitters. Rendering reads them afresh in every frame, so their changes are
//! not logged.

use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
#[cfg(feature = "app")]
use crate::base::math::Color;
use crate::base::math::Rect;
use crate::draw::{Emitter, Light};
use crate::quadtree::Lane;
use crate::world::core::flags::ObjectFlags;
use crate::world::{EmitterState, ObjectId, StoredParticles, World};

/// By slot, which is also a light's and an emitter's key in the index.
#[derive(Default)]
pub(in crate::world) struct Attachments {
    lights: SparseSet<Light>,
    emitters: SparseSet<EmitterState>,
}

clone_in_place!(Attachments { lights, emitters });

impl Attachments {
    pub(in crate::world) fn any_on(&self, slot: u32) -> bool {
        self.lights.get(slot).is_some() || self.emitters.get(slot).is_some()
    }
}

impl World {
    pub(crate) fn light(&self, slot: u32) -> Option<&Light> {
        self.attachments.lights.get(slot)
    }

    /// Whether the world needs a light map: it has lights, or ambient light that is not white.
    #[cfg(feature = "app")]
    pub(crate) fn is_lit(&self) -> bool {
        self.render_settings.ambient != Color::WHITE || !self.attachments.lights.slots().is_empty()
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

    #[cfg(feature = "app")]
    pub(crate) fn has_emitters(&self) -> bool {
        !self.attachments.emitters.slots().is_empty()
    }

    pub(crate) fn set_emitter(&mut self, id: ObjectId, emitter: Option<Emitter>) {
        let Some(slot) = self.slot_of(id) else { return };
        match emitter {
            Some(emitter) if let Err(reason) = emitter.0.validate() => {
                return self.warn_rejected(id, format_args!("an emitter: {reason}"));
            }
            Some(emitter) => {
                let (def, placement) =
                    (&emitter.0, [self.transform(slot).position, self.axes(slot).facing]);
                let mut state = EmitterState::new(
                    emitter.clone(),
                    placement,
                    id.serial() ^ self.time.to_bits(),
                );
                state.set_rate(
                    def.rate,
                    self.time - if def.prewarmed { def.life.end.into() } else { 0.0 },
                );
                state.burst(def.burst, self.time);
                self.attachments.emitters.insert(slot, state);
            }
            None => _ = self.attachments.emitters.remove(slot),
        }
        self.on_attachments_changed(slot);
    }

    /// Gives an object's emitter the particles that it was saved with. Returns false if they are faulty.
    pub(crate) fn resume_particles(&mut self, id: ObjectId, particles: StoredParticles) -> bool {
        let state = self.slot_of(id).and_then(|slot| self.attachments.emitters.get_mut(slot));
        let resumed = state.is_some_and(|state| state.resume(particles));
        if resumed {
            self.reindex(id.slot());
        }
        resumed
    }

    /// Changes an emitter's rate, if that is given, and makes `burst` particles at once.
    pub(crate) fn emit(&mut self, id: ObjectId, rate: Option<f32>, burst: u32) {
        let Some(state) = self.slot_of(id).and_then(|slot| self.attachments.emitters.get_mut(slot))
        else {
            return;
        };
        let rate = rate.unwrap_or(state.rate);
        if let Err(reason) = state.emitter.0.validate_count(rate, burst) {
            return self.warn_rejected(id, format_args!("to emit: {reason}"));
        }
        state.set_rate(rate, self.time);
        state.burst(burst, self.time);
    }

    /// Updates the entries of the object's light and emitter, after its own entry has been updated.
    pub(in crate::world) fn index_attachments(&mut self, slot: u32) {
        let (object, axes, fat_bounds) =
            (self.slots[slot], self.axes(slot), self.fat_bounds[slot as usize]);
        let enabled = !object.flags.contains(ObjectFlags::DISABLED);
        match self.light(slot).filter(|_| enabled) {
            Some(light) => {
                let reach = light.radius + (light.offset * axes.scale).abs().element_sum();
                self.index.put(Lane::Lights, slot, fat_bounds.expanded(reach));
            }
            None => self.index.remove(Lane::Lights, slot),
        }
        let Some(state) = self.attachments.emitters.get_mut(slot).filter(|_| enabled) else {
            return self.index.remove(Lane::Emitters, slot);
        };
        let teleported = object.position_at_start(self.step) == object.position;
        let times = [if teleported { self.time } else { self.previous_time }, self.time];
        let bounds = state.record_move(
            [object.position, axes.facing],
            (self.step, self.previous_time),
            times,
        );
        if state.emitter.0.following {
            self.index.put(
                Lane::Emitters,
                slot,
                bounds.swept(fat_bounds.translated(-object.position)),
            );
        } else {
            self.index.put(Lane::Emitters, slot, bounds);
            // Empty fat bounds make every move come here, to be added to the trail.
            self.fat_bounds[slot as usize] = Rect::from_corners(object.position, object.position);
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
        self.set_flag(slot, ObjectFlags::ATTACHED, any);
        self.change_lane(slot, old_lane);
        if !any {
            self.index_attachments(slot);
        }
    }
}
