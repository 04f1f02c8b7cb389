//! Checks that the columns and the index agree, for tests.

use super::flags::ObjectFlags;
use crate::base::math::Rect;
use crate::quadtree::Lane;
use crate::world::World;

impl World {
    /// Panics if any of the world's invariants is broken.
    pub(crate) fn validate(&mut self) {
        self.index.flush();
        self.index.tree().validate();
        assert_eq!(self.slots.ids().count(), self.object_count());
        for slot in 0..self.slot_count() {
            self.validate_entries(slot);
            self.validate_columns(slot);
        }
        for key in 0..self.shapes.key_count() {
            for lane in Lane::COLLIDERS {
                let wanted = self.shape_bounds(key).filter(|&(own, _)| own == lane);
                assert_covers(self.index.tree().entry(lane, key), wanted.map(|(_, rect)| rect));
            }
        }
    }

    fn validate_entries(&self, slot: u32) {
        let (object, tree) = (&self.slots[slot], self.index.tree());
        let own_lane = object.id.and(object.flags.lane());
        let in_tree = |lane: &Lane| *lane != Lane::Sprites || self.index.has_sprites_in_tree();
        for lane in [Lane::Sprites, Lane::Parallax, Lane::Bare].into_iter().filter(in_tree) {
            let bounds = || self.outline(slot).bounds().translated(object.position);
            assert_covers(tree.entry(lane, slot), (own_lane == Some(lane)).then(bounds));
        }
        let light = self.light(slot).filter(|_| own_lane.is_some());
        let lit = |radius| Rect::default().expanded(radius).translated(object.position);
        assert_covers(tree.entry(Lane::Lights, slot), light.map(|light| lit(light.radius)));
        let emits = own_lane.and(self.emitter_state(slot)).is_some();
        assert_eq!(tree.entry(Lane::Emitters, slot).is_some(), emits);
    }

    fn validate_columns(&self, slot: u32) {
        let flags = self.slots[slot].flags;
        assert_eq!(self.orientations.get(slot).is_some(), flags.contains(ObjectFlags::ORIENTATION));
        assert_eq!(self.hierarchy.get(slot).is_some(), flags.contains(ObjectFlags::HIERARCHY));
        assert_eq!(
            self.has_relatives(slot),
            self.parent_slot(slot).is_some() || self.has_children(slot)
        );
        let Some(id) = self.slots[slot].id else {
            assert!(self.animations.get(slot).is_none() && self.texts.get(slot).is_none());
            return assert!(
                self.shapes.keys_of(slot).next().is_none() && self.tilemap(slot).is_none()
            );
        };
        assert!(self.transform(slot).is_in_range(), "{:?}", self.transform(slot));
        assert!(self.children(id).iter().all(|&child| self.parent(child) == Some(id)));
        assert!(self.parent(id).is_none_or(|parent| self.children(parent).contains(&id)));
        let mut lineage =
            std::iter::successors(Some(id), |&id| self.parent(id)).map(|id| id.slot());
        let owner = lineage.find(|&slot| self.has_body(slot));
        assert_eq!(self.owner_of(slot), owner);
        let is_awake = |slot: u32| self.slots[slot].flags.contains(ObjectFlags::AWAKE);
        assert_eq!(is_awake(slot), owner.is_some_and(is_awake));
        for key in self.shapes.keys_of(slot) {
            assert_eq!(self.shapes.id(key).object, id);
            assert_eq!(self.shapes.lane(key).is_none(), flags.contains(ObjectFlags::DISABLED));
        }
    }
}

/// Asserts that there is an entry exactly if one is wanted, and that it covers `wanted` apart from
/// rounding.
#[track_caller]
fn assert_covers(entry: Option<Rect>, wanted: Option<Rect>) {
    let holds = match (entry, wanted) {
        (Some(entry), Some(wanted)) => {
            let rounding = entry.min.abs().max(entry.max.abs()).max_element() * 8.0 * f32::EPSILON;
            entry.min.is_finite()
                && entry.max.is_finite()
                && entry.expanded(rounding).encloses(wanted)
        }
        _ => entry == wanted,
    };
    assert!(holds, "the entry {entry:?} does not cover {wanted:?}");
}
