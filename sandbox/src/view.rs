//! `sandbox view`: a file, loaded and drawn as a game would.

use std::path::{self, Path};

use quadrille::prelude::*;

use crate::cli::ViewArgs;
use crate::{controls, output};

/// Behind the image in a window, unless another colour is asked for.
const BACKDROP: Color = Color::hex(0x30343f);

pub(crate) fn main(args: &ViewArgs) -> Result {
    // An absolute path leads to the user's file, wherever a game would look for its assets.
    let file = path::absolute(&args.file).map_err(|cause| Error::load(&args.file, cause))?;
    // A bad file is reported before a window flashes up or a driver has its say.
    let viewed = place(&mut GameManager::new(), &file).and_then(|_| match &args.screenshot {
        Some(screenshot) => export(args, &file, screenshot),
        None => show(args, &file),
    });
    viewed.map_err(|error| match error {
        Error::Load { cause, .. } => Error::load(&args.file, cause),
        Error::NoDisplay(cause) => Error::NoDisplay(format!(
            "{}. With --screenshot FILE.png, no display is needed",
            cause.trim_end_matches('.')
        )),
        other => other,
    })
}

/// Draws once, at one pixel per pixel.
fn export(args: &ViewArgs, file: &Path, screenshot: &Path) -> Result {
    output::check_writable(screenshot)?;
    let mut runner = App::new("view").start(|_| Ok(|_: &mut GameManager| Ok(())))?;
    let game = runner.game_mut();
    let whole = place(game, file)?;
    let region = args.region.unwrap_or(whole);
    game.set_background(args.background.unwrap_or(Color::CLEAR));
    game.set_camera(Camera::at(region.center()));
    runner.resize(region.size().x as u32, region.size().y as u32)?;
    runner.step()?;
    runner.screenshot()?.save_png(screenshot)
}

fn show(args: &ViewArgs, file: &Path) -> Result {
    let (file, region, background) = (file.to_owned(), args.region, args.background);
    App::new(format!("{} - Quadrille", args.file.display())).run(move |game| {
        let whole = place(game, &file)?;
        let region = region.unwrap_or(whole);
        let fit = (game.input().screen_size() * 0.9 / region.size()).min_element();
        // A whole zoom keeps pixel art's pixels even.
        let home = Camera::at(region.center()).zoom(if fit > 1.0 { fit.floor() } else { fit });
        game.set_background(background.unwrap_or(BACKDROP));
        game.set_camera(home);
        Ok(move |game: &mut GameManager| {
            let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
            controls::pan_and_zoom(
                game,
                &buttons,
                (home.zoom / 4.0).min(1.0)..=home.zoom.max(128.0),
            );
            if game.input().pressed(Key::Home) {
                game.teleport_camera(home);
            }
            if game.input().pressed(Key::Escape) {
                game.quit();
            }
            Ok(())
        })
    })
}

/// Spawns the file's picture with its top left corner at the origin, and returns what it covers.
fn place(game: &mut GameManager, file: &Path) -> Result<Rect> {
    let texture = game.load_texture(file)?;
    game.spawn(Object::new().sprite(Sprite::new(texture).pivot(Vec2::ZERO)));
    Ok(Rect::from_corners(Vec2::ZERO, game.texture_size(texture).unwrap_or_default()))
}
