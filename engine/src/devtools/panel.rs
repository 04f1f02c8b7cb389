//! The widgets of a tool panel.

use std::fmt::Display;

use egui::{Color32, RichText};

use crate::api::GameManager;
use crate::base::macros::opaque_debug;
use crate::host::{FrameStats, Settings};
use crate::render::{Culling, PrepareMode};

pub(crate) type GamePanel = Box<dyn FnMut(&mut Panel<'_>, &mut GameManager)>;

/// The width of the column of names, in logical pixels.
const NAME_WIDTH: f32 = 72.0;
const KEY_COLOR: Color32 = Color32::from_rgb(255, 214, 110);

/// A debug view: the number of its function key, its name and its flag in the settings.
type DebugView = (u8, &'static str, fn(&mut Settings) -> &mut bool);

pub(super) const DEBUG_VIEWS: [DebugView; 9] = [
    (1, "statistics", |settings| &mut settings.show_stats),
    (2, "profiler", |settings| &mut settings.show_profiler),
    (3, "quadtree cells", |settings| &mut settings.show_cells),
    (4, "colliders", |settings| &mut settings.show_colliders),
    (5, "pull back to see the culling", |settings| &mut settings.pull_back),
    (6, "skip drawing", |settings| &mut settings.skip_drawing),
    (7, "tweaks", |settings| &mut settings.show_tweaks),
    (8, "inspector", |settings| &mut settings.show_inspector),
    (9, "rewind", |settings| &mut settings.show_rewind),
];

/// A tool panel being filled in, from the top down. See [`App::panel`](crate::App::panel).
///
/// Clicks and typing in it do not reach the game.
pub struct Panel<'a> {
    pub(super) ui: &'a mut egui::Ui,
    pub(super) stats: &'a FrameStats,
}

opaque_debug!(Panel<'_>);

impl Panel<'_> {
    /// What the frame before cost.
    pub fn stats(&self) -> FrameStats {
        *self.stats
    }

    /// A line that divides the panel.
    pub fn separator(&mut self) {
        self.ui.separator();
    }

    /// A paragraph.
    pub fn text(&mut self, text: &str) {
        self.ui.label(text);
    }

    /// A named value.
    pub fn value(&mut self, name: &str, value: impl Display) {
        self.row(name.into(), |ui| _ = ui.strong(value.to_string()));
    }

    /// A key or gesture, and what it does.
    pub fn key(&mut self, key: &str, effect: &str) {
        self.row(RichText::new(key).color(KEY_COLOR), |ui| _ = ui.label(effect));
    }

    /// A row of buttons. Returns the index of the one just clicked.
    pub fn buttons(&mut self, labels: &[&str]) -> Option<usize> {
        let row = |ui: &mut egui::Ui| {
            (0..labels.len()).filter(|&i| ui.button(labels[i]).clicked()).fold(None, |_, i| Some(i))
        };
        self.ui.horizontal(row).inner
    }

    /// A checkbox.
    pub fn toggle(&mut self, name: &str, on: &mut bool) {
        self.ui.checkbox(on, name);
    }

    /// A choice of one among `options`.
    pub fn choice<T: Clone + PartialEq + Display>(
        &mut self,
        name: &str,
        chosen: &mut T,
        options: &[T],
    ) {
        self.row(name.into(), |ui| {
            for option in options {
                ui.selectable_value(chosen, option.clone(), option.to_string());
            }
        });
    }

    /// The engine's modes and debug views, with their keys.
    pub fn settings(&mut self, game: &mut GameManager) {
        game.edit_settings(|settings| {
            self.choice("culling", &mut settings.culling, Culling::ALL);
            self.choice("prepare", &mut settings.prepare, PrepareMode::ALL);
            for (number, name, switch) in DEBUG_VIEWS {
                self.row(RichText::new(format!("F{number}")).color(KEY_COLOR), |ui| {
                    _ = ui.checkbox(switch(settings), name)
                });
            }
        });
    }

    pub(super) fn row(&mut self, name: RichText, rest: impl FnOnce(&mut egui::Ui)) {
        self.ui.horizontal(|ui| {
            let width = ui.label(name).rect.width();
            ui.add_space((NAME_WIDTH - width).max(0.0));
            rest(ui);
        });
    }
}
