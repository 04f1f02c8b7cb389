//! What all games have around their play: the screen, lettering, and the title, pause and end menus.

use quadrille::prelude::*;

use crate::palette::{GOLD, INK, PAPER};
use serde::Serialize;

pub(super) const SCREEN: Vec2 = vec2(320.0, 180.0);
/// The height of a line of the font, in pixels.
const LINE: f32 = 11.0;
/// The seconds that the screen takes to go dark between two scenes.
const FADE: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Playing,
    Won,
    Lost,
}

/// Where a game's menus lead.
#[derive(Clone, Copy)]
pub(super) struct Links {
    pub(super) title: fn(&mut GameManager),
    pub(super) start: fn(&mut GameManager),
    /// From the pause menu.
    pub(super) restart: fn(&mut GameManager),
}

#[derive(Clone, Copy)]
pub(super) struct Menus {
    links: Links,
    font: Font,
    click: Sound,
    won: Sound,
    lost: Sound,
}

impl Menus {
    /// Also sets the screen and the skin. Files load once, so every scene can call it.
    pub(super) fn load(game: &mut GameManager, links: Links) -> Result<Self> {
        game.set_asset_source(crate::assets::embedded());
        game.set_resolution(Resolution::new(SCREEN.x as u32, SCREEN.y as u32));
        game.set_state(Outcome::Playing);
        let font = game.load_font("showcase/pixel.fnt")?;
        let frames = game.load_texture("showcase/frames.png")?;
        let frame = |n| NineSlice::new(Sprite::new(frames).frame(Frame::cell(n, 0, 10, 10)), 3);
        let skin = Skin::default().font(font).text(PAPER).focused_text(INK).track(INK).fill(PAPER);
        let skin = skin.panel(frame(0)).button(frame(1)).focused(frame(2)).pressed(frame(3));
        game.set_skin(skin.row(vec2(92.0, 16.0)).gap(3.0));
        Ok(Self {
            links,
            font,
            click: game.load_sound("menus/click.ogg")?,
            won: game.load_sound("menus/won.ogg")?,
            lost: game.load_sound("menus/lost.ogg")?,
        })
    }

    pub(super) fn text(&self, string: impl ToString) -> Text {
        Text::new(string).font(self.font).color(PAPER).shadow(INK)
    }

    /// A centred line with an outline, `scale` times the font's size.
    pub(super) fn banner(&self, game: &mut GameManager, y: f32, scale: f32, string: &str) {
        let text = Text::new(string).font(self.font).size(LINE * scale).centered().outline(INK);
        game.canvas()
            .screen()
            .text(vec2(SCREEN.x / 2.0, y), text.color(if scale > 1.0 { GOLD } else { PAPER }));
    }

    /// Call it in every step of the title screen. With a game `saved`, it returns whether to go on with that.
    pub(super) fn title(
        &self,
        game: &mut GameManager,
        [name, about, help]: [&str; 3],
        saved: bool,
    ) -> bool {
        self.banner(game, 24.0, 3.0, name);
        self.banner(game, 49.0, 1.0, about);
        game.canvas().screen().rect(Rect::new(0.0, 163.0, SCREEN.x, 17.0), INK.with_alpha(0.8));
        self.banner(game, 170.0, 1.0, help);
        let labels = ["Continue", if saved { "New game" } else { "Play" }, "Fullscreen", "Quit"];
        let (first, y) = if saved { (0, 99.0) } else { (1, 90.0) };
        match self.menu(game, y, &labels[first..]).map(|row| first + row) {
            Some(0) => return true,
            Some(1) => fade_to(game, self.links.start),
            Some(2) => game.set_fullscreen(!game.is_fullscreen()),
            Some(_) => game.quit(),
            None => {}
        }
        false
    }

    /// Call it in every step of play.
    pub(super) fn offer_pause(self, game: &mut GameManager) {
        if wants_pause(game.input()) || game.input().pad(Seat::One).just_disconnected() {
            overlay(game, move |game| self.pause(game));
        }
    }

    fn pause(&self, game: &mut GameManager) {
        self.banner(game, 38.0, 2.0, "Paused");
        let (mut volume, mut resume) = (game.bus_volume(Bus::MASTER), wants_pause(game.input()));
        let rows: Vec<_> = game.ui().rows(vec2(SCREEN.x / 2.0, 98.0), 4).collect();
        resume |= game.ui().button(rows[0], "Resume");
        if game.ui().slider(rows[1], "Volume", &mut volume) {
            game.set_bus_volume(Bus::MASTER, volume, 0.1);
        }
        match (game.ui().button(rows[2], "Restart"), game.ui().button(rows[3], "Give up")) {
            (true, _) => fade_to(game, self.links.restart),
            (_, true) => fade_to(game, self.links.title),
            _ if resume => game.pop_scene(),
            _ => {}
        }
    }

    /// Stops the play, and says how it went.
    pub(super) fn end(
        self,
        game: &mut GameManager,
        outcome: Outcome,
        verdict: &'static str,
        score: String,
    ) {
        game.set_state(outcome);
        game.play_music(None, 0.3);
        game.play(if outcome == Outcome::Won { self.won } else { self.lost });
        overlay(game, move |game| {
            self.banner(game, 44.0, 2.0, verdict);
            self.banner(game, 68.0, 1.0, &score);
            // The player may still be hammering the button that picks.
            if game.time() > 0.8 {
                match self.menu(game, 112.0, &["Play again", "Title screen"]) {
                    Some(0) => fade_to(game, self.links.start),
                    Some(_) => fade_to(game, self.links.title),
                    None => {}
                }
            }
        });
    }

    fn menu(&self, game: &mut GameManager, y: f32, labels: &[&str]) -> Option<usize> {
        game.ui().menu(vec2(SCREEN.x / 2.0, y), labels).inspect(|_| _ = game.play(self.click))
    }
}

/// Makes a change of scene while the screen is dark.
pub(super) fn fade_to(game: &mut GameManager, change: impl FnOnce(&mut GameManager)) {
    game.fade_through(INK, FADE);
    change(game);
}

/// Dims the scene and stops it, and runs `screen` over it in every step.
pub(super) fn overlay(
    game: &mut GameManager,
    screen: impl Fn(&mut GameManager) + Clone + Send + Sync + 'static,
) {
    game.push_overlay(move |game| {
        game.set_background(INK.with_alpha(0.55));
        Ok(move |game: &mut GameManager| {
            screen(game);
            Ok(())
        })
    });
}

fn wants_pause(input: &Input) -> bool {
    input.pressed(Key::Escape) || input.pressed(Key::P) || input.pressed(PadButton::Start)
}

/// For a bot: takes a menu's first choice after a moment's thought, until the game is decided.
pub(super) fn tap_through(game: &GameManager, input: &mut Input) {
    input.release_all();
    if game.steps().is_multiple_of(30) && game.state() == Some(&Outcome::Playing) {
        input.press(PadButton::South);
    }
}
