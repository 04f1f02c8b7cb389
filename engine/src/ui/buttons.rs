//! The widgets of a layout that are pressed: buttons, toggles, sliders, choices and tabs.

use super::container::NodeContent;
use super::widget::key_of;
use super::{Container, Layout, LayoutAlign, Widget};
use crate::base::math::{Rect, Vec2, vec2};
use crate::draw::{Sprite, Text};
use crate::text::Fit;
use crate::ui_state::{Response, WidgetInput, WidgetRecord};

/// The fraction of a slider's range that one press of a key moves it by.
const SLIDER_STEP: f32 = 0.1;
/// How many layers in front of the widgets the picture of what is carried is.
const CARRIED_LAYERS: i16 = 6;

/// The new value of a slider whose bar is at `track`. A click further than `reach` before that, on its label, only takes the focus.
pub(super) fn slide(
    fraction: f32,
    response: &Response,
    (track, reach): (Rect, f32),
    cursor: Vec2,
    is_mirrored: bool,
) -> f32 {
    let (along, step) = match is_mirrored {
        true => (track.max.x - cursor.x, -response.key_step),
        false => (cursor.x - track.min.x, response.key_step),
    };
    if response.grabbed && along >= -reach && track.size().x > 0.0 {
        (along / track.size().x).clamp(0.0, 1.0)
    } else if step != 0.0 {
        (((fraction / SLIDER_STEP).round() + step) * SLIDER_STEP).clamp(0.0, 1.0)
    } else {
        fraction
    }
}

