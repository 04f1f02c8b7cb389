//! A body whose colliders are on its descendants, and reading and changing colliders.

use quadrille::BodyKind;
use quadrille::prelude::*;

use super::{
    any_shape, assert_within, at, crate_at, each_seed, floor, loose, phases_over, run, weightless,
};

fn square() -> Collider {
    Collider::rect(Vec2::splat(16.0))
}

#[test]
fn colliders_on_descendants_move_a_body_as_its_own_would() {
    each_seed(30, |rng| {
        let offsets = [(); 3].map(|()| rng.point_in(Rect::default().expanded(20.0)));
        let shapes = [(); 3].map(|()| any_shape(rng, 6.0));
        let (body, scale) = (
            Body::dynamic().spin(rng.range(-3.0..3.0)),
            vec2(*rng.pick(&[-1.0, 1.0]).unwrap(), 1.0) * rng.range(0.5..2.0),
        );
        let [own, nested] = [false, true].map(|is_nested| {
            let mut game = GameManager::new();
            game.spawn(floor());
            let [a, b, c] = shapes.clone();
            let root = Object::at(vec2(0.0, -100.0)).scale(scale).body(body);
            let id = game.spawn(match is_nested {
                false => root
                    .collider(a.offset(offsets[0]))
                    .collider(b.offset(offsets[1]))
                    .collider(c.offset(offsets[2])),
                true => {
                    let grandchild = Object::at(offsets[2] - offsets[1]).collider(c);
                    root.child(Object::at(offsets[0]).collider(a))
                        .child(Object::at(offsets[1]).collider(b).child(grandchild))
                }
            });
            game.apply_impulse_at(id, vec2(40.0, 0.0), vec2(0.0, -120.0));
            run(&mut game, 10);
            let in_flight = (game.mass(id).unwrap(), at(&game, id), game.rotation(id).unwrap());
            run(&mut game, 600);
            assert!(game.is_asleep(id) && at(&game, id).y < 60.0);
            in_flight
        });
        assert!(
            (own.0 - nested.0).abs() < 1e-3
                && own.1.distance(nested.1) < 0.01
                && (own.2 - nested.2).abs() < 1e-3,
            "{own:?}, {nested:?}"
        );
    });
}

#[test]
fn a_body_follows_every_change_to_its_parts() {
    let mut game = GameManager::new();
    game.spawn(floor());
    let id = game.spawn(
        Object::at(vec2(0.0, -50.0)).collider(square()).body(Body::dynamic().lock_rotation(true)),
    );
    let leg = game.spawn_child(id, Object::at(vec2(0.0, 16.0)).collider(square()));
    let rests = |game: &mut GameManager, y: f32, mass: f32| {
        run(game, 90);
        assert!(
            (at(game, id).y - y).abs() < 0.2 && game.is_asleep(id),
            "{}, not {y}",
            at(game, id)
        );
        assert_within(game.mass(id).unwrap(), mass, 1e-4);
    };
    rests(&mut game, -24.0, 2.0);
    assert_eq!(game.body_of(leg), Some(id));
    game.set_local_transform(leg, Transform::at(vec2(0.0, 20.0)));
    rests(&mut game, -28.0, 2.0);
    game.set_enabled(leg, false);
    rests(&mut game, -8.0, 1.0);
    game.set_local_transform(leg, Transform::at(vec2(0.0, 6.0)));
    game.set_enabled(leg, true);
    rests(&mut game, -14.0, 2.0);
    game.set_body(leg, Body::new(BodyKind::Static));
    rests(&mut game, -8.0, 1.0);
    game.remove_body(leg);
    rests(&mut game, -14.0, 2.0);
    game.destroy(leg);
    rests(&mut game, -8.0, 1.0);
}

#[test]
fn a_part_is_what_is_hit_and_its_body_is_what_is_moved_or_joined() {
    let mut game = weightless();
    let id = game.spawn(Object::new().body(Body::dynamic()));
    let [part, twin] =
        [0.0, 4.0].map(|x| game.spawn_child(id, Object::at(vec2(x, 0.0)).collider(square())));
    let ball = loose(&mut game, vec2(-40.0, 0.0), square().density(2.0), vec2(3000.0, 0.0));
    game.step();
    assert_eq!(game.contact_events_of(ball)[0].b.object, part);
    assert_within(game.velocity(id).unwrap().x, 1500.0, 1.0);
    assert!(
        game.add_joint(part, twin, Joint::weld(Vec2::ZERO))
            .unwrap_err()
            .to_string()
            .contains("one body")
    );
    let rope = game.add_joint(ball, part, Joint::rope(Vec2::ZERO, Vec2::X)).unwrap();
    assert_eq!((game.joint(rope).unwrap().objects, game.body(part)), ([ball, id], None));
}

#[test]
fn a_child_with_a_dynamic_body_is_not_dragged_by_its_parents_physics() {
    let mut game = weightless();
    let parent = game.spawn(
        Object::new().collider(square()).body(Body::dynamic().velocity(vec2(60.0, 0.0)).spin(1.0)),
    );
    let child = game.spawn_child(
        parent,
        Object::at(vec2(0.0, 50.0))
            .collider(square())
            .body(Body::dynamic().velocity(vec2(0.0, 30.0))),
    );
    run(&mut game, 60);
    assert!(
        at(&game, child).abs_diff_eq(vec2(0.0, 80.0), 0.01) && game.rotation(child) == Some(0.0),
        "{:?}",
        game.transform(child)
    );
    game.set_position(parent, at(&game, parent) + 100.0);
    assert!(at(&game, child).abs_diff_eq(vec2(100.0, 180.0), 0.01));
}

#[test]
fn a_live_collider_shows_its_settings_and_takes_new_ones_without_events() {
    let mut game = GameManager::new();
    let ground = game
        .spawn(Object::new().collider(Collider::rect(vec2(4000.0, 16.0)).offset(vec2(0.0, 8.0))));
    let (ground, id) = (game.colliders(ground)[0], crate_at(&mut game, 0.0, -8.0));
    run(&mut game, 60);
    game.edit_collider(ground, |ground| ground.friction(0.0));
    let settings = game.collider(ground).unwrap().settings();
    assert_eq!((settings.friction, settings.offset, settings.sensor), (0.0, vec2(0.0, 8.0), false));
    assert_eq!(game.collider_bounds(ground), Some(Rect::new(-2000.0, 0.0, 4000.0, 16.0)));
    game.set_velocity(id, vec2(100.0, 0.0));
    assert_eq!(phases_over(&mut game, 60), [true; 0]);
    assert_within(at(&game, id).x, 100.0, 0.1);
    game.edit_collider(ground, Collider::sensor);
    run(&mut game, 60);
    assert!(at(&game, id).y > 100.0);
}
