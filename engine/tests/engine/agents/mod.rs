//! Behaviour trees, senses, searches and paths.

mod paths;
mod searches;
mod senses;
mod trees;
