//! A loaded world's objects and physics go on exactly as the saved ones would have.

use std::path::Path;

use quadrille::prelude::*;
use quadrille::{Activity, ContactEvent};

use super::game_in;

/// Saves a game, and loads it into a fresh manager.
fn reloaded(game: &mut GameManager, folder: &Path) -> GameManager {
    game.save_world("slot").unwrap();
    let mut loaded = game_in(folder);
    assert!(loaded.load_world("slot").unwrap());
    loaded
}

/// Plays a game beside one that is saved and loaded every `interval` steps, after `update` or before it in
/// turn. Returns the first game, and its contact events.
fn play_beside_reloads(
    steps: u32,
    interval: u32,
    set_up: impl Fn(&mut GameManager) -> Vec<ObjectId>,
    update: impl Fn(&mut GameManager, &[ObjectId], u32),
) -> (GameManager, Vec<ObjectId>, Vec<ContactEvent>) {
    let folder = tempfile::tempdir().unwrap();
    let [mut game, mut twin] = [(); 2].map(|()| game_in(folder.path()));
    let (ids, mut events) = (set_up(&mut game), Vec::new());
    set_up(&mut twin);
    for step in 0..steps {
        if step % (2 * interval) == interval {
            twin = reloaded(&mut twin, folder.path());
        }
        update(&mut game, &ids, step);
        update(&mut twin, &ids, step);
        if step % (2 * interval) == 0 {
            twin = reloaded(&mut twin, folder.path());
        }
        game.step();
        twin.step();
        let observe = |game: &GameManager| {
            let objects: Vec<_> = ids
                .iter()
                .map(|&id| {
                    (game.transform(id), game.body(id), game.is_asleep(id), game.activity(id))
                })
                .collect();
            (objects, game.contact_events(), game.camera(), game.state_hash())
        };
        assert_eq!(observe(&game), observe(&twin), "in step {step}");
        events.extend(game.contact_events());
    }
    (game, ids, events)
}

fn floor(game: &mut GameManager) -> ObjectId {
    game.spawn(Object::at(vec2(0.0, 8.0)).collider(Collider::rect(vec2(4000.0, 16.0))))
}

fn crate_at(game: &mut GameManager, at: Vec2) -> ObjectId {
    game.spawn(Object::at(at).collider(Collider::rect(Vec2::splat(16.0))).body(Body::dynamic()))
}

