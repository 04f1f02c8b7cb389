//! A world as a save holds it: the objects with their ids, transforms, parents, colliders and
//! tiles, and the render settings.

use serde::{Deserialize, Serialize};

use super::flags::ObjectFlags;
use crate::assets::Textures;
use crate::base::error::FileError;
use crate::base::math::{Color, Transform, Vec2};
use crate::world::tiles::StoredTilemaps;
use crate::world::view::camera_state::CameraState;
use crate::world::view::viewport::MAX_VIEWPORTS;
use crate::world::{Activator, Collider, OUT_OF_RANGE, ObjectId, Viewport, ViewportId, World};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredWorld {
    /// The serial number of the newest object, living or not.
    #[serde(rename = "made")]
    last_serial: u64,
    /// Oldest first.
    objects: Vec<StoredObject>,
    tiles: StoredTilemaps,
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
    /// In world coordinates.
    #[serde(rename = "pose")]
    transform: Transform,
    /// The parent, and the transform relative to it.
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
    /// Each collider with the index in its `ColliderId`.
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
    pub(crate) fn to_stored(&self) -> StoredWorld {
        let mut objects: Vec<_> = self.slots.ids().map(|id| self.stored_object(id)).collect();
        objects.sort_unstable_by_key(|object| object.id);
        StoredWorld {
            last_serial: self.slots.last_serial,
            tiles: StoredTilemaps::capture(self, objects.iter().map(|object| object.id)),
            objects,
            background: self.render_settings.background,
            pixel_snap: self.render_settings.pixel_snap,
            y_sorted: self.render_settings.y_sorted_layers(),
            parallax: self.render_settings.parallax.clone(),
            viewports: self
                .render_settings
                .cameras()
                .map(|camera| (camera.id, camera.viewport))
                .collect(),
        }
    }

    fn stored_object(&self, id: ObjectId) -> StoredObject {
        let (slot, flags) = (id.slot(), self.slots[id.slot()].flags);
        let mut keys: Vec<_> =
            self.shapes.keys_of(slot).filter(|&key| !self.is_tile_shape(key)).collect();
        keys.reverse();
        let colliders =
            keys.chunk_by(|&a, &b| self.shapes.id(a) == self.shapes.id(b)).map(|keys| {
                let pieces =
                    keys.iter().map(|&key| self.shapes.shape(key).unscaled.clone()).collect();
                (
                    self.shapes.id(keys[0]).index,
                    Collider::from_pieces(pieces, self.shapes.shape(keys[0]).def),
                )
            });
        StoredObject {
            id,
            transform: self.transform(slot),
            parent: self.parent(id).zip(self.local_transform(id)),
            disabled: flags.contains(ObjectFlags::DISABLED),
            scenery: flags.contains(ObjectFlags::SCENERY),
            sleepy: self.is_sleepy(id),
            activator: self.activator(id),
            colliders: colliders.collect(),
            next_collider: self.shapes.next_collider_index(slot),
        }
    }

    /// Fills a world that has never had an object. After an error, the world must be dropped.
    pub(crate) fn restore(
        &mut self,
        stored: StoredWorld,
        textures: &Textures,
    ) -> Result<(), FileError> {
        self.restore_render_settings(&stored)?;
        let last_serial = std::mem::take(&mut self.slots.last_serial).max(stored.last_serial);
        stored.objects.iter().try_for_each(|object| self.restore_object(object))?;
        self.slots.last_serial = self.slots.last_serial.max(last_serial);
        self.slots.rebuild_free_list();
        for StoredObject { id, parent, sleepy, .. } in stored.objects {
            self.set_sleepy(id, sleepy);
            let Some((parent, local)) = parent else { continue };
            match self.slot_of(parent) {
                Some(parent_slot)
                    if local.is_in_range() && !self.is_self_or_ancestor(id.slot(), parent_slot) =>
                {
                    self.link(id.slot(), parent_slot, local)
                }
                _ => {
                    return Err(FileError::damaged(format!(
                        "{parent} cannot be the parent of {id}"
                    )));
                }
            }
        }
        stored.tiles.restore(self, textures)
    }

    fn restore_object(&mut self, object: &StoredObject) -> Result<(), FileError> {
        let (id, slot) = (object.id, object.id.slot());
        if !object.transform.is_in_range() {
            return Err(FileError::damaged(format!("the pose of {id}: {OUT_OF_RANGE}")));
        } else if !self.slots.reserve(id) {
            return Err(FileError::damaged(format!("{id} is out of order, or in another's slot")));
        }
        self.spawn(None, object.transform, None, &[]);
        for (index, collider) in &object.colliders {
            self.shapes.set_next_collider_index(slot, *index);
            self.add_collider(id, collider);
        }
        if object.next_collider > self.shapes.next_collider_index(slot) {
            self.shapes.set_next_collider_index(slot, object.next_collider);
        }
        if object.scenery {
            self.mark_as_scenery(slot);
        }
        self.set_enabled(id, !object.disabled);
        self.set_activator(id, object.activator);
        Ok(())
    }

    fn restore_render_settings(&mut self, stored: &StoredWorld) -> Result<(), FileError> {
        let mut cameras = stored.viewports.iter().take(MAX_VIEWPORTS).map(|&(id, viewport)| {
            viewport
                .validate()
                .map(|()| CameraState::new(id, viewport))
                .map_err(|cause| FileError::damaged(cause).context("a viewport"))
        });
        self.render_settings.main_camera =
            cameras.next().ok_or_else(|| FileError::damaged("it has no viewport"))??;
        self.render_settings.other_cameras = cameras.collect::<Result<_, _>>()?;
        (self.render_settings.background, self.render_settings.pixel_snap) =
            (stored.background, stored.pixel_snap);
        stored.y_sorted.iter().for_each(|&layer| self.set_y_sorted(layer, true));
        stored.parallax.iter().for_each(|&(layer, factor)| self.set_parallax(layer, factor));
        Ok(())
    }
}
