//! Keeping the cursor where a click was, for the step that sees the click.
//!
//! A step has one cursor, and a slow frame brings many events at once. So once a mouse button has gone down or up, what would move
//! the cursor waits for the next step, and so does all that follows it. The keyboard waits only behind a click, since a
//! mouse that is merely moving must not delay it.

use std::collections::VecDeque;

use crate::base::math::Vec2;
use crate::host::Devices;
use crate::input::{Input, Key, MouseButton, TextCommand};

/// With more than this many waiting, as when no step runs, the oldest waits no longer.
const MAX_WAITING: usize = 64;

/// Its points are on the game's screen.
#[derive(Clone)]
pub(in crate::app) enum InputEvent {
    Moved(Vec2),
    Button { button: MouseButton, is_down: bool },
    Wheel(f32),
    FingerDown(u64, Vec2),
    FingerMoved(u64, Vec2),
    FingerUp(u64),
    FingerCancelled(u64),
    Keyboard(KeyboardEvent),
}

#[derive(Clone)]
pub(in crate::app) enum KeyboardEvent {
    Key { key: Key, is_down: bool },
    Repeat(Key),
    Typed(String),
    Pasted(String),
    Composed(String),
    Command(TextCommand),
}

impl From<KeyboardEvent> for InputEvent {
    fn from(event: KeyboardEvent) -> Self {
        Self::Keyboard(event)
    }
}

impl InputEvent {
    fn is_motion(&self) -> bool {
        matches!(self, Self::Moved(_) | Self::FingerMoved(..))
    }

    fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Moved(_), Self::Moved(_)) => true,
            (Self::FingerMoved(id, _), Self::FingerMoved(other, _)) => id == other,
            _ => false,
        }
    }
}

/// The events that wait for a later step.
#[derive(Default)]
pub(in crate::app) struct InputQueue(VecDeque<InputEvent>);

impl InputQueue {
    /// Converts the points that wait, when the screen changes under them.
    pub(super) fn convert(&mut self, to_new: impl Fn(Vec2) -> Vec2) {
        use InputEvent::{FingerDown, FingerMoved, Moved};
        for event in &mut self.0 {
            if let Moved(point) | FingerDown(_, point) | FingerMoved(_, point) = event {
                *point = to_new(*point);
            }
        }
    }
}

/// The way from a window's events to the next step's input.
pub(in crate::app) struct InputFeed<'a> {
    pub(in crate::app) input: &'a mut Input,
    pub(in crate::app) queue: &'a mut InputQueue,
    pub(in crate::app) devices: &'a mut Devices,
}

impl InputFeed<'_> {
    pub(in crate::app) fn push(&mut self, event: impl Into<InputEvent>) {
        let (event, waiting) = (event.into(), &mut self.queue.0);
        let motions = waiting.iter().rev().take_while(|own| own.is_motion()).count();
        if matches!(event, InputEvent::Keyboard(_)) && motions == waiting.len() {
            return self.apply(event);
        }
        match waiting.iter_mut().rev().take(motions).find(|earlier| event.replaces(earlier)) {
            Some(earlier) => *earlier = event,
            None => waiting.push_back(event),
        }
        if waiting.len() > MAX_WAITING {
            waiting.pop_front().into_iter().for_each(|oldest| self.apply(oldest));
        }
        self.apply_due();
    }

    /// Applies all that need not wait. Call it when the input has gone on to the next step.
    pub(super) fn apply_due(&mut self) {
        while self.queue.0.front().is_some_and(|event| !self.must_wait(event)) {
            self.queue.0.pop_front().into_iter().for_each(|event| self.apply(event));
        }
    }

    pub(in crate::app) fn apply_all(&mut self) {
        while let Some(event) = self.queue.0.pop_front() {
            self.apply(event);
        }
    }

    /// Whether any of these keys is down as of the latest event, which may still be waiting.
    pub(in crate::app) fn is_any_down(&self, keys: &[Key]) -> bool {
        keys.iter().any(|&wanted| {
            let latest = self.queue.0.iter().rev().find_map(|event| match *event {
                InputEvent::Keyboard(KeyboardEvent::Key { key, is_down }) if key == wanted => {
                    Some(is_down)
                }
                _ => None,
            });
            latest.unwrap_or_else(|| self.input.is_down(wanted))
        })
    }

    fn must_wait(&self, event: &InputEvent) -> bool {
        let Self { input, devices, .. } = self;
        let mut fingers = input.touches().iter().filter(|touch| !touch.released);
        let moves_cursor = match *event {
            InputEvent::Moved(to) => to != input.cursor(),
            InputEvent::FingerDown(_, at) => {
                at != input.cursor()
                    && fingers.next().is_none()
                    && !devices.touch_controls.reaches(at)
            }
            InputEvent::FingerMoved(id, to) => {
                to != input.cursor() && fingers.any(|touch| touch.is_mouse && touch.id == id)
            }
            _ => false,
        };
        moves_cursor && input.has_mouse_button_event()
    }

    fn apply(&mut self, event: InputEvent) {
        let (input, controls) = (&mut *self.input, &mut self.devices.touch_controls);
        match event {
            InputEvent::Moved(to) => input.move_cursor(to),
            InputEvent::Button { button, is_down } => input.set_held(button, is_down),
            InputEvent::Wheel(notches) => input.scroll(notches),
            InputEvent::FingerDown(id, at) => controls.press(input, id, at),
            InputEvent::FingerMoved(id, to) => controls.slide(input, id, to),
            InputEvent::FingerUp(id) => controls.lift(input, id),
            InputEvent::FingerCancelled(id) => {
                input.cancel_touch(id);
                controls.lift(input, id);
            }
            InputEvent::Keyboard(event) => match event {
                KeyboardEvent::Key { key, is_down } => input.set_held(key, is_down),
                KeyboardEvent::Repeat(key) => input.repeat(key),
                KeyboardEvent::Typed(text) => input.type_text(&text),
                KeyboardEvent::Pasted(text) => input.paste(&text),
                KeyboardEvent::Composed(text) => input.compose(&text),
                KeyboardEvent::Command(command) => input.send_text_command(command),
            },
        }
    }
}

