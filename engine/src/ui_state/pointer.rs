//! What the mouse or a finger does to the widgets.

use super::focus::CarriedPayload;
use super::{UiFocus, WidgetInput, WidgetRecord};
use crate::base::math::{Rect, Vec2};
use crate::input::{Input, MouseButton};

/// A press becomes a drag once it has moved by this share of the screen's height.
const DRAG_THRESHOLD: f32 = 1.0 / 60.0;

impl UiFocus {
    /// Gives up the pointer's press or drag, so that its release is no click and no drop.
    pub(crate) fn cancel_press(&mut self) {
        (self.grabbed, self.dragged_scroll) = (None, None);
        self.carried.take_if(|carried| carried.by_pointer);
    }

    /// Cancels a press that the player has not finished here: the button came up before a load or a restore, or because the
    /// window lost the focus. `input` must not yet have the releases that the scene missed.
    pub(crate) fn end_lost_press(&mut self, input: &Input) {
        let is_over = !(input.held(MouseButton::Left) || input.released(MouseButton::Left));
        if is_over || input.focus_lost() && self.carried.is_some() {
            self.cancel_press();
        }
    }

    pub(super) fn follow_pointer(&mut self, input: &mut Input) {
        let (cursor, level) = (input.cursor(), self.requests[0].level);
        let is_hovered = |own: &&WidgetRecord| {
            own.accepts != WidgetInput::Covered && own.level == level && own.contains(cursor)
        };
        let hovered = input.hover().and_then(|_| self.previous.iter().rfind(is_hovered).copied());
        let (pressed, has_moved) =
            (input.pressed(MouseButton::Left), input.cursor_motion() != Vec2::ZERO);
        self.now.hovered = hovered.map(|own| own.id);
        self.uses_keys &= !(pressed || has_moved);
        if pressed {
            (self.grabbed, self.press_origin, self.dragged_scroll) =
                (self.now.hovered, cursor, None);
            if hovered.is_some() || level > 0 {
                self.taken.take(input, MouseButton::Left.into());
            }
        } else {
            self.end_lost_press(input);
        }
        if input.touches().iter().rfind(|touch| touch.is_mouse).is_some_and(|own| own.cancelled) {
            self.cancel_press();
        }
        self.follow_drag(input);

        // A cursor that only passes neither starts nor ends typing.
        let is_field =
            |own: Option<WidgetRecord>| own.is_some_and(|own| own.accepts == WidgetInput::Text);
        let may_hover = has_moved
            && self.dragged_scroll.is_none()
            && !is_field(hovered)
            && !is_field(self.focused_record());
        let grabbed = self.grabbed.filter(|_| self.carried.is_none());
        grabbed
            .or(self.now.hovered.filter(|_| may_hover))
            .into_iter()
            .for_each(|id| self.focus_on(id));

        if input.released(MouseButton::Left) && self.grabbed.is_some() {
            let is_over_world = Rect { min: Vec2::ZERO, max: input.screen_size() }.contains(cursor)
                && !self.is_on_panel(cursor);
            match self.carried.take() {
                Some(carried) if hovered.is_none() && level == 0 && is_over_world => {
                    self.now.dropped_outside = Some(carried.source);
                }
                Some(carried) => self.drop_on(hovered, carried),
                None => self.now.clicked = self.grabbed.filter(|&id| self.now.hovered == Some(id)),
            }
            self.now.lacks_keyboard = !input.touches().is_empty();
        }
        let notches = input.wheel();
        if let Some(scroll) = self.scroll_mut(hovered.and_then(|own| own.scroll)) {
            scroll.scroll_by(-notches * scroll.line);
            input.hide_wheel();
        }
    }

    /// A drag carries the widget's payload, or else scrolls what the widget is in, unless the widget follows the pointer itself.
    fn follow_drag(&mut self, input: &Input) {
        let (way, motion) = (input.cursor() - self.press_origin, input.cursor_motion());
        let threshold = input.screen_size().y * DRAG_THRESHOLD;
        if let Some(scroll) = self.scroll_mut(self.dragged_scroll) {
            scroll.scroll_by(-motion.dot(scroll.along));
        }
        let grabbed = self.grabbed.and_then(|id| self.record(id));
        let Some(widget) = grabbed.filter(|_| way.length() > threshold && self.carried.is_none())
        else {
            return;
        };
        let follows_itself = matches!(widget.accepts, WidgetInput::Slider | WidgetInput::Text)
            && way.x.abs() > threshold / 2.0;
        if let Some(payload) = widget.payload {
            self.carried = Some(CarriedPayload { source: widget.id, payload, by_pointer: true });
        } else if let Some(scroll) =
            self.scroll_mut(widget.scroll).filter(|own| own.max_offset() > 0.0 && !follows_itself)
        {
            scroll.scroll_by(-way.dot(scroll.along));
            (self.dragged_scroll, self.grabbed) = (widget.scroll, None);
        }
    }

    pub(super) fn drop_on(&mut self, target: Option<WidgetRecord>, carried: CarriedPayload) {
        let target = target.filter(|own| own.takes_drops && own.id != carried.source);
        self.now.dropped = target.map(|own| (own.id, carried.payload));
    }
}
