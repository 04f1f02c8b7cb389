//! Immediate-mode widgets: panels, labels, bars, buttons, toggles, sliders and menus.

use super::focus::{WidgetInput, WidgetResponse};
use super::{Backing, Skin, UiFocus};
use crate::base::macros::opaque_debug;
use crate::base::math::{Rect, Vec2, snap_to_pixel, vec2};
use crate::draw::{Canvas, Pen, Text};
use crate::input::Input;

/// The fraction of a slider's range that one press of a key moves it by.
const SLIDER_STEP: f32 = 0.1;

/// A game's own interface, on the screen. Call a widget in every step in which it should be there.
///
/// Widgets respond to the mouse, and to the arrows, WASD, or a gamepad's D-pad and left stick, with Enter,
/// Space or the south button.
///
/// ```
/// # use quadrille::prelude::*;
/// fn title_screen(game: &mut GameManager) -> Result {
///     let middle = game.input().screen_size() / 2.0;
///     if game.ui().menu(middle, &["Play", "Quit"]) == Some(1) {
///         game.quit();
///     }
///     Ok(())
/// }
/// ```
pub struct Ui<'a> {
    pub(crate) input: &'a Input,
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) focus: &'a mut UiFocus,
    pub(crate) skin: Skin,
    pub(crate) mouse_only: bool,
}

opaque_debug!(Ui<'_>);

impl Ui<'_> {
    /// Uses another skin for the widgets made through this value.
    #[must_use]
    pub fn skin(self, skin: Skin) -> Self {
        Self { skin, ..self }
    }

    /// Makes the widgets made through this value ignore keys and gamepads, as a HUD should while
    /// those control the game.
    #[must_use]
    pub fn mouse_only(self) -> Self {
        Self { mouse_only: true, ..self }
    }

    /// A background for the widgets that follow. Earlier widgets that it covers get no input.
    pub fn panel(&mut self, area: Rect) {
        self.focus.add_panel(area, self.input);
        self.draw_backing(self.skin.panel, area);
    }

    /// A line in the skin's font, in the middle of `area`.
    pub fn label(&mut self, area: Rect, label: &str) {
        self.draw_label(area.center(), label, 0.5, false);
    }

    /// A bar that is filled to `fraction`, from 0 to 1.
    pub fn bar(&mut self, area: Rect, fraction: f32) {
        self.draw_backing(self.skin.track, area);
        if fraction > 0.0 {
            self.draw_backing(
                self.skin.fill,
                Rect {
                    max: area.max.with_x(area.min.x + area.size().x * fraction.min(1.0)),
                    ..area
                },
            );
        }
    }

    /// Returns whether it was clicked.
    pub fn button(&mut self, area: Rect, label: &str) -> bool {
        let response = self.widget_background(area, label, WidgetInput::All);
        self.draw_label(area.center(), label, 0.5, response.focused);
        response.clicked
    }

    /// A button that switches `on`. Returns whether it did.
    pub fn toggle(&mut self, area: Rect, label: &str, on: &mut bool) -> bool {
        let (response, bar_area) = self.labelled_widget(area, label, WidgetInput::All);
        *on ^= response.clicked;
        self.bar(
            Rect { min: bar_area.min.with_x(bar_area.max.x - bar_area.size().y), ..bar_area },
            f32::from(*on),
        );
        response.clicked
    }

    /// Sets `fraction`, from 0 to 1, by dragging or by left and right. Returns whether it changed.
    pub fn slider(&mut self, area: Rect, label: &str, fraction: &mut f32) -> bool {
        let ((response, bar_area), before) =
            (self.labelled_widget(area, label, WidgetInput::Slider), *fraction);
        // A click on the label only takes the focus.
        let x = self.input.cursor().x;
        if response.dragged && x >= bar_area.min.x - self.skin.gap && bar_area.size().x > 0.0 {
            *fraction = ((x - bar_area.min.x) / bar_area.size().x).clamp(0.0, 1.0);
        } else if response.key_step != 0.0 {
            *fraction = (((*fraction / SLIDER_STEP).round() + response.key_step) * SLIDER_STEP)
                .clamp(0.0, 1.0);
        }
        self.bar(bar_area, *fraction);
        *fraction != before
    }

    /// A column of buttons on a panel, around `center`. Returns the index of the one that was clicked.
    pub fn menu(&mut self, center: Vec2, labels: &[&str]) -> Option<usize> {
        let rows = self.rows(center, labels.len());
        rows.zip(labels).enumerate().fold(None, |chosen, (index, (row, label))| {
            self.button(row, label).then_some(index).or(chosen)
        })
    }

    /// Draws a menu's panel, and returns the rectangles of its rows, to fill with any widgets.
    pub fn rows(&mut self, center: Vec2, count: usize) -> impl Iterator<Item = Rect> + use<> {
        let Skin { row, gap, .. } = self.skin;
        let size = vec2(row.x, (row.y + gap) * count as f32 - gap);
        let corner = snap_to_pixel(center - size / 2.0);
        self.panel(Rect { min: corner, max: corner + size }.expanded(gap));
        (0..count).map(move |index| {
            Rect::new(corner.x, corner.y + (row.y + gap) * index as f32, row.x, row.y)
        })
    }

    /// Which button, toggle or slider has the focus, counted from 0 in the order of their calls.
    pub fn focused(&self) -> usize {
        self.focus.focused
    }

    /// Moves the focus, as when a menu turns to another page.
    pub fn set_focused(&mut self, index: usize) {
        self.focus.focused = index;
    }

    /// Whether the cursor is over a panel or a widget, so that a click is not meant for the world.
    pub fn has_cursor(&self) -> bool {
        self.focus.has_cursor()
    }

    fn widget_background(
        &mut self,
        area: Rect,
        label: &str,
        accepts: WidgetInput,
    ) -> WidgetResponse {
        let accepts = if self.mouse_only { WidgetInput::MouseOnly } else { accepts };
        let (response, skin) =
            (self.focus.add_widget(area, label, accepts, self.input), &self.skin);
        let backing = match response {
            WidgetResponse { held: true, .. } => skin.pressed,
            WidgetResponse { focused: true, .. } => skin.focused,
            _ => skin.button,
        };
        self.draw_backing(backing, area);
        response
    }

    /// Draws a widget with its label on the left. Also returns the area for a bar on the right.
    fn labelled_widget(
        &mut self,
        area: Rect,
        label: &str,
        accepts: WidgetInput,
    ) -> (WidgetResponse, Rect) {
        let (response, middle, gap) =
            (self.widget_background(area, label, accepts), area.center(), self.skin.gap);
        self.draw_label(middle.with_x(area.min.x + gap), label, 0.0, response.focused);
        let inset = (area.size().y * 0.3).round();
        (
            response,
            Rect {
                min: vec2(middle.x.round(), area.min.y + inset),
                max: area.max - vec2(gap, inset),
            },
        )
    }

    fn draw_label(&mut self, at: Vec2, label: &str, pivot_x: f32, focused: bool) {
        let skin = self.skin;
        let text =
            Text { size: skin.text_size, ..Text::new(label).centered().pivot(vec2(pivot_x, 0.5)) };
        self.pen().text(
            at,
            text.font(skin.font).color(if focused { skin.focused_text } else { skin.text }),
        );
    }

    fn draw_backing(&mut self, backing: Backing, area: Rect) {
        backing.draw(&mut self.pen(), area);
    }

    fn pen(&mut self) -> Pen<'_> {
        self.canvas.screen().layer(self.skin.layer)
    }
}
