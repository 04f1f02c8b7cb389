//! Saves that are loaded after a map's file has changed.

use quadrille::prelude::*;

use super::patches::{format, load, red, start};
use crate::files::{Folder, samples};

const MAP: &str = r#"<map orientation="orthogonal" width="4" height="1" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="rocks" tilewidth="4" tileheight="4"><image source="rocks.png"/></tileset>
<layer name="Ground" width="4" height="1"><data encoding="csv">1,1,1,0</data></layer>
<objectgroup name="Things">
<object id="1" gid="1" x="0" y="20"/>
<object id="2" gid="1" x="10" y="20"/>
<object id="3" gid="1" x="20" y="20"/>
<object id="4" gid="1" x="30" y="20"/>
<object id="5" gid="2" type="Coin" x="40" y="20"/>
<object id="6" gid="2" type="Coin" x="50" y="20"/>
</objectgroup>
</map>"#;

/// Spawns the map, lets `play` change it, and saves.
fn saved_level(
    place: fn(Placement) -> Placement,
    play: impl FnOnce(&mut GameManager, &Level),
) -> (Folder, GameManager, Level) {
    let folder = Folder::empty();
    folder.put("rocks.png", red(8, 8)).put("a.tmx", MAP);
    let mut game = start(&folder, format());
    let map = game.load_map("a.tmx").unwrap();
    let level = game.spawn_map(place(Placement::new(map).solid("Ground"))).unwrap();
    play(&mut game, &level);
    game.save_world("slot").unwrap();
    (folder, game, level)
}

fn ground(game: &GameManager, level: &Level) -> [Option<u32>; 4] {
    [0, 1, 2, 3].map(|x| game.tile(level.layers[0].id, ivec2(x, 0)).map(Tile::index))
}

fn spawned(level: &Level) -> Vec<ObjectId> {
    level.objects.iter().filter_map(|object| object.spawned).collect()
}

#[test]
fn a_level_whose_file_is_the_same_loads_untouched_and_still_reloads() {
    let (folder, mut game, level) = saved_level(
        |same| same,
        |game, level| {
            game.set_tile(level.layers[0].id, ivec2(0, 0), None);
        },
    );
    folder.edit("a.tmx", "\n", "\r\n");
    let (mut loaded, said) = load(&folder, format());
    [&mut game, &mut loaded].into_iter().for_each(GameManager::step);
    assert_eq!((loaded.state_hash(), said.len()), (game.state_hash(), 0));
    assert!(loaded.events::<LevelUpdated>().is_empty());
    assert_eq!(spawned(&loaded.level(level.root).unwrap()), spawned(&level));
    assert!(loaded.level(level.layers[0].id).is_err());

    folder.edit("a.tmx", "1,1,1,0", "2,2,2,2");
    loaded.reload("a.tmx").unwrap();
    loaded.step();
    assert_eq!((ground(&loaded, &level), loaded.events::<LevelUpdated>().len()), ([Some(1); 4], 1));
}

#[test]
fn a_corrected_level_reaches_an_old_save_and_keeps_the_games_cells() {
    let (folder, _, level) = saved_level(
        |same| same,
        |game, level| {
            let layer = level.layers[0].id;
            game.set_tiles(layer, [(ivec2(0, 0), None), (ivec2(1, 0), Some(Tile::new(3)))]);
            game.edit_tilemap(layer, |map| map.tint = Color::BLUE);
        },
    );
    folder.edit("a.tmx", "1,1,1,0", "2,2,0,2").edit(
        "a.tmx",
        r#""Ground""#,
        r#""Ground" visible="0""#,
    );
    let (mut game, said) = load(&folder, format());
    assert_eq!((ground(&game, &level), said.len()), ([None, Some(3), None, Some(1)], 0));
    let map = game.tilemap(level.layers[0].id).unwrap();
    assert_eq!((map.tint, map.visible), (Color::BLUE, false));
    let is_solid = |x| !game.overlapping(vec2(x, 2.0), Filter::SOLID).is_empty();
    assert_eq!([2.0, 6.0, 10.0, 14.0].map(is_solid), [false, true, false, true]);

    // They are still the game's after another save and another patch.
    game.save_world("slot").unwrap();
    folder.edit("a.tmx", "2,2,0,2", "3,3,3,3");
    assert_eq!(ground(&load(&folder, format()).0, &level), [None, Some(3), Some(2), Some(2)]);
}

