//! Agents: behaviour trees, sight, hearing, searches for places, and pathfinding.
//!
//! A [`Tree`] decides what an object does from the facts on its [`Board`]. [`Sight`] and [`Hearing`] put facts there,
//! and a [`Search`] or a [`PathQuery`] finds where to go.

mod agents;
mod behaviour_tree;
mod blackboard;
mod hearing;
mod pathfinding;
mod request_queue;
mod searches;
mod sight;
mod stats;

pub(crate) use agents::Agents;
pub use behaviour_tree::Ticket;
pub use behaviour_tree::description::{Status, Task, Tree};
pub use behaviour_tree::trace::TreeNode;
pub(crate) use behaviour_tree::trace::{TreeTrace, tree_nodes};
pub(crate) use behaviour_tree::{finish_job, job_status, remove_tree, set_tree};
pub use blackboard::{Board, Fact};
pub(crate) use blackboard::{FactComponent, remove_fact, set_fact};
pub(crate) use hearing::make_noise;
pub use hearing::{Heard, Hearing};
pub(crate) use pathfinding::PathSearch;
pub use pathfinding::{PathId, PathQuery};
pub(crate) use searches::SearchRequest;
pub use searches::{Search, SearchId, Spot};
pub use sight::{InSight, Sight, SightEvent};
pub(crate) use sight::{SightState, remove_sight, set_sight};
pub use stats::AiStats;
