//! Devices that are small, or that fail, which the public API has no way to bring about.

use crate::Graphics;
use crate::prelude::*;

fn grow_every_frame(game: &mut GameManager) -> Result {
    // More in every frame, so that buffers and the atlas have to grow.
    let texture = game.add_texture(Image::from_fn(700, 700, |_, _| Color::RED))?;
    for _ in 0..9000 {
        game.spawn(Object::new().sprite(Sprite::new(texture).size(Vec2::ONE)));
    }
    Ok(())
}

#[test]
fn a_lost_device_is_an_error_from_then_on() {
    for (graphics, frames) in [(Graphics::Vulkan, 0), (Graphics::Vulkan, 3), (Graphics::Gl, 3)] {
        let mut runner =
            App::new("Lost").graphics(graphics).size(8, 8).start(|_| Ok(grow_every_frame)).unwrap();
        (0..frames).for_each(|_| runner.step().unwrap());
        runner.screen.renderer.gpu.device.destroy();
        let first = (0..3).find_map(|_| runner.step().err());
        for error in [first, runner.step().err(), runner.screenshot().err()] {
            let said = error.unwrap().to_string();
            assert!(said.starts_with("the graphics device was lost"), "{said}");
        }
        assert!(runner.game().object_count() > 0);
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