#[test]
fn a_pressure_plate_begins_once_and_ends_once() {
    let set_up = |game: &mut GameManager| {
        [Collider::circle(8.0).sensor(), Collider::circle(8.0)]
            .map(|collider| game.spawn(Object::new().collider(collider)))
            .into()
    };
    let (.., events) = play_beside_reloads(12, 1, set_up, |game, ids, step| {
        if step == 8 {
            game.destroy(ids[1]);
        }
    });
    assert_eq!(events.iter().map(|event| event.began).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_pile_sleeps_and_wakes_when_its_base_is_destroyed() {
    let set_up = |game: &mut GameManager| {
        floor(game);
        let cells = (0..4).flat_map(|row| (row..4).map(move |column| (row as f32, column as f32)));
        cells
            .map(|(row, column)| crate_at(game, vec2(column * 17.0 - row * 8.5, -8.5 - row * 16.5)))
            .collect()
    };
    let (game, ids, _) = play_beside_reloads(400, 5, set_up, |game, ids, step| match step {
        150 => {
            assert!(ids.iter().all(|&id| game.is_asleep(id)));
            game.destroy(ids[0]);
            game.destroy(ids[1]);
        }
        152 => assert!(!game.is_asleep(ids[9])),
        _ => {}
    });
    assert!(game.position(ids[4]).unwrap().y > -12.0);
}

#[test]
fn a_chain_swings_on_and_breaks() {
    let set_up = |game: &mut GameManager| {
        let mut links = vec![game.spawn(Object::new())];
        for x in (1..9).map(|index| index as f32 * 20.0) {
            let link = crate_at(game, vec2(x, 0.0));
            let hinge = Joint::hinge(vec2(x - 10.0, 0.0)).limits(-1.0..=1.0);
            game.add_joint(links[links.len() - 1], link, hinge).unwrap();
            links.push(link);
        }
        game.follow(Follow::new(links[8]).smoothing(0.3));
        links
    };
    let (game, ids, _) = play_beside_reloads(150, 3, set_up, |game, ids, step| match step {
        30 => game.apply_force(ids[2], vec2(0.0, -9000.0)),
        60 => game.destroy(ids[4]),
        _ => {}
    });
    assert!(
        game.position(ids[3]).unwrap().length() < 65.0 && game.position(ids[8]).unwrap().y > 500.0
    );
}

#[test]
fn a_crowd_presses_on() {
    let set_up = |game: &mut GameManager| {
        floor(game);
        let member = |index: i32| {
            let at = vec2((index % 10 * 9) as f32, (index / 10 * -9 - 10) as f32);
            game.spawn(Object::at(at).collider(Collider::circle(5.0).crowd()))
        };
        (0..60).map(member).collect()
    };
    let (game, ids, _) = play_beside_reloads(100, 7, set_up, |game, ids, _| {
        for &id in ids {
            game.translate(id, (vec2(40.0, 0.0) - game.position(id).unwrap()).normalize_or_zero());
        }
    });
    assert!(ids.iter().any(|&id| game.position(id).unwrap().y < -30.0));
}

#[test]
fn a_polygon_with_nearly_straight_corners_rolls_on() {
    let set_up =
        |game: &mut GameManager| {
            floor(game);
            let corners = [(-30.0, 0.0), (-10.0, 0.3), (10.0, 0.3), (30.0, 0.0), (5.0, -20.0)]
                .map(Vec2::from);
            let body = Body::dynamic().spin(2.0);
            vec![game.spawn(
                Object::at(vec2(0.0, -30.0)).collider(Collider::polygon(corners)).body(body),
            )]
        };
    assert!(!play_beside_reloads(90, 4, set_up, |_, _, _| {}).2.is_empty());
}

#[test]
fn a_tilemap_that_is_set_again_keeps_its_colliders_and_contacts() {
    let row = |game: &mut GameManager, length| {
        let sheet = game.load_grid("terrain.png", Grid::new(8, 8)).unwrap();
        let tileset = game.tileset(sheet).collider([0], Collider::cell());
        let mut map = Tilemap::new(tileset, Tiling::rectangular(vec2(8.0, 8.0)));
        (0..length).for_each(|x| map.set(ivec2(x, 0), Tile::new(0)));
        map
    };
    let set_up = |game: &mut GameManager| {
        let map = row(game, 70);
        vec![game.spawn(Object::new().tilemap(map)), crate_at(game, vec2(20.0, -8.0))]
    };
    let (.., events) = play_beside_reloads(40, 3, set_up, |game, ids, step| {
        let map = row(game, 40 + step as i32);
        game.set_tilemap(ids[0], map);
    });
    assert_eq!(events.iter().map(|event| event.began).collect::<Vec<_>>(), [true]);
}

/// It walks in every update that it gets, and lifts a balloon.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Walker(ObjectId);

impl Behaviour for Walker {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        game.move_and_slide(me, vec2(120.0, 50.0));
        game.apply_force(self.0, vec2(0.0, -980.0));
    }
}

#[test]
fn far_movers_keep_their_turns_and_their_forces() {
    let format = || SaveFormat::new("").behaviour::<Walker>("walker");
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_in(folder.path());
    game.set_save_format(format());
    floor(&mut game);
    let hero = game.spawn(Object::new());
    game.set_activator(hero, Activator::new(50.0, 400.0));
    game.spawn(Object::at(vec2(250.0, -18.0)).collider(Collider::rect(vec2(2.0, 30.0)).sensor()));
    let walker = |index: u8| {
        let balloon = crate_at(&mut game, vec2(f32::from(index) * 40.0, -300.0));
        let walker =
            Object::at(vec2(f32::from(index) * 30.0 + 20.0, -6.0)).collider(Collider::circle(5.0));
        game.spawn(walker.sleepy().behaviour(Walker(balloon)))
    };
    let walkers: Vec<_> = (0..5).map(walker).collect();
    let (mut twin, mut crossings) = (game_in(folder.path()), 0);
    twin.set_save_format(format());
    for step in 0..260 {
        if step % 37 == 0 {
            game.save_world("slot").unwrap();
            twin.load_world("slot").unwrap();
        }
        game.step();
        twin.step();
        assert_eq!(
            (game.state_hash(), game.contact_events()),
            (twin.state_hash(), twin.contact_events()),
            "{step}"
        );
        crossings +=
            twin.contact_events().iter().filter(|event| event.sensor && event.began).count();
    }
    assert_eq!(crossings, 5);
    assert_eq!(twin.activity(walkers[4]), Some(Activity::Dormant));
}

#[test]
fn ids_go_on_from_the_save_and_not_from_the_abandoned_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_in(folder.path());
    let ids = [(); 5].map(|()| game.spawn(Object::new()));
    [3, 0, 4].into_iter().for_each(|index| game.destroy(ids[index]));
    game.save_world("slot").unwrap();
    let next = [(); 4].map(|()| game.spawn(Object::new()));
    game.load_world("slot").unwrap();
    assert_eq!([(); 4].map(|()| game.spawn(Object::new())), next);
}

