//! The narrowphase: whether two shapes may collide, and where they touch.

use super::contacts::{Contact, ContactResponse};
use super::relatives::are_parts_of_one;
use crate::base::math::{Manifold, Vec2, WorldConvex};
use crate::physics::dynamics::{BodyRecord, BodySet, SleepState};
use crate::world::{CONTACT_MARGIN, ShapeDef, ShapeRole, World};

/// A surface counts as the top of a one-way platform if its normal's y is at most this. Up is -y.
pub(in crate::physics) const ONE_WAY_MAX_NORMAL_Y: f32 = -0.5;

/// One shape of a candidate pair, with its body if it has one.
pub(super) struct PairShape<'a> {
    pub(super) key: u32,
    pub(super) slot: u32,
    pub(super) def: &'a ShapeDef,
    pub(super) record: Option<&'a BodyRecord>,
}

impl<'a> PairShape<'a> {
    #[inline]
    pub(super) fn of(world: &'a World, bodies: &'a BodySet, key: u32) -> Self {
        let slot = world.shapes.id(key).object.slot();
        Self { key, slot, def: &world.shapes.shape(key).def, record: bodies.records.get(slot) }
    }

    #[inline]
    pub(super) fn is_dynamic(&self) -> bool {
        self.record.is_some_and(BodyRecord::is_dynamic)
    }

    #[inline]
    pub(super) fn speculative_motion(&self, dt: f32) -> Vec2 {
        self.record.map_or(Vec2::ZERO, |record| record.speculative_motion(dt))
    }

    #[inline]
    pub(super) fn solver_index(&self) -> u32 {
        match self.record.map(|record| record.state) {
            Some(SleepState::Awake(index)) => index + 1,
            _ => 0,
        }
    }
}

/// The collision filter. Two shapes may collide if each is in the other's mask, and their objects
/// are not the same, not parts of one thing, and not connected by a joint that disables
/// collision.
#[inline]
pub(in crate::physics) fn should_collide(world: &World, bodies: &BodySet, a: u32, b: u32) -> bool {
    pair_should_collide(
        world,
        bodies,
        &PairShape::of(world, bodies, a),
        &PairShape::of(world, bodies, b),
    )
}

#[inline(always)]
pub(super) fn pair_should_collide(
    world: &World,
    bodies: &BodySet,
    a: &PairShape<'_>,
    b: &PairShape<'_>,
) -> bool {
    let joined = || {
        a.record.zip(b.record).is_some_and(|(a, b)| {
            a.joints.iter().any(|joint| !joint.collide_connected() && b.joints.contains(joint))
        })
    };
    a.slot != b.slot
        && a.def.masks_match(b.def)
        && !are_parts_of_one(world, bodies, [a.key, b.key], [a.slot, b.slot])
        && !joined()
}

/// The manifold of two solid shapes that are within the contact margin, or will collide as `b`
/// moves by `motion`.
#[inline]
pub(super) fn speculative_manifold(
    a: &WorldConvex<'_>,
    b: &WorldConvex<'_>,
    motion: Vec2,
) -> Option<Manifold> {
    let manifold = a.manifold(b, CONTACT_MARGIN + motion.length())?;
    let gap = manifold.separation() - CONTACT_MARGIN;
    // The solver treats a contact as an infinite plane, so a cast rules out near misses.
    (gap <= 0.0 || gap < -motion.dot(manifold.normal) && a.shape_cast(b, motion * 1.25).is_some())
        .then_some(manifold)
}

/// Whether a body passes through a one-way platform. The platform holds it only if the contact
/// starts on top, and no deeper than one step's approach can explain.
#[inline]
pub(super) fn passes_through_one_way(
    world: &World,
    a: &PairShape<'_>,
    b: &PairShape<'_>,
    manifold: &Manifold,
    previous: Option<&Contact>,
) -> bool {
    let (normal, sides) = match (a.def.role, b.def.role) {
        (ShapeRole::OneWay, _) => (manifold.normal, [a, b]),
        (_, ShapeRole::OneWay) => (-manifold.normal, [b, a]),
        _ => return false,
    };
    // A body that slides on from a neighbouring platform touches the side first, yet is on top.
    let sunk = || {
        let [platform, other] = sides.map(|side| world.world_shape(side.key).bounds());
        other.max.y - platform.min.y > CONTACT_MARGIN
    };
    if let Some(previous) = previous.filter(|previous| {
        previous.touching
            || previous.response == ContactResponse::PassThrough
                && manifold.separation() < 0.0
                && sunk()
    }) {
        return previous.response == ContactResponse::PassThrough;
    }
    let motion = |side: &PairShape<'_>| world.recent_motion(side.slot).unwrap_or_default();
    let approach = (motion(a) - motion(b)).dot(manifold.normal).max(0.0);
    normal.y > ONE_WAY_MAX_NORMAL_Y || manifold.separation() < -approach - CONTACT_MARGIN
}
