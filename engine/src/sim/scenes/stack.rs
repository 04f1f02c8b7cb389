//! The stack of scenes: pushing and popping them, and working in one that is not on top.

#[cfg(feature = "app")]
use std::mem::swap;
use std::mem::{replace, take};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::set_up::{SetUpOutcome, set_up_scene};
use super::{Counters, Scene, SceneSetup, SceneTemplate};
use crate::api::GameManager;
use crate::base::cloning::clone_in_place;
use crate::base::error::{Error, Result};
#[cfg(feature = "app")]
use crate::sim::Game;
use crate::sim::StepStage;

pub(crate) const MAX_SCENES: usize = 64;

/// The event of a set-up failing that was given to [`GameManager::try_push_scene`] or the like. The scenes are as
/// they were, and the one on top gets it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneFailed {
    /// Why.
    #[serde(with = "crate::base::error::stored")]
    pub error: Arc<Error>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StackOperation {
    Push,
    Overlay,
    Replace,
    Reset,
}

#[derive(Clone)]
pub(crate) enum SceneChange {
    Begin {
        operation: StackOperation,
        set_up: Box<dyn SceneSetup>,
        /// Whether its failure is an event, and not the step's error.
        may_fail: bool,
    },
    Pop,
}

#[derive(Clone)]
pub(crate) struct SceneRequest {
    pub(crate) change: SceneChange,
    /// Whether saves leave it out, and the scene that it begins too.
    pub(crate) is_transient: bool,
}

/// The scenes below the one on top. That one is a field of the `Simulation`, so that a call reaches it directly.
#[derive(Default)]
pub(crate) struct SceneStack {
    /// From the bottom.
    pub(crate) covered: Vec<Scene>,
    /// What the game has asked for, to be done when the next step begins.
    pub(crate) requests: Vec<SceneRequest>,
    /// What the first scene's set-up made, once that scene has ended. A load can bring it back.
    pub(crate) ended_first: Option<Arc<SceneTemplate>>,
    pub(crate) last_scene_id: u64,
}

clone_in_place!(SceneStack { covered, requests, ended_first, last_scene_id });

impl SceneStack {
    /// How many scenes there are, the one on top included.
    pub(crate) fn len(&self) -> usize {
        self.covered.len() + 1
    }

    pub(crate) fn new_scene_id(&mut self) -> u64 {
        self.last_scene_id += 1;
        self.last_scene_id
    }

    /// Call it for each scene that leaves the stack.
    pub(crate) fn note_ended(&mut self, scene: &Scene) {
        if scene.id == 0 {
            self.ended_first = Some(Arc::new(SceneTemplate::of(scene)));
        }
    }
}

/// Makes the changes that were asked for. What a set-up asks for in its turn waits for the next step, so that
/// no loop of them can hang.
pub(in crate::sim) fn apply_scene_changes(game: &mut GameManager) -> Result {
    if game.scratch.setting_up {
        return Ok(());
    }
    for SceneRequest { change, is_transient } in take(&mut game.sim.stack.requests) {
        match change {
            SceneChange::Begin { operation, set_up, may_fail } => {
                match begin_scene(game, operation, &*set_up, is_transient, None) {
                    Err(error) if may_fail => {
                        game.send_to_next_scene(SceneFailed { error: error.into() })
                    }
                    begun => begun?,
                }
            }
            SceneChange::Pop => match game.sim.stack.covered.pop() {
                Some(mut below) => {
                    below.ui_focus.cancel_press();
                    swap_top_scene(game, below);
                }
                None => game.quit(),
            },
        }
    }
    Ok(())
}

