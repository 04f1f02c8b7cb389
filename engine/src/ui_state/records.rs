//! What is remembered of each widget and scroll area. The names of their fields are stored in saves.

use serde::{Deserialize, Serialize};

use crate::base::math::{Rect, Vec2};

/// The input that a widget accepts.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WidgetInput {
    #[default]
    All,
    /// As `All`, but left and right change its value and do not move the focus.
    Slider,
    /// As `All`, and while it has the focus it takes the keyboard.
    Text,
    /// A scroll area with nothing in it to take the focus. It takes that itself, and the directions scroll it.
    Scroller,
    MouseOnly,
    /// It only keeps the pointer from what is behind it.
    Panel,
    /// None: a later panel covers it, or only its place and its age are wanted.
    Covered,
}

/// The hashes by which [`widget_area`](crate::GameManager::widget_area) knows a widget.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WidgetNames {
    /// That of the id that it was given.
    pub(crate) id: Option<u64>,
    /// That of its whole label.
    pub(crate) label: Option<u64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WidgetRecord {
    pub(crate) id: u64,
    pub(crate) names: WidgetNames,
    pub(crate) area: Rect,
    pub(crate) clip: Option<Rect>,
    pub(crate) accepts: WidgetInput,
    #[serde(rename = "disabled")]
    pub(crate) is_disabled: bool,
    /// How many modal dialogs it is within.
    pub(crate) level: u8,
    /// The innermost scroll area that it is in.
    pub(crate) scroll: Option<u64>,
    /// What dragging it carries.
    pub(crate) payload: Option<u64>,
    pub(crate) takes_drops: bool,
    /// The steps since it appeared.
    pub(crate) age: u32,
}

impl WidgetRecord {
    pub(crate) fn takes_keys(&self) -> bool {
        use WidgetInput::{All, Scroller, Slider, Text};
        matches!(self.accepts, All | Slider | Text | Scroller)
    }

    pub(super) fn contains(&self, point: Vec2) -> bool {
        self.area.contains(point) && self.clip.is_none_or(|clip| clip.contains(point))
    }

    pub(super) fn visible_area(&self) -> Rect {
        self.clip.map_or(self.area, |clip| clip.intersection(self.area))
    }

    pub(super) fn is_in_view(&self) -> bool {
        self.clip.is_none() || self.visible_area().size().min_element() > 0.0
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ScrollState {
    pub(crate) id: u64,
    /// From the start of its contents. These two are `f64`, so that a long list still moves by pixels.
    pub(crate) offset: f64,
    pub(crate) length: f64,
    pub(crate) viewport: Rect,
    /// The way from the start of its contents to their end.
    pub(crate) along: Vec2,
    /// How far a notch of the wheel, or a key, moves it.
    pub(crate) line: f32,
    /// Whether this step has shown it.
    pub(crate) is_shown: bool,
}

impl ScrollState {
    /// The length of its viewport.
    pub(crate) fn page(&self) -> f32 {
        self.viewport.size().dot(self.along).abs()
    }

    pub(crate) fn max_offset(&self) -> f64 {
        (self.length - f64::from(self.page())).max(0.0)
    }

    /// Returns whether it moved.
    pub(crate) fn scroll_by(&mut self, pixels: f32) -> bool {
        let before = self.offset;
        self.offset = (before + f64::from(pixels)).min(self.max_offset()).max(0.0);
        self.offset != before
    }

    /// Scrolls as little as shows an area, which is given where it is now.
    pub(super) fn reveal(&mut self, area: Rect) {
        let ends = |own: Rect| {
            let [a, b] = [own.min, own.max].map(|corner| corner.dot(self.along));
            (a.min(b), a.max(b))
        };
        let ((start, end), (first, last)) = (ends(area), ends(self.viewport));
        self.scroll_by((end - last).max(0.0).min(start - first));
    }
}

/// What the player does to one widget in this step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// Where it is. For a widget in a layout, that is where it was in the last step.
    pub area: Rect,
    /// Whether it has the focus, or if it ignores keys, the cursor.
    pub focused: bool,
    /// Whether the cursor is on it.
    pub hovered: bool,
    /// Whether it is held down.
    pub held: bool,
    /// Whether it was clicked, tapped or confirmed.
    pub clicked: bool,
    /// Whether its value changed.
    pub changed: bool,
    /// Whether the pointer went down on it, and had not come up before this step.
    pub grabbed: bool,
    /// Whether its [payload](crate::Widget::drag) is being carried.
    pub carried: bool,
    /// The payload that was dropped on it.
    pub dropped: Option<u64>,
    /// Whether its own payload was let go with the cursor on the screen and clear of the interface, as when a card is played onto the table.
    pub dropped_outside: bool,
    /// -1 or 1 for a step to the left or the right.
    pub(crate) key_step: f32,
}
