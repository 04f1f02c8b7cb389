//! The JSON of Aseprite and TexturePacker.

use quadrille::prelude::*;

use super::samples;

fn names(game: &GameManager, sheet: Sheet) -> Vec<String> {
    game.sheet_info(sheet).unwrap().frames.iter().map(|frame| frame.name.clone()).collect()
}

#[test]
fn packs_that_name_each_other_are_one_sheet_in_the_files_order() {
    let folder = samples::all();
    let mut game = folder.game();
    let [first, second] =
        ["art/pack.json", "art/more.json"].map(|name| game.load_sheet(name).unwrap());
    assert_eq!(names(&game, first), ["zebra", "turned", "panel"]);
    assert_eq!(names(&game, second), ["panel", "zebra", "turned"]);
    assert_eq!(game.atlas_stats().images, 2);
    let turned = game.frame(first, "turned").unwrap();
    assert_eq!(
        (game.texture_size(turned.texture), turned.pivot),
        (Some(vec2(6.0, 8.0)), vec2(0.5, 1.0))
    );
    let panel = game.slice(first, "panel").unwrap();
    assert_eq!(
        game.nine_slice(first, "panel").unwrap(),
        NineSlice::new(panel, 1).borders(1, 1, 1, 2)
    );
}

#[test]
fn only_a_trimmed_frames_own_pixels_are_picked() {
    let folder = samples::all();
    let mut game = folder.game();
    let sheet = game.load_sheet("art/pack.json").unwrap();
    let id =
        game.spawn(Object::new().sprite(game.frame(sheet, "turned").unwrap().pivot(Vec2::ZERO)));
    let picked = |x, y| game.pick(game.world_to_screen(vec2(x, y)));
    assert_eq!(
        [picked(1.5, 2.5), picked(2.5, 7.5), picked(0.5, 2.5), picked(3.5, 7.5)],
        [Some(id), Some(id), None, None]
    );
}

#[test]
fn aseprites_json_has_tags_slices_and_maybe_the_artists_own_path() {
    let folder = samples::all();
    folder.put(
        "art/a.json",
        r#"{"frames": [
            {"filename": "a 0", "frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 250},
            {"filename": "a 1", "frame": {"x": 4, "y": 0, "w": 4, "h": 4}, "duration": 50}],
          "meta": {"image": "C:\\Users\\Zoë\\rocks.png",
            "frameTags": [{"name": "twice", "from": 0, "to": 1, "direction": "reverse", "repeat": "2"}],
            "slices": [{"name": "foot", "keys": [{"frame": 1, "bounds": {"x": 1, "y": 1, "w": 2, "h": 2}, "pivot": {"x": 0, "y": 2}}]}]}}"#,
    );
    let mut game = folder.game();
    let sheet = game.load_sheet("art/a.json").unwrap();
    let info = game.sheet_info(sheet).unwrap();
    assert_eq!(
        info.clips[0].1,
        Animation::timed([(1, 0.05), (0, 0.25), (1, 0.05), (0, 0.25)]).repeat(Repeat::Once)
    );
    assert_eq!([info.frames[0].pivot, info.frames[1].pivot], [None, Some(vec2(0.25, 0.75))]);
    assert_eq!(
        (info.slices[0].at(0), info.slices[0].at(1).unwrap().area),
        (None, Rect::new(1.0, 1.0, 2.0, 2.0))
    );
}

#[test]
fn phasers_multipack_lists_its_images() {
    let folder = samples::all();
    let page = |name| {
        format!(
            r#"{{"image": "art/rocks.png", "frames": [{{"filename": "{name}", "frame": {{"x": 0, "y": 0, "w": 4, "h": 4}}}}]}}"#
        )
    };
    let mut game = folder
        .put("a.json", format!(r#"{{"textures": [{}, {}]}}"#, page("one"), page("two")))
        .game();
    let sheet = game.load_sheet("a.json").unwrap();
    assert_eq!(names(&game, sheet), ["one", "two"]);
}

#[test]
fn a_broken_sheet_names_the_place_and_the_cause() {
    for (file, old, new, words) in [
        (
            "art/pack.json",
            r#""x": 0, "y": 4"#,
            r#""x": 3, "y": 4"#,
            &["\"turned\" lies outside its 8x8 image"][..],
        ),
        ("art/pack.json", r#""w": 4"#, r#""w": "four""#, &["line 2", "\"four\""]),
        ("art/pack.json", r#""w": 6"#, r#""w": 99999"#, &["\"turned\"", "16384"]),
        ("art/pack.json", r#"["zebra""#, r#"["horse""#, &["\"grow\"", "\"horse\""]),
        ("art/pack.json", "more.json", "less.json", &["less.json", "no such file"]),
        ("art/more.json", "rocks.png", "sand.png", &["its image", "sand.png", "no such file"]),
        ("art/more.json", "]\x20}\n}", "]", &["more.json", "cut short", "line 5"]),
    ] {
        samples::all().edit(file, old, new).refuses("art/pack.json", words);
    }
}

#[test]
fn a_hash_with_sorted_keys_keeps_aseprites_order_and_a_tag_without_frames_is_left_out() {
    let frames = [0, 1, 10, 2].map(|number| {
        format!(
            r#""a {number}.ase": {{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}, "duration": 9}}"#
        )
    });
    let meta = r#""meta": {"image": "art/rocks.png", "frameTags": [{"name": "lost", "from": 20, "to": 21}]}"#;
    let folder = samples::all();
    let mut game =
        folder.put("a.json", format!(r#"{{"frames": {{{}}}, {meta}}}"#, frames.join(","))).game();
    let said = crate::support::warnings(|| _ = game.load_sheet("a.json"));
    let sheet = game.load_sheet("a.json").unwrap();
    assert_eq!(names(&game, sheet), ["a 0.ase", "a 1.ase", "a 2.ase", "a 10.ase"]);
    assert!(said[0].contains("\"lost\"") && game.clip(sheet, "lost").is_err());
}
