//! Widgets, their skin and their controls, and the player's options.

use super::GameManager;
use crate::base::math::{Rect, Vec2, vec2};
use crate::input::{Button, Controls};
use crate::sim::StepStage;
use crate::ui::{Ui, Widget, load_options, options_screen};
use crate::ui_state::{Skin, UiAction, WidgetNames};
use crate::world::List;

/// The game's interface.
impl GameManager {
    /// Layouts, widgets and menus, on the step's canvas.
    pub fn ui(&mut self) -> Ui<'_> {
        Ui::new(self)
    }

    /// Where a widget was last shown, for a test or a bot to click, or for a hint to point at. Name it by its label, or by a
    /// [`Widget`] with the same [id](Widget::id). Of several widgets that fit, it is the first.
    ///
    /// Only what a pointer can reach counts, so not what is behind a dialog or scrolled out of view.
    pub fn widget_area(&self, widget: impl Into<Widget>) -> Option<Rect> {
        let WidgetNames { id, label } = widget.into().names();
        let is_in_step = self.scratch.stage != StepStage::Between;
        self.sim.scene.ui_focus.reachable_area(id.or(label)?, is_in_step)
    }

    /// How the widgets look.
    pub fn skin(&self) -> Skin {
        self.sim.skin
    }

    /// Changes how the widgets look, in every scene.
    pub fn set_skin(&mut self, skin: Skin) {
        self.sim.skin = skin;
    }

    /// The buttons that work the widgets.
    pub fn ui_controls(&self) -> &Controls<UiAction> {
        &self.host.ui_controls.0
    }

    /// Changes those, in every scene. They are the player's, so a load or a restore leaves them as they are. Call it before
    /// [`Self::load_options`].
    pub fn set_ui_controls(&mut self, controls: Controls<UiAction>) {
        self.host.ui_controls.0 = controls;
    }
}

/// The player's options: volumes, fullscreen, the language and the controls. They are kept in the save `options`.
///
/// ```
/// # use quadrille::prelude::*;
/// #[derive(Clone, Copy, PartialEq)]
/// enum Act { Jump }
///
/// # let mut game = GameManager::new();
/// // In the set-up:
/// let controls = Controls::new().action(Act::Jump, Key::Space).action(Act::Jump, PadButton::South);
/// game.load_options(&controls, &[(Act::Jump, "Jump")]);
/// // In a step:
/// let jumps = game.action_pressed(Act::Jump);
/// if game.input().pressed(Key::Escape) {
///     game.push_options();
/// }
/// ```
impl GameManager {
    /// Makes `controls` the game's usual ones, and applies the options that the player has saved. Those actions that have a label can
    /// be rebound. The label is a key of the [translations](Self::tr), or else shown as it is, and names the action in the save.
    ///
    /// Only the first call counts, so every scene's set-up can make it. Options that cannot be read are logged and left at their defaults.
    pub fn load_options<A: Copy + PartialEq + Send + Sync + 'static>(
        &mut self,
        controls: &Controls<A>,
        labels: &[(A, &str)],
    ) {
        load_options(self, controls, labels);
    }

    /// Opens the options screen as an overlay, in the game's skin. [`Container::options`](crate::Container::options) has its pages alone.
    pub fn push_options(&mut self) {
        self.transient(|game| game.push_overlay(|_| Ok(options_screen)));
    }

    /// [`Controls::held`], for the controls of [`Self::load_options`] as the player has them.
    pub fn action_held<A: PartialEq + 'static>(&self, action: A) -> bool {
        self.host.actions.controls.held(self.input(), self.host.actions.index_of(action))
    }

    /// The same for [`Controls::pressed`].
    pub fn action_pressed<A: PartialEq + 'static>(&self, action: A) -> bool {
        self.host.actions.controls.pressed(self.input(), self.host.actions.index_of(action))
    }

    /// The same for [`Controls::released`].
    pub fn action_released<A: PartialEq + 'static>(&self, action: A) -> bool {
        self.host.actions.controls.released(self.input(), self.host.actions.index_of(action))
    }

    /// The same for [`Controls::value`].
    pub fn action_value<A: PartialEq + 'static>(&self, action: A) -> f32 {
        self.host.actions.controls.value(self.input(), self.host.actions.index_of(action))
    }

    /// The same for [`Controls::buttons`], to name one in a hint.
    pub fn action_buttons<A: PartialEq + 'static>(&self, action: A) -> List<Button> {
        List::from_ordered(
            self.host.actions.controls.buttons(self.host.actions.index_of(action)).collect(),
        )
    }

    /// Where four actions point: left, right, up and down. It is no longer than 1.
    pub fn action_direction<A: PartialEq + 'static>(&self, actions: [A; 4]) -> Vec2 {
        let [left, right, up, down] = actions.map(|action| self.action_value(action));
        vec2(right - left, down - up).clamp_length_max(1.0)
    }
}
