//! Devices that are small, or that fail, which the public API has no way to bring about.

use crate::prelude::*;
use crate::{Graphics, Runner};

fn grow_every_frame(game: &mut GameManager) -> Result {
    // More in every frame, so that buffers and the atlas have to grow.
    let texture = game.add_texture(Image::from_fn(700, 700, |_, _| Color::RED))?;
    for _ in 0..2000 {
        game.spawn(Object::new().sprite(Sprite::new(texture).size(Vec2::ONE)));
    }
    Ok(())
}

fn lose_device(runner: &mut Runner) -> Result {
    runner.screen.renderer.gpu.device.destroy();
    (0..3).try_for_each(|_| runner.step())
}

#[test]
fn a_device_that_is_lost_time_after_time_is_an_error() {
    for graphics in [Graphics::Vulkan, Graphics::Gl] {
        let mut runner =
            App::new("Lost").graphics(graphics).size(8, 8).start(|_| Ok(grow_every_frame)).unwrap();
        let said = (0..4).find_map(|_| lose_device(&mut runner).err()).unwrap().to_string();
        assert!(
            said.starts_with("the graphics device was lost") && said.ends_with("time after time"),
            "{said}"
        );
        assert_eq!(runner.screen.device_count, 4);
    }
}

#[test]
fn after_a_lost_device_the_picture_is_the_same() {
    let set_up = |game: &mut GameManager| {
        let shade = |x, y| Color::rgba(x as u8, y as u8, 99, 200);
        for (side, x) in [(16, -20.0), (2100, 20.0)] {
            let texture = game.add_texture(Image::from_fn(side, 16, shade))?;
            game.spawn(
                Object::at(vec2(x, 0.0)).sprite(Sprite::new(texture).size(Vec2::splat(16.0))),
            );
        }
        game.spawn(Object::at(vec2(-30.0, 10.0)).text("Still here"));
        Ok(|_: &mut GameManager| Ok(()))
    };
    for graphics in [Graphics::Vulkan, Graphics::Gl] {
        let mut runner = App::new("Lost").graphics(graphics).size(64, 64).start(set_up).unwrap();
        runner.step().unwrap();
        let before = runner.screenshot().unwrap();
        lose_device(&mut runner).unwrap();
        assert!(runner.screen.device_count == 2 && runner.screenshot().unwrap() == before);
        assert!(
            [(12, 32), (52, 32)].into_iter().all(|(x, y)| before.pixel(x, y) != before.pixel(0, 0))
        );
    }
}

#[test]
fn an_image_one_pixel_over_the_devices_limit_is_named_with_its_size_and_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = GameManager::new();
    game.assets.render.textures.max_side = 8192;
    game.set_asset_source(AssetSource::folder(folder.path()));
    let mut load = |name, height| {
        Image::from_fn(2, height, |_, _| Color::RED).save_png(folder.path().join(name))?;
        game.load_texture(name)
    };
    load("fits.png", 8192).unwrap();
    let said = load("tall.png", 8193).unwrap_err().to_string();
    assert!(["tall.png", "2x8193", "8192"].iter().all(|word| said.contains(word)), "{said}");
}
