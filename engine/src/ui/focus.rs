//! Keyboard and gamepad focus, and each widget's response to input.
//!
//! A widget is identified by its index in the order of a step's calls. It responds to input only if
//! the last step had the same label at that index, so the press that opens a menu never also
//! activates it.

use serde::{Deserialize, Serialize};

use crate::base::hash::StableHasher;
use crate::base::math::{Rect, Vec2};
use crate::input::{Button, Input, Key, MouseButton, PadButton};

const CONFIRM: [Button; 4] = [
    Button::Key(Key::Enter),
    Button::Key(Key::NumpadEnter),
    Button::Key(Key::Space),
    Button::Pad(PadButton::South),
];
/// In the order of [`Input::ARROWS`].
const DIRECTIONS: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];
/// A held direction starts to repeat after `REPEAT_AFTER` steps, once in every `REPEAT_EVERY`.
const REPEAT_AFTER: u32 = 24;
const REPEAT_EVERY: u32 = 6;

/// The input that a widget accepts.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum WidgetInput {
    All,
    /// As `All`, but left and right change its value and do not move the focus.
    Slider,
    MouseOnly,
    /// A later panel covers it.
    Covered,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Widget {
    area: Rect,
    accepts: WidgetInput,
    /// Digits are left out of the hash, since a label may show a changing number.
    label_hash: u64,
}

impl Widget {
    fn takes_keys(&self) -> bool {
        matches!(self.accepts, WidgetInput::All | WidgetInput::Slider)
    }
}

/// What the player does to one widget in this step.
#[derive(Clone, Copy, Default)]
pub(super) struct WidgetResponse {
    pub(super) focused: bool,
    pub(super) held: bool,
    pub(super) clicked: bool,
    /// The mouse went down on it, and has not come up before this step.
    pub(super) dragged: bool,
    /// -1 or 1 for a step to the left or the right.
    pub(super) key_step: f32,
}

/// The names of the fields, and those of its widgets, are stored in saves.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct UiFocus {
    /// The widgets of the last step, and those of this step so far.
    previous: Vec<Widget>,
    current: Vec<Widget>,
    /// Whether the cursor is over anything that the last step drew, and that this one has.
    covers_cursor: [bool; 2],
    pub(super) focused: usize,
    grabbed: Option<usize>,
    key_step: f32,
    /// `None` until a direction is pressed at a widget, so that one held from the game does not repeat.
    held_for: Option<u32>,
}

impl UiFocus {
    pub(crate) fn begin_step(&mut self, input: &Input) {
        std::mem::swap(&mut self.previous, &mut self.current);
        self.current.clear();
        (self.covers_cursor, self.key_step) = ([self.covers_cursor[1], false], 0.0);
        let hovered = self.previous.iter().rposition(|widget| {
            widget.accepts != WidgetInput::Covered && widget.area.contains(input.cursor())
        });
        if input.pressed(MouseButton::Left) {
            self.grabbed = hovered;
        } else if !(input.held(MouseButton::Left) || input.released(MouseButton::Left)) {
            self.grabbed = None;
        }
        let pointed_at = self.grabbed.or(hovered.filter(|_| input.cursor_motion() != Vec2::ZERO));
        let mut choices =
            pointed_at.into_iter().chain([self.focused]).chain(0..self.previous.len());
        let Some(focused) =
            choices.find(|&index| self.previous.get(index).is_some_and(Widget::takes_keys))
        else {
            (self.focused, self.held_for) = (0, None);
            return;
        };
        self.focused = focused;
        match self.direction(input) {
            Some(direction)
                if self.previous[focused].accepts == WidgetInput::Slider && direction.y == 0.0 =>
            {
                self.key_step = direction.x
            }
            Some(direction) => {
                self.focused =
                    self.neighbour(self.previous[focused].area, direction).unwrap_or(focused)
            }
            None => {}
        }
    }

    /// Adds a panel, which blocks input to the widgets under it.
    pub(super) fn add_panel(&mut self, area: Rect, input: &Input) {
        self.covers_cursor[1] |= area.contains(input.cursor());
        for widget in self.current.iter_mut().filter(|widget| area.contains(widget.area.center())) {
            widget.accepts = WidgetInput::Covered;
        }
    }

    pub(super) fn has_cursor(&self) -> bool {
        self.covers_cursor.contains(&true) || self.grabbed.is_some()
    }

    pub(super) fn add_widget(
        &mut self,
        area: Rect,
        label: &str,
        accepts: WidgetInput,
        input: &Input,
    ) -> WidgetResponse {
        let (index, inside, mut hasher) =
            (self.current.len(), area.contains(input.cursor()), StableHasher::default());
        label
            .chars()
            .filter(|letter| !letter.is_ascii_digit())
            .for_each(|letter| hasher.write_u64(letter.into()));
        let widget = Widget { area, accepts, label_hash: hasher.finish() };
        self.current.push(widget);
        self.covers_cursor[1] |= inside;
        let keys = widget.takes_keys() && index == self.focused;
        if self.previous.get(index).is_none_or(|previous| {
            previous.label_hash != widget.label_hash || previous.accepts == WidgetInput::Covered
        }) {
            self.grabbed.take_if(|grabbed| *grabbed == index && accepts != WidgetInput::Slider);
            return WidgetResponse { focused: keys, ..WidgetResponse::default() };
        }
        let dragged = self.grabbed == Some(index);
        WidgetResponse {
            focused: keys || inside && accepts == WidgetInput::MouseOnly,
            held: dragged && inside || keys && CONFIRM.iter().any(|&button| input.held(button)),
            clicked: dragged && inside && input.released(MouseButton::Left)
                || keys && CONFIRM.iter().any(|&button| input.pressed(button)),
            dragged,
            key_step: if keys { self.key_step } else { 0.0 },
        }
    }

    /// The direction that was pressed, or that repeats now.
    fn direction(&mut self, input: &Input) -> Option<Vec2> {
        let find = |test: fn(&Input, Button) -> bool| {
            (0..DIRECTIONS.len()).find(|&direction| {
                Input::ARROWS[direction].iter().any(|&button| test(input, button))
            })
        };
        let (pressed, held) =
            (find(|input, button| input.pressed(button)), find(|input, button| input.held(button)));
        self.held_for =
            pressed.map(|_| 0).or(held.and(self.held_for).map(|steps| steps.wrapping_add(1)));
        let repeats = self
            .held_for
            .is_some_and(|steps| steps >= REPEAT_AFTER && steps.is_multiple_of(REPEAT_EVERY));
        pressed.or(held.filter(|_| repeats)).map(|direction| DIRECTIONS[direction])
    }

    /// The nearest widget that lies wholly that way, or else the furthest that lies the other way.
    fn neighbour(&self, from: Rect, direction: Vec2) -> Option<usize> {
        let scores = self.previous.iter().enumerate().filter_map(|(index, widget)| {
            let offset = widget.area.center() - from.center();
            let (ahead, aside) = (offset.dot(direction), offset.perp_dot(direction).abs());
            let apart =
                ahead.abs() >= from.size().max(widget.area.size()).dot(direction.abs()) / 2.0;
            (widget.takes_keys() && apart && ahead != 0.0).then_some((
                index,
                ahead < 0.0,
                ahead + 2.0 * aside,
            ))
        });
        scores.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(index, ..)| index)
    }
}
