//! Whole frames on the null device, with something still or unseen at two sizes.

use std::time::Duration;

use quadrille::Graphics;
use quadrille::prelude::*;

use crate::{Round, compare, place, timed};

const FRAMES: u32 = 30;

type SetUp = fn(&mut GameManager, usize) -> Result;

const SCENES: [(&str, [usize; 2], SetUp); 3] = [
    ("10,000 and 100,000 texts out of view", [10_000, 100_000], |game, count| {
        (0..count).for_each(|number| {
            _ = game.spawn(Object::at(place(number)).text(format!("Elf {number}")))
        });
        Ok(())
    }),
    ("50 and 500 still lights among 2,000 walls", [50, 500], |game, count| {
        game.set_ambient(Color::BLACK);
        for number in 0..2000 + count {
            let object = Object::at(game.rng().point_in(Rect::new(-640.0, -360.0, 1280.0, 720.0)));
            game.spawn(match number {
                ..2000 => object.collider(Collider::rect(Vec2::splat(8.0))),
                _ => object.light(Light::new(100.0)),
            });
        }
        Ok(())
    }),
    ("a minimap of all of 324x324 cells, and of 1024x1024", [324, 1024], |game, side| {
        let texture = game.add_texture(Image::from_fn(16, 16, |_, _| Color::GREEN))?;
        let (sheet, side) = (game.add_sheet(texture, Grid::new(16, 16))?, side as i32);
        let mut map = Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::splat(16.0)));
        map.extend(
            (0..side * side)
                .map(|cell| (ivec2(cell % side, cell / side) - side / 2, Some(Tile::new(0)))),
        );
        game.spawn(Object::new().tilemap(map));
        let camera = Camera::at(Vec2::ZERO).zoom(180.0 / 16.0 / side as f32);
        game.add_viewport(Viewport::new(Rect::new(0.75, 0.0, 0.25, 0.25)).camera(camera)).map(drop)
    }),
];

/// One sprite moves in the view, so that no frame is the same as the last.
fn frames(count: usize, set_up: SetUp) -> Round {
    let app = App::new("Costs").graphics(Graphics::Null).size(1280, 720);
    let started = app.start(move |game| {
        set_up(game, count)?;
        let hero = game.spawn(Object::new().sprite(Texture::WHITE));
        Ok(move |game: &mut GameManager| {
            game.set_position(hero, direction(game.time()) * 100.0);
            Ok(())
        })
    });
    let mut runner = started.expect("the null device is always there");
    Box::new(move || {
        timed(|| (0..FRAMES).for_each(|_| runner.step().expect("a frame"))) / f64::from(FRAMES)
    })
}

/// The longest of a second's frames, while `count` images of 512x512 load.
fn longest_frame_of_loading(count: usize) -> Round {
    let (folder, mut rng) = (tempfile::tempdir().expect("a folder"), Rng::new(1));
    let files: Vec<_> =
        (0..count).map(|number| folder.path().join(format!("{number}.png"))).collect();
    for file in &files {
        let image =
            Image::from_fn(512, 512, |x, y| Color::rgb(x as u8, y as u8, rng.below(16) as u8));
        image.save_png(file).expect("a file");
    }
    Box::new(move || {
        let (_kept, files) = (&folder, files.clone());
        let started = App::new("Costs")
            .graphics(Graphics::Null)
            .start(|_| Ok(|game: &mut GameManager| game.loading().map(drop)));
        let mut runner = started.expect("the null device is always there");
        runner.step().expect("a frame");
        runner.game_mut().preload(files);
        let frames = (0..60).map(|_| {
            let seconds = timed(|| runner.step().expect("a frame"));
            std::thread::sleep(Duration::from_secs_f64((1.0 / 60.0 - seconds).max(0.0)));
            seconds
        });
        frames.fold(0.0, f64::max)
    })
}

pub(crate) fn run() {
    compare("the longest frame: while 20 images load, and 200", || {
        [20, 200].map(longest_frame_of_loading)
    });
    for (name, counts, set_up) in SCENES {
        compare(&format!("a frame: {name}"), || counts.map(|count| frames(count, set_up)));
    }
}
