//! Snapshots, and going on from them.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use quadrille::prelude::*;
use quadrille::{ContactEvent, Culling};

use crate::support::{block, four_colors, idle, run, seeded};

/// What the state hash does not see, folded into one number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    sum: u64,
    contacts: usize,
    destroyed: usize,
}

fn tally(game: &mut GameManager, number: u64) -> &mut Tally {
    let tally = game.state_mut::<Tally>().unwrap();
    tally.sum = tally.sum.wrapping_mul(31).wrapping_add(number);
    tally
}

#[derive(Clone)]
struct Hits(u32);

#[derive(Clone)]
struct Broke(ObjectId);

#[derive(Clone)]
struct Restless(u64);

impl Behaviour for Restless {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        self.0 += 1;
        if self.0.is_multiple_of(20) {
            let push = game.rng().direction() * 150.0;
            game.apply_impulse(me, push);
            tally(game, self.0);
        }
    }
}

/// Things rain on a floor of tiles, and break after a few hits.
fn yard(seed: u64) -> (GameManager, impl Game) {
    let mut game = GameManager::with_seed(seed);
    game.set_state(Tally::default());
    let sheet = four_colors(&mut game);
    let clip = game.add_clip(sheet, "once", Animation::new(0..4).repeat(Repeat::Once)).unwrap();
    let mut tiles = Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::splat(16.0)))
        .solid(Collider::cell());
    tiles.extend((-10..10).flat_map(|x| [3, 4].map(|y| (ivec2(x, y), Some(Tile::new(0))))));
    let floor = game.spawn(Object::new().tilemap(tiles));
    game.spawn(Object::at(vec2(0.0, 30.0)).collider(Collider::rect(vec2(60.0, 20.0)).sensor()));
    let swing = Tween::move_by(vec2(80.0, 0.0), 0.7).repeat(Repeat::PingPong);
    game.spawn(Object::at(vec2(-60.0, 40.0)).collider(Collider::circle(6.0)).tween(swing));
    let walker =
        game.spawn(Object::at(vec2(100.0, 30.0)).collider(Collider::capsule(vec2(8.0, 14.0))));
    game.every(0.05, move |game| {
        let thing =
            Object::at(game.rng().point_in(Rect::new(-70.0, -20.0, 140.0, 40.0))).with(Hits(0));
        let boxy = thing.clone().collider(Collider::rect(vec2(12.0, 9.0))).body(Body::dynamic());
        let id = match game.rng().below(5) {
            0 => game.spawn(thing.collider(Collider::circle(9.0).crowd()).lifetime(0.8)),
            1 => game.spawn(boxy.behaviour(Restless(0))),
            2 => {
                game.spawn(boxy.animation(clip).child(Object::new().sprite(block(Color::RED, 2.0))))
            }
            _ => game.spawn(thing.collider(Collider::circle(5.0)).body(Body::dynamic())),
        };
        if let Some((other, _)) = game.find::<Hits>()
            && game.rng().chance(0.1)
        {
            _ = game.add_joint(
                other,
                id,
                Joint::rope(game.position(other).unwrap(), game.position(id).unwrap()),
            );
        }
    });
    let rules = move |game: &mut GameManager| {
        for ContactEvent { a, b, began, .. } in game.contact_events() {
            tally(game, u64::from(a.index + b.index) + u64::from(began)).contacts += 1;
            if let Some(hits) = game.get_mut::<Hits>(b.object)
                && (hits.0 += 1, hits.0 == 7).1
            {
                game.send(Broke(b.object));
            }
        }
        for Broke(id) in game.events() {
            game.destroy(id);
            tally(game, 1).destroyed += 1;
        }
        let ended = game.events::<AnimationEnded>().len()
            + game.objects_in_bounds(Rect::new(-40.0, 0.0, 80.0, 50.0)).len();
        tally(game, ended as u64);
        game.move_and_slide(walker, game.input().arrows() * 90.0 + Vec2::Y * 60.0);
        if game.rng().chance(0.02) {
            let column = game.rng().below(20) as i32 - 10;
            game.set_tile(floor, ivec2(column, 3), None);
            game.push_overlay(|_| Ok(Countdown(3)));
        }
        Ok(())
    };
    (game, rules)
}

#[derive(Clone)]
struct Countdown(u32);

impl Game for Countdown {
    fn update(&mut self, game: &mut GameManager) -> Result {
        self.0 -= 1;
        tally(game, self.0.into());
        if self.0 == 0 {
            game.pop_scene();
        }
        Ok(())
    }
}

