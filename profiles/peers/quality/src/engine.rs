//! What the scenes ask of an engine. Units are pixels and seconds, and 16x16 pixels at a density of 1 weigh 1.

use quadrille::prelude::Vec2;

/// Makes an empty world with this gravity downwards.
pub type NewEngine = fn(f32) -> Box<dyn Engine>;

pub trait Engine {
    /// Returns the body's number.
    fn add(&mut self, body: BodySpec) -> usize;
    fn add_hinge(&mut self, bodies: [usize; 2], hinge: HingeSpec);
    /// Advances by a 60th of a second. Returns whether any contact, or any overlap with a sensor, began.
    fn step(&mut self) -> bool;
    fn state(&self, body: usize) -> BodyState;
    fn awake_count(&self) -> usize;
}

#[derive(Clone, Copy)]
pub enum ShapeSpec {
    Circle(f32),
    Box(Vec2),
}

#[derive(Clone, Copy)]
pub struct BodySpec {
    pub shape: ShapeSpec,
    pub position: Vec2,
    pub rotation: f32,
    pub velocity: Vec2,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub is_dynamic: bool,
    pub is_bullet: bool,
    pub is_sensor: bool,
}

impl BodySpec {
    pub fn dynamic(shape: ShapeSpec, position: Vec2) -> Self {
        Self {
            shape,
            position,
            rotation: 0.0,
            velocity: Vec2::ZERO,
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            is_dynamic: true,
            is_bullet: false,
            is_sensor: false,
        }
    }

    pub fn fixed(size: Vec2, position: Vec2) -> Self {
        Self { is_dynamic: false, ..Self::dynamic(ShapeSpec::Box(size), position) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct HingeSpec {
    pub pivot: Vec2,
    pub limits: Option<[f32; 2]>,
    /// Its speed and its greatest torque.
    pub motor: Option<(f32, f32)>,
}

pub struct BodyState {
    pub position: Vec2,
    pub rotation: f32,
    pub velocity: Vec2,
}
