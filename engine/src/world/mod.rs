//! Objects and all that belongs to them, kept true in the one quadtree.

mod bodies;
mod collider;
mod colliders;
mod components;
mod hierarchy;
mod id;
mod index;
mod layers;
mod lifecycle;
mod list;
mod parts;
mod places;
mod pose;
mod query;
mod refusals;
mod sparse;
mod sprites;
mod stage;
mod watch;

pub use collider::{Collider, ColliderId};
pub(crate) use collider::{Role, Traits};
pub use components::Component;
pub(crate) use components::Components;
use hierarchy::Link;
pub use id::ObjectId;
use index::Index;
pub use layers::Layers;
pub use list::List;
pub(crate) use parts::CONTACT_MARGIN;
use parts::Parts;
use places::Places;
use pose::Turn;
pub(crate) use query::with_sorted;
pub(crate) use refusals::OUT_OF_RANGE;
use refusals::Refusals;
pub(crate) use sparse::SparseSet;
pub(crate) use stage::Stage;
use watch::Watch;

use crate::draw::CompactSprite;
use crate::math::{Rect, Vec2};

/// The columns that describe objects, and the index over them.
///
/// An object is a slot in the dense columns. What only some objects have is kept in sparse ones.
/// The default allocates nothing, so it can stand in while the real world is lent out.
#[derive(Clone, Default)]
pub(crate) struct World {
    /// The number of the present step. A previous pose counts only if it was stamped with this.
    step: u32,
    places: Places,
    /// By slot: the positions that an object can take without its entry in the index changing.
    slack: Vec<Rect>,
    /// By slot.
    sprites: Vec<CompactSprite>,
    turns: SparseSet<Turn>,
    links: SparseSet<Link>,
    /// Objects that leapt in this step, whose entries must shrink again in the next.
    stretched: Vec<ObjectId>,
    /// Scratch for walking the hierarchy.
    family: Vec<u32>,
    refusals: Refusals,
    /// Objects with bodies that the game has changed since physics last looked.
    disturbed: Vec<ObjectId>,
    /// Points of contact and their normals, for the debug overlay alone.
    pub(crate) contact_marks: Vec<[Vec2; 2]>,
    pub(crate) parts: Parts,
    pub(crate) components: Components,
    pub(crate) index: Index,
    pub(crate) stage: Stage,
    pub(crate) watch: Watch,
}
