//! What a manager needs before the monkey can play with it: assets, named trees and a save format.

use std::sync::Arc;

use super::agents::{self, Alarm, JobDone};
use super::arguments::{Arguments, Memory};
use super::assets::TestAssets;
use super::errands::{Errand, ErrandDone};
use super::nested::{NestedCaller, call_rarely};
use super::objects::Mark;
use super::scenes::{self, Tally};
use super::{ALL_CALLS, Call};
use crate::prelude::*;

/// Which calls a game makes.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) seed: u64,
    pub(super) groups: &'static [&'static [Call]],
    /// Whether calls may make and unload assets, which another manager would not know of.
    pub(super) changes_assets: bool,
    /// Whether calls may reload files. That gives out new handles, which a snapshot cannot take to another manager.
    pub(super) reloads_files: bool,
    /// Whether calls keep to the forms that a save can hold, and so make closures only in set-ups.
    pub(super) is_saveable: bool,
}

impl Style {
    pub(super) fn saveable(seed: u64) -> Self {
        Self {
            seed,
            groups: ALL_CALLS,
            changes_assets: false,
            reloads_files: true,
            is_saveable: true,
        }
    }

    /// How often a number is extreme.
    pub(super) fn extreme_chance(&self) -> f32 {
        [0.01, 0.05, 0.25][self.seed as usize % 3]
    }

    /// Whether the format names the first scene's set-up.
    pub(super) fn names_first_scene(&self) -> bool {
        self.seed % 4 >= 2
    }
}

/// It is kept as transient state, where nested calls find it.
#[derive(Clone)]
pub(super) struct Kit {
    pub(super) style: Style,
    pub(super) assets: Arc<TestAssets>,
    /// The trees that the format names.
    pub(super) trees: Arc<[Tree]>,
}

impl Kit {
    pub(super) fn install(game: &mut GameManager, style: Style) {
        log::set_max_level(log::LevelFilter::Off);
        let kit = Self { style, assets: Arc::new(TestAssets::new(game)), trees: Arc::new([]) };
        game.set_state(kit.clone());
        let memory = Memory::from_seed(!style.seed);
        let trees = agents::trees_to_name(&mut Arguments::new(memory, game));
        game.set_save_place(SavePlace::Memory);
        game.set_save_format(save_format(style, &trees));
        game.set_state(Self { trees: trees.into(), ..kit });
    }

    pub(super) fn of(game: &GameManager) -> &Self {
        game.state().unwrap()
    }
}

fn save_format(style: Style, trees: &[Tree]) -> SaveFormat {
    let mut format = SaveFormat::new("Monkey")
        .component::<Mark>("mark")
        .component::<u8>("byte")
        .fact::<Alarm>("alarm")
        .behaviour::<NestedCaller>("caller")
        .rules::<NestedCaller>("caller")
        .event::<NestedCaller>("caller")
        .event::<JobDone>("job done")
        .event::<bool>("flag")
        .event::<ObjectId>("id")
        .state::<Tally>("tally")
        .state::<Memory>("memory")
        .tween("call", |id, game, _| call_rarely(id, game))
        .tween("turn", |id, game, fraction| game.set_rotation(id, fraction))
        .scene("cave", scenes::cave)
        .scene("tower", scenes::tower)
        .scene("camp", scenes::camp)
        .scene("ruin", scenes::ruin)
        .transient::<Kit>()
        .transient::<Errand>()
        .transient::<ErrandDone>();
    if style.names_first_scene() {
        format = format.scene("first", scenes::first);
    }
    let name = |format: SaveFormat, (index, tree)| format.tree(&format!("tree {index}"), tree);
    trees.iter().enumerate().fold(format, name)
}
