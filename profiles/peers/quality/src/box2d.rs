//! Box2D, with its default settings and the four sub-steps that its manual suggests.

use boxdd_sys::ffi as b2;
use quadrille::prelude::{Vec2, vec2};

use crate::engine::{BodySpec, BodyState, Engine, HingeSpec, ShapeSpec};

/// The area that weighs 1 at a density of 1, in square pixels.
const UNIT_AREA: f32 = 256.0;

/// Every id in here stays valid until `drop`, and every definition comes from its `b2Default*` function. That is what the
/// `unsafe` calls rely on.
pub struct Box2d {
    world: b2::b2WorldId,
    bodies: Vec<b2::b2BodyId>,
    pixels_per_metre: f32,
}

impl Box2d {
    pub fn new(gravity: f32, pixels_per_metre: f32) -> Self {
        let mut def = unsafe { b2::b2DefaultWorldDef() };
        def.gravity = b2::b2Vec2 { x: 0.0, y: gravity / pixels_per_metre };
        Self { world: unsafe { b2::b2CreateWorld(&def) }, bodies: Vec::new(), pixels_per_metre }
    }

    fn metres(&self, pixels: Vec2) -> b2::b2Vec2 {
        b2::b2Vec2 { x: pixels.x / self.pixels_per_metre, y: pixels.y / self.pixels_per_metre }
    }

    fn pixels(&self, metres: b2::b2Vec2) -> Vec2 {
        vec2(metres.x, metres.y) * self.pixels_per_metre
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2::b2DestroyWorld(self.world) }
    }
}

impl Engine for Box2d {
    fn add(&mut self, spec: BodySpec) -> usize {
        let (mut def, mut shape) = unsafe { (b2::b2DefaultBodyDef(), b2::b2DefaultShapeDef()) };
        if spec.is_dynamic {
            def.type_ = b2::b2BodyType_b2_dynamicBody;
        }
        def.position = self.metres(spec.position);
        def.rotation = b2::b2Rot { c: spec.rotation.cos(), s: spec.rotation.sin() };
        def.linearVelocity = self.metres(spec.velocity);
        def.isBullet = spec.is_bullet;
        shape.density = spec.density * self.pixels_per_metre.powi(2) / UNIT_AREA;
        (shape.material.friction, shape.material.restitution) = (spec.friction, spec.restitution);
        (shape.isSensor, shape.enableSensorEvents, shape.enableContactEvents) =
            (spec.is_sensor, true, true);
        let body = unsafe { b2::b2CreateBody(self.world, &def) };
        match spec.shape {
            ShapeSpec::Circle(radius) => {
                let circle = b2::b2Circle {
                    center: self.metres(Vec2::ZERO),
                    radius: radius / self.pixels_per_metre,
                };
                unsafe { b2::b2CreateCircleShape(body, &shape, &circle) }
            }
            ShapeSpec::Box(size) => {
                let half = self.metres(size / 2.0);
                unsafe { b2::b2CreatePolygonShape(body, &shape, &b2::b2MakeBox(half.x, half.y)) }
            }
        };
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    fn add_hinge(&mut self, bodies: [usize; 2], spec: HingeSpec) {
        let [a, b] = bodies.map(|index| self.bodies[index]);
        // Both frames are level with the world, so that the joint's angle starts at 0.
        let frame = |body| unsafe {
            let b2::b2Rot { c, s } = b2::b2Body_GetRotation(body);
            b2::b2Transform {
                p: b2::b2Body_GetLocalPoint(body, self.metres(spec.pivot)),
                q: b2::b2Rot { c, s: -s },
            }
        };
        let mut def = unsafe { b2::b2DefaultRevoluteJointDef() };
        (def.base.bodyIdA, def.base.bodyIdB, def.base.localFrameA, def.base.localFrameB) =
            (a, b, frame(a), frame(b));
        if let Some([low, high]) = spec.limits {
            (def.enableLimit, def.lowerAngle, def.upperAngle) = (true, low, high);
        }
        if let Some((speed, torque)) = spec.motor {
            (def.enableMotor, def.motorSpeed, def.maxMotorTorque) =
                (true, speed, torque / self.pixels_per_metre.powi(2));
        }
        unsafe { b2::b2CreateRevoluteJoint(self.world, &def) };
    }

    fn step(&mut self) -> bool {
        unsafe {
            b2::b2World_Step(self.world, 1.0 / 60.0, 4);
            b2::b2World_GetContactEvents(self.world).beginCount
                + b2::b2World_GetSensorEvents(self.world).beginCount
                > 0
        }
    }

    fn state(&self, body: usize) -> BodyState {
        let body = self.bodies[body];
        let (position, rotation, velocity) = unsafe {
            (
                b2::b2Body_GetPosition(body),
                b2::b2Body_GetRotation(body),
                b2::b2Body_GetLinearVelocity(body),
            )
        };
        BodyState {
            position: self.pixels(position),
            rotation: rotation.s.atan2(rotation.c),
            velocity: self.pixels(velocity),
        }
    }

    fn awake_count(&self) -> usize {
        unsafe { b2::b2World_GetAwakeBodyCount(self.world) as usize }
    }
}
