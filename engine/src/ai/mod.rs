//! Agents: behaviour trees, senses, searches for places, and paths. Each is a system of the scene that uses it.

mod behaviour_tree;
mod blackboard;
mod hearing;
mod pathfinding;
mod request_queue;
mod searches;
mod sight;
mod stats;

pub use behaviour_tree::Ticket;
pub use behaviour_tree::description::{Status, Task, Tree};
pub use behaviour_tree::trace::TreeNode;
pub use blackboard::{Board, Fact};
pub use hearing::{Heard, Hearing};
pub use pathfinding::{PathId, PathQuery};
pub use searches::{Search, SearchId, Spot};
pub use sight::{InSight, Sight, SightEvent};
pub use stats::AiStats;
