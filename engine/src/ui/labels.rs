//! The widgets of a layout that show something: labels, pictures, bars and typewriters.

use super::container::NodeContent;
use super::widget::key_of;
use super::{Container, Layout, Widget};
use crate::api::GameManager;
use crate::base::math::{Vec2, vec2};
use crate::draw::{Sprite, Text};
use crate::text::Fit;
use crate::ui_state::{WidgetInput, WidgetRecord};

/// The opacity of what a disabled widget shows.
const FAINT: f32 = 0.45;
/// The space between a badge and its widget's edge, as a fraction of a row's height.
const BADGE_MARGIN: f32 = 1.0 / 12.0;

/// Widgets that show something.
impl Container<'_> {
    /// A text, which wraps if it must. It may have an icon before it.
    pub fn label(&mut self, label: impl Into<Widget>) {
        let mut widget: Widget = label.into();
        widget.fit.get_or_insert(Fit::Wrap);
        let layout = widget.layout.unwrap_or(Layout::row());
        match widget.icon {
            Some(_) => self.group(layout, |ui| ui.add_contents(&mut widget, false, Layout::row())),
            None => self.add_contents(&mut widget, false, layout),
        }
    }

    /// A picture. It has its own size, unless its layout gives it another, and keeps its proportions.
    pub fn image(&mut self, image: impl Into<Widget>) {
        let Widget { icon, layout, .. } = image.into();
        icon.into_iter().for_each(|icon| self.add_image(icon, layout.unwrap_or_default()));
    }

    /// A bar that is filled to `fraction`, from 0 to 1. It is a third of a row high, unless its layout says otherwise.
    pub fn bar(&mut self, layout: Layout, fraction: f32) {
        let (skin, is_mirrored) =
            (self.ui.skin, self.place.is_mirrored && !layout.is_left_to_right);
        let layout = layout.height(layout.size[1].unwrap_or((skin.row.y / 3.0).round()));
        self.drawing(layout, move |mut pen, area| {
            skin.draw_bar(&mut pen, area, fraction, is_mirrored)
        });
    }

    /// A label that appears at so many characters a second, and never moves as it does. A click on it, or
    /// [`UiAction::Confirm`](crate::UiAction::Confirm), shows the rest at once. It starts again when its text or its
    /// [id](Widget::id) changes. Returns whether all of it shows.
    pub fn typewriter(&mut self, label: impl Into<Widget>, per_second: f32) -> bool {
        let mut widget: Widget = label.into();
        let names = widget.names();
        let text = widget.label.take().unwrap_or_else(|| "".into());
        let (key, length) = (key_of((widget.key, &text.string)), text.string.chars().count());
        let node = self.add(widget.layout.unwrap_or_default(), NodeContent::Nothing);
        let response = self.register(
            node,
            key,
            WidgetRecord { accepts: WidgetInput::All, names, ..WidgetRecord::default() },
        );
        let Some(record) = self.focus().current.last_mut() else { return true };
        record.age = if response.clicked { u32::MAX } else { record.age };
        let shown =
            (record.age as f32 * per_second / GameManager::STEPS_PER_SECOND as f32) as usize;
        let is_done = shown >= length || record.age == u32::MAX;
        if is_done {
            record.accepts = WidgetInput::Covered;
        }
        let text = if is_done { text } else { text.reveal(shown) };
        self.nodes[node].content =
            NodeContent::Label(Box::new(self.ui.skin.style(text, false)), Fit::Wrap);
        is_done
    }

    pub(super) fn add_image(&mut self, sprite: Sprite, layout: Layout) {
        let size = self.size_of(&sprite);
        self.add(layout, NodeContent::Image(sprite, size));
    }

    pub(super) fn size_of(&self, sprite: &Sprite) -> Vec2 {
        let of_frame = sprite.frame.map(|frame| vec2(frame.width as f32, frame.height as f32));
        sprite
            .size
            .or(of_frame)
            .or(self.texture_size(sprite.texture))
            .unwrap_or_default()
            .map(super::layout::length)
    }

    pub(super) fn add_label(&mut self, text: Text, fit: Fit, layout: Layout) {
        self.add(layout, NodeContent::Label(Box::new(text), fit));
    }

    /// A widget's icon, its label and its badge, in the present node.
    pub(super) fn add_contents(
        &mut self,
        widget: &mut Widget,
        is_focused: bool,
        label_layout: Layout,
    ) {
        let (skin, is_focused) = (self.ui.skin, is_focused && !widget.shows_focus_as_border());
        let fade =
            |color: crate::base::math::Color| color.with_alpha(FAINT * f32::from(color.a) / 255.0);
        if let Some(icon) = widget.icon {
            self.add_image(
                if widget.is_disabled { icon.tint(fade(icon.tint)) } else { icon },
                Layout::row(),
            );
        }
        if let Some(mut text) = widget.label.take().map(|text| skin.style(text, is_focused)) {
            text.color = if widget.is_disabled { fade(text.color) } else { text.color };
            self.add_label(text, widget.fit.unwrap_or(Fit::Shrink), label_layout);
        }
        if let Some(badge) = widget.badge.take() {
            self.add_label(
                skin.style(badge, false),
                Fit::Truncate,
                Layout::row()
                    .anchor(Vec2::ONE)
                    .margin((skin.row.y * BADGE_MARGIN).round().max(1.0)),
            );
        }
    }
}
