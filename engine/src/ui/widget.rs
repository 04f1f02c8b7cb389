//! What a game says of one widget.

use std::hash::{Hash, Hasher};

use super::Layout;
use crate::base::hash::StableHasher;
use crate::draw::{Sprite, Text};
use crate::text::Fit;
use crate::ui_state::WidgetNames;

/// The label, the picture and the settings of a widget in a [`Container`](crate::Container). A string, a [`Text`] and a
/// [`Sprite`] each convert to one.
///
/// A widget keeps its focus and its press from step to step by its id. That is its label, digits apart, unless it is given one.
///
/// ```
/// # use quadrille::prelude::*;
/// # let (mut game, coins) = (GameManager::new(), 3);
/// game.ui().layout(Layout::column().panel(), |ui| {
///     ui.button("Leave");
///     ui.button(Widget::new("Buy").enabled(coins >= 5).tooltip("It costs five coins."));
/// });
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Widget {
    pub(super) label: Option<Text>,
    pub(super) icon: Option<Sprite>,
    pub(super) badge: Option<Text>,
    pub(super) tooltip: Option<Text>,
    pub(super) layout: Option<Layout>,
    pub(super) fit: Option<Fit>,
    pub(super) key: Option<u64>,
    pub(super) is_disabled: bool,
    pub(super) is_selected: bool,
    pub(super) takes_focus: bool,
    pub(super) payload: Option<u64>,
    pub(super) takes_drops: bool,
    pub(super) max_chars: Option<usize>,
}

impl Widget {
    /// One with a label. The skin gives that its font, its size and its colour, unless it has its own.
    pub fn new(label: impl Into<Text>) -> Self {
        Self::default().label(label)
    }

    /// Gives it a label, or another.
    pub fn label(self, label: impl Into<Text>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Puts a picture before its label.
    pub fn icon(self, icon: impl Into<Option<Sprite>>) -> Self {
        Self { icon: icon.into(), ..self }
    }

    /// Puts a small text in its bottom corner, such as how many of an item there are.
    pub fn badge(self, badge: impl Into<Text>) -> Self {
        Self { badge: Some(badge.into()), ..self }
    }

    /// What is shown beside it once the cursor or the focus has rested on it for half a second.
    pub fn tooltip(self, tooltip: impl Into<Text>) -> Self {
        Self { tooltip: Some(tooltip.into()), ..self }
    }

    /// Its size and place.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// What its label does when it is too long. A plain label wraps by default, and any other shrinks.
    pub fn fit(self, fit: Fit) -> Self {
        Self { fit: Some(fit), ..self }
    }

    /// Gives it an id that stays when its label or its place changes.
    pub fn id(self, key: impl Hash) -> Self {
        Self { key: Some(key_of(key)), ..self }
    }

    /// One that is not enabled is faint and cannot be worked. The player can still move the focus to it, so that its tooltip can say why.
    pub fn enabled(self, enabled: bool) -> Self {
        Self { is_disabled: !enabled, ..self }
    }

    /// Gives it the skin's backing for what is selected, as for the present tab or what is equipped.
    pub fn selected(self, is_selected: bool) -> Self {
        Self { is_selected, ..self }
    }

    /// Gives it the focus when it appears.
    pub fn autofocus(self) -> Self {
        Self { takes_focus: true, ..self }
    }

    /// Lets it be dragged, or picked up with [`UiAction::Grab`](crate::UiAction::Grab). The widget that it is dropped on gets `payload`.
    pub fn drag(self, payload: u64) -> Self {
        Self { payload: Some(payload), ..self }
    }

    /// Lets what is dragged be dropped on it: see [`Response::dropped`](crate::Response::dropped).
    pub fn drop_target(self) -> Self {
        Self { takes_drops: true, ..self }
    }

    /// The most characters in a text field. The default is 1,024.
    pub fn max_chars(self, count: usize) -> Self {
        Self { max_chars: Some(count), ..self }
    }

    /// Whether it has a backing of its own that the focus must not hide.
    pub(super) fn shows_focus_as_border(&self) -> bool {
        self.is_selected || self.is_disabled
    }

    pub(crate) fn names(&self) -> WidgetNames {
        WidgetNames { id: self.key, label: self.label.as_ref().map(|text| key_of(&*text.string)) }
    }

    pub(super) fn key(&self) -> u64 {
        self.key
            .unwrap_or_else(|| key_of_label(self.label.as_ref().map_or("", |text| &text.string)))
    }
}

macro_rules! from_labels {
    ($($type:ty),*) => {$(
        impl From<$type> for Widget {
            fn from(label: $type) -> Self {
                Self::new(label)
            }
        }
    )*};
}
from_labels!(&str, String, &String, Text);

impl From<Sprite> for Widget {
    fn from(icon: Sprite) -> Self {
        Self::default().icon(icon)
    }
}

impl From<Option<Sprite>> for Widget {
    fn from(icon: Option<Sprite>) -> Self {
        Self::default().icon(icon)
    }
}

impl From<Layout> for Widget {
    fn from(layout: Layout) -> Self {
        Self::default().layout(layout)
    }
}

/// Digits are left out, since a label may show a changing number.
pub(super) fn key_of_label(label: &str) -> u64 {
    let letters = label.chars().filter(|letter| !letter.is_ascii_digit());
    StableHasher::hash_of(|hasher| letters.for_each(|letter| hasher.write_u64(letter.into())))
}

/// Ids are saved, so this is the same on every machine.
pub(super) fn key_of(key: impl Hash) -> u64 {
    let mut hasher = KeyHasher(StableHasher::SEEDED);
    key.hash(&mut hasher);
    hasher.finish()
}

struct KeyHasher(StableHasher);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0.write_u64(byte.into()));
    }

    fn write_usize(&mut self, number: usize) {
        self.0.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        self.0.finish()
    }
}
