//! Aseprite's tags and slices, and its limits. Its pixels are under `drawing`.

use quadrille::prelude::*;

use super::Folder;
use super::samples::{self, Ase, Layer};

#[test]
fn tags_become_clips() {
    let folder = samples::all();
    let mut game = folder.game();
    let sheet = game.load_sheet("hero.aseprite").unwrap();
    let clips = &game.sheet_info(sheet).unwrap().clips;
    let found: Vec<_> = clips
        .iter()
        .map(|(name, clip)| (name.as_str(), clip.frames().collect::<Vec<_>>(), clip.repeats()))
        .collect();
    let [a, b, c] = [(0, 0.1), (1, 0.2), (2, 0.3)];
    assert_eq!(
        found,
        [
            ("walk", vec![a, b, c], Repeat::Loop),
            ("back", vec![c, b, a], Repeat::Loop),
            ("sway", vec![a, b, c], Repeat::PingPong),
            ("nod", vec![b, a, b, a], Repeat::Once),
        ]
    );
    let hero = game.spawn(Object::new().animation(game.clip(sheet, "walk").unwrap()));
    game.seek_animation(hero, 0.35);
    assert_eq!(game.animation(hero).unwrap().frame, 2);
}

#[test]
fn slices_give_pivots_and_nine_slices() {
    let folder = samples::all();
    let mut game = folder.game();
    let sheet = game.load_sheet("hero.aseprite").unwrap();
    let feet = Sprite::new(game.frames(sheet)[0])
        .frame(Frame::new(1, 1, 3, 3))
        .pivot(vec2(1.0 / 3.0, 1.0));
    assert_eq!(game.slice(sheet, "feet").unwrap(), feet);
    assert_eq!(game.nine_slice(sheet, "feet").unwrap(), NineSlice::new(feet, 1));
    assert!(game.slice(sheet, "hands").unwrap_err().to_string().contains(r#"it has ["feet"]"#));
    let hero = game.spawn(Object::new().animation(game.clip(sheet, "walk").unwrap()));
    assert_eq!(
        [game.sprite(hero).unwrap().pivot, game.frame(sheet, "2").unwrap().pivot],
        [vec2(0.5, 1.0); 2]
    );
}

#[test]
fn frames_take_only_what_their_cels_cover_and_equal_ones_share_it() {
    let folder = Folder::empty();
    let file =
        Ase::new(4000, 4000, 16).layer(Layer::default()).cel(0, [9, 9], [2, 1], &[9, 255, 9, 255]);
    folder.put("a.ASE", (0..99).fold(file, |file, x| file.frame(50).link(0, [x, 0], 0)).bytes());
    let mut game = folder.game();
    let sheet = game.load_sheet("a.ASE").unwrap();
    assert_eq!(
        (game.frames(sheet).len(), game.texture_size(game.frames(sheet)[99])),
        (100, Some(Vec2::splat(4000.0)))
    );
    assert_eq!(game.atlas_stats().pixels, 1 + 2);
    assert!(game.clip(sheet, "all").is_ok());
}

#[test]
fn a_broken_file_names_the_frame_and_the_cause() {
    let (folder, one) = (Folder::empty(), || Ase::new(4, 4, 32).layer(Layer::default()));
    let deep = (0..70).fold(Ase::new(4, 4, 32), |file, level| {
        file.layer(Layer { kind: 1, level, ..Layer::default() })
    });
    let huge = (0..20).fold(Ase::new(8192, 8192, 8).layer(Layer::default()), |file, _| {
        file.cel(0, [0, 0], [8192, 8192], &[0]).frame(1)
    });
    let whole = samples::hero().bytes();
    for (bytes, words) in [
        (Vec::new(), &["empty"][..]),
        (b"not what its name says".into(), &["not an Aseprite file"]),
        (whole[..whole.len() - 20].into(), &["frame 1", "cut short at byte"]),
        (
            one().frame(1).cel(0, [0, 0], [2, 2], &[0; 15]).bytes(),
            &["frame 1", "layer \"a\"", "too few pixels"],
        ),
        (one().cel(3, [0, 0], [1, 1], &[0; 4]).bytes(), &["no layer 3"]),
        (one().link(0, [0, 0], 0).bytes(), &["linked to frame 0"]),
        (one().layer(Layer { mode: 40, ..Layer::default() }).bytes(), &["blend mode 40"]),
        (one().frame(1).tags(&[("long", 0, 1, 0, 65_535)]).bytes(), &["\"long\"", "limit"]),
        (Ase::new(20_000, 4, 32).bytes(), &["20000x4", "limit"]),
        (one().cel(0, [0, 0], [65_535, 65_535], &[0]).bytes(), &["limit"]),
        (deep.bytes(), &["64 groups"]),
        (huge.bytes(), &["limit", "all cels"]),
    ] {
        folder.put("a.aseprite", bytes).refuses("a.aseprite", words);
    }
}