#[cfg(test)]
impl InputFeed<'_> {
    /// Runs `feed` with no events waiting, and drops those that are when it ends.
    pub(in crate::app) fn on<R>(
        input: &mut Input,
        feed: impl FnOnce(&mut InputFeed<'_>) -> R,
    ) -> R {
        let (queue, devices) = (&mut InputQueue::default(), &mut Devices::default());
        feed(&mut InputFeed { input, queue, devices })
    }
}

#[cfg(test)]
mod tests {
    use super::InputEvent::{Button, FingerDown, FingerMoved, FingerUp, Moved, Wheel};
    use super::*;
    use crate::base::math::Circle;
    use crate::input::Stick;
    use crate::ui_state::TouchTarget;

    const DOWN: InputEvent = Button { button: MouseButton::Left, is_down: true };
    const UP: InputEvent = Button { button: MouseButton::Left, is_down: false };
    const A: Vec2 = Vec2::X;
    const B: Vec2 = Vec2::Y;
    const C: Vec2 = Vec2::ONE;
    const STICK: Vec2 = Vec2::splat(500.0);

    /// The input of each step, after one frame has brought all of `events`.
    fn inputs(events: &[InputEvent]) -> Vec<Input> {
        InputFeed::on(&mut Input::default(), |feed| {
            let controls = &mut feed.devices.touch_controls;
            controls.offer(TouchTarget::Stick(Stick::Left), Circle::new(STICK, 20.0));
            events.iter().for_each(|event| feed.push(event.clone()));
            let mut seen = vec![feed.input.clone()];
            while !feed.queue.0.is_empty() {
                feed.input.next_step();
                feed.apply_due();
                seen.push(feed.input.clone());
            }
            seen
        })
    }

    /// The cursor, the press and the release that each step sees.
    fn steps(events: &[InputEvent]) -> Vec<(Vec2, bool, bool)> {
        let button = MouseButton::Left;
        let read = |input: &Input| (input.cursor(), input.pressed(button), input.released(button));
        inputs(events).iter().map(read).collect()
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
    fn the_keyboard_keeps_its_place_among_clicks_and_the_wheel_among_moves() {
        let typed = |text: &str| KeyboardEvent::Typed(text.into()).into();
        let events = [Moved(A), DOWN, UP, Moved(B), typed("a"), Wheel(1.0), DOWN, UP, typed("b")];
        let seen = inputs(&events);
        let seen: Vec<_> =
            seen.iter().map(|own| (own.cursor(), own.typed(), own.wheel())).collect();
        assert_eq!(seen, [(A, "a", 0.0), (B, "b", 1.0)]);

        InputFeed::on(&mut Input::default(), |feed| {
            [Moved(A), DOWN, Moved(B), UP].into_iter().for_each(|event| feed.push(event));
            feed.push(KeyboardEvent::Key { key: Key::LeftControl, is_down: true });
            assert!(feed.is_any_down(&[Key::LeftControl]) && !feed.input.held(Key::LeftControl));
        });
    }

    #[test]
    fn only_the_finger_that_is_the_cursor_waits() {
        assert_eq!(steps(&[FingerDown(1, A), FingerDown(2, B), FingerMoved(2, C)]).len(), 1);
        let tap_and_steer =
            [FingerDown(1, A), FingerUp(1), FingerDown(2, STICK), FingerMoved(2, STICK + A)];
        assert_eq!(steps(&tap_and_steer), [(A, true, true)]);
    }

    #[test]
    fn moves_take_no_room_and_a_backlog_is_bounded() {
        let slides = (0..1000).map(|count| FingerMoved(count % 2, B * count as f32));
        let events: Vec<_> =
            [FingerDown(0, A), FingerDown(1, C)].into_iter().chain(slides).collect();
        assert_eq!(steps(&events), [(A, true, false), (B * 998.0, false, false)]);

        let drags: Vec<_> = (0..1000).flat_map(|_| [Moved(A), DOWN, Moved(B), UP]).collect();
        let seen = steps(&drags);
        assert!(seen.len() <= MAX_WAITING && seen.last() == Some(&(B, false, true)));
    }
}
