//! Ids, components, behaviours, state and refused values.

use quadrille::prelude::*;

use crate::support::{block, square, warnings};

#[derive(Clone, Debug, PartialEq)]
struct Health(i32);

#[derive(Clone, Debug, PartialEq)]
struct Name(&'static str);

#[derive(Clone, Default)]
struct Log(Vec<String>);

fn note(game: &mut GameManager, line: String) {
    game.state_mut::<Log>().unwrap().0.push(line);
}

fn logging_game() -> GameManager {
    let mut game = GameManager::new();
    game.set_state(Log::default());
    game
}

fn taken_log(game: &mut GameManager) -> String {
    std::mem::take(&mut game.state_mut::<Log>().unwrap().0).join(" ")
}

/// Notes each call, and then does its deed in `update`.
#[derive(Clone)]
struct Actor(&'static str, fn(ObjectId, &mut GameManager));

impl Behaviour for Actor {
    fn start(&mut self, _: ObjectId, game: &mut GameManager) {
        note(game, format!("start-{}", self.0));
    }

    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        note(game, self.0.into());
        self.1(me, game);
    }

    fn late_update(&mut self, _: ObjectId, game: &mut GameManager) {
        note(game, format!("late-{}", self.0));
    }
}

fn idle(name: &'static str) -> Actor {
    Actor(name, |_, _| {})
}

#[test]
fn a_stale_id_never_finds_the_object_that_took_its_slot() {
    let mut game = GameManager::new();
    let old = game.spawn(Object::new().with(Health(1)).rotation(1.0).sprite(Texture::WHITE));
    game.destroy(old);
    let new = game.spawn(Object::at(Vec2::ONE).with(Name("new")));
    game.set_position(old, Vec2::splat(9.0));
    game.insert(old, Health(2));
    game.set_sprite(old, Texture::WHITE);
    game.destroy(old);
    assert!(!game.is_alive(old) && old < new);
    assert_eq!((game.position(old), game.get::<Name>(old)), (None, None));
    assert_eq!(game.transform(new), Some(Transform::at(Vec2::ONE)));
    assert_eq!((game.get::<Health>(new), game.sprite(new), game.object_count()), (None, None, 1));
}

#[test]
fn components_are_listed_oldest_first_whatever_their_slots() {
    let mut game = GameManager::new();
    let [a, b, c] = [1, 2, 3].map(|n| game.spawn(Object::new().with(Health(n))));
    game.destroy(a);
    let d = game.spawn(Object::new().with(Health(0)).with(Health(4)));
    assert_eq!(game.ids::<Health>(), [b, c, d]);
    assert_eq!((game.remove(c), game.remove::<Health>(c)), (Some(Health(3)), None));
    assert_eq!((game.get(b), game.get(d)), (Some(&Health(2)), Some(&Health(4))));
    assert!(game.ids::<Name>().is_empty());
}

#[test]
fn two_components_can_be_changed_at_once() {
    let mut game = GameManager::new();
    let [a, b] = [1, 2].map(|n| game.spawn(Object::new().with(Health(n)).with(Name("x"))));
    let (of_a, of_b) = game.get_two_mut::<Health, Health>(a, b).unwrap();
    std::mem::swap(of_a, of_b);
    assert_eq!(game.get_two_mut(a, a), Some((&mut Health(2), &mut Name("x"))));
    assert_eq!(game.get_two_mut::<Health, Health>(a, a), None);
}

#[test]
fn a_step_runs_the_game_then_updates_then_late_updates_in_creation_order() {
    let mut game = logging_game();
    let a = game.spawn(Object::new());
    game.spawn(Object::new().behaviour(idle("b")));
    game.step();
    taken_log(&mut game);
    let mut rules = |game: &mut GameManager| {
        note(game, "game".into());
        game.add_behaviour(a, idle("a"));
        Ok(())
    };
    game.step_with(&mut rules, &Input::default()).unwrap();
    assert_eq!(taken_log(&mut game), "game start-a a b late-a late-b");
}

#[test]
fn destroying_in_mid_update_takes_effect_at_once() {
    let mut game = logging_game();
    let purge = Actor("a", |me, game| {
        game.ids::<Health>().into_iter().for_each(|victim| game.destroy(victim));
        assert!(!game.is_alive(me) && game.objects_in_bounds(square(Vec2::ZERO, 9.0)).len() == 1);
        game.spawn(Object::new().behaviour(idle("heir")));
    });
    game.spawn(Object::new().with(Health(0)).behaviour(purge).behaviour(idle("a2")));
    game.spawn(Object::new().with(Health(0)).behaviour(idle("b")));
    game.spawn(Object::new().behaviour(idle("c")));
    game.step();
    assert_eq!(taken_log(&mut game), "start-a a start-c c late-c");
    game.step();
    assert_eq!(taken_log(&mut game), "c start-heir heir late-c late-heir");
}

#[test]
fn a_behaviour_can_be_reached_unless_it_is_running() {
    let mut game = logging_game();
    let id = game.spawn(
        Object::new()
            .behaviour(Actor("a", |me, game| assert!(game.behaviour::<Actor>(me).is_none()))),
    );
    game.behaviour_mut::<Actor>(id).unwrap().0 = "renamed";
    game.step();
    assert_eq!(taken_log(&mut game), "start-renamed renamed late-renamed");
    assert!(game.behaviour::<Actor>(id).is_some());
    game.destroy(id);
    assert!(game.behaviour::<Actor>(id).is_none());
}

#[test]
fn a_sprite_reads_back_as_it_was_given() {
    let mut game = GameManager::new();
    let sheet = game.add_texture(Image::from_fn(32, 16, |_, _| Color::RED)).unwrap();
    let plain = Sprite::new(sheet);
    let dressed = plain
        .frame(Frame::cell(1, 0, 16, 16))
        .size(vec2(0.0, 5.0))
        .pivot(vec2(0.2, 1.5))
        .flip_x(true);
    let dressed = dressed
        .tint(Color::BLUE)
        .layer(-3)
        .depth(2.5)
        .sampling(Sampling::Linear)
        .blend(Blend::Additive)
        .visible(false);
    for sprite in [plain, dressed] {
        let id = game.spawn(Object::new().sprite(sprite));
        assert_eq!(game.sprite(id), Some(sprite));
    }
}

#[test]
fn a_bad_number_is_refused_with_one_warning_that_names_the_object() {
    let mut game = GameManager::new();
    let id = game.spawn(Object::at(Vec2::ONE).sprite(block(Color::RED, 4.0)).child(Object::new()));
    let before = (game.state_hash(), game.sprite(id));
    let said = warnings(|| {
        for bad in [f32::NAN, f32::INFINITY, -1e30] {
            game.set_position(id, vec2(0.0, bad));
            game.teleport(id, vec2(bad, 0.0));
            game.rotate(id, bad);
            game.set_scale(id, vec2(1.0, bad));
            game.edit_sprite(id, |sprite| sprite.depth = bad);
            game.edit_sprite(id, |sprite| sprite.size = Some(vec2(bad, 1.0)));
            assert_eq!(game.add_collider(id, Collider::circle(bad)), None);
        }
        game.edit_sprite(id, |sprite| sprite.frame = Some(Frame::new(1, 0, 1, 1)));
        assert_eq!(game.add_collider(id, Collider::rect(vec2(0.0, 1.0))), None);
    });
    assert_eq!(
        said,
        ["object #1: refused the position [0, NaN]: numbers must be finite and within ±1e12"]
    );
    assert_eq!((game.state_hash(), game.sprite(id)), before);
}

#[test]
fn a_bad_spawn_or_camera_changes_nothing_and_cannot_flood_the_log() {
    let mut game = GameManager::new();
    let said = warnings(|| {
        game.set_camera(Camera::default().zoom(0.0));
        game.set_camera(Camera::at(Vec2::NAN));
        for _ in 0..1000 {
            let id = game.spawn(Object::at(Vec2::NAN));
            assert!(!game.is_alive(id));
        }
    });
    assert_eq!((said.len(), game.object_count(), game.camera()), (100, 0, Camera::default()));
    assert!(said[0].contains("zoom") && said[1].contains("spawn"), "{said:?}");
}

#[test]
fn the_random_sequence_is_splitmix64() {
    assert_eq!(Rng::new(0).bits(), 0xE220_A839_7B1D_CDAF);
}

#[test]
fn the_state_hash_follows_the_seed_and_the_poses() {
    let play = |seed, turn| {
        let mut game = GameManager::with_seed(seed);
        let spot = game.rng().direction();
        let id = game.spawn(Object::at(spot));
        game.rotate(id, turn);
        game.state_hash()
    };
    assert_eq!(play(1, 0.5), play(1, 0.5));
    assert!(play(1, 0.5) != play(2, 0.5) && play(1, 0.5) != play(1, 0.6));
}

#[test]
fn the_games_own_error_comes_back_from_the_step() {
    let mut rules = |_: &mut GameManager| Err(Error::game("out of lives"));
    let error = GameManager::new().step_with(&mut rules, &Input::default()).unwrap_err();
    assert_eq!(format!("{error} / {error:?}"), "out of lives / out of lives");
}

#[test]
fn screen_and_world_points_convert_under_zoom_and_rotation() {
    let mut game = GameManager::new();
    game.set_camera(Camera::at(vec2(100.0, 50.0)).zoom(2.0).rotation(std::f32::consts::FRAC_PI_2));
    let (screen, world) = (vec2(660.0, 360.0), vec2(100.0, 60.0));
    assert!(game.screen_to_world(screen).abs_diff_eq(world, 1e-3));
    assert!(game.world_to_screen(world).abs_diff_eq(screen, 1e-3));
    assert!(game.camera_bounds().size().abs_diff_eq(vec2(360.0, 640.0), 1e-3));
}

#[test]
fn for_each_visits_each_once_whatever_the_visits_change() {
    let mut game = GameManager::new();
    let mut alive = Vec::new();
    for round in 0..20 {
        alive.extend((0..100).map(|_| game.spawn(Object::new().with(Health(0)))));
        alive.retain(|&id| game.rng().chance(0.7) || (game.destroy(id), false).1);
        let mut seen = Vec::new();
        game.for_each(|health: &mut Health, id, game| {
            health.0 = round;
            seen.push(id);
            let passing = game.spawn(Object::new().with(Health(-1)));
            game.destroy_after(passing, 0.0);
        });
        game.step();
        seen.sort();
        assert_eq!((&seen, game.count::<Health>()), (&alive, alive.len()));
        assert!(alive.iter().all(|&id| game.get(id) == Some(&Health(round))));
        assert_eq!(game.find(), Some((alive[0], &Health(round))));
    }
}

#[test]
fn for_each_skips_the_disabled_and_brings_nothing_back() {
    let mut game = GameManager::new();
    let [first, second, disabled] = [1, 2, 3].map(|n| game.spawn(Object::new().with(Health(n))));
    game.set_enabled(disabled, false);
    let mut seen = Vec::new();
    game.for_each(|health: &mut Health, id, game| {
        seen.push(health.0);
        game.remove::<Health>(id);
        game.destroy(if id == first { second } else { first });
    });
    assert!(seen == [1] || seen == [2]);
    assert_eq!(game.ids::<Health>(), [disabled]);
    assert_eq!((game.find::<Name>(), game.count::<Name>()), (None, 0));
}

#[test]
fn an_objects_layer_and_tint_hold_for_its_sprite_clip_or_text() {
    let mut game = GameManager::new();
    let sheet = crate::support::four_colors(&mut game);
    let clip = game.add_clip(sheet, "all", Animation::new(0..4)).unwrap();
    let on_seven = Object::new().layer(7).tint(Color::RED);
    let objects = [
        on_seven.clone().sprite(Texture::WHITE),
        on_seven.clone().animation(clip),
        on_seven.text("a"),
    ];
    let [still, playing, text] = objects.map(|object| game.spawn(object));
    assert_eq!(
        [still, playing].map(|id| game.sprite(id).map(|own| (own.layer, own.tint))),
        [Some((7, Color::RED)); 2]
    );
    assert!(game.text(text).unwrap().layer == 7 && game.animation(playing).is_some());
}
