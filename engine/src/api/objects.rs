//! Making, destroying and finding objects.

use super::GameManager;
use crate::base::math::Rect;
use crate::draw::CompactSprite;
use crate::sim::Object;
use crate::sim::object::ObjectExtra;
use crate::world::{List, ObjectId};

/// Making, destroying and finding objects.
impl GameManager {
    /// Makes an object, and its children.
    ///
    /// If its pose is not finite, or 33,554,432 objects are alive, nothing is made and the id is
    /// already stale. A faulty sprite, collider or body is left off. Each of these logs a warning.
    #[inline]
    pub fn spawn(&mut self, object: Object) -> ObjectId {
        self.spawn_under(None, object).unwrap_or(ObjectId::NONE)
    }

    /// Makes an object as a child of `parent`, with its pose taken as within that parent. If the
    /// parent is gone, so is the child.
    pub fn spawn_child(&mut self, parent: ObjectId, object: Object) -> ObjectId {
        let parent = self.world.slot_of(parent);
        parent.and_then(|slot| self.spawn_under(Some(slot), object)).unwrap_or(ObjectId::NONE)
    }

    fn spawn_under(&mut self, parent: Option<u32>, object: Object) -> Option<ObjectId> {
        let sprite = object.sprite.map(|sprite| CompactSprite::new(&sprite, &self.art.textures));
        let id = self.world.spawn(
            parent,
            object.transform,
            sprite.and_then(Result::ok),
            &object.colliders,
        )?;
        if let Some(Err(fault)) = sprite {
            self.world.warn_rejected(id, format_args!("a sprite: {fault}"));
        }
        if object.scenery {
            self.world.mark_as_scenery(id.slot());
        }
        if object.sleepy {
            self.set_sleepy(id, true);
        }
        if let Some(body) = object.body {
            self.set_body(id, body);
        }
        for component in object.components {
            component.give_to(id, &mut self.world);
        }
        for behaviour in object.behaviours {
            self.behaviours.add(id, behaviour, false, &self.world);
        }
        let (mut layer, mut tint) = (None, None);
        for extra in object.extras {
            match extra {
                ObjectExtra::Text(text) => self.set_text(id, text),
                ObjectExtra::Clip(clip) => self.animate(id, clip),
                ObjectExtra::Tilemap(tilemap) => self.set_tilemap(id, *tilemap),
                ObjectExtra::Tween(tween) => _ = self.tween(id, tween),
                ObjectExtra::Lifetime(seconds) => self.destroy_after(id, seconds),
                ObjectExtra::Layer(chosen) => layer = Some(chosen),
                ObjectExtra::Tint(chosen) => tint = Some(chosen),
                ObjectExtra::OnSpawn(finish) => finish(id, self),
            }
        }
        if let Some(tint) = tint {
            self.edit_sprite(id, |sprite| sprite.tint = tint);
            self.edit_text(id, |text| text.color = tint);
            self.edit_tilemap(id, |tilemap| tilemap.tint = tint);
        }
        if let Some(layer) = layer {
            self.edit_sprite(id, |sprite| sprite.layer = layer);
            self.edit_text(id, |text| text.layer = layer);
            self.edit_tilemap(id, |tilemap| tilemap.layer = layer);
            if let Some(emitter) = self.emitter(id) {
                self.set_emitter(id, emitter.layer(layer));
            }
        }
        for child in object.children {
            self.spawn_under(Some(id.slot()), child);
        }
        Some(id)
    }

    /// Destroys an object and its descendants, at once. It is safe anywhere, and safe to repeat.
    pub fn destroy(&mut self, id: ObjectId) {
        self.world.destroy(id);
    }

    /// Destroys every object, as for a new level. Assets, game state, timers and the camera stay,
    /// and old ids stay stale.
    pub fn destroy_all(&mut self) {
        self.world.clear();
    }

    /// Whether the object still exists.
    #[inline]
    pub fn is_alive(&self, id: ObjectId) -> bool {
        self.world.slot_of(id).is_some()
    }

    /// Parks an object and its descendants, or brings them back. A disabled object costs nothing. It keeps
    /// its data and can be changed, but is not drawn, found by area, updated or simulated, and its
    /// contacts end.
    pub fn set_enabled(&mut self, id: ObjectId, enabled: bool) {
        self.world.set_enabled(id, enabled);
    }

    /// Whether the object exists and is in play.
    #[inline]
    pub fn is_enabled(&self, id: ObjectId) -> bool {
        self.world.is_enabled(id)
    }

    /// How many objects exist.
    pub fn object_count(&self) -> usize {
        self.world.object_count()
    }

    /// Every object whose sprite or collider touches `area`, or whose position does if it has
    /// neither or has a tilemap; once each, oldest first.
    pub fn objects_in_bounds(&self, area: Rect) -> List {
        self.world.with_objects_in(area, |found| List::from_ordered(found.to_vec()))
    }

    /// Visits what [`Self::objects_in_bounds`] would return, without allocating.
    pub fn for_each_in_bounds(&self, area: Rect, visit: impl FnMut(ObjectId)) {
        self.world.with_objects_in(area, |found| found.iter().copied().for_each(visit));
    }

    /// Builds the quadtree afresh from the objects. No result depends on it, since the tree is
    /// always kept true, but it gives back the memory of a world that was once much larger.
    pub fn repopulate_quadtree(&mut self) {
        self.world.reindex_all();
    }
}
