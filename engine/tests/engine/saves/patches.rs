//! Saves that are loaded after the game's files have changed.

use std::fs;

use quadrille::ErrorKind;
use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use crate::files::{Folder, png, samples};
use crate::support::{run, warnings};

pub(super) fn format() -> SaveFormat {
    SaveFormat::new("Test")
}

/// A new run of the game whose files and saves are in `folder`.
pub(super) fn start(folder: &Folder, format: SaveFormat) -> GameManager {
    let mut game = folder.game();
    game.set_save_place(SavePlace::Folder(folder.path().join("saves")));
    game.set_save_format(format);
    game
}

/// A new run that has loaded the world, and the warnings that it gave.
pub(super) fn load(folder: &Folder, format: SaveFormat) -> (GameManager, Vec<String>) {
    let mut game = start(folder, format);
    let said = warnings(|| assert!(game.load_world("slot").unwrap()));
    (game, said)
}

fn rename(folder: &Folder, old: &str, new: &str) {
    fs::rename(folder.path().join(old), folder.path().join(new)).unwrap();
}

pub(super) fn red(width: u32, height: u32) -> Vec<u8> {
    png(width, height, |_, _| Color::RED)
}

/// One asset of each kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Kit {
    image: Texture,
    grid: Sheet,
    cell: Texture,
    hop: Clip,
    pack: Sheet,
    frame: Texture,
    grow: Clip,
    fonts: [Font; 1],
    sound: Sound,
    material: Material,
    map: Map,
}

impl Kit {
    fn files() -> Folder {
        let folder = samples::all();
        folder
            .put("art/hero.png", red(24, 10))
            .put("art/glow.wgsl", "fn material(in: Surface) -> vec4f { return in.tint; }");
        folder.put("art/pixel.fnt", include_bytes!("../../../assets/pixel.fnt"));
        folder.put("art/pixel.png", include_bytes!("../../../assets/pixel.png"));
        folder.put("art/zap.wav", include_bytes!("../../../assets/zap.wav"));
        folder
    }

    fn load(game: &mut GameManager, art: &str) -> Self {
        let path = |file: &str| format!("{art}/{file}");
        let grid = game.load_grid(path("hero.png"), Grid::new(8, 10)).unwrap();
        let pack = game.load_sheet(path("pack.json")).unwrap();
        let hop = Animation::new(0..3).fps(7.0).repeat(Repeat::Once);
        Self {
            image: game.load_texture(path("hero.png")).unwrap(),
            grid,
            cell: game.frames(grid)[2],
            hop: game.add_clip(grid, "hop", hop).unwrap(),
            pack,
            frame: game.frames(pack)[1],
            grow: game.clip(pack, "grow").unwrap(),
            fonts: [game.load_font(path("pixel.fnt")).unwrap()],
            sound: game.load_sound(path("zap.wav")).unwrap(),
            material: game.load_material(path("glow.wgsl")).unwrap(),
            map: game.load_map("world.ldtk").or_else(|_| game.load_map("maps/cave.tmx")).unwrap(),
        }
    }

    fn measure(&self, game: &GameManager) -> impl PartialEq + std::fmt::Debug + use<> {
        let sizes = [self.image, self.cell, self.frame].map(|texture| game.texture_size(texture));
        let counts = [self.grid, self.pack].map(|sheet| game.frames(sheet).len());
        let members = [
            game.frames(self.grid)[2] == self.cell,
            game.frames(self.pack)[1] == self.frame,
            game.clip(self.grid, "hop").ok() == Some(self.hop),
            game.clip(self.pack, "grow").ok() == Some(self.grow),
        ];
        (sizes, counts, members, game.sound_length(self.sound))
    }
}

