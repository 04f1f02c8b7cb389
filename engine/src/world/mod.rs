//! Objects and all that belongs to them, kept true in the one quadtree.

mod activity;
mod animation;
mod attachments;
mod bodies;
mod collider;
mod colliders;
mod components;
mod crowd;
mod emitting;
mod follow;
mod hierarchy;
mod id;
mod index;
mod lens;
mod lifecycle;
mod list;
mod parts;
mod picking;
mod places;
mod pose;
mod query;
mod refusals;
mod sparse;
mod sprites;
mod stage;
mod stored;
mod texts;
mod tiles;
#[cfg(all(test, feature = "app"))]
mod validate;
mod viewport;
mod watch;

pub use activity::{Activator, Activity};
use activity::{Pulse, Waking};
pub use animation::AnimationState;
pub(crate) use animation::Playing;
use attachments::Attachments;
pub use collider::{Collider, ColliderId};
pub(crate) use collider::{Role, Traits};
pub use components::Component;
pub(crate) use components::Components;
pub(crate) use crowd::Member;
pub(crate) use emitting::{Emitting, Leg, Run};
pub use follow::Follow;
use hierarchy::Link;
pub use id::ObjectId;
use index::Index;
pub(crate) use lens::Lens;
pub use list::{List, ListIter};
pub(crate) use parts::CONTACT_MARGIN;
use parts::Parts;
use places::Places;
use pose::Turn;
pub(crate) use query::with_sorted;
pub(crate) use refusals::OUT_OF_RANGE;
use refusals::Refusals;
pub(crate) use sparse::SparseSet;
pub(crate) use stage::Stage;
pub(crate) use stored::StoredWorld;
pub(crate) use texts::Label;
use tiles::Tiles;
pub use tiles::{Autotiler, TileInfo, Tilemap, Tileset};
pub(crate) use tiles::{Details, Face, Kind};
pub use viewport::{Viewport, ViewportId};
use watch::Watch;

use crate::cloning::clone_in_place;
use crate::draw::CompactSprite;
pub use crate::math::Layers;
use crate::math::{Rect, Vec2};

/// The columns that describe objects, and the index over them.
///
/// An object is a slot in the dense columns. What only some objects have is kept in sparse ones.
/// The default allocates nothing, so it can stand in while the real world is lent out.
#[derive(Default)]
pub(crate) struct World {
    /// The number of the present step. A previous pose counts only if it was stamped with this.
    step: u32,
    /// In seconds, at the end of the present step.
    pub(crate) time: f64,
    /// The same as it began.
    earlier_time: f64,
    places: Places,
    /// By slot: the positions that an object can take without its entry in the index changing.
    slack: Vec<Rect>,
    /// By slot.
    sprites: Vec<CompactSprite>,
    playing: SparseSet<Playing>,
    labels: SparseSet<Label>,
    tiles: Tiles,
    attachments: Attachments,
    turns: SparseSet<Turn>,
    links: SparseSet<Link>,
    /// Objects that leapt in this step, whose entries must shrink again in the next.
    stretched: Vec<ObjectId>,
    /// Scratch for walking the hierarchy.
    family: Vec<u32>,
    waking: Waking,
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

clone_in_place!(World {
    step, time, earlier_time, attachments, places, slack, sprites, playing, labels, tiles, turns, links, stretched, waking, refusals,
    disturbed, contact_marks, parts, components, index, stage
} scratch {
    family, watch
});
