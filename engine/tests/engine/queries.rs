//! Area queries and broadphase pairs, against a list that is searched in full.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_4;

use quadrille::prelude::*;
use quadrille::{Broadphase, Culling};

use crate::support::{block, square};

/// An upright object on whole coordinates, so that the model's sums are exact.
#[derive(Clone, Default)]
struct Thing {
    position: Vec2,
    sprite: Option<f32>,
    /// Squares around the position.
    colliders: Vec<Rect>,
}

impl Thing {
    fn touches(&self, area: Rect) -> bool {
        let own = self
            .sprite
            .or(self.colliders.is_empty().then_some(0.0))
            .map(|side| square(Vec2::ZERO, side));
        own.iter().chain(&self.colliders).any(|rect| rect.translated(self.position).touches(area))
    }
}

fn spot(rng: &mut Rng, reach: f32) -> Vec2 {
    rng.point_in(square(Vec2::ZERO, 2.0 * reach)).round()
}

fn side(rng: &mut Rng) -> f32 {
    let most = if rng.chance(0.03) { 300 } else { 12 };
    (1 + rng.below(most)) as f32 * 2.0
}

/// Makes one random change to both the game and the model.
fn edit(game: &mut GameManager, model: &mut BTreeMap<ObjectId, Thing>, rng: &mut Rng) {
    if model.len() < 400 {
        let position = spot(rng, 600.0);
        model.insert(game.spawn(Object::at(position)), Thing { position, ..Thing::default() });
    }
    let nth = rng.below(model.len() as u32) as usize;
    let (&id, thing) = model.iter_mut().nth(nth).unwrap();
    match rng.below(24) {
        0 => {
            game.destroy(id);
            model.remove(&id);
            return;
        }
        1..4 => {
            let side = side(rng);
            game.set_sprite(id, block(Color::RED, side));
            thing.sprite = Some(side);
        }
        4 => {
            game.remove_sprite(id);
            thing.sprite = None;
        }
        5 | 6 => {
            let rect = square(spot(rng, 10.0), side(rng));
            game.add_collider(id, Collider::rect(rect.size()).offset(rect.center()));
            thing.colliders.push(rect);
        }
        7 => thing.position = spot(rng, 600.0),
        8 => {
            thing.position = spot(rng, 600.0);
            game.teleport(id, thing.position);
        }
        9..14 => game.step(),
        _ => thing.position += spot(rng, 6.0),
    }
    game.set_position(id, thing.position);
}

#[test]
fn every_query_sees_every_earlier_change() {
    let (mut game, mut model, mut rng) = (GameManager::new(), BTreeMap::new(), Rng::new(1));
    let mut found = 0;
    for round in 1..=20_000 {
        edit(&mut game, &mut model, &mut rng);
        if round % 1500 == 0 {
            game.edit_settings(|settings| settings.culling = *rng.pick(Culling::ALL).unwrap());
        } else if round % 3100 == 0 {
            game.repopulate_quadtree();
        }
        let area = square(spot(&mut rng, 600.0), side(&mut rng) * 8.0);
        let expected: Vec<_> =
            model.iter().filter(|(_, thing)| thing.touches(area)).map(|(&id, _)| id).collect();
        let mut visited = Vec::new();
        game.for_each_in_bounds(area, |id| visited.push(id));
        assert_eq!(
            (&game.objects_in_bounds(area)[..], &visited),
            (&expected[..], &expected),
            "round {round}"
        );
        found += expected.len();
    }
    assert!(found > 50_000, "the queries found too little to mean much: {found}");
}

#[test]
fn both_broadphases_give_the_pairs_of_the_model_in_order() {
    let (mut game, mut model, mut rng) = (GameManager::new(), BTreeMap::new(), Rng::new(2));
    let mut found = 0;
    for round in 0..400 {
        // Rounds of few changes let the remembered pairs of resting colliders be used.
        (0..if round % 4 == 0 { 120 } else { 1 })
            .for_each(|_| edit(&mut game, &mut model, &mut rng));
        let placed = |(&id, thing): (&ObjectId, &Thing)| {
            let rects = thing.colliders.iter().map(|rect| rect.translated(thing.position));
            game.colliders(id).into_iter().zip(rects).collect::<Vec<_>>()
        };
        let all: Vec<_> = model.iter().flat_map(placed).collect();
        let every_two = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
        let expected: Vec<_> = every_two
            .filter(|(a, b)| a.0.object < b.0.object && a.1.touches(b.1))
            .map(|(a, b)| (a.0, b.0))
            .collect();
        let visited = Broadphase::ALL.iter().map(|&broadphase| {
            game.edit_settings(|settings| settings.broadphase = broadphase);
            assert!(game.collider_pairs()[..] == expected, "{broadphase} in round {round}");
            let mut visited = Vec::new();
            game.for_each_collider_pair(|a, b| visited.push((a, b)));
            visited
        });
        let visited: Vec<_> = visited.collect();
        assert!(visited[0] == visited[1] && visited[0].len() == expected.len());
        found += game.physics().pair_count();
    }
    assert!(found > 10_000, "too few pairs to mean much: {found}");
}

#[test]
fn a_query_tests_the_shape_and_not_only_its_bounds() {
    let shapes = [
        Object::new().collider(Collider::circle(14.0)),
        Object::new()
            .collider(Collider::rect(Vec2::splat(10.0)))
            .rotation(FRAC_PI_4)
            .scale(vec2(-2.0, 2.0)),
        Object::new().sprite(block(Color::RED, 20.0)).rotation(FRAC_PI_4),
    ];
    for shape in shapes {
        let mut game = GameManager::new();
        let id = game.spawn(shape);
        assert_eq!(game.objects_in_bounds(square(vec2(14.0, 0.0), 1.0)), [id]);
        assert_eq!(game.objects_in_bounds(square(vec2(12.0, 12.0), 1.0)), []);
    }
}

#[test]
fn a_collider_turns_with_its_objects_parent() {
    let mut game = GameManager::new();
    let arm = game.spawn(Object::new().child(
        Object::at(vec2(50.0, 0.0)).collider(Collider::circle(2.0).offset(vec2(50.0, 0.0))),
    ));
    let target = game.spawn(Object::at(vec2(0.0, 100.0)).collider(Collider::circle(2.0)));
    assert!(game.collider_pairs().is_empty());
    game.rotate(arm, 2.0 * FRAC_PI_4);
    let pairs: Vec<_> = game.collider_pairs().iter().map(|(a, b)| (a.object, b.object)).collect();
    assert_eq!(pairs, [(game.children(arm)[0], target)]);
}

#[test]
fn an_area_that_is_no_area_holds_nothing() {
    let mut game = GameManager::new();
    game.spawn(Object::new().sprite(block(Color::RED, 100.0)));
    for area in [square(Vec2::NAN, 1.0), Rect::new(5.0, 5.0, -10.0, -10.0)] {
        assert!(game.objects_in_bounds(area).is_empty());
    }
}

#[test]
fn an_endless_area_holds_every_object_in_every_culling_mode() {
    for &culling in quadrille::Culling::ALL {
        let mut game = GameManager::new();
        game.edit_settings(|settings| settings.culling = culling);
        let ids = [0.0, 1e12].map(|x| game.spawn(Object::at(vec2(x, 0.0)).sprite(Texture::WHITE)));
        game.step();
        assert_eq!(
            game.objects_in_bounds(Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY }),
            ids
        );
    }
}
