//! The widgets of the last step, which of them has the focus, and each one's response to this step's input.
//!
//! As a step begins, its input is tried on the last step's widgets, and what they take is hidden from the game. So a widget
//! answers only from its second step on, and the press that opens a menu never also works it.

use std::collections::BTreeMap;
use std::mem::{swap, take};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::{Response, ScrollState, UiAction, WidgetInput, WidgetRecord};
use crate::assets::TextSelection;
use crate::base::hash::StableHasher;
use crate::base::math::{Rect, Vec2};
use crate::input::{Button, Controls, Input, TakenButtons};

/// The steps for which the cursor or the focus rests on a widget before its tooltip shows.
const TOOLTIP_DELAY: u32 = 30;

/// The names of the fields are stored in saves.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct UiFocus {
    /// The widgets of the last step, and those of this step so far.
    pub(super) previous: Vec<WidgetRecord>,
    pub(crate) current: Vec<WidgetRecord>,
    /// What else the last step had, and what this one has.
    pub(super) requests: [UiRequests; 2],
    /// The panels that were placed by hand in the last step, and in this one.
    panels: [Vec<Rect>; 2],
    pub(crate) scrolls: Vec<ScrollState>,
    /// The place of the widget with the focus. When that widget goes, the one that then has this place gets the focus.
    pub(super) focused: usize,
    pub(super) focused_id: Option<u64>,
    /// What had the focus under each modal dialog.
    focused_below: Vec<Option<u64>>,
    /// The widget that the pointer went down on, and where.
    pub(crate) grabbed: Option<u64>,
    pub(super) press_origin: Vec2,
    pub(super) dragged_scroll: Option<u64>,
    pub(crate) carried: Option<CarriedPayload>,
    /// The widget that waits for a button to bind, and the steps that it has waited.
    pub(crate) capture: Option<(u64, u32)>,
    pub(crate) editing: TextEditing,
    pub(crate) keyboard: Option<KeyboardState>,
    pub(crate) options_tab: usize,
    /// `None` until a direction is pressed at a widget, so that one held from the game does not repeat.
    pub(super) held_for: Option<u32>,
    /// Whether keys have been used since the cursor last moved.
    pub(super) uses_keys: bool,
    /// The widget that would show its tooltip, and the steps for which it has been that one.
    resting_on: (Option<u64>, u32),
    #[serde(skip_serializing_if = "TakenButtons::is_empty")]
    pub(super) taken: TakenButtons,
    /// The step's input before anything was hidden, if any widget may have taken some.
    whole_input: Option<Input>,
    pub(crate) now: UiEvents,
    /// The place of each of `previous` by its id.
    #[serde(skip)]
    places: FxHashMap<u64, usize>,
    /// How often each key has come up in this step.
    #[serde(serialize_with = "in_order")]
    key_counts: FxHashMap<u64, u64>,
}

fn in_order<S: Serializer>(counts: &FxHashMap<u64, u64>, serializer: S) -> Result<S::Ok, S::Error> {
    counts.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
}

/// What a step's interface asks for, besides widgets.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct UiRequests {
    /// That of the foremost modal dialog, or 0.
    pub(super) level: u8,
    pub(super) cancel: bool,
    pub(super) tabs: bool,
}

/// What the step's input has come to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct UiEvents {
    pub(super) hovered: Option<u64>,
    pub(super) clicked: Option<u64>,
    /// Whether that was with a gamepad or a finger, so that there may be no keyboard.
    pub(crate) lacks_keyboard: bool,
    pub(super) holds_confirm: bool,
    pub(super) key_step: f32,
    pub(super) cancel: bool,
    pub(super) tab_step: i8,
    /// The widget, and the payload.
    pub(super) dropped: Option<(u64, u64)>,
    /// The widget whose payload was let go over the world.
    pub(super) dropped_outside: Option<u64>,
    pub(crate) captured: Option<(u64, Button)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CarriedPayload {
    pub(super) source: u64,
    pub(super) payload: u64,
    pub(crate) by_pointer: bool,
}

/// The state of the text field that last had the focus.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TextEditing {
    pub(crate) id: u64,
    pub(crate) selection: TextSelection,
    /// How far its text is moved to the right, to show the caret.
    pub(crate) shift: f32,
    /// The steps since it last changed, and since it was last clicked.
    pub(crate) idle: u32,
    pub(crate) since_click: u32,
    /// Whether Enter or Done was pressed in its last step.
    pub(crate) is_entered: bool,
}

/// The on-screen keyboard.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct KeyboardState {
    pub(crate) field: u64,
    pub(crate) has_capitals: bool,
}