#[test]
fn every_kind_of_asset_has_a_stand_in_and_is_itself_again_once_its_file_is_back() {
    let folder = Kit::files();
    let mut game = start(&folder, format());
    let kit = Kit::load(&mut game, "art");
    game.save("kit", &kit).unwrap();

    rename(&folder, "art", "away");
    let mut patched = start(&folder, format());
    let mut loads = Vec::new();
    let said = warnings(|| {
        loads.extend([(); 2].map(|()| patched.load_save::<Kit>("kit").unwrap().unwrap()))
    });
    assert_eq!(said.len(), 6, "one for each file: {said:#?}");
    assert!(said[0].contains("art/hero.png") && said[0].contains("renamed_asset"), "{said:?}");
    assert_eq!(loads[0], loads[1]);
    assert_eq!(loads[0].measure(&patched), kit.measure(&game));
    assert!(patched.spawn_map(loads[0].map).unwrap_err().to_string().contains("its file is gone"));
    patched.save("kit", &loads[0]).unwrap();

    rename(&folder, "away", "art");
    let mut mended = start(&folder, format());
    let loaded = mended.load_save::<Kit>("kit").unwrap().unwrap();
    assert_eq!(loaded, Kit::load(&mut mended, "art"));
}

#[test]
fn objects_whose_files_are_gone_play_on_as_they_would_have() {
    let folder = Kit::files();
    let mut game = start(&folder, format());
    let kit = Kit::load(&mut game, "art");
    let map = game.load_map("maps/cave.tmx").unwrap();
    let ground = game.spawn_map(map).unwrap().layer("Ground").unwrap();
    let ids = [
        Object::new().sprite(kit.image).material(kit.material, [1.0; 4]),
        Object::new().sprite(Sprite::new(kit.image).frame(Frame::new(16, 2, 8, 8))),
        Object::new().animation(kit.hop),
        Object::new().animation(kit.grow),
    ]
    .map(|object| game.spawn(object));
    let label = game.spawn(Object::new().text(Text::new("Hi").font(kit.fonts[0])));
    run(&mut game, 5);
    game.save_world("slot").unwrap();

    rename(&folder, "art", "away");
    let (mut patched, _) = load(&folder, format());
    assert_eq!(patched.text(label).unwrap().string, "Hi");
    let describe = |game: &GameManager| {
        let looks = ids.map(|id| {
            let sprite = game.sprite(id).unwrap();
            let state = game.animation(id).map(|state| (state.frame, state.finished));
            (game.texture_size(sprite.texture), sprite.frame, sprite.pivot, state)
        });
        let tiles: Vec<_> = game.tilemap(ground).unwrap().tiles().collect();
        let hit = game.raycast(vec2(1.0, -9.0), vec2(1.0, 99.0), Filter::SOLID).unwrap().point;
        (looks, tiles, hit, game.events::<AnimationEnded>().len(), game.state_hash())
    };
    for _ in 0..40 {
        assert_eq!(describe(&patched), describe(&game));
        [&mut game, &mut patched].into_iter().for_each(GameManager::step);
    }
    patched.stop_animation(ids[2]);
    patched.save_world("slot").unwrap();

    rename(&folder, "away", "art");
    let (mut mended, said) = load(&folder, format());
    let kit = Kit::load(&mut mended, "art");
    assert_eq!(said, [""; 0]);
    assert_eq!(
        [0, 2].map(|index| mended.sprite(ids[index]).unwrap().texture),
        [kit.image, kit.cell]
    );
}

#[test]
fn a_frame_a_clip_or_a_name_that_is_gone_has_a_stand_in_too() {
    let folder = Kit::files();
    let mut game = start(&folder, format());
    let kit = Kit::load(&mut game, "art");
    let painted = game.add_texture(Image::from_fn(3, 5, |_, _| Color::RED)).unwrap();
    game.name_asset("painted", painted);
    game.save("kit", &([kit.cell, kit.frame, painted], kit.hop)).unwrap();

    folder.put("art/hero.png", red(8, 10)).edit("art/pack.json", "turned", "upright");
    let mut patched = start(&folder, format());
    let mut textures = [Texture::WHITE; 3];
    let said = warnings(|| (textures, _) = patched.load_save::<(_, Clip)>("kit").unwrap().unwrap());
    let sizes = [vec2(8.0, 10.0), vec2(6.0, 8.0), vec2(3.0, 5.0)].map(Some);
    assert_eq!(textures.map(|texture| patched.texture_size(texture)), sizes);
    assert!(
        said.len() == 4 && said[1].contains("pack.json") && said[2].contains("name_asset"),
        "{said:#?}"
    );

    let mut patched = start(&folder, format().renamed_asset("painted", "drawn"));
    let drawn = patched.add_texture(Image::from_fn(1, 1, |_, _| Color::RED)).unwrap();
    patched.name_asset("drawn", drawn);
    assert_eq!(patched.load_save::<([Texture; 3], Clip)>("kit").unwrap().unwrap().0[2], drawn);
}

