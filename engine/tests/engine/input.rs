//! Gamepads, actions and typed text, fed in as plain data.

use quadrille::Button;
use quadrille::prelude::*;

use crate::support::assert_within;

#[derive(Clone, Copy, PartialEq)]
enum Act {
    X,
    Y,
    Jump,
    Fire,
}

fn controls() -> Controls<Act> {
    Controls::new()
        .axis(Act::X, Key::A, Key::D)
        .axis(Act::Y, Key::W, Key::S)
        .axis(Act::X, PadButton::LeftStickLeft, PadButton::LeftStickRight)
        .axis(Act::Y, PadButton::LeftStickUp, PadButton::LeftStickDown)
        .action(Act::Jump, Key::Space)
        .action(Act::Jump, PadButton::South)
        .action(Act::Fire, MouseButton::Left)
        .action(Act::Fire, PadButton::RightTrigger)
}

#[test]
fn an_action_with_two_buttons_begins_and_ends_once() {
    let (controls, mut input) = (controls(), Input::default());
    let mut step = |act: fn(&mut Input)| {
        input.next_step();
        act(&mut input);
        [Controls::pressed, Controls::held, Controls::released]
            .map(|ask| ask(&controls, &input, Act::Jump))
    };
    assert_eq!(step(|input| input.press(Key::Space)), [true, true, false]);
    assert_eq!(step(|input| input.press(PadButton::South)), [false, true, false]);
    assert_eq!(step(|input| input.release(Key::Space)), [false, true, false]);
    assert_eq!(step(|input| input.pad_mut(Seat::One).disconnect()), [false, false, true]);
    assert_eq!(step(|input| (input.press(Key::Space), input.release(Key::Space)).0), [true; 3]);
    assert_eq!(step(|_| {}), [false; 3]);
}

#[test]
fn the_dead_zone_is_round_and_the_stick_rises_from_its_edge() {
    let mut input = Input::default();
    for (lean, dead_zone, length) in [
        (0.19, 0.2, 0.0),
        (0.21, 0.2, 0.0125),
        (0.6, 0.2, 0.5),
        (1.0, 0.2, 1.0),
        (0.6, 0.5, 0.2),
        (0.1, 0.0, 0.1),
    ] {
        for way in (0..16).map(|turn| direction(turn as f32 * 0.4)) {
            input.pad_mut(Seat::One).move_stick(Stick::Left, way * lean);
            let found = controls().dead_zone(dead_zone).vector(&input, Act::X, Act::Y);
            assert!(found.abs_diff_eq(way * length, 1e-4), "{lean} {way}: {found}");
        }
    }
    input.release_all();
    input.next_step();
    [Key::D, Key::S].into_iter().for_each(|key| input.press(key));
    assert_within(controls().vector(&input, Act::X, Act::Y).length(), 1.0, 1e-6);
    assert_within(input.arrows().length(), 1.0, 1e-6);
}

#[test]
fn a_trembling_trigger_is_one_press() {
    let (mut input, mut presses) = (Input::default(), 0);
    for pull in [0.3, 0.52, 0.48, 0.51, 0.4, 0.6, f32::NAN] {
        input.next_step();
        input.pad_mut(Seat::One).squeeze(PadButton::RightTrigger, pull);
        presses += u32::from(controls().pressed(&input, Act::Fire));
    }
    assert_eq!((presses, controls().value(&input, Act::Fire)), (1, 0.6));
}

#[test]
fn each_player_hears_only_their_own_gamepad() {
    let mut input = Input::default();
    input.pad_mut(Seat::Two).press(PadButton::South);
    let jumps = [controls().seat(Seat::One), controls().seat(Seat::Two), controls()];
    assert_eq!(jumps.map(|controls| controls.pressed(&input, Act::Jump)), [false, true, true]);
    assert!(input.pad(Seat::Two).just_connected() && !input.pad(Seat::One).is_connected());
}

#[test]
fn rebinding_to_a_button_in_use_swaps_the_two() {
    let (mut controls, mut input) = (controls(), Input::default());
    assert_eq!(input.any_pressed(), None);
    input.press(Key::A);
    controls.rebind(Act::Jump, Key::Space, input.any_pressed().unwrap());
    assert!(controls.pressed(&input, Act::Jump) && controls.value(&input, Act::X) == 0.0);
    input.press(Key::Space);
    assert_eq!(controls.value(&input, Act::X), -1.0);
    controls.unbind(Act::Jump, Key::A);
    controls.bind(Act::Jump, Key::Digit1);
    controls.bind(Act::Jump, Key::LeftShift);
    let names: Vec<_> =
        controls.buttons(Act::Jump).map(|button: Button| button.to_string()).collect();
    assert_eq!(names, ["Pad South", "1", "Left Shift"]);
}

#[test]
fn typed_text_and_repeats_reach_one_step() {
    let mut input = Input::default();
    input.press(Key::Backspace);
    input.next_step();
    ["é", "\u{8}", "猫\r"].into_iter().for_each(|text| input.type_text(text));
    input.repeat(Key::Backspace);
    assert!(
        input.typed() == "é猫" && input.repeated(Key::Backspace) && !input.pressed(Key::Backspace)
    );
    input.next_step();
    assert!(input.typed().is_empty() && !input.repeated(Key::Backspace));
}
