//! Keeping the cursor where a click was, for the step that sees the click.
//!
//! A step has one cursor, and a slow frame brings many events at once. So once a mouse button has gone down or up, what would move
//! the cursor waits for the next step, and so does all of the pointer's that follows it.

use std::collections::VecDeque;

use crate::base::math::Vec2;
use crate::input::{Input, MouseButton};
use crate::ui_state::TouchControls;

/// With more than this many waiting, as when no step runs, the oldest waits no longer.
const MAX_WAITING: usize = 64;

/// Its points are on the game's screen.
#[derive(Clone, Copy)]
pub(in crate::app) enum PointerEvent {
    Moved(Vec2),
    Button { button: MouseButton, is_down: bool },
    FingerDown(u64, Vec2),
    FingerMoved(u64, Vec2),
    FingerUp(u64),
}

impl PointerEvent {
    fn moves_cursor(self, input: &Input) -> bool {
        let is_mouse = |id| {
            let mut down = input.touches().iter().filter(|touch| !touch.released);
            down.next().is_none_or(|first| first.is_mouse && first.id == id)
        };
        match self {
            Self::Moved(to) => to != input.cursor(),
            Self::FingerDown(id, to) | Self::FingerMoved(id, to) => {
                to != input.cursor() && is_mouse(id)
            }
            Self::Button { .. } | Self::FingerUp(_) => false,
        }
    }

    fn replaces(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::Moved(_), Self::Moved(_)) => true,
            (Self::FingerMoved(id, _), Self::FingerMoved(other, _)) => id == other,
            _ => false,
        }
    }

    fn apply(self, input: &mut Input, controls: &mut TouchControls) {
        match self {
            Self::Moved(to) => input.move_cursor(to),
            Self::Button { button, is_down } => input.set_held(button, is_down),
            Self::FingerDown(id, at) => controls.press(input, id, at),
            Self::FingerMoved(id, to) => controls.slide(input, id, to),
            Self::FingerUp(id) => controls.lift(input, id),
        }
    }
}

#[derive(Default)]
pub(in crate::app) struct PointerQueue(VecDeque<PointerEvent>);

impl PointerQueue {
    pub(in crate::app) fn push(
        &mut self,
        event: PointerEvent,
        input: &mut Input,
        controls: &mut TouchControls,
    ) {
        self.0.pop_back_if(|last| event.replaces(*last));
        self.0.push_back(event);
        if self.0.len() > MAX_WAITING {
            self.0.pop_front().into_iter().for_each(|oldest| oldest.apply(input, controls));
        }
        self.apply_due(input, controls);
    }

    /// Applies all that need not wait. Call it when the input has gone on to the next step.
    pub(super) fn apply_due(&mut self, input: &mut Input, controls: &mut TouchControls) {
        while let Some(event) =
            self.0.pop_front_if(|event| !(input.has_click() && event.moves_cursor(input)))
        {
            event.apply(input, controls);
        }
    }

    /// Converts the points that wait, when the screen changes under them.
    pub(super) fn convert(&mut self, to_new: impl Fn(Vec2) -> Vec2) {
        use PointerEvent::{FingerDown, FingerMoved, Moved};
        for event in &mut self.0 {
            if let Moved(point) | FingerDown(_, point) | FingerMoved(_, point) = event {
                *point = to_new(*point);
            }
        }
    }

    pub(in crate::app) fn apply_all(&mut self, input: &mut Input, controls: &mut TouchControls) {
        self.0.drain(..).for_each(|event| event.apply(input, controls));
    }
}

#[cfg(test)]
mod tests {
    use super::PointerEvent::{Button, FingerDown, FingerMoved, FingerUp, Moved};
    use super::*;

    const DOWN: PointerEvent = Button { button: MouseButton::Left, is_down: true };
    const UP: PointerEvent = Button { button: MouseButton::Left, is_down: false };
    const A: Vec2 = Vec2::X;
    const B: Vec2 = Vec2::Y;
    const C: Vec2 = Vec2::ONE;

    /// The cursor, the press and the release that each step sees, after one frame has brought all of `events`.
    fn steps(events: &[PointerEvent]) -> Vec<(Vec2, bool, bool)> {
        let (mut queue, mut input, mut controls) =
            (PointerQueue::default(), Input::default(), TouchControls::default());
        events.iter().for_each(|&event| queue.push(event, &mut input, &mut controls));
        let mut seen = Vec::new();
        loop {
            let button = MouseButton::Left;
            seen.push((input.cursor(), input.pressed(button), input.released(button)));
            if queue.0.is_empty() {
                return seen;
            }
            input.next_step();
            queue.apply_due(&mut input, &mut controls);
        }
    }

    #[test]
    fn each_press_and_release_is_seen_where_it_was() {
        assert_eq!(steps(&[Moved(B), Moved(A), DOWN, UP]), [(A, true, true)]);
        assert_eq!(
            steps(&[Moved(A), DOWN, UP, Moved(C), Moved(B), DOWN, Moved(C), UP, Moved(A)]),
            [(A, true, true), (B, true, false), (C, false, true), (A, false, false)]
        );
        assert_eq!(
            steps(&[
                FingerDown(1, A),
                FingerUp(1),
                FingerDown(1, B),
                FingerMoved(1, C),
                FingerUp(1)
            ]),
            [(A, true, true), (B, true, false), (C, false, true)]
        );
    }

    #[test]
    fn a_second_finger_does_not_wait_and_a_backlog_is_bounded() {
        assert_eq!(steps(&[FingerDown(1, A), FingerDown(2, B), FingerMoved(2, C)]).len(), 1);
        let seen = steps(&[Moved(A), DOWN, Moved(B), UP].repeat(1000));
        assert!(seen.len() <= MAX_WAITING && seen.last() == Some(&(B, false, true)));
    }
}
