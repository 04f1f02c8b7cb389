//! Loading once, preloading, unloading and reloading, and the kinds of error that loading gives.

use std::time::{Duration, Instant};

use quadrille::ErrorKind;
use quadrille::prelude::*;

use super::samples::{self, Ase, Layer};
use super::{Folder, png, rows};
use crate::support::idle;

fn red(width: u32, height: u32) -> Vec<u8> {
    png(width, height, |_, _| Color::RED)
}

fn poll(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn one_image_serves_all_that_name_it_and_goes_with_the_last() {
    let folder = samples::all();
    let mut game = folder.game();
    let texture = game.load_texture("maps/../art/./rocks.png").unwrap();
    let assets =
        ["maps/cave.tmx", "world.ldtk", "art/pack.json"].map(|name| game.load(name).unwrap());
    assert_eq!((game.load("./world.ldtk").unwrap(), game.atlas_stats().images), (assets[1], 2));
    game.unload(texture);
    for asset in assets {
        assert!(game.texture_size(texture).is_some());
        game.unload(asset);
        game.unload(asset);
    }
    assert_eq!((game.texture_size(texture), game.atlas_stats().images), (None, 1));
    assert_ne!(game.load_texture("art/rocks.png").unwrap(), texture);
}

#[test]
fn unloading_makes_room_in_the_atlas() {
    let mut game = GameManager::new();
    for _ in 0..12 {
        let texture = game.add_texture(Image::from_fn(1100, 1100, |_, _| Color::RED)).unwrap();
        game.unload(texture);
    }
    game.unload(Texture::WHITE);
    assert_eq!((game.atlas_stats().pages, game.atlas_stats().pixels), (1, 1));
}

#[test]
fn stale_handles_give_errors_or_nothing() {
    let folder = samples::all();
    let mut game = folder.game();
    let (sheet, map) =
        (game.load_sheet("hero.aseprite").unwrap(), game.load_map("maps/cave.tmx").unwrap());
    let hero = game.spawn(Object::new().animation(game.clip(sheet, "nod").unwrap()));
    game.unload(sheet);
    game.unload(map);
    crate::support::run(&mut game, 60);
    assert!(
        game.frames(sheet).is_empty()
            && game.animation(hero).is_none()
            && game.map_info(map).is_none()
    );
    assert!(game.clip(sheet, "nod").is_err() && game.spawn_map(map).is_err());
    assert_eq!((game.atlas_stats().images, game.pick(game.input().cursor())), (1, None));
}

#[test]
fn embedded_files_refer_to_each_other() {
    static FILES: &[(&str, &[u8])] = &[
        ("levels/island.tmx", include_bytes!("../../../assets/island.tmx")),
        ("levels/terrain.png", include_bytes!("../../../assets/terrain.png")),
        ("levels/Slimes.PNG", include_bytes!("../../../assets/slimes.png")),
    ];
    let mut game = GameManager::new();
    game.set_asset_source(AssetSource::embedded(FILES));
    let map = game.load_map("levels/island.tmx").unwrap();
    assert_eq!(game.spawn_map(map).unwrap().of_class("Slime").count(), 2);
}

#[test]
fn preloading_counts_up_reports_each_failure_once_and_leaves_nothing_to_read() {
    let folder = samples::all();
    let mut names: Vec<_> = (1..=20).map(|side| format!("{side}.png")).collect();
    names.iter().zip(1..).for_each(|(name, side)| _ = folder.put(name, red(side, side)));
    names.splice(5..5, ["gone.png", "maps/cave.tmx", "hero.aseprite", "1.png"].map(String::from));
    let (mut game, mut done, mut errors) = (folder.game(), 0, Vec::new());
    game.preload(&names);
    poll(|| match game.loading() {
        Ok(progress) => {
            assert!(std::mem::replace(&mut done, progress.done) <= done && progress.total == 24);
            progress.is_done()
        }
        Err(error) => {
            errors.push(error.to_string());
            false
        }
    });
    assert!(errors.len() == 1 && errors[0].contains("gone.png"), "{errors:?}");

    let mut in_turn = folder.game();
    let expected: Vec<_> = names.iter().map(|name| in_turn.load(name).ok()).collect();
    drop(folder);
    assert_eq!(names.iter().map(|name| game.load(name).ok()).collect::<Vec<_>>(), expected);
}

#[test]
fn a_preloaded_file_can_be_asked_for_at_once() {
    let folder = samples::all();
    let mut game = folder.game();
    game.preload(["world.ldtk", "art/rocks.png"]);
    let texture = game.load_texture("art/rocks.png").unwrap();
    game.finish_loading().unwrap();
    assert_eq!(
        (game.load_texture("art/rocks.png").unwrap(), game.atlas_stats().images),
        (texture, 2)
    );
    assert_eq!(game.loading().unwrap().share(), 1.0);
}

#[test]
fn a_reloaded_image_resizes_its_sprites_and_sheets_in_every_scene() {
    let folder = Folder::empty();
    let mut game = folder.put("a.png", red(4, 4)).game();
    let texture = game.load_texture("a.png").unwrap();
    let (sheet, id) = (
        game.add_sheet(texture, Grid::new(4, 4)).unwrap(),
        game.spawn(Object::new().sprite(texture)),
    );
    let sky = game.spawn(Object::at(vec2(0.0, 99.0)).tilemap(game.backdrop(texture, true, false)));
    game.push_scene(|_| Ok(idle));
    game.step_with(&mut idle, &Input::default()).unwrap();
    folder.put("a.png", &red(40, 4)[..50]);
    assert!(game.reload("a.png").unwrap_err().to_string().contains("cut short"));
    assert_eq!(game.texture_size(texture), Some(vec2(4.0, 4.0)));
    folder.put("a.png", red(40, 4));
    game.reload("a.png").unwrap();
    game.pop_scene();
    game.step_with(&mut idle, &Input::default()).unwrap();
    assert_eq!((game.frames(sheet).len(), game.atlas_stats().pixels), (10, 161));
    assert_eq!(game.tilemap(sky).unwrap().tiling.cell_size(), vec2(40.0, 4.0));
    assert_eq!(game.objects_in_bounds(Rect::new(19.0, 0.0, 1.0, 1.0)), [id]);
}

#[test]
fn a_reloaded_sheet_keeps_its_handles_by_name() {
    let folder = samples::all();
    let mut game = folder.game();
    let sheet = game.load_sheet("hero.aseprite").unwrap();
    let (walk, own) = (
        game.clip(sheet, "walk").unwrap(),
        game.add_clip(sheet, "own", Animation::new([1])).unwrap(),
    );
    let (first, hero) = (game.frames(sheet)[0], game.spawn(Object::new().animation(walk)));
    let taller = Ase::new(4, 9, 32)
        .layer(Layer::default())
        .tags(&[("new", 0, 0, 0, 0), ("walk", 1, 1, 0, 0)])
        .frame(10);
    folder.put("hero.aseprite", taller.bytes());
    game.reload("hero.aseprite").unwrap();
    assert_eq!(
        (
            game.clip(sheet, "walk").unwrap(),
            game.clip(sheet, "own").unwrap(),
            game.frames(sheet)[0]
        ),
        (walk, own, first)
    );
    assert_eq!(
        (game.animation(hero).unwrap().frame, game.texture_size(first)),
        (1, Some(vec2(4.0, 9.0)))
    );
    assert_eq!(game.atlas_stats().images, 2);
}

#[test]
fn a_reloaded_map_changes_its_tiles_and_scenery_and_leaves_the_games_objects() {
    let folder = samples::all();
    let (mut game, level) = folder.spawn("maps/cave.tmx");
    let (ground, count) = (level.layer("Ground").unwrap(), game.object_count());
    let [lamp, text] = [3, 5].map(|index| level.objects[index].spawned.unwrap());
    folder.edit("maps/cave.tmx", "1,1,3", "1,x,3");
    assert!(game.reload("maps/cave.tmx").unwrap_err().to_string().contains("cell [1, 1]"));
    assert_eq!((rows(&game, ground, 3, 2)[1].clone(), game.is_alive(text)), (vec![0, 0, 2], true));

    folder.edit("maps/cave.tmx", "1,x,3", "3,3,1");
    game.reload("art/rocks.tsx").unwrap();
    assert_eq!(rows(&game, ground, 3, 2)[1], [2, 2, 0]);
    assert_eq!(game.overlapping(vec2(10.0, 6.0), Filter::SOLID), [ground]);
    assert_eq!(
        (game.is_alive(lamp), game.is_alive(text), game.object_count()),
        (true, false, count)
    );
    assert!(game.animation(lamp).is_some());
}

#[test]
fn reloading_a_map_makes_a_new_clip_only_for_an_animation_that_has_changed() {
    let folder = samples::all();
    let (mut game, _) = folder.spawn("maps/cave.tmx");
    let mut lamp_after = |file, from, to| {
        folder.edit(file, from, to);
        game.reload(file).unwrap();
        let level = game.load_map("maps/cave.tmx").and_then(|map| game.spawn_map(map)).unwrap();
        game.animation(level.objects[3].spawned.unwrap()).unwrap().clip
    };
    let first = lamp_after("maps/cave.tmx", "1,1,3", "3,3,1");
    assert_eq!(lamp_after("maps/cave.tmx", "3,3,1", "1,1,3"), first);
    let [quick, slow] = [r#""2" duration="100""#, r#""2" duration="300""#];
    assert_ne!(lamp_after("art/rocks.tsx", quick, slow), first);
    assert_eq!(lamp_after("art/rocks.tsx", slow, quick), first);
}

#[test]
fn a_reload_takes_nothing_from_the_game() {
    let folder = samples::all();
    let (mut game, level) = folder.spawn("maps/cave.tmx");
    let (lamp, sheet) =
        (level.objects[3].spawned.unwrap(), game.load_sheet("art/pack.json").unwrap());
    let [stopped, pivoted] =
        [(); 2].map(|()| game.spawn(Object::new().animation(game.clip(sheet, "grow").unwrap())));
    game.stop_animation(stopped);
    game.edit_sprite(pivoted, |sprite| sprite.pivot = Vec2::ZERO);
    folder.put("art/sand.png", red(8, 8)).edit("art/rocks.tsx", "rocks.png", "sand.png");
    folder.edit("maps/cave.tmx", "Things", "Stuff").edit(
        "maps/cave.tmx",
        "../art/rocks.png",
        "../art/sand.png",
    );
    ["maps/cave.tmx", "art/pack.json"].iter().for_each(|name| game.reload(name).unwrap());
    assert_eq!(game.sprite(pivoted).unwrap().pivot, Vec2::ZERO);
    assert!(game.texture_size(game.sprite(stopped).unwrap().texture).is_some());
    game.unload(sheet);
    assert!(game.texture_size(game.sprite(lamp).unwrap().texture).is_some());
    assert!(game.reload("art/typo.png").is_err());
}

#[cfg(feature = "watch")]
#[test]
fn a_file_that_is_saved_in_halves_or_replaced_is_reloaded_once_it_is_whole() {
    let folder = Folder::empty();
    let mut game = folder.put("a.png", red(4, 4)).game();
    let texture = game.load_texture("a.png").unwrap();
    game.set_hot_reload(true);
    let wait_for = |game: &mut GameManager, fails: bool, width: f32| {
        poll(|| {
            game.reload_saved();
            game.step();
            game.events::<quadrille::Reloaded>().iter().any(|event| event.error.is_some() == fails)
        });
        assert_eq!(game.texture_size(texture).unwrap().x, width);
    };
    folder.put("a.png", &red(8, 8)[..40]);
    wait_for(&mut game, true, 4.0);
    folder.put("a.png", red(8, 8));
    wait_for(&mut game, false, 8.0);
    let rename =
        |from, to| std::fs::rename(folder.0.path().join(from), folder.0.path().join(to)).unwrap();
    rename("a.png", "a.bak");
    wait_for(&mut game, true, 8.0);
    folder.put("a.tmp", red(2, 2));
    rename("a.tmp", "a.png");
    wait_for(&mut game, false, 2.0);
}

/// A BMFont with one character, whose page is the image `page`.
fn bitmap_font(page: &str) -> String {
    format!(
        "common lineHeight=4\npage id=0 file=\"{page}\"\n\
         char id=65 x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=4\n"
    )
}

const SHADER: &str = "fn material(in: Surface) -> vec4f { return in.color; }";

/// A second of silence, in 8-bit mono at 8 kHz.
fn wav() -> Vec<u8> {
    let format = [16, 0x0001_0001, 8000, 8000, 0x0008_0001].map(u32::to_le_bytes).concat();
    let (file_size, data_size) = (8036_u32.to_le_bytes(), 8000_u32.to_le_bytes());
    [b"RIFF", &file_size[..], b"WAVEfmt ", &format, b"data", &data_size, &[128; 8000]].concat()
}

fn one_of_each_kind() -> (Folder, [&'static str; 6]) {
    let folder = samples::all();
    folder.put("a.png", red(4, 4)).put("a.fnt", bitmap_font("a.png"));
    folder.put("a.wgsl", SHADER).put("a.wav", wav());
    (folder, ["a.png", "hero.aseprite", "maps/cave.tmx", "a.wav", "a.fnt", "a.wgsl"])
}

#[test]
fn every_kind_of_file_is_preloaded_and_read_only_once() {
    let (folder, names) = one_of_each_kind();
    let (mut preloading, mut direct) = (folder.game(), folder.game());
    preloading.preload(names);
    poll(|| preloading.loading().unwrap().is_done());
    let expected = names.map(|name| direct.load(name).unwrap());
    drop(folder);
    assert_eq!(names.map(|name| preloading.load(format!("./{name}")).unwrap()), expected);
}

#[test]
fn unloading_gives_new_handles() {
    let (folder, names) = one_of_each_kind();
    let keeps_its_handle = names.map(|name| {
        let mut game = folder.game();
        let first = game.load(name).unwrap();
        game.unload(first);
        game.load(name).unwrap() == first
    });
    assert_eq!(keeps_its_handle, [false; 6]);
}

#[test]
fn only_sounds_and_fonts_cannot_be_reloaded() {
    let (folder, names) = one_of_each_kind();
    let mut game = folder.game();
    let errors = names.map(|name| {
        game.load(name).unwrap();
        game.reload(name).err().map(|error| error.kind())
    });
    let refused = Some(ErrorKind::Invalid);
    assert_eq!(errors, [None, None, None, refused, refused, None]);
}

#[test]
fn a_missing_file_of_any_kind_is_not_found() {
    let folder = Folder::empty();
    for source in [folder.source(), AssetSource::embedded(&[])] {
        let mut game = GameManager::new();
        game.set_asset_source(source);
        for name in ["a.png", "a.aseprite", "a.tmx", "a.wav", "a.ttf", "a.wgsl"] {
            assert_eq!(game.load(name).unwrap_err().kind(), ErrorKind::NotFound, "{name}");
            game.preload([name]);
            assert_eq!(game.finish_loading().unwrap_err().kind(), ErrorKind::NotFound, "{name}");
        }
    }
}

#[test]
fn a_game_can_tell_why_a_file_did_not_load() {
    let mut cases = vec![
        ("empty.png", Vec::new(), ErrorKind::Damaged),
        ("short.png", red(40, 4)[..50].to_vec(), ErrorKind::Damaged),
        ("notes.doc", b"no image".to_vec(), ErrorKind::Unsupported),
        ("wide.png", red(16_385, 1), ErrorKind::TooLarge),
        ("empty.ttf", Vec::new(), ErrorKind::Damaged),
        ("text.ttf", b"this is no font".to_vec(), ErrorKind::Unsupported),
        ("binary.fnt", b"BMF\x03".to_vec(), ErrorKind::Unsupported),
        ("bad.fnt", b"common lineHeight=tall".to_vec(), ErrorKind::Damaged),
        ("long.wgsl", vec![b' '; (1 << 20) + 1], ErrorKind::TooLarge),
    ];
    if cfg!(feature = "app") {
        cases.push(("bad.wgsl", b"fn material(".to_vec(), ErrorKind::Damaged));
    }
    if cfg!(feature = "audio") {
        cases.push(("short.wav", wav()[..4000].to_vec(), ErrorKind::Damaged));
        cases.push(("text.wav", b"this is no sound at all".to_vec(), ErrorKind::Unsupported));
    }
    let folder = Folder::empty();
    for (name, bytes, kind) in cases {
        let error = folder.put(name, bytes).game().load(name).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
    }
}

#[test]
fn a_file_fails_with_the_kind_of_the_image_that_it_refers_to() {
    let folder = samples::all();
    folder.put("a.fnt", bitmap_font("art/rocks.png"));
    let kinds = || {
        let mut game = folder.game();
        ["a.fnt", "maps/cave.tmx", "art/pack.json"].map(|name| game.load(name).unwrap_err().kind())
    };
    folder.put("art/rocks.png", red(16_385, 1));
    assert_eq!(kinds(), [ErrorKind::TooLarge; 3]);
    std::fs::remove_file(folder.path().join("art/rocks.png")).unwrap();
    assert_eq!(kinds(), [ErrorKind::NotFound; 3]);
}

#[test]
fn asking_a_file_for_what_it_lacks_is_not_damage() {
    let folder = samples::all();
    let mut game = folder.game();
    assert_eq!(game.load_sheet("maps/cave.tmx").unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(game.load_map("hero.aseprite").unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(game.load_map_named("world.ldtk", "Moon").unwrap_err().kind(), ErrorKind::NotFound);
    folder.put("maps/cave.tmx", folder.read("hero.aseprite"));
    assert_eq!(game.reload("maps/cave.tmx").unwrap_err().kind(), ErrorKind::Mismatch);
}

#[test]
fn writing_an_image_into_a_missing_folder_is_not_found() {
    let (folder, image) = (Folder::empty(), Image::from_fn(1, 1, |_, _| Color::RED));
    let error = image.save_png(folder.path().join("gone/a.png")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
}

#[test]
fn a_bitmap_font_that_fails_keeps_none_of_its_pages() {
    let folder = Folder::empty();
    let two_pages = bitmap_font("page.png") + "\npage id=1 file=\"missing.png\"\n";
    let mut game = folder.put("page.png", red(8, 8)).put("font.fnt", two_pages).game();
    let before = game.atlas_stats().images;
    assert_eq!(game.load_font("font.fnt").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(game.atlas_stats().images, before);
}

#[test]
fn an_unloaded_image_cannot_be_reloaded() {
    let folder = Folder::empty();
    let mut game = folder.put("hero.png", red(8, 8)).game();
    let texture = game.load_texture("hero.png").unwrap();
    game.reload("hero.png").unwrap();
    game.unload(texture);
    assert_eq!(game.reload("hero.png").unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_material_that_was_saved_and_unloaded_is_loaded_again_by_the_save() {
    let folder = Folder::empty();
    let mut game = folder.put("glow.wgsl", SHADER).game();
    game.set_save_place(SavePlace::Memory);
    let material = game.load_material("glow.wgsl").unwrap();
    game.save("slot", &material).unwrap();
    game.unload(material);
    let loaded = game.load_save("slot").unwrap();
    assert_ne!(loaded, Some(material));
    assert_eq!(loaded, Some(game.load_material("glow.wgsl").unwrap()));
}
