//! Agents: behaviour trees, senses, searches for places, and paths. Each is a system of the scene that uses it.

mod brain;
mod facts;
mod hearing;
mod paths;
mod queue;
mod searches;
mod sight;
mod stats;
mod trace;
mod tree;
mod walk;

pub use brain::Ticket;
pub use facts::{Board, Fact};
pub use hearing::{Heard, Hearing};
pub use paths::{PathId, PathQuery};
pub use searches::{Search, SearchId, Spot};
pub use sight::{InSight, Sight, SightEvent};
pub use stats::AiStats;
pub use trace::TreeNode;
pub use tree::{Status, Task, Tree};
