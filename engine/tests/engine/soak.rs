//! A long run with churn, reloads and the profiler on must not grow. `SOAK_FRAMES` sets its length.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use quadrille::prelude::*;
use quadrille::{Graphics, Runner};

use crate::files::{png, samples};
use crate::subprocess::{folder_given, this_test_again};

/// In KiB.
fn resident() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

/// Makes some of everything that ends by itself, around a camera that never comes back.
fn churn(game: &mut GameManager, sheet: Sheet, sound: Sound) -> Result {
    let (step, middle) = (game.steps(), Vec2::X * game.time() * 30.0);
    let (clip, texture) =
        (game.add_clip(sheet, "all", Animation::new(0..2))?, game.load_texture("changing.png")?);
    game.set_camera(Camera::at(middle));
    let near =
        |game: &mut GameManager| Object::at(middle + game.rng().direction() * 60.0).lifetime(0.5);
    let mind = Tree::sequence([Tree::wait(0.1), Tree::idle()]);
    let objects = [
        near(game)
            .sprite(texture)
            .tween(Tween::move_by(Vec2::ONE, 9.0))
            .child(Object::new().animation(clip)),
        near(game).collider(Collider::circle(6.0)).body(Body::dynamic()).light(Light::new(40.0)),
        near(game).text(Text::new(step).size(10.0 + (step % 9) as f32)).with(vec![step; 20]),
        near(game).tree(mind).sight(Sight::new(40.0, Layers::ALL)).sleepy(),
        near(game).activator(Activator::new(20.0, 40.0)).emitter(Emitter::new().rate(30.0)),
    ];
    let [.., last] = objects.map(|object| game.spawn(object));
    game.play_on(sound, last);
    game.after(0.2, move |game| game.send(step));
    // Long enough to fill the cache of layouts within 3,000 frames.
    game.canvas().screen().text(Vec2::ZERO, Text::new(format!("step {step:<200}")));
    Ok(())
}

fn reload(runner: &mut Runner, folder: &Path, round: u32) {
    let (game, side) = (runner.game_mut(), 16 + round % 5 * 8);
    fs::write(folder.join("changing.png"), png(side, side, |_, _| Color::hex(round))).unwrap();
    for file in ["changing.png", "maps/cave.tmx"] {
        game.reload(file).unwrap();
    }
    let passing = game.add_texture(Image::from_fn(side, 300, |_, _| Color::RED)).unwrap();
    game.unload(passing);
    match game.scene_count() {
        1 if round.is_multiple_of(10) => game.push_overlay(|_| Ok(crate::support::idle)),
        1 => {}
        _ => game.pop_scene(),
    }
}

/// The scopes at the top of each thread.
fn named_scopes(view: &puffin::FrameView) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    for frame in view.latest_frames(10) {
        for stream in frame.unpacked().unwrap().thread_streams.values() {
            let scopes = puffin::Reader::from_start(&stream.stream);
            let details = scopes
                .map(|scope| view.scope_collection().fetch_by_id(&scope.unwrap().id).unwrap());
            seen.extend(details.map(|details| details.name().to_string()));
        }
    }
    seen
}

fn soak(frames: u32) {
    let files = samples::all();
    let (source, folder) = (files.source(), files.path());
    files.put("changing.png", png(8, 8, |_, _| Color::RED));
    files.put("zap.wav", include_bytes!("../../assets/zap.wav"));
    let app = App::new("Soak").graphics(Graphics::Null).save_place(SavePlace::Memory);
    let runner = app.start(|game| {
        game.set_asset_source(source);
        game.set_ambient(Color::BLACK);
        game.load_map("maps/cave.tmx").and_then(|map| game.spawn_map(map))?;
        let (sheet, sound) = (crate::support::four_colors(game), game.load_sound("zap.wav")?);
        Ok(move |game: &mut GameManager| churn(game, sheet, sound))
    });
    let (mut runner, mut profiler, mut sizes) = (runner.unwrap(), None, Vec::new());
    for frame in 1..=frames {
        // It was on once, so the scopes' names have gone by. This view is what the profiler's window holds.
        puffin::set_scopes_on(!(10..600).contains(&frame));
        if frame == 600 {
            profiler = Some(puffin::GlobalFrameView::default());
        }
        if frame % 50 == 0 {
            reload(&mut runner, folder, frame / 50);
        }
        runner.step().unwrap();
        sizes.extend((frame % (frames / 10) == 0).then(resident));
    }
    let scopes = named_scopes(&profiler.unwrap().lock());
    assert!(scopes.contains("frame") && scopes.contains("prepare"), "{scopes:?}");
    println!("KiB resident after each tenth of {frames} frames: {sizes:?}");
    // The profiler keeps its last thousand frames, and its slowest.
    assert!(sizes[9] < sizes[4] + 2048);
}

#[test]
fn memory_stays_level() {
    if folder_given().is_some() {
        return soak(std::env::var("SOAK_FRAMES").map_or(8000, |text| text.parse().unwrap()));
    }
    let folder = tempfile::tempdir().unwrap();
    let output = this_test_again(folder.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("KiB resident"), "{output:?}");
    println!("{said}");
}
