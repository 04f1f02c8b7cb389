//! Following, viewports and picking.

use quadrille::prelude::*;

use crate::support::{assert_within, block, run, warnings};

#[test]
fn a_camera_cuts_to_its_first_target_and_then_lags_as_told() {
    let mut game = GameManager::new();
    let [one, two] = [500.0, 1500.0].map(|x| game.spawn(Object::at(vec2(x, 0.0))));
    game.follow(Follow::new(one).smoothing(0.5).offset(vec2(0.0, -10.0)));
    assert_eq!(game.camera().center, vec2(500.0, -10.0));
    game.follow(Follow::new(two).smoothing(0.5));
    run(&mut game, 30);
    assert_within(game.camera().center.x, 1500.0 - 1000.0 / std::f32::consts::E, 0.1);
    let stopped = game.camera();
    game.destroy(two);
    game.shake(20.0, 1.0);
    run(&mut game, 30);
    assert_eq!(game.camera(), stopped);
}

#[test]
fn a_camera_never_looks_outside_its_bounds_and_centres_those_too_small() {
    let (mut game, level) = (GameManager::new(), Rect::new(0.0, 0.0, 2000.0, 200.0));
    let hero = game.spawn(Object::new());
    game.set_camera(Camera::default().zoom(2.0));
    game.follow(Follow::new(hero).bounds(level).smoothing(0.1));
    assert_eq!(game.camera_bounds(), Rect::new(0.0, -80.0, 640.0, 360.0));
    game.set_position(hero, Vec2::splat(9000.0));
    for _ in 0..120 {
        game.step();
        assert!(game.camera_bounds().max.x <= 2000.0 && game.camera().center.y == 100.0);
    }
    assert_within(game.camera_bounds().max.x, 2000.0, 0.01);
}

#[test]
fn a_camera_stops_at_the_edge_of_the_world_so_that_its_save_loads() {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Memory);
    let edge = vec2(1e12, -1e12);
    let hero = game.spawn(Object::at(edge));
    game.follow(Follow::new(hero).offset(edge));
    for _ in 0..2 {
        game.save_world("far").unwrap();
        game.load_world("far").unwrap();
        assert_eq!(game.camera().center, edge);
        game.step();
    }
}

#[test]
fn picking_finds_the_front_sprite_that_has_a_pixel_there() {
    let mut game = GameManager::new();
    let half = game
        .add_texture(Image::from_fn(20, 20, |x, _| if x < 10 { Color::RED } else { Color::CLEAR }))
        .unwrap();
    let front = game.spawn(Object::new().sprite(Sprite::new(half).depth(1.0)));
    let back = game.spawn(Object::new().sprite(block(Color::BLUE, 40.0)));
    game.spawn(Object::new().sprite(block(Color::BLUE, 40.0).layer(5).visible(false)));
    let label = game.spawn(Object::at(vec2(0.0, 100.0)).text(Text::new("label").centered()));
    let pick = |game: &GameManager, x, y| game.pick(game.world_to_screen(vec2(x, y)));
    game.set_camera(Camera::at(vec2(30.0, 0.0)).zoom(3.0).rotation(0.5));
    assert_eq!([-5.0, 5.0, 25.0].map(|x| pick(&game, x, 0.0)), [Some(front), Some(back), None]);
    assert_eq!([100.0, 114.0].map(|y| pick(&game, 0.0, y)), [Some(label), None]);
    game.edit_sprite(front, |sprite| sprite.flip_x = true);
    assert_eq!([-5.0, 5.0].map(|x| pick(&game, x, 0.0)), [Some(back), Some(front)]);
    assert_eq!(game.pick(Vec2::NAN), None);
}

#[test]
fn picking_follows_parallax_and_viewports() {
    let mut game = GameManager::new();
    let far = game.spawn(Object::at(vec2(1000.0, 0.0)).sprite(block(Color::RED, 8.0).layer(-1)));
    game.set_parallax(-1, Vec2::splat(0.25));
    game.set_camera(Camera::at(vec2(4000.0, 0.0)));
    assert_eq!(game.pick(vec2(640.0, 360.0)), Some(far));
    assert_eq!(game.objects_in_bounds(Rect::new(999.0, 0.0, 1.0, 1.0)), [far]);
    let near = game.spawn(Object::new().sprite(block(Color::RED, 8.0)));
    let corner = game.add_viewport(Viewport::new(Rect::new(0.5, 0.5, 0.5, 0.5))).unwrap();
    assert_eq!(
        [vec2(960.0, 540.0), vec2(641.0, 361.0)].map(|point| game.pick(point)),
        [Some(near), None]
    );
    assert_eq!(
        game.viewport(corner).unwrap().screen_to_world(vec2(970.0, 540.0), vec2(1280.0, 720.0)),
        vec2(10.0, 0.0)
    );
    game.remove_viewport(corner);
    assert_eq!((game.pick(vec2(641.0, 361.0)), game.viewport(corner)), (Some(far), None));
}

#[test]
fn faulty_viewports_are_refused_with_their_cause() {
    let mut game = GameManager::new();
    let hero = game.spawn(Object::new());
    let said = warnings(|| {
        game.follow(Follow::new(hero).dead_zone(Vec2::NAN));
        game.set_parallax(0, Vec2::INFINITY);
        game.step();
    });
    let causes = ["must be finite", "parallax"];
    assert!(
        said.len() == 2 && said.iter().zip(causes).all(|(said, cause)| said.contains(cause)),
        "{said:?}"
    );
    let in_pixels = game.add_viewport(Viewport::new(Rect::new(0.0, 0.0, 640.0, 720.0)));
    assert!(in_pixels.unwrap_err().to_string().contains("shares of the screen"));
    assert_eq!((0..9).filter_map(|_| game.add_viewport(Viewport::default()).ok()).count(), 7);
}

#[test]
fn the_opening_shot_does_not_depend_on_the_order_of_set_up_and_a_teleport_cuts() {
    let mut game = GameManager::new();
    let hero = game.spawn(Object::at(vec2(100.0, 50.0)));
    game.follow(Follow::new(hero).smoothing(0.3).bounds(Rect::new(0.0, 0.0, 9000.0, 1000.0)));
    game.set_resolution(Resolution::new(320, 180));
    assert_eq!(game.camera().center, vec2(160.0, 90.0));
    game.set_camera(Camera::default().zoom(2.0));
    assert_eq!(game.camera().center, vec2(100.0, 50.0));
    game.step();
    game.teleport(hero, vec2(5000.0, 50.0));
    assert_eq!(game.camera().center, vec2(5000.0, 50.0));
}

#[test]
fn picking_goes_by_the_snapped_picture_and_through_a_clear_viewport() {
    let mut game = GameManager::new();
    let id = game.spawn(Object::at(vec2(0.45, 0.0)).sprite(block(Color::RED, 2.0)));
    game.set_camera(Camera::at(vec2(-0.45, 0.0)).zoom(8.0));
    game.set_pixel_snap(true);
    game.add_viewport(Viewport::default().background(Color::CLEAR).sprite_layers(9..=9)).unwrap();
    assert_eq!(
        [631.5, 632.5, 647.5, 648.5].map(|x| game.pick(vec2(x, 360.0))),
        [None, Some(id), Some(id), None]
    );
}
