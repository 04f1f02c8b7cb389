//! Objects and all that belongs to them, kept true in the one quadtree.

mod collision;
mod core;
mod tiles;
mod view;
mod visual;

use self::core::activity::{Activation, UpdateState};
pub use self::core::activity::{Activator, Activity};
use self::core::changes::Watch;
pub use self::core::components::Component;
pub(crate) use self::core::components::Components;
use self::core::hierarchy::HierarchyNode;
pub use self::core::id::ObjectId;
pub use self::core::list::{List, ListIter};
pub(crate) use self::core::query::with_sorted_ids;
use self::core::slots::Slots;
use self::core::spatial_index::SpatialIndex;
pub(crate) use self::core::stored::StoredWorld;
use self::core::transforms::Orientation;
pub(crate) use self::core::warnings::OUT_OF_RANGE;
use self::core::warnings::Warnings;
pub use collision::collider::{Collider, ColliderId};
pub(crate) use collision::collider::{ShapeDef, ShapeRole};
pub(crate) use collision::crowd::CrowdMember;
pub(crate) use collision::shapes::CONTACT_MARGIN;
use collision::shapes::Shapes;
use tiles::Tilemaps;
pub use tiles::{Autotiler, TileInfo, Tilemap, Tileset};
pub(crate) use tiles::{TileDef, TileDetails, TileSprite};
pub(crate) use view::camera_state::CameraState;
pub use view::follow::Follow;
pub(crate) use view::render_settings::RenderSettings;
pub use view::viewport::{Viewport, ViewportId};
pub use visual::animation::AnimationState;
pub(crate) use visual::animation::ClipPlayback;
use visual::attachments::Attachments;
pub(crate) use visual::particles::{EmissionRun, EmitterState, TrailSegment};
pub(crate) use visual::text::TextObject;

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
    previous_time: f64,
    slots: Slots,
    /// By slot: the positions that an object can take without its entry in the index changing.
    fat_bounds: Vec<Rect>,
    /// By slot.
    sprites: Vec<CompactSprite>,
    animations: SparseSet<ClipPlayback>,
    labels: SparseSet<TextObject>,
    tiles: Tilemaps,
    attachments: Attachments,
    orientations: SparseSet<Orientation>,
    links: SparseSet<HierarchyNode>,
    /// Objects that leapt in this step, whose entries must shrink again in the next.
    overextended: Vec<ObjectId>,
    /// Scratch for walking the hierarchy.
    descendant_stack: Vec<u32>,
    activation: Activation,
    warnings: Warnings,
    /// Objects with bodies that the game has changed since physics last looked.
    dirty_bodies: Vec<ObjectId>,
    /// Points of contact and their normals, for the debug overlay alone.
    pub(crate) debug_contacts: Vec<[Vec2; 2]>,
    pub(crate) shapes: Shapes,
    pub(crate) components: Components,
    pub(crate) index: SpatialIndex,
    pub(crate) render_settings: RenderSettings,
    pub(crate) changes: Watch,
}

clone_in_place!(World {
    step, time, previous_time, attachments, slots, fat_bounds, sprites, animations, labels, tiles, orientations, links, overextended, activation, warnings,
    dirty_bodies, debug_contacts, shapes, components, index, render_settings
} scratch {
    descendant_stack, changes
});
