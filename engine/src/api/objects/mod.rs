//! Making and destroying objects, and what any object can have.

mod activity;
mod behaviours;
mod components;
mod hierarchy;
mod lifecycle;
mod maps;
mod spawners;
mod streams;
mod transforms;
