//! Two players on one keyboard or two gamepads, typed text, and rebinding.

use quadrille::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Act {
    X,
    Y,
    Spin,
}

fn controls(player: Seat, [left, right, up, down, spin]: [Key; 5]) -> Controls<Act> {
    Controls::new()
        .seat(player)
        .axis(Act::X, left, right)
        .axis(Act::Y, up, down)
        .action(Act::Spin, spin)
        .axis(Act::X, PadButton::LeftStickLeft, PadButton::LeftStickRight)
        .axis(Act::Y, PadButton::LeftStickUp, PadButton::LeftStickDown)
        .action(Act::Spin, PadButton::South)
}

fn main() -> Result {
    App::new("Input").run(|game| {
        let mut square = |color, x| game.spawn(Object::at(vec2(x, 0.0)).sprite(Sprite::solid(color, Vec2::splat(48.0))));
        let mut players = [
            (square(Color::RED, -100.0), controls(Seat::One, [Key::A, Key::D, Key::W, Key::S, Key::Space])),
            (square(Color::GREEN, 100.0), controls(Seat::Two, [Key::Left, Key::Right, Key::Up, Key::Down, Key::Enter])),
        ];
        let mut typed = String::new();
        Ok(move |game: &mut GameManager| {
            for (id, controls) in &players {
                game.translate(*id, controls.vector(game.input(), Act::X, Act::Y) * 300.0 * game.dt());
                game.rotate(*id, controls.value(game.input(), Act::Spin) * 6.0 * game.dt());
            }
            let (input, red) = (game.input(), &mut players[0].1);
            typed += input.typed();
            if input.repeated(Key::Backspace) {
                typed.pop();
            }
            let spin = red.buttons(Act::Spin).next().unwrap_or(Key::Space.into());
            if input.held(Key::Tab) && !input.pressed(Key::Tab) && let Some(new) = input.any_pressed() {
                red.rebind(Act::Spin, spin, new);
            }
            let help = format!("Red spins with {spin}. Hold Tab and press a button to change that.\nYou typed: {typed}");
            game.canvas().screen().text(vec2(20.0, 20.0), help);
            Ok(())
        })
    })
}