#[test]
#[cfg(feature = "app")]
fn the_picture_goes_on_as_it_was() {
    use quadrille::{Graphics, PrepareMode, Runner};

    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let app = App::new("Picture")
            .graphics(Graphics::Null)
            .size(320, 200)
            .save_place(SavePlace::Folder(folder.path().into()));
        let mut runner = app.start(|_| Ok(|_: &mut GameManager| Ok(()))).unwrap();
        runner.game_mut().edit_settings(|settings| settings.prepare = PrepareMode::Inline);
        runner
    };
    let picture = |runner: &mut Runner| {
        runner.advance(std::time::Duration::ZERO).and_then(|()| runner.drain()).unwrap();
        runner.draw_hash()
    };
    let (mut runner, mut twin) = (start(), start());
    let game = runner.game_mut();
    let sparks = Emitter::new().rate(90.0).burst(20).speed(10.0..60.0);
    let comet =
        Object::new().sprite(Sprite::new(Texture::WHITE).size(vec2(9.0, 3.0))).emitter(sparks);
    game.spawn(comet.body(Body::kinematic().velocity(vec2(70.0, 9.0)).spin(3.0)));
    game.shake(9.0, 2.0);
    (0..30).for_each(|_| game.step());
    game.canvas().screen().polygon(&[Vec2::ZERO, vec2(9.0, 0.0), vec2(0.0, 9.0)], Color::RED);
    game.save_world("slot").unwrap();
    twin.game_mut().load_world("slot").unwrap();
    for step in 0..70 {
        assert_eq!(picture(&mut runner), picture(&mut twin), "in step {step}");
        runner.game_mut().step();
        twin.game_mut().step();
    }
}

#[test]
fn the_hash_sees_parents_activity_colliders_gravity_joints_and_sleep() {
    let changes: [fn(&mut GameManager, [ObjectId; 2]); 8] = [
        |_, _| {},
        |game, [a, b]| game.set_parent(a, Some(b)).unwrap(),
        |game, [a, _]| game.set_sleepy(a, true),
        |game, [a, _]| game.set_activator(a, Activator::new(1.0, 2.0)),
        |game, [a, _]| game.set_collider(game.colliders(a)[0], Collider::rect(vec2(16.0, 17.0))),
        |game, _| game.set_gravity(Vec2::X),
        |game, [a, b]| _ = game.add_joint(a, b, Joint::hinge(Vec2::ZERO)),
        |game, [a, _]| game.wake(a),
    ];
    let hashes = changes.map(|change| {
        let mut game = GameManager::new();
        floor(&mut game);
        let ids = [0.0, 50.0].map(|x| crate_at(&mut game, vec2(x, -8.0)));
        (0..60).for_each(|_| game.step());
        change(&mut game, ids);
        game.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
}

#[test]
fn an_object_keeps_its_size_when_its_image_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let with_image = |side| {
        let mut game = game_in(folder.path());
        let texture = game.add_texture(Image::from_fn(side, side, |_, _| Color::RED)).unwrap();
        game.name_asset("hero", texture);
        (game, texture)
    };
    let (mut game, texture) = with_image(32);
    let whole = game.spawn(Object::new().sprite(texture));
    let part =
        game.spawn(Object::new().sprite(Sprite::new(texture).frame(Frame::new(16, 16, 10, 12))));
    game.save_world("slot").unwrap();
    for (side, sizes) in [(32, [None; 2]), (8, [Some(vec2(32.0, 32.0)), None])] {
        let (mut patched, _) = with_image(side);
        patched.load_world("slot").unwrap();
        assert_eq!([whole, part].map(|id| patched.sprite(id).unwrap().size), sizes);
        assert_eq!(patched.sprite(part).unwrap().frame, Some(Frame::new(16, 16, 10, 12)));
    }
}
