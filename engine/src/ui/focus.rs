//! Which widget the player is at, and what they do to it.
//!
//! A widget is known by its place in the order of a step's calls. It answers to input only if the
//! last step had the same label there, so the press that opens a menu never also works it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::base::math::{Rect, Vec2};
use crate::input::{Button, Input, Key, MouseButton, PadButton};

const CONFIRM: [Button; 4] = [
    Button::Key(Key::Enter),
    Button::Key(Key::NumpadEnter),
    Button::Key(Key::Space),
    Button::Pad(PadButton::South),
];
/// Beside [`Input::ARROWS`].
const DIRECTIONS: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];
/// A held direction repeats after the first of these many steps, once in every second many.
const REPEAT_AFTER: u32 = 24;
const REPEAT_EVERY: u32 = 6;

/// What works a widget.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WidgetInput {
    All,
    /// The same, and left and right are its own and do not move the focus.
    Slider,
    MouseOnly,
    /// A later panel covers it.
    Covered,
}

#[derive(Clone, Copy)]
struct Widget {
    area: Rect,
    accepts: WidgetInput,
    /// Of its label without the digits, which may count up or down.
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

#[derive(Clone, Default)]
pub(crate) struct UiFocus {
    /// The last step's, and this one's so far.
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
            Some(way) if self.previous[focused].accepts == WidgetInput::Slider && way.y == 0.0 => {
                self.key_step = way.x
            }
            Some(way) => {
                self.focused = self.neighbour(self.previous[focused].area, way).unwrap_or(focused)
            }
            None => {}
        }
    }

    /// Notes a panel, which puts the widgets under it out of reach.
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
        reach: WidgetInput,
        input: &Input,
    ) -> WidgetResponse {
        let (index, inside, mut hasher) =
            (self.current.len(), area.contains(input.cursor()), FxHasher::default());
        label
            .chars()
            .filter(|letter| !letter.is_ascii_digit())
            .for_each(|letter| letter.hash(&mut hasher));
        let widget = Widget { area, accepts: reach, label_hash: hasher.finish() };
        self.current.push(widget);
        self.covers_cursor[1] |= inside;
        let keys = widget.takes_keys() && index == self.focused;
        if self.previous.get(index).is_none_or(|known| {
            known.label_hash != widget.label_hash || known.accepts == WidgetInput::Covered
        }) {
            self.grabbed.take_if(|grabbed| *grabbed == index && reach != WidgetInput::Slider);
            return WidgetResponse { focused: keys, ..WidgetResponse::default() };
        }
        let dragged = self.grabbed == Some(index);
        WidgetResponse {
            focused: keys || inside && reach == WidgetInput::MouseOnly,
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
            (0..DIRECTIONS.len())
                .find(|&way| Input::ARROWS[way].iter().any(|&button| test(input, button)))
        };
        let (pressed, held) =
            (find(|input, button| input.pressed(button)), find(|input, button| input.held(button)));
        self.held_for = pressed.map(|_| 0).or(held.and(self.held_for).map(|steps| steps + 1));
        let repeats = self
            .held_for
            .is_some_and(|steps| steps >= REPEAT_AFTER && steps.is_multiple_of(REPEAT_EVERY));
        pressed.or(held.filter(|_| repeats)).map(|way| DIRECTIONS[way])
    }

    /// The nearest widget that lies wholly that way, or else the furthest that lies the other way.
    fn neighbour(&self, from: Rect, way: Vec2) -> Option<usize> {
        let scores = self.previous.iter().enumerate().filter_map(|(index, widget)| {
            let offset = widget.area.center() - from.center();
            let (ahead, aside) = (offset.dot(way), offset.perp_dot(way).abs());
            let apart = ahead.abs() >= from.size().max(widget.area.size()).dot(way.abs()) / 2.0;
            (widget.takes_keys() && apart && ahead != 0.0).then_some((
                index,
                ahead < 0.0,
                ahead + 2.0 * aside,
            ))
        });
        scores.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(index, ..)| index)
    }
}
