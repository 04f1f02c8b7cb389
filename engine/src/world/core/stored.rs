//! A world as a save holds it: objects under the ids that they had, with their poses, families, colliders
//! and tiles, and the stage. Errors are causes alone.

use serde::{Deserialize, Serialize};

use super::slots::Has;
use crate::assets::Textures;
use crate::base::math::{Color, Transform, Vec2};
use crate::world::tiles::StoredTiles;
use crate::world::view::camera_state::Lens;
use crate::world::view::viewport::MOST_VIEWPORTS;
use crate::world::{Activator, Collider, OUT_OF_RANGE, ObjectId, Viewport, ViewportId, World};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredWorld {
    /// The serial number of the newest object, living or not.
    made: u64,
    /// Oldest first.
    objects: Vec<StoredObject>,
    tiles: StoredTiles,
    background: Color,
    pixel_snap: bool,
    y_sorted: Vec<i16>,
    parallax: Vec<(i16, Vec2)>,
    /// The main one first.
    viewports: Vec<(ViewportId, Viewport)>,
}

#[derive(Serialize, Deserialize)]
struct StoredObject {
    id: ObjectId,
    /// In the world.
    pose: Transform,
    /// With the pose within it.
    #[serde(default, skip_serializing_if = "is_default")]
    parent: Option<(ObjectId, Transform)>,
    #[serde(default, skip_serializing_if = "is_default")]
    disabled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    scenery: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    sleepy: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    activator: Option<Activator>,
    /// With their indices.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    colliders: Vec<(u32, Collider)>,
    #[serde(default, skip_serializing_if = "is_default")]
    next_collider: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl StoredWorld {
    pub(crate) fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().map(|object| object.id)
    }
}

impl World {
    pub(crate) fn stored(&self) -> StoredWorld {
        let mut objects: Vec<_> = self.places.ids().map(|id| self.stored_object(id)).collect();
        objects.sort_unstable_by_key(|object| object.id);
        StoredWorld {
            made: self.places.made,
            tiles: StoredTiles::of(self, objects.iter().map(|object| object.id)),
            objects,
            background: self.stage.background,
            pixel_snap: self.stage.pixel_snap,
            y_sorted: self.stage.y_sorted_layers(),
            parallax: self.stage.parallax.clone(),
            viewports: self.stage.lenses().map(|lens| (lens.id, lens.viewport)).collect(),
        }
    }

    fn stored_object(&self, id: ObjectId) -> StoredObject {
        let (slot, has) = (id.slot(), self.places[id.slot()].has);
        let mut keys: Vec<_> =
            self.parts.keys_of(slot).filter(|&key| !self.is_tile_part(key)).collect();
        keys.reverse();
        let colliders = keys.chunk_by(|&a, &b| self.parts.id(a) == self.parts.id(b)).map(|keys| {
            let pieces = keys.iter().map(|&key| self.parts.part(key).unscaled.clone()).collect();
            (
                self.parts.id(keys[0]).index,
                Collider::of_pieces(pieces, self.parts.part(keys[0]).traits),
            )
        });
        StoredObject {
            id,
            pose: self.pose(slot),
            parent: self.parent(id).zip(self.local_pose(id)),
            disabled: has.contains(Has::DISABLED),
            scenery: has.contains(Has::SCENERY),
            sleepy: self.is_sleepy(id),
            activator: self.activator(id),
            colliders: colliders.collect(),
            next_collider: self.parts.issued(slot),
        }
    }

    /// Fills a world that has had no object. After an error it is fit only to be dropped.
    pub(crate) fn revive(
        &mut self,
        stored: StoredWorld,
        textures: &Textures,
    ) -> Result<(), String> {
        self.set_up_stage(&stored)?;
        let made = std::mem::take(&mut self.places.made).max(stored.made);
        stored.objects.iter().try_for_each(|object| self.revive_object(object))?;
        self.places.made = self.places.made.max(made);
        self.places.find_free_slots();
        for StoredObject { id, parent, sleepy, .. } in stored.objects {
            self.set_sleepy(id, sleepy);
            let Some((parent, local)) = parent else { continue };
            match self.slot_of(parent) {
                Some(above) if local.is_sane() && !self.is_at_or_above(id.slot(), above) => {
                    self.link(id.slot(), above, local)
                }
                _ => return Err(format!("{parent} cannot be the parent of {id}")),
            }
        }
        stored.tiles.lay(self, textures)
    }

    fn revive_object(&mut self, object: &StoredObject) -> Result<(), String> {
        let (id, slot) = (object.id, object.id.slot());
        if !object.pose.is_sane() {
            return Err(format!("the pose of {id}: {OUT_OF_RANGE}"));
        } else if !self.places.book(id) {
            return Err(format!("{id} is out of order, or in another's slot"));
        }
        self.spawn(None, object.pose, None, &[]);
        for (index, collider) in &object.colliders {
            self.parts.set_issued(slot, *index);
            self.add_collider(id, collider);
        }
        if object.next_collider > self.parts.issued(slot) {
            self.parts.set_issued(slot, object.next_collider);
        }
        if object.scenery {
            self.mark_as_scenery(slot);
        }
        self.set_enabled(id, !object.disabled);
        self.set_activator(id, object.activator);
        Ok(())
    }

    fn set_up_stage(&mut self, stored: &StoredWorld) -> Result<(), String> {
        let mut lenses = stored.viewports.iter().take(MOST_VIEWPORTS).map(|&(id, viewport)| {
            viewport
                .fault()
                .map_or(Ok(Lens::new(id, viewport)), |fault| Err(format!("a viewport: {fault}")))
        });
        self.stage.main = lenses.next().ok_or("it has no viewport")??;
        self.stage.others = lenses.collect::<Result<_, _>>()?;
        (self.stage.background, self.stage.pixel_snap) = (stored.background, stored.pixel_snap);
        stored.y_sorted.iter().for_each(|&layer| self.set_y_sorted(layer, true));
        stored.parallax.iter().for_each(|&(layer, pace)| self.set_parallax(layer, pace));
        Ok(())
    }
}
