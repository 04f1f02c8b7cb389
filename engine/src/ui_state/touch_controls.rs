//! An on-screen stick and buttons. A finger on one works the first gamepad or a key, so whatever is bound to those answers.

use crate::base::math::Circle;
#[cfg(feature = "app")]
use crate::base::math::Vec2;
use crate::input::{Button, Stick};
#[cfg(feature = "app")]
use crate::input::{Input, Seat};

/// How many times its radius from a control's middle a finger may come down, since it cannot feel the edge.
#[cfg(feature = "app")]
const STICK_REACH: f32 = 2.0;
#[cfg(feature = "app")]
const BUTTON_REACH: f32 = 1.4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TouchTarget {
    Stick(Stick),
    Button(Button),
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only a window has touches"))]
struct TouchControl {
    target: TouchTarget,
    area: Circle,
}

#[derive(Default)]
pub(crate) struct TouchControls {
    /// Those of the last step.
    offered: Vec<TouchControl>,
    /// Each finger keeps the control that it came down on, wherever it goes and even if that is no longer offered.
    #[cfg(feature = "app")]
    fingers: Vec<(u64, TouchControl)>,
    /// Whether the player has touched the screen since last pressing a key. Until then they are hidden.
    pub(crate) are_shown: bool,
}

impl TouchControls {
    pub(crate) fn offer(&mut self, target: TouchTarget, area: Circle) {
        self.offered.retain(|control| control.target != target);
        self.offered.push(TouchControl { target, area });
    }
}

#[cfg(feature = "app")]
impl TouchControls {
    pub(crate) fn begin_step(&mut self) {
        self.offered.clear();
    }

    /// Whether a finger that came down here would work a control.
    pub(crate) fn reaches(&self, position: Vec2) -> bool {
        self.offered.iter().any(|control| control.reaches(position))
    }

    /// Gives a new finger to the nearest control within reach, or else to the game.
    pub(crate) fn press(&mut self, input: &mut Input, id: u64, position: Vec2) {
        self.are_shown = true;
        let reached = self.offered.iter().filter(|control| control.reaches(position));
        let distance =
            |control: &&TouchControl| control.area.center.distance(position) - control.area.radius;
        let nearest = reached.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.fingers.extend(nearest.map(|&control| (id, control)));
        self.slide(input, id, position);
    }

    pub(crate) fn slide(&mut self, input: &mut Input, id: u64, position: Vec2) {
        match self.fingers.iter().find(|finger| finger.0 == id) {
            Some((_, control)) => control.apply(input, Some(position)),
            None => input.touch(id, position),
        }
    }

    pub(crate) fn lift(&mut self, input: &mut Input, id: u64) {
        input.lift(id);
        let Some(index) = self.fingers.iter().position(|finger| finger.0 == id) else { return };
        let (_, control) = self.fingers.remove(index);
        if self.fingers.iter().all(|(_, other)| other.target != control.target) {
            control.apply(input, None);
        }
    }
}

#[cfg(feature = "app")]
impl TouchControl {
    fn reaches(&self, position: Vec2) -> bool {
        let reach =
            if matches!(self.target, TouchTarget::Stick(_)) { STICK_REACH } else { BUTTON_REACH };
        self.area.center.distance(position) <= self.area.radius * reach
    }

    fn apply(&self, input: &mut Input, finger: Option<Vec2>) {
        match self.target {
            TouchTarget::Button(button) => input.set_held(button, finger.is_some()),
            TouchTarget::Stick(stick) => {
                let lean =
                    finger.map_or(Vec2::ZERO, |at| (at - self.area.center) / self.area.radius);
                input.pad_mut(Seat::One).move_stick(stick, lean.clamp_length_max(1.0));
            }
        }
    }
}

#[cfg(all(test, feature = "app"))]
mod tests {
    use super::*;
    use crate::base::math::vec2;
    use crate::input::{MouseButton, PadButton};

    fn controls() -> (TouchControls, Input) {
        let mut controls = TouchControls::default();
        controls.offer(TouchTarget::Stick(Stick::Left), Circle::new(vec2(40.0, 140.0), 20.0));
        controls.offer(
            TouchTarget::Button(PadButton::South.into()),
            Circle::new(vec2(280.0, 140.0), 20.0),
        );
        (controls, Input::default())
    }

    #[test]
    fn three_fingers_steer_jump_and_point_at_once() {
        let (mut controls, mut input) = controls();
        controls.press(&mut input, 1, vec2(45.0, 140.0));
        controls.slide(&mut input, 1, vec2(285.0, 140.0));
        assert!(
            input.arrows() == Vec2::X
                && !input.held(PadButton::South)
                && !input.held(MouseButton::Left)
        );
        controls.press(&mut input, 2, vec2(270.0, 150.0));
        controls.press(&mut input, 3, vec2(160.0, 20.0));
        assert!(input.pressed(PadButton::South) && input.pressed(MouseButton::Left));
        assert_eq!((input.touches().len(), input.cursor()), (1, vec2(160.0, 20.0)));
    }

    #[test]
    fn a_control_is_let_go_with_its_last_finger_even_once_it_is_gone() {
        let (mut controls, mut input) = controls();
        [1, 2].into_iter().for_each(|id| controls.press(&mut input, id, vec2(280.0, 140.0)));
        controls.begin_step();
        input.next_step();
        controls.lift(&mut input, 1);
        assert!(input.held(PadButton::South));
        controls.lift(&mut input, 2);
        assert!(input.released(PadButton::South));
        controls.press(&mut input, 3, vec2(280.0, 140.0));
        assert!(input.pressed(MouseButton::Left));
    }
}
