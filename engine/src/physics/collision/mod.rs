//! Collision detection: from the broadphase to contacts and their events.

mod broadphase;
mod collider_pairs;
mod contact_events;
mod contacts;
mod continuous;
mod crossed_sensors;
mod ghost_contacts;
mod missed_contacts;
mod narrowphase;
mod relatives;
mod resume;

pub use broadphase::Broadphase;
pub(super) use collider_pairs::ColliderPairs;
pub use contact_events::ContactEvent;
pub(super) use contact_events::ContactEvents;
pub(super) use contacts::{Contact, ContactResponse, ContactSet};
pub(super) use continuous::{is_fast, time_of_impact};
pub(super) use crossed_sensors::report_crossed_sensors;
pub(super) use ghost_contacts::{SurfaceContact, mark_ghost_contacts};
pub(super) use missed_contacts::MissedContacts;
pub(super) use narrowphase::should_collide;
pub(crate) use relatives::Terrain;
pub(super) use relatives::are_parts_of_one;
pub(super) use resume::ContactsResume;