#[test]
fn the_games_tiles_and_their_colliders_follow_a_tileset_that_is_renumbered() {
    let (folder, _, level) = saved_level(
        |same| same,
        |game, level| {
            game.edit_tilemap(level.layers[0].id, |map| {
                map.set(ivec2(3, 0), Tile::new(2).flip_x());
                map.tileset = map.tileset.clone().collider([2], Collider::circle(20.0));
            });
        },
    );
    let sand = r#"<tileset firstgid="1" name="sand" tilewidth="4" tileheight="4"><image source="sand.png"/></tileset>"#;
    folder.put("sand.png", red(4, 4)).edit("a.tmx", "1,1,1,0", "1,2,2,0");
    folder.edit("a.tmx", r#"<tileset firstgid="1""#, &format!(r#"{sand}<tileset firstgid="2""#));
    let (game, _) = load(&folder, format());
    assert_eq!(ground(&game, &level), [0, 1, 1, 3].map(Some));
    assert_eq!(game.tile(level.layers[0].id, ivec2(3, 0)), Some(Tile::new(3).flip_x()));
    assert_eq!(game.overlapping(vec2(30.0, 2.0), Filter::SOLID), [level.layers[0].id]);
}

#[test]
fn a_patch_changes_only_its_own_objects_and_tells_the_game_of_new_ones() {
    let (folder, _, level) = saved_level(
        |same| same,
        |game, level| {
            let ids = spawned(level);
            game.set_position(ids[0], vec2(-5.0, -5.0));
            [ids[1], ids[4]].into_iter().for_each(|id| game.destroy(id));
        },
    );
    for (old, new) in [
        (r#"x="10""#, r#"x="11""#),
        (r#"x="20""#, r#"x="21""#),
        (r#"<object id="4" gid="1" x="30" y="20"/>"#, ""),
        (
            "</objectgroup>",
            r#"<object id="7" gid="2" type="Coin"/><object id="8" type="Exit"/></objectgroup><objectgroup name="Top"/>"#,
        ),
    ] {
        folder.edit("a.tmx", old, new);
    }
    let (mut game, _) = load(&folder, format());
    game.step();
    let (updates, old) = (game.events::<LevelUpdated>(), spawned(&level));
    let now = game.level(updates[0].root).unwrap();
    let added: Vec<_> = updates[0].added.iter().map(|id| now.find(id).unwrap()).collect();
    let added: Vec<_> = added.iter().map(|new| (&*new.class, new.spawned.is_some())).collect();
    assert_eq!((updates.len(), added), (1, vec![("Coin", true), ("Exit", false)]));

    let alive: Vec<_> = old.iter().map(|&id| game.is_alive(id)).collect();
    assert_eq!(alive, [true, false, false, false, false, true]);
    let xs: Vec<_> = spawned(&now).iter().map(|&id| game.position(id).map(|at| at.x)).collect();
    assert_eq!(xs, [Some(-5.0), None, Some(21.0), None, Some(50.0), Some(0.0)]);
    assert_eq!(
        [0, 5].map(|index| game.sprite(old[index]).unwrap().layer),
        [now.layers[1].sprite_layer; 2]
    );
    assert_eq!(game.object_count(), 1 + 3 + 4);
}

/// The x of each object that an update lists as added and as changed, and the ids of those that it lists as removed.
fn update_of(game: &mut GameManager) -> (Vec<f32>, Vec<f32>, Vec<String>) {
    game.step();
    let updates = game.events::<LevelUpdated>();
    let [update] = &updates[..] else { panic!("there is not one update") };
    let level = game.level(update.root).unwrap();
    let xs = |ids: &[_]| ids.iter().map(|id| level.find(id).unwrap().position.x).collect();
    (
        xs(&update.added),
        xs(&update.changed),
        update.removed.iter().map(|id| id.to_string()).collect(),
    )
}

#[test]
fn a_patch_moves_the_games_objects_unless_the_game_has() {
    let (folder, _, level) = saved_level(
        |same| same,
        |game, level| {
            let ids = spawned(level);
            game.rotate(ids[4], 1.0);
            game.set_position(ids[5], vec2(-5.0, 20.0));
        },
    );
    let coins = [4, 5].map(|index| spawned(&level)[index]);
    let xs = |game: &GameManager| coins.map(|id| game.position(id).unwrap().x);
    folder.edit("a.tmx", r#"x="40""#, r#"x="44" rotation="90""#).edit(
        "a.tmx",
        r#"x="50""#,
        r#"x="55""#,
    );
    let (mut game, _) = load(&folder, format());
    assert_eq!((xs(&game), game.rotation(coins[0])), ([44.0, -5.0], Some(1.0)));
    assert_eq!(update_of(&mut game), (vec![], vec![44.0, 55.0], vec![]));

    // It follows the next patch too, even to another layer.
    game.save_world("slot").unwrap();
    folder.edit("a.tmx", r#"x="44""#, r#"x="46""#);
    folder.edit(
        "a.tmx",
        r#"<object id="5""#,
        r#"</objectgroup><objectgroup name="Top" offsetx="100"><object id="5""#,
    );
    let (game, _) = load(&folder, format());
    assert_eq!(xs(&game), [146.0, -5.0]);
    assert_eq!(game.parent(coins[0]), game.level(level.root).unwrap().layer("Top").ok());
}

#[test]
fn a_patch_removes_the_games_objects_unless_the_game_has_moved_them() {
    let (folder, _, level) =
        saved_level(|same| same, |game, level| game.set_position(spawned(level)[5], Vec2::ZERO));
    let coins = [4, 5].map(|index| spawned(&level)[index]);
    let lines: Vec<_> = MAP.lines().filter(|line| !line.contains("Coin")).collect();
    folder.put("a.tmx", lines.concat());
    let (mut game, _) = load(&folder, format());
    assert_eq!(coins.map(|id| game.is_alive(id)), [false, true]);
    assert_eq!(update_of(&mut game), (vec![], vec![], vec!["5".into(), "6".into()]));

    // The game is told only once, and is never given an object twice.
    game.save_world("slot").unwrap();
    folder.edit("a.tmx", "1,1,1,0", "1,1,1,1");
    assert_eq!(update_of(&mut load(&folder, format()).0), Default::default());
    folder.put("a.tmx", MAP);
    let (mut game, _) = load(&folder, format());
    assert_eq!(update_of(&mut game), (vec![40.0], vec![50.0], vec![]));
    assert_eq!((game.object_count(), game.position(coins[1])), (1 + 2 + 6, Some(Vec2::ZERO)));
}

#[test]
fn the_game_hears_of_any_change_to_an_object_that_it_spawns_itself() {
    let coin = r#"<object id="5" gid="2" type="Coin" x="40" y="20"/>"#;
    for new in [
        coin.replace("Coin", "Gem"),
        coin.replace(r#"gid="2""#, r#"gid="3""#),
        coin.replace("/>", r#" name="Last"/>"#),
        coin.replace("/>", r#" width="9" height="9"/>"#),
        coin.replace(
            "/>",
            r#"><properties><property name="worth" value="2"/></properties></object>"#,
        ),
    ] {
        let (folder, ..) = saved_level(|placement| placement.unspawned("Things"), |_, _| {});
        folder.edit("a.tmx", coin, &new);
        assert_eq!(
            update_of(&mut load(&folder, format()).0),
            (vec![], vec![40.0], vec![]),
            "{new}"
        );
    }
}

#[test]
fn a_patch_that_leaves_the_objects_alone_lists_none() {
    for (file, old, new) in [("world.ldtk", "{", "{ "), ("maps/cave.tmx", "<map", "<map ")] {
        let folder = samples::all();
        let mut game = start(&folder, format());
        let level = game.load_map(file).and_then(|map| game.spawn_map(map)).unwrap();
        assert!(!level.objects.is_empty());
        game.save_world("slot").unwrap();
        folder.edit(file, old, new);
        assert_eq!(update_of(&mut load(&folder, format()).0), Default::default(), "{file}");
    }
}

#[test]
fn an_animated_tile_object_keeps_its_clip_when_a_patch_adds_another_before_it() {
    let tiles = [0, 1].map(|id| {
        format!(
            r#"<tile id="{id}"><animation><frame tileid="{id}" duration="99"/></animation></tile>"#
        )
    });
    let folder = Folder::empty();
    folder.put("rocks.png", red(8, 8)).put("a.tmx", MAP.replace(r#"gid="1" x"#, "x"));
    folder.edit("a.tmx", "</tileset>", &(tiles.concat() + "</tileset>"));
    let mut game = start(&folder, format());
    let level = game.load_map("a.tmx").and_then(|map| game.spawn_map(map)).unwrap();
    game.save_world("slot").unwrap();

    folder.edit("a.tmx", r#"<object id="1""#, r#"<object id="1" gid="1""#);
    let (game, _) = load(&folder, format());
    assert_eq!(game.animation(spawned(&level)[0]).unwrap().frame, 1);
}

#[test]
fn a_level_stays_as_it_was_saved_if_it_asks_to_or_its_placement_no_longer_fits() {
    let saved = [Some(0), Some(0), Some(0), None];
    let (folder, _, level) = saved_level(|placement| placement.follow_patches(false), |_, _| {});
    folder.edit("a.tmx", "1,1,1,0", "2,2,2,2");
    assert_eq!(ground(&load(&folder, format()).0, &level), saved);

    let (folder, _, level) = saved_level(|same| same, |_, _| {});
    folder.edit("a.tmx", "1,1,1,0", "2,2,2,2").edit("a.tmx", "Ground", "Floor");
    let (game, said) = load(&folder, format());
    assert_eq!(ground(&game, &level), saved);
    assert!(said.len() == 1 && said[0].contains(r#"no layer "Ground""#), "{said:?}");
}
