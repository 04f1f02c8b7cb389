//! Which of an object's ancestors and descendants it collides with.

use serde::{Deserialize, Serialize};

use crate::physics::dynamics::BodySet;
use crate::physics::{BodyKind, Mover};
use crate::world::{ShapeRole, World};

/// The component of an object whose colliders are ground to its descendants, as a tilemap's are. A chunk has it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Terrain;

/// Whether two shapes of different objects are parts of one thing, and so never meet. Those of an ancestor and its
/// descendant are, unless the one is ground and the other moves about on it.
#[inline]
pub(in crate::physics) fn are_parts_of_one(
    world: &World,
    bodies: &BodySet,
    keys: [u32; 2],
    slots: [u32; 2],
) -> bool {
    world.is_ancestor_or_descendant(slots[0], slots[1])
        && !is_ground_and_walker(world, bodies, keys)
}

fn is_ground_and_walker(world: &World, bodies: &BodySet, [a, b]: [u32; 2]) -> bool {
    let object = |key| world.shapes.id(key).object;
    let (ancestor, descendant) =
        if world.is_self_or_ancestor(object(a).slot(), object(b).slot()) { (a, b) } else { (b, a) };
    let moves_itself = |key| {
        bodies.get(world, object(key)).is_some_and(|record| record.body.kind == BodyKind::Dynamic)
            || world.shapes.shape(key).def.role == ShapeRole::Crowd
            || world.component::<Mover>(object(key)).is_some()
    };
    (world.is_tile_shape(ancestor) || world.component::<Terrain>(object(ancestor)).is_some())
        && !moves_itself(ancestor)
        && moves_itself(descendant)
}
