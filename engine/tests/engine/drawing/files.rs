//! The pixels of sheets and maps from files.

use quadrille::prelude::*;
use quadrille::{Graphics, Runner};

use super::{assert_near, at, count, plain, shot, stage};
use crate::files::samples::{self, Ase, Layer};
use crate::files::{Folder, png};

fn gallery(folder: &Folder) -> Runner {
    let mut runner = stage(Graphics::Vulkan, 32, 32);
    runner.game_mut().set_asset_source(folder.source());
    runner.game_mut().set_background(Color::CLEAR);
    runner
}

/// The pixels from the origin on, as the first letters of their colours.
fn letters(picture: &Image, width: i32, height: i32) -> Vec<String> {
    let letter = |x, y| match at(picture, x, y) {
        Color::RED => 'r',
        Color::GREEN => 'g',
        Color::BLUE => 'b',
        Color::WHITE => 'w',
        Color::BLACK => 'k',
        Color::CLEAR => '.',
        _ => '?',
    };
    (0..height).map(|y| (0..width).map(|x| letter(x, y)).collect()).collect()
}

/// Draws Aseprite files, each frame below the last.
fn studio() -> impl FnMut(Ase) -> Image {
    let folder = Folder::empty();
    let mut runner = gallery(&folder);
    move |file| {
        folder.put("a.ase", file.bytes());
        let game = runner.game_mut();
        game.destroy_all();
        let sheet = game.load_sheet("a.ase").unwrap();
        for (frame, y) in game.frames(sheet).to_vec().into_iter().zip(0..) {
            let at = vec2(0.0, y as f32) * game.texture_size(frame).unwrap();
            game.spawn(Object::at(at).sprite(Sprite::new(frame).pivot(Vec2::ZERO)));
        }
        let picture = shot(&mut runner);
        runner.game_mut().unload(sheet);
        picture
    }
}

fn rgba(colors: &[Color]) -> &[u8] {
    bytemuck::cast_slice(colors)
}

#[test]
fn aseprites_layers_stack_by_group_z_index_and_visibility() {
    let (mut draw, plain) = (studio(), Layer::default());
    let layers = [
        plain,
        plain,
        Layer { kind: 1, flags: 0, ..plain },
        Layer { level: 1, ..plain },
        Layer { flags: 65, ..plain },
    ];
    let mut file = layers.into_iter().fold(Ase::new(3, 1, 32), Ase::layer);
    file = file.cel(0, [-1, 0], [3, 1], rgba(&[Color::RED; 3])).cel(
        1,
        [1, 0],
        [9, 1],
        rgba(&[Color::GREEN; 9]),
    );
    file = file
        .cel(3, [0, 0], [1, 1], rgba(&[Color::BLUE]))
        .cel(4, [0, 0], [1, 1], rgba(&[Color::WHITE]))
        .frame(1);
    file.z = 1;
    assert_eq!(
        letters(&draw(file.link(0, [-1, 0], 0).link(1, [1, 0], 0).frame(1)), 4, 3),
        ["rgg.", "rrg.", "...."]
    );

    let group = |flags| {
        let layers = [
            Layer { kind: 1, opacity: 128, ..plain },
            Layer { level: 1, ..plain },
            Layer { level: 1, ..plain },
        ];
        let mut file = layers.into_iter().fold(Ase::new(1, 1, 32), Ase::layer);
        file.flags = flags;
        file.cel(1, [0, 0], [1, 1], rgba(&[Color::RED])).cel(
            2,
            [0, 0],
            [1, 1],
            rgba(&[Color::BLUE]),
        )
    };
    assert_eq!(
        [1, 3].map(|flags| at(&draw(group(flags)), 0, 0)),
        [Color::BLUE, Color::BLUE.with_alpha(0.5)]
    );
}

#[test]
fn aseprites_indexed_grey_and_tilemap_cels() {
    let mut draw = studio();
    let indexed = |flags| {
        let file = Ase::new(2, 1, 8)
            .layer(Layer { flags, ..Layer::default() })
            .palette(&[Color::RED, Color::GREEN]);
        file.cel(0, [0, 0], [2, 1], &[0, 1]).frame(1).palette(&[Color::RED, Color::BLUE]).link(
            0,
            [0, 0],
            0,
        )
    };
    assert_eq!(
        [1, 9].map(|flags| letters(&draw(indexed(flags)), 2, 2)),
        [[".g", ".b"], ["rg", "rb"]]
    );
    let grey = Ase::new(3, 1, 16).layer(Layer::default()).cel(
        0,
        [0, 0],
        [3, 1],
        &[0, 255, 255, 255, 9, 0],
    );
    assert_eq!(letters(&draw(grey), 3, 1), ["kw."]);
    let tiles = [[Color::CLEAR; 4], [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE]];
    let cells = [1, 0, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 77];
    let map = Ase::new(12, 2, 32).layer(Layer { kind: 2, ..Layer::default() }).tilemap(
        0,
        [2, 2],
        rgba(tiles.as_flattened()),
        &cells,
    );
    assert_eq!(letters(&draw(map), 12, 2), ["rg..grbwrb..", "bw..wbrggw.."]);
}