/// Widgets that are pressed.
impl Container<'_> {
    /// A button with a label, a picture or both. Returns whether it was clicked.
    pub fn button(&mut self, button: impl Into<Widget>) -> bool {
        self.slot(button).clicked
    }

    /// A button, with all that the player does to it. It is how an inventory learns what was dropped where.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # let (mut game, mut bag) = (GameManager::new(), [Some(Sprite::new(Texture::WHITE)), None]);
    /// game.ui().layout(Layout::grid(4).panel(), |ui| {
    ///     for place in 0..bag.len() {
    ///         let slot = Widget::from(Layout::row().size(vec2(40.0, 40.0))).icon(bag[place]).id(place);
    ///         if let Some(from) = ui.slot(slot.drag(place as u64).drop_target()).dropped {
    ///             bag.swap(from as usize, place);
    ///         }
    ///     }
    /// });
    /// ```
    pub fn slot(&mut self, slot: impl Into<Widget>) -> Response {
        let mut widget: Widget = slot.into();
        let default_layout = Layout::row().justify(LayoutAlign::Center);
        widget.layout = widget.layout.map(|own| match own.justify {
            LayoutAlign::Start if own.align.is_none() => {
                Layout { flow: default_layout.flow, justify: default_layout.justify, ..own }
            }
            _ => own,
        });
        let (node, response) = self.add_framed(&mut widget, default_layout, WidgetInput::All);
        if response.carried {
            widget.icon.into_iter().for_each(|icon| self.draw_carried(icon));
            widget.is_disabled = true;
        }
        self.within(node, |ui| ui.add_contents(&mut widget, response.focused, Layout::row()));
        response
    }

    /// A button that switches `on`. Returns whether it did.
    pub fn toggle(&mut self, toggle: impl Into<Widget>, on: &mut bool) -> bool {
        let side = (self.ui.skin.row.y * 0.45).round();
        self.labelled(toggle.into(), WidgetInput::All, |ui, response| {
            *on ^= response.clicked;
            ui.bar(Layout::row().size(Vec2::splat(side)), f32::from(*on));
            response.clicked
        })
    }

    /// Sets `fraction`, from 0 to 1, by dragging or by left and right. Returns whether it changed.
    pub fn slider(&mut self, slider: impl Into<Widget>, fraction: &mut f32) -> bool {
        let (skin, before) = (self.ui.skin, *fraction);
        self.labelled(slider.into(), WidgetInput::Slider, |ui, response| {
            let node =
                ui.add(Layout::column().width((skin.row.x * 0.5).round()), NodeContent::Nothing);
            let track = ui.place_of(node);
            *fraction = slide(
                before,
                &response,
                (track, skin.gap),
                ui.input().cursor(),
                ui.place.is_mirrored,
            );
            ui.within(node, |ui| ui.bar(Layout::row(), *fraction));
        });
        *fraction != before
    }

    /// Goes through some options, by left and right or by clicks. Returns whether `chosen` changed.
    pub fn choice(
        &mut self,
        choice: impl Into<Widget>,
        options: &[impl AsRef<str>],
        chosen: &mut usize,
    ) -> bool {
        let (skin, before, count) = (self.ui.skin, *chosen, options.len().max(1));
        let choice: Widget = choice.into();
        let has_border = choice.shows_focus_as_border();
        self.labelled(choice, WidgetInput::Slider, |ui, response| {
            let layout = Layout::row().width((skin.row.x * 0.65).round()).left_to_right();
            let node = ui.add(layout, NodeContent::Nothing);
            let (area, cursor) = (ui.place_of(node), ui.input().cursor());
            let is_on_back_arrow = response.grabbed
                && area.contains(cursor)
                && cursor.x < area.min.x + area.size().x / 3.0;
            if response.key_step < 0.0 || response.clicked && is_on_back_arrow {
                *chosen = (before.min(count - 1) + count - 1) % count;
            } else if response.key_step > 0.0 || response.clicked {
                *chosen = (before.min(count - 1) + 1) % count;
            }
            ui.within(node, |ui| {
                let styled =
                    |words: &str| skin.style(Text::new(words), response.focused && !has_border);
                let value = Layout::row().width(0.0).grow().align(LayoutAlign::Center);
                ui.add_label(styled("<"), Fit::Truncate, Layout::row());
                ui.add_label(
                    styled(options.get(*chosen).map_or("", AsRef::as_ref)),
                    Fit::Shrink,
                    value,
                );
                ui.add_label(styled(">"), Fit::Truncate, Layout::row());
            });
        });
        *chosen != before
    }

    /// A row of tabs, which [`UiAction::NextTab`](crate::UiAction::NextTab) and its opposite turn from anywhere. Returns whether
    /// `chosen` changed.
    pub fn tabs(&mut self, labels: &[impl AsRef<str>], chosen: &mut usize) -> bool {
        let (before, level, count) = (*chosen, self.level, labels.len().max(1));
        let step = self.focus().take_tab_step(level) * if self.place.is_mirrored { -1 } else { 1 };
        if step != 0 {
            *chosen = (before.min(count - 1) + count).wrapping_add_signed(step.into()) % count;
        }
        self.row(|ui| {
            for (index, label) in labels.iter().enumerate() {
                let tab = Widget::new(label.as_ref()).id(("tab", index)).selected(index == *chosen);
                let node = ui.nodes.len();
                if ui.button(tab.layout(Layout::row().grow())) {
                    *chosen = index;
                } else if step != 0 && index == *chosen {
                    let id = ui.id_of(node);
                    ui.focus().set_focused_id(id);
                }
            }
        });
        *chosen != before
    }

    /// A widget with its label at the start, and what `finish` adds at the end.
    fn labelled<R>(
        &mut self,
        mut widget: Widget,
        accepts: WidgetInput,
        finish: impl FnOnce(&mut Self, Response) -> R,
    ) -> R {
        widget.layout = widget.layout.map(|own| Layout { flow: Layout::row().flow, ..own });
        let (node, response) = self.add_framed(&mut widget, Layout::row(), accepts);
        self.nodes[node].layout.key = Some(self.id_of(node));
        self.within(node, |ui| {
            ui.add_contents(&mut widget, response.focused, Layout::row().grow());
            finish(ui, response)
        })
    }

    /// Where a part of a widget was in the last step.
    fn place_of(&mut self, node: usize) -> Rect {
        self.register(
            node,
            key_of("part"),
            WidgetRecord { accepts: WidgetInput::Covered, ..WidgetRecord::default() },
        )
        .area
    }

    /// At the cursor, or by the widget that has the focus.
    fn draw_carried(&mut self, icon: Sprite) {
        let (cursor, size, layer) =
            (self.input().cursor(), self.size_of(&icon), self.ui.skin.layer);
        let focus = self.focus();
        let by_focus =
            focus.focused_record().filter(|_| focus.carried.is_some_and(|own| !own.by_pointer));
        let at = by_focus.map_or(cursor, |own| own.area.center() + size * vec2(0.25, -0.25));
        let mut pen = self.ui.pen().layer(layer.saturating_add(CARRIED_LAYERS));
        pen.sprite((at - size / 2.0).floor(), icon.pivot(Vec2::ZERO).layer(0));
    }
}
