//! What all games have around their play: the screen, lettering, and the title, pause and end menus.

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use crate::palette::{GOLD, INK, PAPER};

pub(super) const SCREEN: Vec2 = vec2(320.0, 180.0);
/// The height of a line of the font, in pixels.
const LINE: f32 = 11.0;
/// The seconds that the screen takes to go dark between two scenes.
const FADE: f32 = 0.25;
/// The strip at the foot of the screen, for help and notices.
const FOOTER: Rect = Rect::new(0.0, 163.0, SCREEN.x, 17.0);
/// How many steps a notice stays for.
const NOTICE_STEPS: u32 = 180;
/// These are not the usual F5 and F9, which open the devtools wherever those are on.
pub(super) const QUICK_SAVE: Key = Key::K;
pub(super) const QUICK_LOAD: Key = Key::L;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Playing,
    Won,
    Lost,
}

/// What the end screen says.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Ending {
    verdict: String,
    score: String,
}

/// A line for the player about the saves. It is no part of the game, so it outlasts a load.
#[derive(Clone, Copy)]
pub(super) struct Notice {
    pub(super) words: &'static str,
    steps_left: u32,
}

/// The menus' part of the format of the game called `name`. The pause menu has no name, so saves leave it out.
pub(super) fn save_format(name: &str) -> SaveFormat {
    SaveFormat::new(name)
        .scene("end screen", end_screen)
        .state::<Outcome>("outcome")
        .state::<Ending>("ending")
        .transient::<Notice>()
}

/// Where a game's menus lead.
#[derive(Clone, Copy)]
pub(super) struct Links {
    pub(super) title: fn(&mut GameManager),
    pub(super) start: fn(&mut GameManager),
    /// From the pause menu.
    pub(super) restart: fn(&mut GameManager),
    /// For a game that the player can save anywhere.
    pub(super) saves: Option<SaveLinks>,
}

