//! Saves that are written while the game goes on.

use std::path::Path;

use quadrille::prelude::*;
use tempfile::tempdir;

use crate::support::run;

fn game_in(folder: &Path) -> GameManager {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Folder(folder.into()));
    game
}

fn hash_of_save(folder: &Path) -> u64 {
    let mut game = game_in(folder);
    assert!(game.load_world("slot").unwrap());
    game.state_hash()
}

#[test]
fn the_save_is_of_its_own_step_and_its_result_comes_after_a_set_count_of_steps() {
    let folder = tempdir().unwrap();
    let mut game = game_in(folder.path());
    for number in 0..1000 {
        game.spawn(
            Object::at(Vec2::X * 20.0 * number as f32)
                .collider(Collider::circle(4.0))
                .body(Body::dynamic()),
        );
    }
    for _ in 0..2 {
        game.save_world_after_step("slot");
        game.step();
        let hash = game.state_hash();
        run(&mut game, 16);
        assert!(game.take_save_result().is_none());
        game.step();
        assert!(matches!(game.take_save_result(), Some(Ok(()))));
        assert_eq!(hash_of_save(folder.path()), hash);
    }
}

#[test]
fn a_game_that_ends_at_once_or_unloads_an_image_still_has_its_save() {
    for unloads in [false, true] {
        let folder = tempdir().unwrap();
        let with_image = || {
            let mut game = game_in(folder.path());
            let texture = game.add_texture(Image::from_fn(2, 2, |_, _| Color::RED)).unwrap();
            game.name_asset("dot", texture);
            (game, texture)
        };
        let (mut game, texture) = with_image();
        let id = game.spawn(Object::new().sprite(texture));
        game.save_world_after_step("slot");
        game.step();
        if unloads {
            game.unload(texture);
        }
        drop(game);
        let (mut game, texture) = with_image();
        assert!(game.load_world("slot").unwrap());
        assert_eq!(game.sprite(id).unwrap().texture, texture);
    }
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_last_save_alone() {
    #[derive(Clone)]
    struct Unnamed;

    let folder = tempdir().unwrap();
    let mut game = game_in(folder.path());
    game.save_world("slot").unwrap();
    let hash = game.state_hash();
    game.spawn(Object::new().with(Unnamed));
    game.save_world_after_step("slot");
    game.save_world_after_step("no/good");
    run(&mut game, 16);
    for cause in ["Unnamed", "its name must not"] {
        let error = game.take_save_result().unwrap().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(hash_of_save(folder.path()), hash);
}
