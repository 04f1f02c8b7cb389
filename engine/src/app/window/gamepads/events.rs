//! Translating gilrs's gamepad events to [`Input`].

use gilrs::{Axis, Button, EventType};

use crate::input::{Gamepad, Input, PadButton, Seat, Stick};

/// Where gilrs's names for a gamepad's parts do not say what those are.
#[derive(Clone, Copy, Default)]
pub(super) struct PadQuirks {
    /// Whether the D-pad's left and right are the two ends of one axis, and whether its up and down are. gilrs keeps only one of
    /// the two buttons, and gives it the whole axis, so that it rests at a half.
    pub(super) dpad_axes: [bool; 2],
    /// On Linux, the triggers of a gamepad that gilrs does not list are its Z axes. Without a right stick, those are that stick.
    pub(super) has_z_triggers: bool,
}

impl PadQuirks {
    pub(super) fn of(pad: &gilrs::Gamepad<'_>) -> Self {
        let has_only_one = |ends: [Button; 2]| {
            pad.button_code(ends[0]).is_some() != pad.button_code(ends[1]).is_some()
        };
        Self {
            dpad_axes: DPAD_AXES.map(has_only_one),
            has_z_triggers: pad.axis_code(Axis::RightStickX).is_some(),
        }
    }
}

/// The low and the high end of each.
const DPAD_AXES: [[Button; 2]; 2] =
    [[Button::DPadLeft, Button::DPadRight], [Button::DPadUp, Button::DPadDown]];

/// For each player, the device that they have or last had.
#[derive(Default)]
pub(super) struct GamepadSeats(pub(super) [Option<usize>; Seat::ALL.len()]);

impl GamepadSeats {
    pub(super) fn route_event(
        &mut self,
        input: &mut Input,
        device: usize,
        quirks: PadQuirks,
        event: EventType,
    ) {
        let own = self.0.iter().position(|&seated| seated == Some(device));
        // An on-screen stick connects a seat's gamepad too, and does not keep a real one out.
        let is_free =
            |&seat: &usize| self.0[seat].is_none() || !input.pad(Seat::ALL[seat]).is_connected();
        if let Some(seat) = own.or_else(|| (0..self.0.len()).find(is_free)) {
            self.0[seat] = Some(device);
            apply_gamepad_event(input.pad_mut(Seat::ALL[seat]), quirks, event);
        }
    }
}

fn apply_gamepad_event(pad: &mut Gamepad, quirks: PadQuirks, event: EventType) {
    let mut set_strength = |button, strength| {
        translate_button(button).into_iter().for_each(|button| pad.squeeze(button, strength))
    };
    match event {
        EventType::Connected => pad.connect(),
        EventType::Disconnected => pad.disconnect(),
        // Every press and release also comes as one of these.
        EventType::ButtonChanged(button, strength, _) => {
            let mut axes = DPAD_AXES.into_iter().zip(quirks.dpad_axes);
            match axes.find(|(ends, is_axis)| *is_axis && ends.contains(&button)) {
                Some(([low, high], _)) => {
                    set_strength(low, 1.0 - 2.0 * strength);
                    set_strength(high, 2.0 * strength - 1.0);
                }
                None => set_strength(button, strength),
            }
        }
        EventType::AxisChanged(axis @ (Axis::LeftZ | Axis::RightZ), value, _)
            if quirks.has_z_triggers =>
        {
            let trigger =
                if axis == Axis::LeftZ { Button::LeftTrigger2 } else { Button::RightTrigger2 };
            set_strength(trigger, (value + 1.0) / 2.0);
        }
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

    const PLAIN: PadQuirks = PadQuirks { dpad_axes: [false; 2], has_z_triggers: false };

    fn changed(button: Button, strength: f32) -> EventType {
        EventType::ButtonChanged(button, strength, button.to_nec().unwrap())
    }

    #[test]
    fn a_gamepad_keeps_its_player_while_others_come_and_go() {
        let (mut seats, mut input) = (GamepadSeats::default(), Input::default());
        (10..15)
            .for_each(|device| seats.route_event(&mut input, device, PLAIN, EventType::Connected));
        seats.route_event(&mut input, 14, PLAIN, changed(Button::South, 1.0));
        assert!(!input.held(PadButton::South), "a fifth gamepad has no player");
        seats.route_event(&mut input, 10, PLAIN, changed(Button::East, 1.0));
        input.next_step();
        [10, 11].into_iter().for_each(|device| {
            seats.route_event(&mut input, device, PLAIN, EventType::Disconnected)
        });
        assert!(input.pad(Seat::One).just_disconnected() && input.released(PadButton::East));
        for (device, player) in [(12, Seat::Three), (11, Seat::Two), (14, Seat::One)] {
            seats.route_event(&mut input, device, PLAIN, changed(Button::North, 1.0));
            assert!(input.pad(player).pressed(PadButton::North), "{device}");
        }
    }

    #[test]
    fn the_first_gamepad_is_the_first_players_even_after_an_on_screen_stick() {
        let (mut seats, mut input) = (GamepadSeats::default(), Input::default());
        input.pad_mut(Seat::One).move_stick(Stick::Left, vec2(1.0, 0.0));
        seats.route_event(&mut input, 10, PLAIN, changed(Button::South, 1.0));
        assert!(input.pad(Seat::One).pressed(PadButton::South));
    }

    #[test]
    fn up_is_negative_and_triggers_keep_their_strength() {
        let (mut pad, code) = (Gamepad::default(), Button::South.to_nec().unwrap());
        apply_gamepad_event(&mut pad, PLAIN, EventType::AxisChanged(Axis::RightStickX, 0.25, code));
        apply_gamepad_event(&mut pad, PLAIN, EventType::AxisChanged(Axis::RightStickY, 0.75, code));
        apply_gamepad_event(&mut pad, PLAIN, changed(Button::LeftTrigger2, 0.25));
        assert_eq!(
            (pad.raw_stick(Stick::Right), pad.strength(PadButton::LeftTrigger)),
            (vec2(0.25, -0.75), 0.25)
        );
        assert!(pad.held(PadButton::RightStickUp) && !pad.held(PadButton::LeftTrigger));
    }

    #[test]
    fn a_dpad_of_two_axes_rests_in_the_middle_and_reaches_all_four_ways() {
        let (mut input, quirks) = (Input::default(), PadQuirks { dpad_axes: [true; 2], ..PLAIN });
        for (x, y) in [(0.5, 0.502), (0.0, 0.5), (1.0, 0.5), (0.498, 0.0), (0.5, 1.0), (0.5, 0.5)] {
            for event in [changed(Button::DPadRight, x), changed(Button::DPadUp, y)] {
                apply_gamepad_event(input.pad_mut(Seat::One), quirks, event);
            }
            input.next_step();
            assert_eq!(input.arrows(), (vec2(x, y) * 2.0 - 1.0).round(), "{x}, {y}");
        }
    }

    #[test]
    fn z_axes_are_triggers_only_beside_a_right_stick() {
        let pulled = |has_z_triggers, value| {
            let (mut pad, code) = (Gamepad::default(), Button::South.to_nec().unwrap());
            let event = EventType::AxisChanged(Axis::RightZ, value, code);
            apply_gamepad_event(&mut pad, PadQuirks { has_z_triggers, ..PLAIN }, event);
            pad.strength(PadButton::RightTrigger)
        };
        assert_eq!(
            [pulled(true, -1.0), pulled(true, -0.5), pulled(true, 1.0), pulled(false, 0.0)],
            [0.0, 0.25, 1.0, 0.0]
        );
    }
}
