//! Fingers on a touch screen.

use serde::{Deserialize, Serialize};

use super::{Input, MouseButton};
use crate::base::math::{Vec2, vec_in_range};

/// Further fingers are ignored.
pub(super) const MAX_TOUCHES: usize = 10;

/// One finger, as one step sees it. The names of the fields are stored in replays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    /// It is the same for as long as the finger is down. Another may have it afterwards.
    pub id: u64,
    /// Where it is, from the top left of the screen.
    pub position: Vec2,
    /// Where it came down.
    pub start: Vec2,
    /// Whether it came down since the last step.
    pub pressed: bool,
    /// Whether it was lifted since the last step. The next step will not see it.
    pub released: bool,
    /// Whether that was because the system took it over, as for a swipe from the screen's edge. It is then no click and no drop.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
    /// Whether it came down alone, and so also works the cursor and the left mouse button.
    pub is_mouse: bool,
}

/// Touches.
impl Input {
    /// The fingers that are on the screen, or were at any moment since the last step, oldest first. Those on an
    /// [on-screen control](crate::GameManager::touch_stick) are left out.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// The [cursor](Self::cursor), unless that is only where a finger was lifted in an earlier step. Use it for what follows
    /// the pointer, such as a preview or a highlight.
    pub fn hover(&self) -> Option<Vec2> {
        let is_touched = self.touches.iter().any(|touch| touch.is_mouse);
        (is_touched || !self.is_cursor_a_finger).then_some(self.cursor)
    }

    /// Puts a finger down, or moves it if it is down.
    pub fn touch(&mut self, id: u64, position: Vec2) {
        if !vec_in_range(position) {
            return;
        }
        let is_first = self.touches.iter().all(|touch| touch.released);
        let is_mouse = if let Some(touch) = self.touch_down_mut(id) {
            touch.position = position;
            touch.is_mouse
        } else if self.touches.len() < MAX_TOUCHES {
            let (start, is_mouse) = (position, is_first);
            if is_mouse {
                self.warp_cursor(position);
            }
            self.touches.push(Touch {
                id,
                position,
                start,
                pressed: true,
                released: false,
                cancelled: false,
                is_mouse,
            });
            is_mouse
        } else {
            false
        };
        if is_mouse {
            self.move_cursor(position);
            self.press(MouseButton::Left);
            self.is_cursor_a_finger = true;
        }
    }

    /// Lifts a finger, if it is down.
    pub fn lift(&mut self, id: u64) {
        let Some(touch) = self.touch_down_mut(id) else { return };
        touch.released = true;
        if touch.is_mouse {
            self.release(MouseButton::Left);
        }
    }

    /// Lifts a finger as [cancelled](Touch::cancelled), if it is down.
    pub fn cancel_touch(&mut self, id: u64) {
        self.touch_down_mut(id).into_iter().for_each(|touch| touch.cancelled = true);
        self.lift(id);
    }

    fn touch_down_mut(&mut self, id: u64) -> Option<&mut Touch> {
        self.touches.iter_mut().find(|touch| touch.id == id && !touch.released)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::vec2;

    #[test]
    fn only_the_first_finger_is_the_mouse() {
        let mut input = Input::default();
        input.touch(7, vec2(1.0, 2.0));
        input.touch(8, vec2(50.0, 60.0));
        assert!(input.pressed(MouseButton::Left) && input.cursor() == vec2(1.0, 2.0));
        input.next_step();
        input.lift(7);
        input.touch(8, vec2(55.0, 60.0));
        assert!(input.released(MouseButton::Left) && input.cursor() == vec2(1.0, 2.0));
        input.next_step();
        let [second] = *input.touches() else { panic!("{input:?}") };
        assert_eq!((second.start.x, second.position.x, second.pressed), (50.0, 55.0, false));
        assert!(!input.held(MouseButton::Left));
    }

    #[test]
    fn a_tap_between_two_steps_is_seen_once_and_is_stored() {
        let mut input = Input::default();
        input.touch(1, Vec2::ONE);
        input.lift(1);
        assert!(matches!(input.touches(), [Touch { pressed: true, released: true, .. }]));
        assert_eq!(
            serde_json::from_str::<Input>(&serde_json::to_string(&input).unwrap()).unwrap(),
            input
        );
        input.next_step();
        assert!(input.touches().is_empty());
    }

    #[test]
    fn losing_the_focus_lifts_every_finger() {
        let mut input = Input::default();
        (0..30).for_each(|id| input.touch(id, Vec2::ONE));
        input.set_focus(false);
        assert!(
            input.touches().len() == MAX_TOUCHES
                && input.touches().iter().all(|touch| touch.released)
        );
    }

    #[test]
    fn only_a_finger_that_slides_is_motion_of_the_cursor() {
        let mut input = Input::default();
        input.touch(1, Vec2::splat(100.0));
        assert_eq!((input.cursor(), input.cursor_motion()), (Vec2::splat(100.0), Vec2::ZERO));
        input.touch(1, Vec2::splat(103.0));
        assert_eq!(input.cursor_motion(), Vec2::splat(3.0));
    }
}
