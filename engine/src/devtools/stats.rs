//! The statistics window.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Color32, FontId, Rect, Sense, pos2, vec2};

use super::Panel;
use crate::api::GameManager;
use crate::host::FrameStats;

/// Frames in the graph.
const GRAPH_FRAMES: usize = 240;
/// Frames that the times are averaged over, so that they can be read.
const AVERAGED_FRAMES: usize = 30;
/// The length of a frame at 60 a second, which the graph marks.
const BUDGET_MS: f32 = 1000.0 / 60.0;

const GAME_THREAD: Color32 = Color32::from_rgb(110, 190, 255);
const PREPARE_THREAD: Color32 = Color32::from_rgb(130, 225, 150);
const OVER_BUDGET: Color32 = Color32::from_rgb(255, 140, 110);

type StageRow = (&'static str, Color32, fn(&FrameStats) -> Duration);

const STAGES: [StageRow; 8] = [
    ("update", GAME_THREAD, |stats| stats.update),
    ("tree", GAME_THREAD, |stats| stats.tree),
    ("physics", GAME_THREAD, |stats| stats.physics),
    ("cull", PREPARE_THREAD, |stats| stats.cull),
    ("prepare", PREPARE_THREAD, |stats| stats.prepare),
    ("upload", GAME_THREAD, |stats| stats.upload),
    ("draw", GAME_THREAD, |stats| stats.draw),
    ("wait", Color32::GRAY, |stats| stats.wait),
];

#[derive(Default)]
pub(super) struct StatsWindow {
    /// Newest first.
    history: VecDeque<FrameStats>,
}

impl StatsWindow {
    pub(super) fn record(&mut self, stats: &FrameStats) {
        self.history.truncate(GRAPH_FRAMES - 1);
        self.history.push_front(*stats);
    }

    pub(super) fn show(&self, panel: &mut Panel<'_>, game: &mut GameManager, with_settings: bool) {
        let frame_ms = self.mean_ms(|stats| stats.frame);
        panel.value("frame", format_args!("{frame_ms:.2} ms, {:.0} a second", 1000.0 / frame_ms));
        self.show_graph(panel.ui);
        for (name, color, time) in STAGES {
            let ms = self.mean_ms(time);
            panel.row(name.into(), |ui| {
                ui.monospace(format!("{ms:7.3} ms"));
                let bar = ui.allocate_exact_size(vec2(70.0, 8.0), Sense::hover()).0;
                ui.painter().rect_filled(
                    bar.with_max_x(bar.min.x + bar.width() * (ms / frame_ms).min(1.0)),
                    1.0,
                    color,
                );
            });
        }
        panel.separator();
        let stats = panel.stats();
        panel.value("objects", stats.objects);
        panel.value("visible", stats.visible);
        panel.value("draw calls", stats.draw_calls);
        panel.value("uploaded", format_args!("{} kB", stats.upload_bytes / 1000));
        panel.value("pairs", stats.pairs);
        if with_settings {
            panel.separator();
            panel.settings(game);
        }
    }

    fn mean_ms(&self, time: impl Fn(&FrameStats) -> Duration) -> f32 {
        let total: Duration = self.history.iter().take(AVERAGED_FRAMES).map(time).sum();
        total.as_secs_f32() * 1000.0 / self.history.len().clamp(1, AVERAGED_FRAMES) as f32
    }

    /// A bar for each frame, newest on the right.
    fn show_graph(&self, ui: &mut egui::Ui) {
        let area = ui.allocate_exact_size(vec2(GRAPH_FRAMES as f32, 48.0), Sense::hover()).0;
        let times = self.history.iter().map(|stats| stats.frame.as_secs_f32() * 1000.0);
        let top_ms = times.clone().fold(BUDGET_MS * 1.5, f32::max);
        let height_of = |ms: f32| area.max.y - area.height() * ms / top_ms;
        let painter = ui.painter();
        painter.rect_filled(area, 2.0, Color32::from_black_alpha(140));
        for (age, ms) in times.enumerate() {
            let right = area.max.x - age as f32;
            let color = if ms > BUDGET_MS * 1.1 { OVER_BUDGET } else { GAME_THREAD };
            painter.rect_filled(
                Rect::from_min_max(pos2(right - 1.0, height_of(ms)), pos2(right, area.max.y)),
                0.0,
                color,
            );
        }
        painter.hline(area.x_range(), height_of(BUDGET_MS), (1.0, Color32::from_white_alpha(120)));
        painter.text(
            area.min + vec2(3.0, 1.0),
            Align2::LEFT_TOP,
            format!("{top_ms:.0} ms"),
            FontId::proportional(10.0),
            Color32::WHITE,
        );
    }
}
