//! The entry to a game's interface, and the widgets that are placed by hand.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use super::buttons::slide;
use super::widget::{key_of, key_of_label};
use crate::api::GameManager;
use crate::base::macros::opaque_debug;
use crate::base::math::{Circle, Color, Rect, Vec2, snap_to_pixel, vec2};
use crate::draw::{Pen, Text};
use crate::input::Seat;
use crate::text::Fit;
use crate::ui_state::{
    Response, Skin, TouchTarget, UiFocus, WidgetInput, WidgetNames, WidgetRecord,
};

/// A game's own interface, on the screen. Call a widget in every step in which it should be there.
///
/// [`Self::layout`] places widgets by their contents, and the other methods where they are told. All are worked by the mouse, by touch
/// and by the [actions](crate::UiAction) of keys and gamepads. What a widget takes, the game does not see. A `Ui` dereferences to the
/// [`GameManager`], so the game can be read while it is held.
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
    pub(super) game: &'a mut GameManager,
    pub(super) skin: Skin,
    pub(super) mouse_only: bool,
}

impl Deref for Ui<'_> {
    type Target = GameManager;

    fn deref(&self) -> &GameManager {
        self.game
    }
}

impl DerefMut for Ui<'_> {
    fn deref_mut(&mut self) -> &mut GameManager {
        self.game
    }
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
        let panel = self.skin.panel;
        self.focus().add_panel(area);
        panel.draw(&mut self.pen(), area);
    }

    /// A line in the skin's font, in the middle of `area`.
    pub fn label(&mut self, area: Rect, label: &str) {
        self.draw_label((area.center(), 0.5), f32::INFINITY, label, false);
    }

    /// A bar that is filled to `fraction`, from 0 to 1.
    pub fn bar(&mut self, area: Rect, fraction: f32) {
        let skin = self.skin;
        skin.draw_bar(&mut self.pen(), area, fraction, false);
    }

    /// Returns whether it was clicked.
    pub fn button(&mut self, area: Rect, label: &str) -> bool {
        let response = self.widget_background(area, label, WidgetInput::All);
        self.draw_label((area.center(), 0.5), area.size().x, label, response.focused);
        response.clicked
    }

    /// A button that switches `on`. Returns whether it did.
    pub fn toggle(&mut self, area: Rect, label: &str, on: &mut bool) -> bool {
        let bar = self.bar_area(area);
        let square = Rect { min: bar.min.with_x(bar.max.x - bar.size().y), ..bar };
        let response = self.labelled_widget((area, square), label, WidgetInput::All);
        *on ^= response.clicked;
        self.bar(square, f32::from(*on));
        response.clicked
    }

    /// Sets `fraction`, from 0 to 1, by dragging or by left and right. Returns whether it changed.
    pub fn slider(&mut self, area: Rect, label: &str, fraction: &mut f32) -> bool {
        let (bar, before) = (self.bar_area(area), *fraction);
        let response = self.labelled_widget((area, bar), label, WidgetInput::Slider);
        *fraction = slide(before, &response, (bar, self.skin.gap), self.input().cursor(), false);
        self.bar(bar, *fraction);
        *fraction != before
    }

    /// A rectangle that takes the focus and clicks, and draws nothing: for a widget of one's own. `id` tells it from the others.
    pub fn interact(&mut self, area: Rect, id: impl Hash) -> Response {
        let key = key_of(id);
        self.add_widget(area, (key, WidgetNames { id: Some(key), label: None }), WidgetInput::All)
    }

    /// See [`Container::cancelled`](crate::Container::cancelled).
    pub fn cancelled(&mut self) -> bool {
        self.focus().take_cancel(0)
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
        self.sim.scene.ui_focus.focused_place()
    }

    /// Moves the focus, as when a menu turns to another page. In a layout, use [`Widget::autofocus`](crate::Widget::autofocus).
    pub fn set_focused(&mut self, index: usize) {
        self.focus().set_focused_place(index);
    }

    /// Whether the cursor is over a panel or a widget, so that a click is not meant for the world.
    pub fn has_cursor(&self) -> bool {
        self.sim.scene.ui_focus.has_cursor(self.input().cursor())
    }

    fn add_widget(
        &mut self,
        area: Rect,
        (key, names): (u64, WidgetNames),
        accepts: WidgetInput,
    ) -> Response {
        let accepts = if self.mouse_only { WidgetInput::MouseOnly } else { accepts };
        let id = self.focus().unique_id(key);
        self.focus().add_widget(WidgetRecord {
            id,
            names,
            area,
            accepts,
            ..WidgetRecord::default()
        })
    }

    /// A slider is known by its place among the others, since its label may tell its value in words.
    fn widget_background(&mut self, area: Rect, label: &str, accepts: WidgetInput) -> Response {
        let key =
            if accepts == WidgetInput::Slider { key_of("slider") } else { key_of_label(label) };
        let names = WidgetNames { id: None, label: Some(key_of(label)) };
        let response = self.add_widget(area, (key, names), accepts);
        self.skin.backing_for(&response).draw(&mut self.pen(), area);
        response
    }

    /// The right half of a widget.
    fn bar_area(&self, area: Rect) -> Rect {
        let inset = (area.size().y * 0.3).round();
        Rect {
            min: vec2(area.center().x.round(), area.min.y + inset),
            max: area.max - vec2(self.skin.gap, inset),
        }
    }

    /// Draws a widget with its label on the left of a bar.
    fn labelled_widget(
        &mut self,
        (area, bar): (Rect, Rect),
        label: &str,
        accepts: WidgetInput,
    ) -> Response {
        let (response, left) =
            (self.widget_background(area, label, accepts), area.min.x + self.skin.gap);
        self.draw_label(
            (area.center().with_x(left), 0.0),
            bar.min.x - left,
            label,
            response.focused,
        );
        response
    }

    fn draw_label(&mut self, (at, pivot_x): (Vec2, f32), width: f32, label: &str, focused: bool) {
        let text = self.skin.style(Text::new(label).centered().pivot(vec2(pivot_x, 0.5)), focused);
        let text = Fit::Shrink.apply(text, width, &self.assets.render.typesetter);
        self.pen().text(at, text);
    }

    pub(crate) fn draw_touch_control(&mut self, target: TouchTarget, area: Circle, label: &str) {
        let (Circle { center, radius }, skin) = (area, self.skin);
        let (is_held, lean) = match target {
            TouchTarget::Button(button) => (self.input().held(button), None),
            TouchTarget::Stick(stick) => {
                (false, Some(self.input().pad(Seat::One).raw_stick(stick)))
            }
        };
        let mut pen = self.pen();
        pen.circle(
            center,
            radius,
            if is_held { skin.text.with_alpha(0.5) } else { Color::BLACK.with_alpha(0.3) },
        );
        if let Some(lean) = lean {
            pen.circle(center + lean * radius * 0.55, radius * 0.45, skin.text.with_alpha(0.6));
        }
        pen.text(center, skin.style(Text::new(label).centered(), false));
        pen.outline((radius / 24.0).max(1.0)).circle(center, radius, skin.text.with_alpha(0.6));
    }

    pub(super) fn focus(&mut self) -> &mut UiFocus {
        &mut self.game.sim.scene.ui_focus
    }

    pub(super) fn pen(&mut self) -> Pen<'_> {
        self.game.canvas().screen().layer(self.skin.layer)
    }
}

impl<'a> Ui<'a> {
    pub(crate) fn new(game: &'a mut GameManager) -> Self {
        Self { skin: game.sim.skin, game, mouse_only: false }
    }
}
