//! What must cost only what has changed, or what is asked for. The work is counted, and never timed.

use std::cell::Cell;

use quadrille::prelude::*;
use quadrille::{Broadphase, ObjectEvent};
use serde::{Deserialize, Serialize, Serializer};

use crate::support::{run, square};

thread_local! {
    static WORK: Cell<u32> = const { Cell::new(0) };
}

/// How often `act` clones, hashes or sorts a [`Counted`].
fn work_of(act: impl FnOnce()) -> u32 {
    WORK.set(0);
    act();
    WORK.get()
}

#[derive(Debug, PartialEq, Deserialize)]
struct Counted(Option<ObjectId>);

impl Clone for Counted {
    fn clone(&self) -> Self {
        WORK.set(WORK.get() + 1);
        Self(self.0)
    }
}

impl Serialize for Counted {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        WORK.set(WORK.get() + 1);
        self.0.serialize(to)
    }
}

impl Behaviour for Counted {}

impl ObjectEvent for Counted {
    fn objects(&self) -> impl IntoIterator<Item = ObjectId> {
        WORK.set(WORK.get() + 1);
        self.0
    }
}

/// Dormant objects, each with a counted component and a counted behaviour, and last one that is awake.
fn resting(count: u32) -> (GameManager, ObjectId) {
    let mut game = GameManager::new();
    game.set_save_format(
        SaveFormat::new("Costs").component::<Counted>("value").behaviour::<Counted>("mind"),
    );
    for n in 0..count {
        let object = Object::at(Vec2::X * 40.0 * n as f32).collider(Collider::circle(6.0));
        game.spawn(object.with(Counted(None)).behaviour(Counted(None)).lifetime(99.0).sleepy());
    }
    let hero = game.spawn(Object::new().with(Counted(None)));
    run(&mut game, 2);
    (game, hero)
}

#[test]
fn a_rollback_and_its_hashes_cost_the_same_in_a_world_ten_times_the_size() {
    let work = |count| {
        let (mut game, hero) = resting(count);
        let mut past: Vec<_> = (0..8).map(|_| game.snapshot().unwrap()).collect();
        let start = game.state_hash();
        work_of(|| {
            for snapshot in &mut past {
                game.snapshot_into(snapshot).unwrap();
                game.translate(hero, Vec2::X);
                game.insert(hero, Counted(Some(hero)));
                game.step();
                assert_ne!(game.state_hash(), start);
            }
            game.restore(&past[0]).unwrap();
            assert_eq!(game.state_hash(), start);
        })
    };
    let [small, large] = [1280, 12_800].map(work);
    assert!(small == large && small < 100, "{small} and {large}");
}

#[test]
fn a_new_snapshot_takes_over_the_memory_of_a_dropped_one_while_any_is_alive() {
    let (game, _) = resting(1280);
    let kept = game.snapshot().unwrap();
    let [first, second] = [(); 2].map(|()| work_of(|| _ = game.snapshot()));
    drop(kept);
    assert_eq!((second, work_of(|| _ = game.snapshot())), (0, first));
}

#[test]
fn a_tilemaps_hash_is_that_of_its_cells_however_they_came_about() {
    let hash = |edits: &[(i32, Option<u32>)]| {
        let mut game = GameManager::new();
        let sheet = crate::support::four_colors(&mut game);
        let tilemap = Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::ONE));
        let id = game.spawn(Object::new().tilemap(tilemap));
        for &(x, index) in edits {
            game.set_tile(id, ivec2(x, -x), index.map(Tile::new));
            game.state_hash();
        }
        game.state_hash()
    };
    let plain = hash(&[(1, Some(0)), (99, Some(2))]);
    assert_eq!(
        hash(&[(99, Some(1)), (500, Some(1)), (1, Some(0)), (99, Some(2)), (500, None)]),
        plain
    );
    assert_ne!(hash(&[(99, Some(0)), (1, Some(2))]), plain);
}

#[test]
fn each_object_reads_its_own_events_at_the_cost_of_those() {
    let mut game = GameManager::new();
    let ids: Vec<_> = (0..1000).map(|_| game.spawn(Object::new())).collect();
    for round in 1..3 {
        (0..round).for_each(|_| ids.iter().rev().for_each(|&id| game.send(Counted(Some(id)))));
        game.step();
        let work = work_of(|| {
            for &id in &ids {
                let own = game.events_of::<Counted>(id);
                assert!(own.len() == round && own.iter().all(|event| event.0 == Some(id)));
            }
        });
        assert_eq!(work as usize, 2 * round * ids.len());
    }
}

#[test]
fn colliders_that_their_masks_keep_apart_are_no_pairs_and_the_rest_all_are() {
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let side = [1.0, 60.0, 400.0][seed as usize % 3];
        let mut any_layers = || Layers::only(rng.below(3)) | Layers::only(rng.below(3));
        let kinds = [(); 4].map(|()| (any_layers(), any_layers()));
        let things: Vec<_> = (0..300)
            .map(|_| (rng.point_in(square(Vec2::ZERO, side)), *rng.pick(&kinds).unwrap()))
            .collect();
        let meets = |(a, own): (Vec2, (Layers, Layers)), (b, other): (Vec2, (Layers, Layers))| {
            (a - b).abs().max_element() <= 8.0
                && own.0.intersects(other.1)
                && other.0.intersects(own.1)
        };
        let pairs_of =
            |at: usize| things[..at].iter().filter(|&&other| meets(things[at], other)).count();
        for &broadphase in Broadphase::ALL {
            let mut game = GameManager::new();
            game.edit_settings(|settings| settings.broadphase = broadphase);
            for &(at, (layers, mask)) in &things {
                let sensor = Collider::rect(Vec2::splat(8.0)).layers(layers).mask(mask).sensor();
                let id = game.spawn(Object::at(at + 0.5).collider(sensor));
                game.teleport(id, at);
            }
            game.step();
            assert_eq!(
                game.physics().pair_count(),
                (0..300).map(pairs_of).sum::<usize>(),
                "{seed}"
            );
        }
    }
}

#[test]
fn the_first_end_of_a_life_counts_and_none_passes_to_the_next_object_in_its_place() {
    let mut game = GameManager::new();
    let first = game.spawn(Object::new().lifetime(0.1));
    game.destroy(first);
    let second = game.spawn(Object::new().lifetime(1.0));
    [0.5, 2.0].into_iter().for_each(|seconds| game.destroy_after(second, seconds));
    game.destroy_after(first, 0.2);
    run(&mut game, 29);
    assert!(game.is_alive(second));
    game.step();
    assert!(!game.is_alive(second));
}

#[test]
fn a_label_that_has_not_been_shaped_is_found_just_where_its_ink_is() {
    let mut game = GameManager::new();
    let text = Text::new("A label of some length");
    let (label, width) = (game.spawn(Object::new().text(text.clone())), game.measure_text(&text).x);
    let found = [-8.5, -7.5, width + 7.5, width + 8.5]
        .map(|x| game.objects_in_bounds(square(vec2(x, 5.0), 0.1)) == [label]);
    assert_eq!(found, [false, true, true, false]);
}

#[test]
fn a_game_that_keeps_a_snapshot_in_its_state_frees_it_in_the_end() {
    let (mut game, held) = (GameManager::new(), std::sync::Arc::new(()));
    game.set_state(held.clone());
    let checkpoint = game.snapshot().unwrap();
    game.set_state(checkpoint);
    drop(game.snapshot());
    drop(game);
    assert_eq!(std::sync::Arc::strong_count(&held), 1);
}