fn advance(game: &mut GameManager, rules: &mut impl Game) -> (u64, Tally) {
    let mut input = Input::default();
    input.press(if game.steps() % 200 < 130 { Key::Left } else { Key::Right });
    game.step_with(rules, &input).unwrap();
    (game.state_hash(), *game.state().unwrap())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn rolling_back_at_random_repeats_the_run(
        seed in any::<u64>(),
        leaps in prop::collection::vec((1..60_u64, 0..8_usize, 0..4_u8), 12),
    ) {
        let (mut straight, mut rules) = yard(seed);
        let mut expected = Vec::new();
        let (mut game, mut kept) = (yard(seed).0, Vec::<Snapshot>::new());
        for (steps, choice, twist) in leaps.into_iter().chain([(200, 0, 0)]) {
            match kept.get_mut(choice) {
                Some(old) if twist == 1 => game.snapshot_into(old).unwrap(),
                _ => kept.push(game.snapshot().unwrap()),
            }
            for _ in 0..steps {
                let step = game.steps() as usize;
                expected.extend((step == expected.len()).then(|| advance(&mut straight, &mut rules)));
                prop_assert_eq!(advance(&mut game, &mut rules), expected[step], "step {}", step);
            }
            match twist {
                2 => game.destroy_all(),
                3 => game.edit_settings(|settings| settings.culling = Culling::ALL[choice % 3]),
                _ => {}
            }
            game.restore(&kept[kept.len() - 1 - choice.min(kept.len() - 1) / 2]).unwrap();
        }
        let (_, Tally { contacts, destroyed, .. }) = expected[expected.len() - 1];
        prop_assert!(contacts > 50 && destroyed > 0, "{contacts} contacts, {destroyed} destroyed");
    }
}

#[test]
fn another_manager_on_another_thread_goes_on_from_a_snapshot() {
    let (mut game, mut rules) = yard(3);
    (0..150).for_each(|_| _ = advance(&mut game, &mut rules));
    let snapshot = game.snapshot().unwrap();
    let there = std::thread::spawn(move || {
        let (mut game, mut rules) = yard(4);
        game.restore(&snapshot).unwrap();
        (0..150).map(|_| advance(&mut game, &mut rules)).collect::<Vec<_>>()
    });
    assert_eq!(
        (0..150).map(|_| advance(&mut game, &mut rules)).collect::<Vec<_>>(),
        there.join().unwrap()
    );
}

#[test]
fn old_ids_live_again_and_later_ones_are_given_out_again() {
    let mut game = GameManager::new();
    let old = game.spawn(Object::at(Vec2::X).with(Hits(2)));
    let snapshot = game.snapshot().unwrap();
    let later = game.spawn(Object::new());
    game.destroy(old);
    game.restore(&snapshot).unwrap();
    assert_eq!((game.get::<Hits>(old).map(|hits| hits.0), game.is_alive(later)), (Some(2), false));
    assert_eq!(game.spawn(Object::new()), later);
}

#[test]
fn a_scenes_rules_can_roll_their_own_scene_back() {
    let (mut game, seen) = (GameManager::new(), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&seen);
    game.push_scene(|game| {
        let (ball, mut start) = (game.spawn(Object::new().body(Body::dynamic())), None);
        Ok(move |game: &mut GameManager| {
            match &start {
                None => start = Some(game.snapshot()?),
                Some(start) if game.steps() == 4 => game.restore(start)?,
                Some(_) => {}
            }
            log.lock().unwrap().push(game.position(ball));
            Ok(())
        })
    });
    (0..9).for_each(|_| game.step_with(&mut idle, &Input::default()).unwrap());
    let seen = seen.lock().unwrap();
    assert!(seen[0] != seen[2] && seen[..3] == seen[3..6] && seen[..3] == seen[6..]);
}

#[test]
fn a_snapshot_is_refused_while_part_of_the_game_is_in_use() {
    let mut game = GameManager::new();
    let snapshot = game.snapshot().unwrap();
    game.after(0.0, move |game| {
        let refusals = [game.snapshot().err(), game.restore(&snapshot).err()];
        game.set_state(refusals.map(|error| error.unwrap().to_string()));
    });
    run(&mut game, 1);
    assert!(game.state::<[String; 2]>().unwrap().iter().all(|text| text.contains("a timer")));
}

#[test]
fn a_snapshot_into_old_memory_and_a_restore_allocate_no_more_for_a_larger_world() {
    let [few, many] = [20, 2000].map(|count| {
        let mut game = GameManager::new();
        let ball =
            Object::new().collider(Collider::circle(5.0)).body(Body::dynamic()).with(Hits(0));
        (0..count).for_each(|x| _ = game.spawn(ball.clone().position(Vec2::X * 9.0 * x as f32)));
        run(&mut game, 5);
        let mut snapshot = game.snapshot().unwrap();
        let both =
            || game.snapshot_into(&mut snapshot).and_then(|()| game.restore(&snapshot)).unwrap();
        allocation_counter::measure(both).bytes_total
    });
    assert_eq!(few, many);
}

#[test]
fn a_restore_leaves_what_belongs_to_the_player() {
    let mut game = GameManager::new();
    let before = game.snapshot().unwrap();
    game.set_bus_volume(Bus::MUSIC, 0.25, 0.0);
    game.set_fullscreen(true);
    game.set_tweak("jump", 2.0);
    game.edit_settings(|settings| settings.culling = Culling::Linear);
    game.set_resolution(Resolution::new(320, 180));
    game.step();

    game.restore(&before).unwrap();
    assert_eq!((game.steps(), game.resolution()), (0, None));
    assert_eq!(game.bus_volume(Bus::MUSIC), 0.25);
    assert!(game.is_fullscreen());
    assert_eq!(game.tweak("jump", 1.0, 0.0..=9.0), 2.0);
    assert_eq!(game.settings().culling, Culling::Linear);
}