#[test]
fn a_file_that_is_damaged_or_cannot_be_read_still_fails_the_load() {
    let folder = Kit::files();
    let mut game = start(&folder, format());
    let kit = Kit::load(&mut game, "art");
    game.save("kit", &kit).unwrap();
    let failure = || start(&folder, format()).load_save::<Kit>("kit").unwrap_err().kind();

    folder.put("art/hero.png", &red(24, 10)[..40]);
    assert_eq!(failure(), ErrorKind::Damaged);
    #[cfg(unix)]
    {
        // The system cannot tell what is in a folder that is a link to itself.
        rename(&folder, "art", "away");
        std::os::unix::fs::symlink("art", folder.path().join("art")).unwrap();
        assert_eq!(failure(), ErrorKind::Io);
    }
}

#[test]
fn renames_of_files_and_folders_are_followed_in_order() {
    let folder = Kit::files();
    fs::remove_file(folder.path().join("world.ldtk")).unwrap();
    let mut game = start(&folder, format());
    let kit = Kit::load(&mut game, "art");
    game.save("kit", &kit).unwrap();

    rename(&folder, "art", "pictures");
    rename(&folder, "maps/cave.tmx", "maps/grotto.tmx");
    for file in ["maps/grotto.tmx", "maps/lamp.tx"] {
        folder.edit(file, "../art/", "../pictures/");
    }
    let renames = format()
        .renamed_asset("ar", "nowhere")
        .renamed_asset("art/", "images")
        .renamed_asset("./images", "pictures")
        .renamed_asset("maps/cave.tmx", "maps/grotto.tmx");
    let mut patched = start(&folder, renames);
    let mut loaded = None;
    assert_eq!(warnings(|| loaded = patched.load_save::<Kit>("kit").unwrap()), [""; 0]);
    let map = patched.load_map("maps/grotto.tmx").unwrap();
    folder.put("maps/cave.tmx", folder.read("maps/grotto.tmx"));
    assert_eq!(loaded, Some(Kit { map, ..Kit::load(&mut patched, "pictures") }));
}

#[test]
fn an_old_name_can_be_used_again_after_a_rename() {
    let folder = Folder::empty();
    let save = |name: &str, format| {
        let mut game = start(&folder, format);
        let texture = game.load_texture("hero.png").unwrap();
        game.save(name, &texture).unwrap();
    };
    let renames = || format().renamed_asset("hero.png", "villain.png");
    folder.put("hero.png", red(1, 1));
    save("old", format());
    folder.put("villain.png", red(1, 1)).put("hero.png", red(2, 2));
    save("new", renames());

    let mut game = start(&folder, renames());
    let loaded = ["old", "new"].map(|name| game.load_save::<Texture>(name).unwrap());
    assert_eq!(loaded, ["villain.png", "hero.png"].map(|file| game.load_texture(file).ok()));
}

#[test]
fn a_world_of_format_1_opens_with_all_its_files_gone() {
    let folder = Folder::empty();
    folder.put("saves/slot.save", include_bytes!("../../data/format-1-world.save"));
    let start = || {
        let mut game = start(&folder, format().retired("pet").retired("spin").retired("score"));
        let painted = game.add_texture(Image::from_fn(4, 1, |_, _| Color::RED)).unwrap();
        game.name_asset("painted", painted);
        game
    };
    let (mut whole, mut bare) = (start(), start());
    whole.set_asset_source(embed_assets!("$CARGO_MANIFEST_DIR/assets"));
    assert!(whole.load_world("slot").unwrap());
    let said = warnings(|| assert!(bare.load_world("slot").unwrap()));
    assert!(!said.is_empty() && said.iter().all(|said| said.contains("stand-in")), "{said:#?}");
    for _ in 0..40 {
        assert_eq!(bare.state_hash(), whole.state_hash());
        [&mut whole, &mut bare].into_iter().for_each(GameManager::step);
    }
}

