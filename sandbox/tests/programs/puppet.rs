//! A game that goes wrong, or tells what it sees, as its argument says.

use quadrille::prelude::*;

#[derive(Clone)]
struct Bomb;

impl Behaviour for Bomb {
    fn update(&mut self, _: ObjectId, _: &mut GameManager) {
        panic!("the bomb went off");
    }
}

struct Puppet {
    part: String,
    pace: f32,
    is_lit: bool,
}

impl Game for Puppet {
    fn update(&mut self, game: &mut GameManager) -> Result {
        self.is_lit |= game.input().pressed(Key::Space);
        match self.part.as_str() {
            "update" if self.is_lit => panic!("the bomb went off"),
            "behaviour" if self.is_lit => _ = game.spawn(Object::new().behaviour(Bomb)),
            "chunk" if self.is_lit => {
                game.spawn(Object::new().activator(Activator::new(9.0, 9.0)));
                game.add_stream(Stream::new(Vec2::splat(99.0), |_| panic!("the bomb went off")))?;
            }
            "error" if self.is_lit => return Err(Error::game("the bomb went off")),
            _ => {}
        }
        let input = game.input();
        for (happened, what) in [
            (input.focus_lost(), "focus lost"),
            (input.focus_gained(), "focus gained"),
            (input.close_requested(), "asked to close"),
        ] {
            if happened {
                eprintln!("{what}");
            }
        }
        game.set_confirm_close(self.part == "confirm" && !self.is_lit);
        game.loading()?;
        let pace = game.tweak("pace", 1.0, 0.0..=9.0);
        if std::mem::replace(&mut self.pace, pace) != pace {
            eprintln!("pace {pace}");
        }
        if let Some(button) = game.input().any_pressed() {
            eprintln!("pressed {button:?}");
        }
        if !game.input().typed().is_empty() {
            eprintln!("typed {}", game.input().typed());
        }
        Ok(())
    }

    fn draw(&self, _: &GameManager, _: &mut Canvas) {
        assert!(!(self.part == "draw" && self.is_lit), "the bomb went off");
    }
}

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let part = arguments.next().unwrap_or_default();
    let app = App::new("Quadrille's puppet").read_flags(part == "release");
    let app = if part == "release" { app.devtools(false) } else { app };
    let app = app.on_close(|game, failure| {
        eprintln!("closing: snapshot {}, failure {failure:?}", game.snapshot().is_ok());
        Ok(())
    });
    app.run(move |game| {
        game.set_background(Color::GREEN);
        game.edit_settings(|settings| settings.show_tweaks = part == "tweak");
        game.preload(arguments.filter(|_| part == "load"));
        Ok(Puppet { part, pace: 1.0, is_lit: false })
    })
}
