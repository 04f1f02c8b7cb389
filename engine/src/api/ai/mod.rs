//! Behaviour trees, senses, searches and paths.

mod behaviour_trees;
mod blackboard;
mod hearing;
mod pathfinding;
mod searches;
mod sight;
mod stats;
