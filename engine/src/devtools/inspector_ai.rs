//! The inspector's view of an AI agent: its senses and its behaviour tree.

use egui::{Color32, RichText, ScrollArea, Ui};

use super::inspector::row;
use crate::ai::{Status, TreeNode};
use crate::api::GameManager;
use crate::world::{Activity, ObjectId};

pub(super) fn show_senses(ui: &mut Ui, game: &GameManager, id: ObjectId) {
    if let Some(activity) = game.activity(id).filter(|&activity| activity != Activity::Always) {
        row(ui, "activity", |ui| _ = ui.label(format!("{activity:?}").to_lowercase()));
    }
    if game.sight(id).is_some() {
        row(ui, "sees", |ui| _ = ui.label(format!("{:?}", &game.seen_by(id)[..])));
    }
}

pub(super) fn show_behaviour_tree(ui: &mut Ui, game: &mut GameManager, id: ObjectId) {
    let (nodes, mut traced) = (game.tree_nodes(id), game.is_traced(id));
    if !nodes.is_empty() && ui.checkbox(&mut traced, "trace its tree").changed() {
        game.set_traced(id, traced);
    }
    if traced {
        ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            nodes.iter().for_each(|node| _ = ui.label(node_label(node, game.steps())));
        });
    }
}

fn node_label(TreeNode { name, depth, running, changed, status }: &TreeNode, now: u64) -> RichText {
    let (verb, color) = match status {
        _ if *running => ("began", Color32::from_rgb(255, 214, 110)),
        Some(Status::Success) => ("succeeded", Color32::from_rgb(130, 200, 130)),
        Some(_) => ("failed", Color32::from_rgb(230, 120, 110)),
        _ => ("cut short", Color32::GRAY),
    };
    let seconds = |step| now.saturating_sub(step) as f32 / GameManager::STEPS_PER_SECOND as f32;
    let last_change =
        changed.map(|step| format!(": {verb} {:.1} s ago", seconds(step))).unwrap_or_default();
    RichText::new(format!("{}{name}{last_change}", "  ".repeat(*depth))).color(color)
}
