//! Immediate drawing and widgets.

use crate::api::GameManager;
use crate::draw::Canvas;
use crate::ui::{Skin, Ui};

/// Drawing without objects.
impl GameManager {
    /// The step's canvas. What is drawn on it is shown until the next step; what behaviours, timers
    /// and tweens drew stays through a pause.
    pub fn canvas(&mut self) -> &mut Canvas {
        self.sim.scene.world.render_settings.canvases.of_step(self.scratch.stage.is_simulating())
    }

    /// Buttons, bars and menus, on the step's canvas.
    pub fn ui(&mut self) -> Ui<'_> {
        let canvas = self
            .sim
            .scene
            .world
            .render_settings
            .canvases
            .of_step(self.scratch.stage.is_simulating());
        Ui {
            input: &self.sim.input,
            canvas,
            focus: &mut self.sim.scene.ui_focus,
            skin: self.sim.skin,
            mouse_only: false,
        }
    }

    /// How the widgets look.
    pub fn skin(&self) -> Skin {
        self.sim.skin
    }

    /// Changes how the widgets look, in every scene.
    pub fn set_skin(&mut self, skin: Skin) {
        self.sim.skin = skin;
    }
}