#[test]
fn aseprites_blend_modes_follow_their_formulas() {
    let (mut draw, below, above) = (studio(), Color::rgb(204, 102, 51), Color::rgb(51, 153, 102));
    let expected = [
        [51, 153, 102],
        [41, 61, 20],
        [214, 194, 133],
        [173, 122, 41],
        [51, 102, 51],
        [204, 153, 102],
        [255, 255, 85],
        [0, 0, 0],
        [82, 133, 41],
        [180, 114, 43],
        [153, 51, 51],
        [173, 133, 113],
        [28, 181, 105],
        [178, 110, 76],
        [61, 163, 112],
        [194, 92, 41],
        [255, 255, 153],
        [153, 0, 0],
        [255, 170, 128],
    ];
    for ([r, g, b], mode) in expected.into_iter().zip(0..) {
        let file =
            Ase::new(2, 1, 32).layer(Layer::default()).layer(Layer { mode, ..Layer::default() });
        let picture = draw(file.cel(0, [0, 0], [1, 1], rgba(&[below])).cel(
            1,
            [0, 0],
            [2, 1],
            rgba(&[above; 2]),
        ));
        assert_near(at(&picture, 0, 0), Color::rgb(r, g, b));
        assert_eq!(at(&picture, 1, 0), above, "over nothing, every mode is normal");
    }
}

#[test]
fn a_trimmed_and_turned_frame_is_drawn_upright_and_a_clips_frames_share_their_pivot() {
    let folder = samples::all();
    let mut runner = gallery(&folder);
    let game = runner.game_mut();
    let sheet = game.load_sheet("art/pack.json").unwrap();
    let id = game.spawn(Object::at(vec2(3.0, 8.0)).animation(game.clip(sheet, "grow").unwrap()));
    assert_eq!(letters(&shot(&mut runner), 6, 8)[3..6], ["......", ".krrr.", ".rrrr."]);
    runner.game_mut().seek_animation(id, 0.1);
    let upright = ["......", "......", ".ww...", ".kw...", ".bb...", ".bb...", ".bb...", ".kb..."];
    assert_eq!(letters(&shot(&mut runner), 6, 8), upright);
    runner.game_mut().edit_sprite(id, |sprite| sprite.flip_x = true);
    assert_eq!(letters(&shot(&mut runner), 6, 8)[3], "...wk.");
}

#[test]
fn ldtks_tiles_stack_in_the_files_order_over_the_levels_background() {
    let folder = samples::all();
    let mut runner = gallery(&folder);
    let game = runner.game_mut();
    for map in game.load_maps("world.ldtk").unwrap() {
        _ = game
            .spawn_map(
                Placement::new(map).position(game.map_info(map).unwrap().position - vec2(4.0, 0.0)),
            )
            .unwrap();
    }
    let picture = shot(&mut runner);
    assert_eq!(letters(&picture, 16, 8)[7], "??kgwwww........");
    assert_eq!(letters(&picture, 16, 8)[1], "????????kkgggggg");
    assert_near(at(&picture, -3, 6), Color::rgb(127, 0, 128));
    assert_eq!(at(&picture, 0, 0), Color::hex(0x202040));
}

#[test]
fn tileds_tile_objects_flip_in_place_and_a_colour_key_clears() {
    let folder = samples::all();
    folder.put(
        "a.tmx",
        r#"<map width="1" height="1" tilewidth="4" tileheight="4">
        <tileset firstgid="1" tilewidth="4" tileheight="4"><image source="art/rocks.png" trans="ff0000"/></tileset>
        <objectgroup><object gid="1" y="4"/><object gid="2147483650" x="2" y="4" width="8" height="4"/>
        <object gid="2684354563" x="10" y="4"/></objectgroup></map>"#,
    );
    let mut runner = gallery(&folder);
    let game = runner.game_mut();
    _ = game.load_map("a.tmx").and_then(|map| game.spawn_map(map)).unwrap();
    assert_eq!(letters(&shot(&mut runner), 14, 2), ["k.ggggggkkbbbk", "..ggggggggbbbb"]);
}

#[test]
fn a_sprite_that_a_reload_enlarges_is_drawn_that_frame_and_an_unloaded_one_shows_no_stranger() {
    let folder = Folder::empty();
    let mut runner = gallery(folder.put("a.png", png(4, 4, |_, _| Color::RED)));
    let texture = runner.game_mut().load_texture("a.png").unwrap();
    runner.game_mut().spawn(Object::at(vec2(30.0, 0.0)).sprite(texture));
    assert_eq!(count(&shot(&mut runner), Color::CLEAR), 32 * 32);
    for (width, color, seen) in [
        (40, Color::GREEN, 6),
        (2100, Color::BLUE, 32),
        (2100, Color::RED, 32),
        (40, Color::WHITE, 6),
    ] {
        folder.put("a.png", png(width, 4, |_, _| color));
        runner.game_mut().reload("a.png").unwrap();
        assert_eq!(count(&shot(&mut runner), color), seen * 4);
    }
    runner.game_mut().unload(texture);
    plain(runner.game_mut(), Color::RED, 40, 4);
    assert_eq!(count(&shot(&mut runner), Color::CLEAR), 32 * 32);
}

#[test]
fn a_tile_is_drawn_under_each_of_tileds_eight_flips() {
    let folder = Folder::empty();
    let corners = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];
    folder.put("f.png", png(2, 2, |x, y| corners[(x + 2 * y) as usize]));
    // From the lowest of the three bits: diagonal, which Tiled applies first, vertical and horizontal.
    let gids: Vec<_> = (0..8_u32).map(|flips| (flips << 29 | 1).to_string()).collect();
    let map = format!(
        r#"<map width="8" height="1" tilewidth="2" tileheight="2">
        <tileset firstgid="1" tilewidth="2" tileheight="2" tilecount="1" columns="1"><image source="f.png"/></tileset>
        <layer name="L" width="8" height="1"><data encoding="csv">{}</data></layer></map>"#,
        gids.join(",")
    );
    let mut runner = gallery(folder.put("a.tmx", map));
    let game = runner.game_mut();
    game.load_map("a.tmx").and_then(|map| game.spawn_map(map)).unwrap();
    assert_eq!(letters(&shot(&mut runner), 16, 2), ["rgrbbwgwgrbrwbwg", "bwgwrgrbwbwggrbr"]);
}