impl UiFocus {
    /// Hides from `input` what the widgets take.
    pub(crate) fn begin_step(&mut self, input: &mut Input, controls: &Controls<UiAction>) {
        swap(&mut self.previous, &mut self.current);
        self.current.clear();
        self.panels.reverse();
        self.panels[1].clear();
        self.key_counts.clear();
        self.places.clear();
        self.places.extend(self.previous.iter().enumerate().map(|(place, own)| (own.id, place)));
        self.scrolls.retain_mut(|scroll| take(&mut scroll.is_shown));
        (self.requests, self.now) =
            ([self.requests[1], UiRequests::default()], UiEvents::default());
        self.taken.begin_step(input);
        let is_idle = self.previous.is_empty() && !self.requests[0].cancel && self.taken.is_empty();
        self.whole_input = (!is_idle).then(|| input.clone());
        self.find_focus();
        if !self.capture_button(input) {
            self.follow_pointer(input);
            self.follow_keys(input, controls);
        }
        let resting_on = if self.uses_keys { self.focused_id } else { self.now.hovered };
        let steps =
            if self.resting_on.0 == resting_on { self.resting_on.1.saturating_add(1) } else { 0 };
        self.resting_on = (resting_on, steps);
        if !self.taken.is_empty() {
            self.taken.hide(input);
        }
    }

    /// Keeps the focus on a widget that is there, in the foremost modal dialog.
    fn find_focus(&mut self) {
        let level = usize::from(self.requests[0].level);
        while self.focused_below.len() > level {
            self.focused_id = self.focused_below.pop().flatten();
        }
        if self.focused_below.len() < level {
            self.focused_below.resize(level, self.focused_id);
            self.focused = 0;
        }
        let own = self.focused_id.and_then(|id| self.places.get(&id).copied());
        let kept =
            own.into_iter().chain(self.has_moved_among(&self.previous).then_some(self.focused));
        let enabled = (0..self.previous.len()).filter(|&place| !self.previous[place].is_disabled);
        let mut choices = kept.chain(enabled).chain(0..self.previous.len());
        let place =
            choices.find(|&place| self.previous.get(place).is_some_and(|own| self.can_focus(own)));
        (self.focused, self.focused_id) =
            (place.unwrap_or(0), place.map(|place| self.previous[place].id));
        if self.previous.is_empty() {
            (self.carried, self.keyboard) = (None, None);
        }
    }

    /// Whether the focus's place is past the first of these widgets that can have it. If not, it starts on one that is enabled.
    fn has_moved_among(&self, widgets: &[WidgetRecord]) -> bool {
        widgets.iter().take(self.focused).any(WidgetRecord::takes_keys)
    }

    pub(super) fn can_focus(&self, widget: &WidgetRecord) -> bool {
        widget.takes_keys() && widget.level == self.requests[0].level
    }

    pub(super) fn focus_on(&mut self, id: u64) {
        if let Some(&place) =
            self.places.get(&id).filter(|&&place| self.can_focus(&self.previous[place]))
        {
            (self.focused, self.focused_id) = (place, Some(id));
        }
    }

    /// As it was in the last step.
    pub(crate) fn record(&self, id: u64) -> Option<WidgetRecord> {
        let place = self.places.get(&id).copied();
        // A load leaves the table empty for the rest of its step.
        let scan =
            || self.previous.iter().take_while(|_| self.places.is_empty()).find(|own| own.id == id);
        place.and_then(|place| self.previous.get(place)).or_else(scan).copied()
    }

    pub(crate) fn focused_record(&self) -> Option<WidgetRecord> {
        self.record(self.focused_id?)
    }

    pub(crate) fn scroll_mut(&mut self, id: Option<u64>) -> Option<&mut ScrollState> {
        self.scrolls.iter_mut().find(|scroll| Some(scroll.id) == id)
    }

    /// For a covered scene that is visited, whose own is from the last step in which it ran.
    pub(crate) fn swap_input(&mut self, other: &mut Self) {
        swap(&mut self.whole_input, &mut other.whole_input);
    }

    /// The step's input with nothing hidden. `seen` is the game's.
    pub(crate) fn whole_input<'a>(&'a self, seen: &'a Input) -> &'a Input {
        self.whole_input.as_ref().unwrap_or(seen)
    }
}

/// What widgets call.
impl UiFocus {
    /// An id from a key, which differs for each time in a step that the same key comes up.
    pub(crate) fn unique_id(&mut self, key: u64) -> u64 {
        let id = self.next_id(key);
        *self.key_counts.entry(key).or_default() += 1;
        id
    }

