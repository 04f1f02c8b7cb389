//! Behaviour trees, senses, searches and paths.

mod errors;
mod paths;
mod requests;
mod saves;
mod searches;
mod senses;
mod trees;
