//! Translating gilrs's gamepad events to [`Input`].

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};

use crate::input::{Gamepad, Input, PadButton, Seat, Stick};

pub(super) struct Gamepads {
    gilrs: Gilrs,
    seats: GamepadSeats,
}

impl Gamepads {
    /// Warns and returns `None` on a system that cannot list them.
    pub(super) fn open(input: &mut Input) -> Option<Self> {
        // Its own filters would apply a second dead zone, and force feedback runs a thread that
        // polls.
        let built =
            GilrsBuilder::new().with_default_filters(false).with_force_feedback(false).build();
        let gilrs =
            built.inspect_err(|cause| log::warn!("gamepads will not work: {cause}")).ok()?;
        let mut seats = GamepadSeats::default();
        gilrs
            .gamepads()
            .for_each(|(id, _)| seats.route_event(input, id.into(), EventType::Connected));
        Some(Self { gilrs, seats })
    }

    /// Applies the pending events. Without the focus, only connections and disconnections apply.
    pub(super) fn poll(&mut self, input: &mut Input, focused: bool) {
        while let Some(event) =
            self.gilrs.next_event().filter_ev(&axis_dpad_to_button, &mut self.gilrs)
        {
            if focused || matches!(event.event, EventType::Connected | EventType::Disconnected) {
                self.seats.route_event(input, event.id.into(), event.event);
            }
        }
    }
}

/// For each player, the device that they have or last had.
#[derive(Default)]
struct GamepadSeats([Option<usize>; Seat::ALL.len()]);

impl GamepadSeats {
    fn route_event(&mut self, input: &mut Input, device: usize, event: EventType) {
        let own = self.0.iter().position(|&seated| seated == Some(device));
        let free = || Seat::ALL.iter().position(|&player| !input.pad(player).is_connected());
        if let Some(seat) = own.or_else(free) {
            self.0[seat] = Some(device);
            apply_gamepad_event(input.pad_mut(Seat::ALL[seat]), event);
        }
    }
}

fn apply_gamepad_event(pad: &mut Gamepad, event: EventType) {
    let mut set_strength = |button, strength| {
        translate_button(button).into_iter().for_each(|button| pad.squeeze(button, strength))
    };
    match event {
        EventType::Connected => pad.connect(),
        EventType::Disconnected => pad.disconnect(),
        // Every press and release also comes as one of these.
        EventType::ButtonChanged(button, strength, _) => set_strength(button, strength),
        EventType::AxisChanged(axis, value, _) => {
            let (left, right) = (pad.raw_stick(Stick::Left), pad.raw_stick(Stick::Right));
            // gilrs has y up.
            match axis {
                Axis::LeftStickX => pad.move_stick(Stick::Left, left.with_x(value)),
                Axis::LeftStickY => pad.move_stick(Stick::Left, left.with_y(-value)),
                Axis::RightStickX => pad.move_stick(Stick::Right, right.with_x(value)),
                Axis::RightStickY => pad.move_stick(Stick::Right, right.with_y(-value)),
                _ => {}
            }
        }
        _ => {}
    }
}

fn translate_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::LeftThumb => PadButton::LeftThumb,
        Button::RightThumb => PadButton::RightThumb,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::vec2;

    fn changed(button: Button, strength: f32) -> EventType {
        EventType::ButtonChanged(button, strength, button.to_nec().unwrap())
    }

    #[test]
    fn a_gamepad_keeps_its_player_while_others_come_and_go() {
        let (mut seats, mut input) = (GamepadSeats::default(), Input::default());
        (10..15).for_each(|device| seats.route_event(&mut input, device, EventType::Connected));
        seats.route_event(&mut input, 14, changed(Button::South, 1.0));
        assert!(!input.held(PadButton::South), "a fifth gamepad has no player");
        seats.route_event(&mut input, 10, changed(Button::East, 1.0));
        input.next_step();
        [10, 11]
            .into_iter()
            .for_each(|device| seats.route_event(&mut input, device, EventType::Disconnected));
        assert!(input.pad(Seat::One).just_disconnected() && input.released(PadButton::East));
        for (device, player) in [(12, Seat::Three), (11, Seat::Two), (14, Seat::One)] {
            seats.route_event(&mut input, device, changed(Button::North, 1.0));
            assert!(input.pad(player).pressed(PadButton::North), "{device}");
        }
    }

    #[test]
    fn up_is_negative_and_triggers_keep_their_strength() {
        let (mut pad, code) = (Gamepad::default(), Button::South.to_nec().unwrap());
        apply_gamepad_event(&mut pad, EventType::AxisChanged(Axis::RightStickX, 0.25, code));
        apply_gamepad_event(&mut pad, EventType::AxisChanged(Axis::RightStickY, 0.75, code));
        apply_gamepad_event(&mut pad, changed(Button::LeftTrigger2, 0.25));
        assert_eq!(
            (pad.raw_stick(Stick::Right), pad.strength(PadButton::LeftTrigger)),
            (vec2(0.25, -0.75), 0.25)
        );
        assert!(pad.held(PadButton::RightStickUp) && !pad.held(PadButton::LeftTrigger));
    }
}
