//! A doll of ten parts, on hinges that have limits and a little friction.

use quadrille::prelude::*;

use super::paint::{BLUE, RED, SHADE, SKIN, around, painted};
use super::toy;

/// The torque that a joint resists with.
const STIFFNESS: f32 = 120.0;

/// The parts that dolls are made of.
pub(super) struct Ragdoll {
    torso: Object,
    head: Object,
    /// The upper part and the lower.
    arm: [Object; 2],
    leg: [Object; 2],
}

impl Ragdoll {
    pub(super) fn new(game: &mut GameManager) -> Result<Self> {
        let mut part = |width, length, color| {
            let size = vec2(width, length);
            painted(game, Collider::capsule(size), around(size), color).map(toy)
        };
        Ok(Self {
            torso: part(15.0, 27.0, RED)?,
            arm: [part(6.5, 16.0, RED)?, part(6.0, 16.0, SKIN)?],
            leg: [part(7.5, 19.0, BLUE)?, part(7.0, 19.0, BLUE)?],
            head: toy(head(game)?),
        })
    }

    /// Stands one on this point, with its arms out.
    pub(super) fn spawn(&self, game: &mut GameManager, feet: Vec2) -> Result<Vec<ObjectId>> {
        let hinge = |pivot, low: f32, high: f32| {
            Joint::hinge(pivot).limits(low.min(high)..=low.max(high)).motor(0.0, STIFFNESS)
        };
        let (hips, neck) = (feet - vec2(0.0, 31.0), feet - vec2(0.0, 54.0));
        let torso = game.spawn(self.torso.clone().position(hips.midpoint(neck)));
        let head = game.spawn(self.head.clone().position(neck - vec2(0.0, 7.0)));
        game.add_joint(torso, head, hinge(neck, -0.6, 0.6))?;
        let mut parts = vec![torso, head];
        for side in [-1.0, 1.0] {
            let limbs = [
                (
                    &self.arm,
                    neck + vec2(6.0 * side, 5.0),
                    vec2(11.0 * side, 0.0),
                    [(-1.3, 1.4), (-2.2, 0.3)],
                ),
                (
                    &self.leg,
                    hips + vec2(4.0 * side, 0.0),
                    vec2(1.5 * side, 14.0),
                    [(-1.5, 0.3), (-0.2, 2.0)],
                ),
            ];
            for (limb, mut pivot, bone, limits) in limbs {
                let mut last = torso;
                for (part, (low, high)) in limb.iter().zip(limits) {
                    let next = game.spawn(
                        part.clone().position(pivot + bone / 2.0).rotation(angle_of(bone.perp())),
                    );
                    game.add_joint(last, next, hinge(pivot, low * side, high * side))?;
                    parts.push(next);
                    (last, pivot) = (next, pivot + bone);
                }
            }
        }
        Ok(parts)
    }
}

/// A round head with a face, 16 pixels across.
pub(super) fn head(game: &mut GameManager) -> Result<Object> {
    let mark = |x, y, size| Object::at(vec2(x, y)).sprite(Sprite::solid(SHADE, size).layer(1));
    let skull = painted(game, Collider::circle(8.0).density(0.6), around(Vec2::splat(16.0)), SKIN)?;
    let eye = vec2(1.5, 3.0);
    Ok(skull.child(mark(-2.5, -1.0, eye)).child(mark(2.5, -1.0, eye)).child(mark(
        0.0,
        3.5,
        vec2(4.0, 1.0),
    )))
}
