//! Colliders, bodies, joints and queries.

mod bodies;
mod character;
mod colliders;
mod joints;
mod queries;