    /// The one that [`Self::unique_id`] will give.
    pub(crate) fn next_id(&self, key: u64) -> u64 {
        let count = self.key_counts.get(&key).map_or(1, |count| count + 1);
        StableHasher::hash_of(|hasher| {
            [key, count].into_iter().for_each(|word| hasher.write_u64(word))
        })
    }

    /// Adds a panel that is placed by hand, which blocks input to the widgets under it.
    pub(crate) fn add_panel(&mut self, area: Rect) {
        self.panels[1].push(area);
        for widget in self.current.iter_mut().filter(|widget| area.contains(widget.area.center())) {
            widget.accepts = WidgetInput::Covered;
        }
    }

    pub(crate) fn add_modal(&mut self, level: u8) {
        self.requests[1].level = self.requests[1].level.max(level);
    }

    pub(crate) fn add_widget(&mut self, widget: WidgetRecord) -> Response {
        let (previous, id) = (self.record(widget.id), Some(widget.id));
        // Before its first step has ended, a menu shows where its focus will be.
        let has_focus = match self.focused_id {
            Some(_) => self.focused_id == id,
            None => {
                let has_moved = self.has_moved_among(&self.current);
                let would_do =
                    |own: &WidgetRecord| own.takes_keys() && (has_moved || !own.is_disabled);
                would_do(&widget)
                    && !self.current.iter().skip(self.focused).any(would_do)
                    && self.current.len() >= self.focused
            }
        };
        let age = previous.map_or(0, |own| own.age.saturating_add(1));
        self.current.push(WidgetRecord { age, ..widget });
        let (hovered, grabbed) = (self.now.hovered == id, self.grabbed == id);
        Response {
            area: widget.area,
            focused: has_focus || hovered && widget.accepts == WidgetInput::MouseOnly,
            hovered,
            held: grabbed && hovered && self.carried.is_none()
                || has_focus && self.now.holds_confirm,
            clicked: self.now.clicked == id,
            changed: false,
            grabbed,
            carried: self.carried.is_some_and(|carried| carried.source == widget.id),
            dropped: self
                .now
                .dropped
                .filter(|&(target, _)| target == widget.id)
                .map(|(_, payload)| payload),
            dropped_outside: self.now.dropped_outside == id,
            key_step: if has_focus { self.now.key_step } else { 0.0 },
        }
    }

    /// Whether the player has asked to go back from what is at this level. Only the first to ask hears of it.
    pub(crate) fn take_cancel(&mut self, level: u8) -> bool {
        self.requests[1].cancel = true;
        level == self.requests[0].level && take(&mut self.now.cancel)
    }

    /// The same for -1 or 1, to another tab.
    pub(crate) fn take_tab_step(&mut self, level: u8) -> i8 {
        self.requests[1].tabs = true;
        if level == self.requests[0].level { take(&mut self.now.tab_step) } else { 0 }
    }

    pub(crate) fn shows_tooltip(&self, id: u64) -> bool {
        self.resting_on.0 == Some(id)
            && self.resting_on.1 >= TOOLTIP_DELAY
            && self.carried.is_none()
    }

    pub(crate) fn has_cursor(&self, cursor: Vec2) -> bool {
        let is_under =
            |own: &WidgetRecord| own.accepts != WidgetInput::Covered && own.contains(cursor);
        self.requests.iter().any(|own| own.level > 0)
            || self.is_on_panel(cursor)
            || self.grabbed.is_some()
            || self.previous.iter().chain(&self.current).any(is_under)
    }

    /// Whether a panel that was placed by hand, in this step or the last, has the point.
    pub(super) fn is_on_panel(&self, point: Vec2) -> bool {
        self.panels.iter().flatten().any(|panel| panel.contains(point))
    }

    /// What a pointer can reach of the first widget with this among its names. Within a step, one that has not been shown yet
    /// is where it was in the last.
    pub(crate) fn reachable_area(&self, name: u64, is_in_step: bool) -> Option<Rect> {
        let find = |widgets: &[WidgetRecord], requests: UiRequests| {
            let named = widgets.iter().filter(|own| {
                [own.names.id, own.names.label].contains(&Some(name))
                    && own.accepts != WidgetInput::Covered
                    && own.level == requests.level
            });
            named.map(WidgetRecord::visible_area).find(|area| area.size().min_element() > 0.0)
        };
        find(&self.current, self.requests[1])
            .or_else(|| find(&self.previous, self.requests[0]).filter(|_| is_in_step))
    }

    pub(crate) fn focused_place(&self) -> usize {
        self.focused
    }

    pub(crate) fn set_focused_place(&mut self, place: usize) {
        (self.focused, self.focused_id) = (place, None);
    }

    pub(crate) fn set_focused_id(&mut self, id: u64) {
        self.focused_id = Some(id);
    }
}