#[derive(Clone, Copy)]
pub(super) struct SaveLinks {
    pub(super) save: fn(&mut GameManager),
    pub(super) load: fn(&mut GameManager),
    pub(super) exist: fn(&mut GameManager) -> bool,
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
        let menus = Self {
            links,
            font,
            click: game.load_sound("menus/click.ogg")?,
            won: game.load_sound("menus/won.ogg")?,
            lost: game.load_sound("menus/lost.ogg")?,
        };
        game.set_state(menus);
        Ok(menus)
    }

    fn of(game: &GameManager) -> Self {
        *game.state().expect("the scene's set-up has loaded the menus")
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
        game.canvas().screen().rect(FOOTER, INK.with_alpha(0.8));
        self.banner(game, 170.0, 1.0, help);
        self.draw_notice(game);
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

    /// Call it last in every step of play. It also has the keys that save and load, and the controls of a touch screen, with
    /// these `buttons` beside the stick.
    pub(super) fn offer_pause(self, game: &mut GameManager, buttons: &[(PadButton, &str)]) {
        if wants_pause(game.input()) || game.input().pad(Seat::One).just_disconnected() {
            return game.push_overlay(move |game| {
                dim(game);
                Ok(move |game: &mut GameManager| {
                    self.pause(game);
                    Ok(())
                })
            });
        }
        game.touch_stick(Stick::Left, Circle::new(vec2(36.0, SCREEN.y - 36.0), 24.0));
        game.touch_button(PadButton::Start, Circle::new(vec2(SCREEN.x - 14.0, 34.0), 9.0), "II");
        for (&(button, label), place) in buttons.iter().zip(0_u8..) {
            let center = SCREEN - vec2(30.0 + 48.0 * f32::from(place), 32.0);
            game.touch_button(button, Circle::new(center, 20.0), label);
        }
        self.draw_notice(game);
        match self.links.saves {
            Some(saves) if game.input().pressed(QUICK_SAVE) => (saves.save)(game),
            Some(saves) if game.input().pressed(QUICK_LOAD) => (saves.load)(game),
            _ => {}
        }
    }

    fn pause(&self, game: &mut GameManager) {
        let (count, y) = if self.links.saves.is_some() { (6, 105.0) } else { (4, 98.0) };
        let rows: Vec<_> = game.ui().rows(vec2(SCREEN.x / 2.0, y), count).collect();
        self.banner(game, (rows[0].min.y - 23.5).max(30.0), 2.0, "Paused");
        self.draw_notice(game);
        let resume = game.ui().button(rows[0], "Resume") || wants_pause(game.input());
        let mut chosen = None;
        if let Some(saves) = self.links.saves {
            if game.ui().button(rows[1], "Save (K)") || game.input().pressed(QUICK_SAVE) {
                chosen = Some(saves.save);
            }
            if game.ui().button(rows[2], "Load (L)") || game.input().pressed(QUICK_LOAD) {
                chosen = Some(saves.load);
            }
        }
        let (rows, mut volume) = (&rows[count - 3..], game.bus_volume(Bus::MASTER));
        if game.ui().slider(rows[0], "Volume", &mut volume) {
            game.set_bus_volume(Bus::MASTER, volume, 0.1);
        }
        match (game.ui().button(rows[1], "Restart"), game.ui().button(rows[2], "Give up"), chosen) {
            (true, ..) => fade_to(game, self.links.restart),
            (_, true, _) => fade_to(game, self.links.title),
            (.., Some(save_or_load)) => save_or_load(game),
            _ if resume => game.pop_scene(),
            _ => {}
        }
    }

    /// Stops the play, and says how it went.
    pub(super) fn end(
        self,
        game: &mut GameManager,
        outcome: Outcome,
        verdict: &str,
        score: String,
    ) {
        game.set_state(outcome);
        game.set_state(Ending { verdict: verdict.into(), score });
        game.play_music(None, 0.3);
        game.play(if outcome == Outcome::Won { self.won } else { self.lost });
        game.push_overlay(end_screen);
    }

    fn draw_notice(&self, game: &mut GameManager) {
        let Some(notice) = game.state_mut::<Notice>().filter(|notice| notice.steps_left > 0) else {
            return;
        };
        notice.steps_left -= 1;
        let (text, layer) = (self.text(notice.words).color(GOLD).centered(), game.skin().layer);
        let mut pen = game.canvas().screen().layer(layer);
        pen.rect(FOOTER, INK);
        pen.text(vec2(SCREEN.x / 2.0, 170.0), text);
    }

    fn menu(&self, game: &mut GameManager, y: f32, labels: &[&str]) -> Option<usize> {
        game.ui().menu(vec2(SCREEN.x / 2.0, y), labels).inspect(|_| _ = game.play(self.click))
    }
}

fn end_screen(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    dim(game);
    let menus = Menus::of(game);
    let load = menus.links.saves.filter(|saves| (saves.exist)(game)).map(|saves| saves.load);
    Ok(move |game: &mut GameManager| {
        let Ending { verdict, score } = game.state().cloned().unwrap_or_default();
        menus.banner(game, 44.0, 2.0, &verdict);
        menus.banner(game, 68.0, 1.0, &score);
        menus.draw_notice(game);
        let (labels, first) =
            (["Load (L)", "Play again", "Title screen"], usize::from(load.is_none()));
        // The player may still be hammering the button that picks.
        let row = (game.time() > 0.8).then(|| menus.menu(game, 112.0, &labels[first..])).flatten();
        match row.map(|row| first + row).or(game.input().pressed(QUICK_LOAD).then_some(0)) {
            Some(0) => load.into_iter().for_each(|load| load(game)),
            Some(1) => fade_to(game, menus.links.start),
            Some(_) => fade_to(game, menus.links.title),
            None => {}
        }
        Ok(())
    })
}

/// Shows a line at the foot of the screen for a few seconds, whichever scene is on top.
pub(super) fn notify(game: &mut GameManager, words: &'static str) {
    game.set_state(Notice { words, steps_left: NOTICE_STEPS });
}

/// Makes a change of scene while the screen is dark.
pub(super) fn fade_to(game: &mut GameManager, change: impl FnOnce(&mut GameManager)) {
    game.fade_through(INK, FADE);
    change(game);
}

/// Call it in an overlay's set-up.
pub(super) fn dim(game: &mut GameManager) {
    game.set_background(INK.with_alpha(0.55));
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
