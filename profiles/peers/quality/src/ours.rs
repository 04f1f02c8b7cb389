//! Quadrille, with its default settings.

use quadrille::prelude::*;

use crate::engine::{BodySpec, BodyState, Engine, HingeSpec, ShapeSpec};

pub struct Quadrille {
    game: GameManager,
    objects: Vec<ObjectId>,
}

impl Quadrille {
    pub fn new(gravity: f32) -> Self {
        let mut game = GameManager::new();
        game.set_gravity(Vec2::Y * gravity);
        Self { game, objects: Vec::new() }
    }
}

impl Engine for Quadrille {
    fn add(&mut self, spec: BodySpec) -> usize {
        let collider = match spec.shape {
            ShapeSpec::Circle(radius) => Collider::circle(radius),
            ShapeSpec::Box(size) => Collider::rect(size),
        };
        let collider =
            collider.density(spec.density).friction(spec.friction).restitution(spec.restitution);
        let object = Object::at(spec.position)
            .rotation(spec.rotation)
            .collider(if spec.is_sensor { collider.sensor() } else { collider });
        let body = Body::dynamic().velocity(spec.velocity).bullet(spec.is_bullet);
        self.objects.push(self.game.spawn(if spec.is_dynamic {
            object.body(body)
        } else {
            object
        }));
        self.objects.len() - 1
    }

    fn add_hinge(&mut self, [a, b]: [usize; 2], spec: HingeSpec) {
        let hinge = Joint::hinge(spec.pivot);
        let hinge = spec.limits.map_or(hinge, |[low, high]| hinge.limits(low..=high));
        let hinge = spec.motor.map_or(hinge, |(speed, torque)| hinge.motor(speed, torque));
        self.game
            .add_joint(self.objects[a], self.objects[b], hinge)
            .expect("the scenes' joints are valid");
    }

    fn step(&mut self) -> bool {
        self.game.step();
        self.game.contact_events().iter().any(|event| event.began)
    }

    fn state(&self, body: usize) -> BodyState {
        let id = self.objects[body];
        let Transform { position, rotation, .. } =
            self.game.transform(id).expect("nothing is destroyed");
        BodyState { position, rotation, velocity: self.game.velocity(id).unwrap_or_default() }
    }

    fn awake_count(&self) -> usize {
        self.game.physics().awake_count()
    }
}
