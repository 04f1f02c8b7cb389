//! Objects and all that belongs to them, kept true in the one quadtree.

mod collision;
mod core;
mod tiles;
mod view;
mod visual;

pub use self::core::activity::{Activator, Activity};
use self::core::activity::{Pulse, Waking};
use self::core::changes::Watch;
pub use self::core::components::Component;
pub(crate) use self::core::components::Components;
use self::core::hierarchy::Link;
pub use self::core::id::ObjectId;
pub use self::core::list::{List, ListIter};
pub(crate) use self::core::query::with_sorted;
use self::core::slots::Places;
use self::core::spatial_index::Index;
pub(crate) use self::core::stored::StoredWorld;
use self::core::transforms::Turn;
pub(crate) use self::core::warnings::OUT_OF_RANGE;
use self::core::warnings::Refusals;
pub use collision::collider::{Collider, ColliderId};
pub(crate) use collision::collider::{Role, Traits};
pub(crate) use collision::crowd::Member;
pub(crate) use collision::shapes::CONTACT_MARGIN;
use collision::shapes::Parts;
use tiles::Tiles;
pub use tiles::{Autotiler, TileInfo, Tilemap, Tileset};
pub(crate) use tiles::{Details, Face, Kind};
pub(crate) use view::camera_state::Lens;
pub use view::follow::Follow;
pub(crate) use view::render_settings::Stage;
pub use view::viewport::{Viewport, ViewportId};
pub use visual::animation::AnimationState;
pub(crate) use visual::animation::Playing;
use visual::attachments::Attachments;
pub(crate) use visual::particles::{Emitting, Leg, Run};
pub(crate) use visual::text::Label;

use crate::base::cloning::clone_in_place;
use crate::base::collections::SparseSet;
use crate::base::math::{Rect, Vec2};
use crate::draw::CompactSprite;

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
