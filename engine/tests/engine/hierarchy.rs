//! Parents and children, against a model that multiplies matrices from the root down.

use std::collections::BTreeMap;

use glam::Affine2;
use proptest::prelude::*;
use quadrille::prelude::*;

use crate::support::{seeded, square};

fn matrix(pose: Transform) -> Affine2 {
    Affine2::from_scale_angle_translation(pose.scale, pose.rotation, pose.position)
}

/// Each object's parent and local matrix.
#[derive(Default)]
struct Model(BTreeMap<ObjectId, (Option<ObjectId>, Affine2)>);

impl Model {
    fn world(&self, id: Option<ObjectId>) -> Affine2 {
        id.map_or(Affine2::IDENTITY, |id| self.world(self.0[&id].0) * self.0[&id].1)
    }

    fn descends(&self, id: Option<ObjectId>, from: ObjectId) -> bool {
        id.is_some_and(|id| id == from || self.descends(self.0[&id].0, from))
    }

    fn place(&mut self, id: ObjectId, parent: Option<ObjectId>, world: Affine2) {
        self.0.insert(id, (parent, self.world(parent).inverse() * world));
    }
}

/// Scales are even but for their signs, since a pose holds no shear.
fn poses() -> impl Strategy<Value = Transform> {
    (-50.0..50_f32, -50.0..50_f32, -7.0..7_f32, 0.8..1.25_f32, any::<[bool; 2]>()).prop_map(
        |(x, y, rotation, size, flips)| Transform {
            position: vec2(x, y),
            rotation,
            scale: Vec2::from(flips.map(|flip| if flip { -size } else { size })),
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn poses_and_families_match_the_model(edits in prop::collection::vec((0..12, any::<usize>(), any::<usize>(), poses()), 1..60)) {
        let (mut game, mut model) = (GameManager::new(), Model::default());
        for (kind, a, b, pose) in edits {
            let pick = |n: usize| model.0.keys().nth(n % (model.0.len() + 1)).copied();
            match (kind, pick(a), pick(b)) {
                (0..4, parent, _) | (_, parent @ None, _) => {
                    let object = Object::at(pose.position).rotation(pose.rotation).scale(pose.scale);
                    let id = match parent {
                        Some(parent) => game.spawn_child(parent, object),
                        None => game.spawn(object),
                    };
                    model.0.insert(id, (parent, matrix(pose)));
                }
                (4..7, Some(id), parent) => {
                    let cycle = model.descends(parent, id);
                    prop_assert_eq!(game.set_parent(id, parent).is_err(), cycle);
                    if !cycle {
                        model.place(id, parent, model.world(Some(id)));
                    }
                }
                (7, Some(id), _) => {
                    game.set_local_transform(id, pose);
                    model.0.get_mut(&id).unwrap().1 = matrix(pose);
                }
                (8, Some(id), _) => {
                    game.set_transform(id, pose);
                    model.place(id, model.0[&id].0, matrix(pose));
                }
                (9 | 10, Some(id), _) => {
                    game.set_position(id, pose.position);
                    model.place(id, model.0[&id].0, Affine2 { translation: pose.position, ..model.world(Some(id)) });
                    game.step();
                }
                (_, Some(id), _) => {
                    game.destroy(id);
                    let doomed: Vec<_> = model.0.keys().copied().filter(|&other| model.descends(Some(other), id)).collect();
                    model.0.retain(|other, _| !doomed.contains(other));
                }
            }
            prop_assert_eq!(game.object_count(), model.0.len());
            for (&id, &(parent, local)) in &model.0 {
                let (pose, world) = (game.transform(id).unwrap(), model.world(Some(id)));
                prop_assert!(matrix(pose).abs_diff_eq(world, 0.01), "{pose:?} is not {world}");
                prop_assert!(matrix(game.local_transform(id).unwrap()).abs_diff_eq(local, 0.01));
                prop_assert!(pose.to_world(Vec2::X).abs_diff_eq(world.transform_point2(Vec2::X), 0.02));
                prop_assert!(pose.to_local(pose.to_world(Vec2::Y)).unwrap().abs_diff_eq(Vec2::Y, 0.01));
                prop_assert_eq!(game.parent(id), parent);
                let children: Vec<_> = model.0.iter().filter(|(_, entry)| entry.0 == Some(id)).map(|(&child, _)| child).collect();
                prop_assert_eq!(&game.children(id)[..], children);
                prop_assert!(game.objects_in_bounds(square(pose.position, 0.0)).contains(&id));
            }
        }
    }
}

#[test]
fn a_refused_parent_says_why() {
    let mut game = GameManager::new();
    let top = game.spawn(Object::new().child(Object::new()));
    let (below, flat, gone) = (
        game.children(top)[0],
        game.spawn(Object::new().scale(Vec2::X)),
        game.spawn(Object::new()),
    );
    game.destroy(gone);
    let mut refusal = |parent| game.set_parent(top, parent).unwrap_err().to_string();
    assert_eq!(
        refusal(below),
        "cannot make object #2 the parent of object #1: it would be its own ancestor"
    );
    assert!(refusal(flat).contains("scale is zero") && refusal(gone).contains("destroyed"));
}

#[test]
fn a_child_keeps_its_place_while_its_parent_is_scaled_through_zero() {
    let mut game = GameManager::new();
    let parent = game.spawn(Object::new().child(Object::at(vec2(10.0, 0.0))));
    game.set_scale(parent, Vec2::ZERO);
    game.set_scale(parent, vec2(2.0, 1.0));
    assert_eq!(game.position(game.children(parent)[0]), Some(vec2(20.0, 0.0)));
}

#[test]
fn a_chain_of_100_000_moves_and_dies_with_its_root() {
    let mut game = GameManager::new();
    let root = game.spawn(Object::new());
    let tip = (0..100_000).fold(root, |parent, _| game.spawn_child(parent, Object::at(Vec2::X)));
    game.translate(root, Vec2::Y);
    assert_eq!(game.position(tip), Some(vec2(100_000.0, 1.0)));
    game.destroy(root);
    assert_eq!(game.object_count(), 0);
}

#[test]
fn scales_that_multiply_out_of_range_stay_finite() {
    let mut game = GameManager::new();
    let huge =
        Object::at(Vec2::splat(1e12)).scale(Vec2::splat(1e12)).rotation(1.0).sprite(Texture::WHITE);
    let root = game.spawn(huge.clone());
    let tip = (0..8).fold(root, |parent, _| game.spawn_child(parent, huge.clone()));
    game.rotate(root, 1.0);
    game.step();
    assert!(matrix(game.transform(tip).unwrap()).is_finite());
    assert_eq!(
        game.objects_in_bounds(Rect::from_corners(Vec2::NEG_INFINITY, Vec2::INFINITY)).len(),
        9
    );
}

#[test]
fn turning_a_child_leaves_its_local_position_exactly_as_it_was() {
    let mut game = GameManager::new();
    let tank = game.spawn(Object::at(Vec2::splat(1e6)).child(Object::at(vec2(12.0, 0.0))));
    let turret = game.children(tank)[0];
    for _ in 0..500 {
        game.rotate(tank, 0.0005);
        game.rotate(turret, 0.02);
    }
    let local = game.local_transform(turret).unwrap();
    assert!(local.position == vec2(12.0, 0.0) && (local.rotation - 10.0).abs() < 1e-3, "{local:?}");
}

#[derive(Clone)]
struct Link;

/// Each link is two pixels along from the last.
fn chain(game: &mut GameManager, count: usize) -> Vec<ObjectId> {
    let mut links = vec![game.spawn(Object::new().with(Link))];
    for _ in 1..count {
        links.push(game.spawn_child(links[links.len() - 1], Object::at(Vec2::X * 2.0).with(Link)));
    }
    links
}

/// With a move of all the later links for each, this would take minutes.
#[test]
fn a_query_and_tweens_bend_every_link_of_a_chain_of_50_000_into_a_ring() {
    let (count, bend) = (50_000, std::f32::consts::TAU / 50_000.0);
    for by_tweens in [false, true] {
        let mut game = GameManager::new();
        let links = chain(&mut game, count);
        if by_tweens {
            links.iter().for_each(|&id| _ = game.tween(id, Tween::rotate_by(bend, 0.0)));
            game.step();
        } else {
            game.query::<&Link>(|_, me, _| me.rotate(bend));
        }
        let [across, end] = [count / 2, count - 1].map(|link| game.position(links[link]).unwrap());
        let diameter = 2.0 * count as f32 / std::f32::consts::PI;
        assert!(
            across.distance(Vec2::Y * diameter) < 200.0 && end.length() < 200.0,
            "{across} {end}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_query_poses_a_family_as_moving_the_youngest_first_would(
        members in prop::collection::vec((any::<usize>(), poses(), prop::option::of(poses())), 1..12),
    ) {
        let [mut at_once, mut in_turn] = [(); 2].map(|()| GameManager::new());
        let mut ids = Vec::<ObjectId>::new();
        for &(parent, pose, target) in &members {
            let parent = ids.get(parent % (ids.len() + 1)).copied();
            let [id, _] = [&mut at_once, &mut in_turn].map(|game| {
                let id = game.spawn(Object::new().with(target));
                game.set_transform(id, pose);
                game.set_parent(id, parent).unwrap();
                id
            });
            ids.push(id);
        }
        at_once.query::<&Option<Transform>>(|target, me, _| target.iter().for_each(|&to| me.set_transform(to)));
        for (&id, (_, _, target)) in ids.iter().zip(&members).rev() {
            target.iter().for_each(|&to| in_turn.set_transform(id, to));
        }
        for id in ids {
            let [found, wanted] = [&at_once, &in_turn].map(|game| matrix(game.transform(id).unwrap()));
            let size = wanted.to_cols_array().into_iter().map(f32::abs).fold(1.0, f32::max);
            prop_assert!(found.abs_diff_eq(wanted, 1e-3 * size), "{found} and {wanted}");
        }
    }
}