#[test]
fn a_sprite_outside_an_image_that_has_shrunk_has_a_stand_in_until_that_grows_again() {
    let folder = Folder::empty();
    folder.put("hero.png", red(32, 8));
    let mut game = start(&folder, format());
    let image = game.load_texture("hero.png").unwrap();
    let frames = [0, 16, 24].map(|x| Frame::new(x, 0, 8, 8));
    let ids = frames.map(|frame| game.spawn(Object::new().sprite(Sprite::new(image).frame(frame))));
    game.save_world("slot").unwrap();

    for (width, is_real, warning_count) in [(16, [true, false, false], 1), (32, [true; 3], 0)] {
        folder.put("hero.png", red(width, 8));
        let (mut game, said) = load(&folder, format());
        let image = game.load_texture("hero.png").unwrap();
        let sprites = ids.map(|id| game.sprite(id).unwrap());
        assert_eq!(
            sprites.map(|sprite| (sprite.frame, sprite.size)),
            frames.map(|frame| (Some(frame), None))
        );
        assert_eq!(sprites.map(|sprite| sprite.texture == image), is_real);
        assert!(
            said.len() == warning_count && said.iter().all(|said| said.contains("hero.png")),
            "{said:?}"
        );
        game.save_world("slot").unwrap();
    }
}

#[test]
fn a_tree_that_has_changed_its_shape_starts_afresh_with_one_warning() {
    let (folder, tree) = (Folder::empty(), Tree::wait(1.0));
    let mut game = start(&folder, format().tree("guard", &tree));
    (0..3).for_each(|_| _ = game.spawn(Object::new().tree(tree.clone())));
    game.save_world("slot").unwrap();
    assert_eq!(load(&folder, format().tree("guard", &Tree::wait(2.0))).1, [""; 0]);
    let (_, said) = load(&folder, format().tree("guard", &tree.optional()));
    assert!(said.len() == 1 && said[0].contains(r#""guard" has changed its shape"#), "{said:?}");
}

#[test]
fn a_skin_is_saved_unless_it_has_a_texture_with_no_name() {
    let folder = Folder::empty();
    folder.put("wood.png", red(9, 9));
    let mut game = start(&folder, format());
    let wood = game.load_texture("wood.png").unwrap();
    game.set_skin(Skin::default().button(NineSlice::new(wood, 3)));
    game.save_world("slot").unwrap();
    let (mut loaded, _) = load(&folder, format());
    let wood = loaded.load_texture("wood.png").unwrap();
    assert_eq!(loaded.skin().button, NineSlice::new(wood, 3).into());

    let painted = game.add_texture(Image::from_fn(9, 9, |_, _| Color::RED)).unwrap();
    game.set_skin(Skin::default().button(NineSlice::new(painted, 3)));
    game.save_world("slot").unwrap();
}

#[cfg(feature = "app")]
#[test]
fn a_game_with_a_new_title_still_knows_its_replays() {
    let folder = Folder::empty();
    let path = folder.path().join("run.replay");
    crate::support::listen_for_warnings();
    let app = |name| App::new(name).graphics(quadrille::Graphics::Null).read_flags(false).frames(2);
    let play = |app: App| app.run(|_| Ok(crate::support::idle)).map_err(|error| error.kind());
    assert_eq!(play(app("Mine").record(&path)), Ok(()));
    assert_eq!(play(app("Mine").title("Deep Mine").replay(&path)), Ok(()));
    assert_eq!(play(app("Deep Mine").title("Mine").replay(&path)), Err(ErrorKind::OtherGame));
}
