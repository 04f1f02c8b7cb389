//! A car on two sprung wheels, with a driver whose head nods.

use std::f32::consts::{FRAC_PI_2, PI};

use quadrille::JointId;
use quadrille::prelude::*;

use super::paint::{GOLD, RED, SHADE, STONE, around, painted, polygon};
use super::ragdoll::head;
use super::toy;

const WHEEL_RADIUS: f32 = 11.0;
const AXLES: [Vec2; 2] = [vec2(-25.0, 12.0), vec2(25.0, 12.0)];
/// In pixels a second.
const TOP_SPEED: f32 = 480.0;
const DRIVE_TORQUE: f32 = 30_000.0;
const ROLLING_TORQUE: f32 = 2500.0;
const LEAN_TORQUE: f32 = 55_000.0;

/// The parts that the car is made of.
pub(super) struct CarKit {
    chassis: Object,
    wheel: Object,
    head: Object,
}

pub(super) struct Car {
    pub(super) chassis: ObjectId,
    pub(super) parts: Vec<ObjectId>,
    axles: Vec<JointId>,
    /// The seconds for which it has been stuck.
    stuck_time: f32,
}

impl CarKit {
    pub(super) fn new(game: &mut GameManager) -> Result<Self> {
        let outline = [
            (-36, -11),
            (-16, -11),
            (-12, -4),
            (6, -4),
            (10, -14),
            (15, -8),
            (33, -5),
            (38, 1),
            (36, 8),
            (-36, 8),
        ];
        let lamp = Object::at(vec2(33.0, 0.0)).sprite(Sprite::solid(GOLD, vec2(5.0, 4.0)).layer(1));
        let chassis =
            polygon(game, &outline.map(|corner| IVec2::from(corner).as_vec2()), RED)?.child(lamp);
        let tyre = Collider::circle(WHEEL_RADIUS).friction(3.0);
        let spoke = |angle| {
            Object::new().rotation(angle).sprite(Sprite::solid(GOLD, vec2(13.0, 2.5)).layer(1))
        };
        let wheel =
            painted(game, tyre, around(Vec2::splat(2.0 * WHEEL_RADIUS)), SHADE.lerp(STONE, 0.25))?;
        Ok(Self {
            chassis: toy(chassis),
            wheel: toy(wheel.child(spoke(0.0)).child(spoke(FRAC_PI_2))),
            head: toy(head(game)?),
        })
    }

    pub(super) fn spawn(&self, game: &mut GameManager, at: Vec2) -> Result<Car> {
        let (chassis, neck) =
            (game.spawn(self.chassis.clone().position(at)), at + vec2(-3.0, -4.0));
        let head = game.spawn(self.head.clone().position(neck - vec2(0.0, 9.0)));
        game.add_joint(chassis, head, Joint::hinge(neck).limits(-0.6..=0.6).stiffness(3.0, 0.15))?;
        let mut car =
            Car { chassis, parts: vec![chassis, head], axles: Vec::new(), stuck_time: 0.0 };
        for center in AXLES.map(|axle| at + axle) {
            let wheel = game.spawn(self.wheel.clone().position(center));
            car.axles.push(game.add_joint(
                chassis,
                wheel,
                Joint::wheel(center, Vec2::Y).stiffness(3.5, 0.6).limits(-7.0..=4.0),
            )?);
            car.parts.push(wheel);
        }
        Ok(car)
    }
}

impl Car {
    /// `controls` has the throttle as x, and the lean forwards as y, each from -1 to 1.
    pub(super) fn drive(&mut self, game: &mut GameManager, controls: Vec2) {
        let torque = if controls.x == 0.0 { ROLLING_TORQUE } else { DRIVE_TORQUE };
        for &axle in &self.axles {
            game.edit_joint(axle, |axle| axle.motor(controls.x * TOP_SPEED / WHEEL_RADIUS, torque));
        }
        if controls.y != 0.0 {
            game.apply_torque(self.chassis, controls.y * LEAN_TORQUE);
        }
        self.hop_if_stuck(game, controls.x);
    }

    /// A car that has lain on its back for a second, or has been driven in vain, hops.
    fn hop_if_stuck(&mut self, game: &mut GameManager, throttle: f32) {
        let Some((body, tilt)) = game.body(self.chassis).zip(game.rotation(self.chassis)) else {
            return;
        };
        let is_stuck = (tilt.abs() > 0.45 * PI || throttle != 0.0) && body.velocity.length() < 40.0;
        self.stuck_time = if is_stuck { self.stuck_time + game.dt() } else { 0.0 };
        if self.stuck_time > 1.0 {
            let (center, spin) = (game.position(self.chassis).unwrap_or_default(), -1.4 * tilt);
            for &part in &self.parts {
                let arm = game.position(part).unwrap_or(center) - center;
                game.edit_body(part, |body| {
                    (body.velocity, body.spin) =
                        (vec2(120.0 * throttle, -360.0) + arm.perp() * spin, spin)
                });
            }
        }
    }
}