/// Puts a new scene on top. If its set-up fails, the game is as it was. The set-up starts from `start` if that is given.
fn begin_scene(
    game: &mut GameManager,
    operation: StackOperation,
    set_up: &dyn SceneSetup,
    is_transient: bool,
    start: Option<Counters>,
) -> Result {
    use StackOperation::{Overlay, Push, Replace, Reset};
    if matches!(operation, Push | Overlay) && game.scene_count() >= MAX_SCENES {
        let why = format!("cannot push a scene: the limit is {MAX_SCENES}; replace or pop one");
        return Err(Error::Invalid(why));
    }
    let shared = game.sim.without_scenes();
    let is_overlay = operation == Overlay || operation == Replace && game.sim.scene.is_overlay;
    let scene = Scene { is_transient, ..Scene::new(game.sim.stack.new_scene_id(), is_overlay) };
    let before = match start {
        Some(_) => replace(&mut game.sim.scene, scene),
        None => swap_top_scene(game, scene),
    };
    start.into_iter().for_each(|start| start.apply(&mut game.sim));
    game.sim.stack.covered.push(before);
    game.sim.set_culling(game.host.settings.culling);
    let stack = &mut game.sim.stack;
    let ended = stack.covered.split_off(match operation {
        Push | Overlay => stack.covered.len(),
        Replace => stack.covered.len() - 1,
        Reset => 0,
    });
    ended.iter().for_each(|scene| stack.note_ended(scene));

    let outcome = set_up_scene(game, set_up, start.is_some());
    if matches!(outcome, Ok(SetUpOutcome::Done)) {
        return Ok(());
    }
    let mut scenes = take(&mut replace(&mut game.sim, shared).stack.covered);
    scenes.extend(ended);
    game.sim.set_scenes(scenes);
    match outcome? {
        SetUpOutcome::RunAgainFrom(start) => {
            begin_scene(game, operation, set_up, is_transient, Some(start))
        }
        SetUpOutcome::Done => Ok(()),
    }
}

/// Puts `scene` on top, and returns the one that was there. Its new ids go on from that one's, so that no id
/// means something in two scenes.
pub(crate) fn swap_top_scene(game: &mut GameManager, mut scene: Scene) -> Scene {
    scene.world.continue_serials_from(game.sim.scene.world.last_serial());
    scene.physics.continue_joint_serials_from(game.sim.scene.physics.last_joint_serial());
    scene.world.take_material_params_from(&game.sim.scene.world);
    let before = replace(&mut game.sim.scene, scene);
    game.sim.set_culling(game.host.settings.culling);
    before
}

/// Runs `visit` with the scene under the one on top in that one's place. Meanwhile the game is not whole, so it counts as within a
/// behaviour, where nothing is saved, loaded or restored.
pub(crate) fn in_scene_below<R>(
    game: &mut GameManager,
    visit: impl FnOnce(&mut GameManager) -> R,
) -> Option<R> {
    // A load runs a set-up with no scene below it.
    if game.scratch.setting_up {
        game.sim
            .scene
            .world
            .warn_once(format_args!("in_scene_below does nothing in a set-up; call it in a step"));
        return None;
    }
    let mut below = game.sim.stack.covered.pop()?;
    below.ui_focus.swap_input(&mut game.sim.scene.ui_focus);
    let (top, stage) =
        (swap_top_scene(game, below), replace(&mut game.scratch.stage, StepStage::Objects));
    // Its canvas is not cleared while it is covered.
    let drawn = take(game.canvas());
    let result = visit(game);
    *game.canvas() = drawn;
    game.sim.scene.world.index.flush();
    game.scratch.stage = stage;
    let mut below = swap_top_scene(game, top);
    below.ui_focus.swap_input(&mut game.sim.scene.ui_focus);
    game.sim.stack.covered.push(below);
    Some(result)
}

/// Runs `visit` with each scene on top in turn, from the bottom.
pub(crate) fn in_every_scene(game: &mut GameManager, mut visit: impl FnMut(&mut GameManager)) {
    let covered = take(&mut game.sim.stack.covered).into_iter().map(|below| {
        let top = swap_top_scene(game, below);
        visit(game);
        swap_top_scene(game, top)
    });
    game.sim.stack.covered = covered.collect();
    visit(game);
}

/// Calls [`Game::draw`] for each visible scene, `alpha` of the way through the last step. `first` is the rules
/// of the first scene.
#[cfg(feature = "app")]
pub(crate) fn draw_rules(game: &mut GameManager, first: &dyn Game, alpha: f32) {
    let draw = |game: &mut GameManager, alpha| {
        let mut canvas = take(&mut game.sim.scene.world.render_settings.canvases.frame);
        canvas.clear();
        game.scratch.draw_alpha = Some(alpha);
        game.sim.scene.rules.as_deref().map_or(first, |rules| rules).draw(game, &mut canvas);
        game.scratch.draw_alpha = None;
        game.sim.scene.world.render_settings.canvases.frame = canvas;
    };
    let (lowest, mut covered) = (game.sim.lowest_visible(), take(&mut game.sim.stack.covered));
    for below in &mut covered[lowest..] {
        swap(&mut game.sim.scene, below);
        draw(game, 1.0);
        swap(&mut game.sim.scene, below);
    }
    game.sim.stack.covered = covered;
    draw(game, alpha);
}
