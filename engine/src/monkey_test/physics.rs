//! Colliders, bodies, joints, queries and the mover.

use super::{Arguments, Call};
use crate::prelude::*;
use crate::{Area, BodyKind, ColliderId};

pub(super) fn any_collider(d: &mut Arguments) -> Collider {
    let shape = match d.below(12) {
        0..3 => Collider::circle(d.number(20.0)),
        3..6 => Collider::rect(d.size(60.0)),
        6 | 7 => Collider::capsule(d.size(40.0)),
        8 => Collider::polygon(d.points()),
        9 => Collider::chain(d.points()),
        10 => Collider::cell(),
        _ => Collider::circle(d.number(20.0)).crowd(),
    };
    match d.below(10) {
        0 => shape.sensor(),
        1 => shape.one_way(),
        2 => shape.offset(d.point() / 8.0),
        3 => shape.layers(d.layers()).mask(d.layers()),
        4 => shape.friction(d.number(1.0)).restitution(d.number(1.0)).density(d.number(9.0)),
        _ => shape,
    }
}

pub(super) fn any_body(d: &mut Arguments) -> Body {
    let body = Body::new(d.pick(&[
        BodyKind::Dynamic,
        BodyKind::Dynamic,
        BodyKind::Kinematic,
        BodyKind::Static,
    ]));
    match d.below(4) {
        0 => body.velocity(d.point()).spin(d.number(5.0)).bullet(d.flag()),
        1 => {
            body.damping(d.number(5.0)).angular_damping(d.number(5.0)).gravity_scale(d.number(1.0))
        }
        _ => body.lock_rotation(d.flag()).can_sleep(d.flag()).gravity_scale(0.05),
    }
}

pub(super) fn any_area(d: &mut Arguments) -> Area {
    match d.below(4) {
        0 => d.point().into(),
        1 => Area::from(d.rect()).rotated(d.number(7.0)),
        2 => Circle::new(d.point(), d.number(60.0)).into(),
        _ => Area::capsule(d.point(), d.point(), d.number(20.0)),
    }
}

pub(super) fn any_filter(d: &mut Arguments) -> Filter {
    let own = Filter::except(d.id()).layers(d.layers());
    d.pick(&[Filter::SOLID, Filter::SOLID.with_sensors(), own])
}

fn any_joint(d: &mut Arguments) -> Joint {
    let joint = match d.below(10) {
        0 => Joint::rod(d.point(), d.point()).colliding(),
        1 => Joint::rope(d.point(), d.point()).length(d.number(90.0)),
        2 => Joint::spring(d.point(), d.point(), d.number(9.0), d.number(1.0)),
        3 => Joint::weld(d.point()),
        4 => Joint::slider(d.point(), d.point()),
        5 => Joint::wheel(d.point(), d.point()),
        6 => Joint::target(d.point()).max_force(d.number(1e5)),
        _ => Joint::hinge(d.point()),
    };
    any_setting(joint, d)
}

fn any_setting(joint: Joint, d: &mut Arguments) -> Joint {
    match d.below(10) {
        0 => joint.limits(-d.number(9.0)..=d.number(9.0)),
        1 => joint.motor(d.number(9.0), d.number(1e5)),
        2 => joint.stiffness(d.number(9.0), d.number(1.0)),
        3 => joint.break_force(d.number(900.0)).break_torque(d.number(1e4)),
        _ => joint,
    }
}

fn any_mover(d: &mut Arguments) -> Mover {
    let mover = Mover::default().max_slope(d.number(1.5)).step_height(d.number(9.0));
    mover
        .floor_snap(d.number(9.0))
        .strength(d.number(900.0))
        .weight(d.number(9.0))
        .top_down(d.flag())
}

fn any_collider_id(game: &GameManager, d: &mut Arguments) -> Option<ColliderId> {
    game.colliders(d.id()).first().copied()
}

pub(super) const CALLS: &[Call] = &[
    |g, d| {
        let id = g.add_collider(d.id(), any_collider(d));
        d.keep(id)
    },
    |g, d| d.with(|id, d| g.set_collider(id, any_collider(d))),
    |g, d| d.with(|id, _| g.remove_collider(id)),
    |g, d| _ = any_collider_id(g, d).map(|id| g.remove_collider(id)),
    |g, d| g.set_body(d.id(), any_body(d)),
    |g, d| g.remove_body(d.id()),
    |g, d| g.set_velocity(d.id(), d.point()),
    |g, d| g.apply_impulse(d.id(), d.point()),
    |g, d| g.apply_impulse_at(d.id(), d.point(), d.point()),
    |g, d| g.apply_force(d.id(), d.point()),
    |g, d| g.apply_force_at(d.id(), d.point(), d.point()),
    |g, d| g.apply_torque(d.id(), d.number(900.0)),
    |g, d| g.wake(d.id()),
    |g, d| g.set_gravity(d.point()),
    |g, d| g.set_physics_precision(d.count(3)),
    |g, d| {
        let id = g.add_joint(d.id(), d.id(), any_joint(d));
        d.keep(id.ok())
    },
    |g, d| d.with(|id, d| g.edit_joint(id, |_| any_joint(d))),
    |g, d| d.with(|id, d| g.edit_joint(id, |joint| any_setting(joint, d))),
    |g, d| assert!(g.joints_of(d.id()).iter().all(|&id| g.joint(id).is_some())),
    |g, d| d.with(|id, d| g.edit_collider(id, |collider| collider.friction(d.number(1.0)))),
    |g, d| d.with(|id, _| _ = (g.collider(id), g.collider_bounds(id), g.body_of(id.object))),
    |g, d| {
        d.with(|id, d| {
            if d.flag() {
                g.remove_joint(id)
            }
        })
    },
    |g, d| g.insert(d.id(), any_mover(d)),
    |g, d| assert!(g.move_and_slide(d.id(), d.point() * 3.0).velocity.is_finite()),
    |g, d| g.drop_through(d.id()),
    |g, d| {
        _ = (g.mass(d.id()), g.is_asleep(d.id()), g.touching(d.id()), g.contact_events_of(d.id()))
    },
    |g, _| {
        assert!(
            g.collider_pairs()
                .iter()
                .all(|(a, b)| g.is_enabled(a.object) && g.is_enabled(b.object))
        )
    },
    |g, d| {
        let (area, filter) = (any_area(d), any_filter(d));
        assert_eq!(g.overlapping(area.clone(), filter).is_empty(), g.is_clear(area, filter));
    },
    |g, d| _ = g.overlapping_colliders(any_area(d), any_filter(d)),
    |g, d| _ = g.nearest(d.point(), d.number(200.0), any_filter(d)),
    |g, d| _ = g.raycast(d.point(), d.point(), any_filter(d)),
    |g, d| _ = g.raycast_all(d.point(), d.point(), any_filter(d)),
    |g, d| _ = g.shape_cast(any_area(d), d.point(), any_filter(d)),
];
