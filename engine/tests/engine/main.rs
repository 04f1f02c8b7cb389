//! The engine through its public API. All in one binary, since linking is slow.

#[cfg(feature = "app")]
mod drawing;
mod hierarchy;
mod images;
mod objects;
mod physics;
mod queries;
mod structure;
mod support;
