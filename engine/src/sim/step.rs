//! The order of a step.

use std::mem::{swap, take};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::audio::update_audio;
use super::scenes::apply_scene_changes;
use super::{
    Behaviours, CommandQueue, Game, Scene, Scratch, SharedRules, Simulation, Spawners, StepSystem,
    Streams, Timers, Tweens, check_woken_clips,
};
use crate::ai::Agents;
use crate::api::GameManager;
use crate::base::error::{Error, Result};
use crate::input::{ButtonMask, Input};

/// The part of a step that is running.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StepStage {
    /// None is. Scenes are set up here.
    #[default]
    Between,
    Rules,
    Timers,
    /// All from the tweens to the cameras.
    #[serde(skip)]
    Objects,
    Commands,
}

impl StepStage {
    /// Whether it is in the part of a step that a pause stops.
    pub(crate) fn is_simulating(self) -> bool {
        matches!(self, Self::Timers | Self::Objects)
    }
}

/// What is left of the step in which a world was saved.
#[derive(Serialize, Deserialize)]
pub(crate) struct UnfinishedStep {
    pub(crate) stage: StepStage,
    pub(crate) input: Input,
}

impl UnfinishedStep {
    /// Runs it in the scene on top, with the input that it had.
    pub(crate) fn finish(mut self, game: &mut GameManager) {
        let Scratch { stage, transient, setting_up, .. } = &mut game.scratch;
        let outer = (take(stage), take(transient), take(setting_up));
        swap(&mut game.sim.input, &mut self.input);
        match self.stage {
            StepStage::Commands => end_step(game),
            _ => finish_step(game),
        }
        game.sim.input = self.input;
        (game.scratch.stage, game.scratch.transient, game.scratch.setting_up) = outer;
    }
}

/// Runs one step with the input that has been set. `first` is the rules of the first scene.
pub(crate) fn step(game: &mut GameManager, first: &mut (impl Game + ?Sized)) -> Result {
    as_step(game, |game| {
        if step_fade(game) {
            return Ok(());
        }
        if !game.sim.stack.requests.is_empty() {
            game.sim.scene.seen_input.forget_load();
        }
        let (timeline, fade) = (game.scratch.timeline, game.sim.fade.progress());
        apply_scene_changes(game)?;
        // If a set-up has loaded a game, this is that game's next step, and begins with its fade and its changes.
        if game.scratch.timeline != timeline {
            if game.sim.fade.progress() != fade && step_fade(game) {
                return Ok(());
            }
            apply_scene_changes(game)?;
        }
        let Simulation { scene, input, .. } = &mut game.sim;
        scene.ui_focus.end_lost_press(input);
        scene.seen_input.catch_up(input, scene.clock.paused);
        let (timeline, released) = (game.scratch.timeline, ButtonMask::just_released(input));
        begin_step(game);
        let updated = update_rules(game, first);
        if !end_if_abandoned(game) && updated.is_ok() {
            finish_step(game);
        }
        // A release that has led to a load or a restore would lead to another if it came again.
        if game.scratch.timeline != timeline {
            game.sim.scene.seen_input.note_released(released);
        }
        updated
    })
}

/// Advances the fade. If the game stands still for it, this runs the rest of the step and returns true.
fn step_fade(game: &mut GameManager) -> bool {
    let stands_still = game.sim.fade.step(&mut game.sim.input);
    if stands_still {
        game.sim.steps += 1;
        game.sim.scene.ui_focus.cancel_press();
        game.sim.scene.world.begin_step();
        update_audio(game);
    }
    stands_still
}

/// Runs one step with no new input, no rules and no change of scene.
pub(crate) fn step_without_rules(game: &mut GameManager) -> Result {
    as_step(game, |game| {
        game.sim.input.next_step();
        game.sim.scene.seen_input.skip_step();
        begin_step(game);
        finish_step(game);
        Ok(())
    })
}

/// Returns the first error of the step that `run` runs. A step may run within another.
fn as_step(game: &mut GameManager, run: impl FnOnce(&mut GameManager) -> Result) -> Result {
    let outer = game.scratch.stage;
    let result = run(game);
    game.scratch.stage = outer;
    game.report(result);
    game.scratch.failure.take().map_or(Ok(()), Err)
}

/// Advances the clock, decides which sleepy objects update, and delivers events.
fn begin_step(game: &mut GameManager) {
    if game.sim.scene.is_new() {
        Arc::make_mut(&mut game.sim.scene.set_up).is_closed = true;
        if let Err(cause) = game.sim.scene.check_none_pending() {
            game.fail(Error::Invalid(format!("cannot go on with the loaded world: {cause}")));
        }
    }
    let Simulation { scene, events, input, steps, .. } = &mut game.sim;
    *steps += 1;
    scene.world.begin_step();
    scene.world.render_settings.canvases.update.clear();
    game.host.display.text_field = None;
    scene.ui_focus.begin_step(input, &game.host.ui_controls.0);
    scene.world.time = scene.clock.tick();
    scene.world.set_time_stopped(!scene.clock.running || scene.clock.dt == 0.0);
    events.deliver(0);
    if scene.clock.running {
        scene.world.render_settings.canvases.simulation.clear();
        Timers::hasten_expiring(scene);
        let all_due = || {
            events.any_delivered()
                || input.has_events()
                || !scene.seen_input.late_releases().is_empty()
        };
        scene.world.update_activity(scene.clock.dt, all_due);
        scene.events.deliver(scene.world.backlog_steps());
        game.sim.scene.streams.prepare()(game);
        game.sim.scene.physics.deliver_missed_events(&mut game.sim.scene.world);
        check_woken_clips(game);
    }
}

fn update_rules(game: &mut GameManager, first: &mut (impl Game + ?Sized)) -> Result {
    puffin::profile_scope!("update");
    if game.scratch.stage == StepStage::Between {
        game.scratch.stage = StepStage::Rules;
    }
    let (id, mut rules) = (game.sim.scene.id, game.sim.scene.rules.take());
    let updated = match &mut rules {
        Some(rules) => rules.update(game),
        None => first.update(game),
    };
    game.scratch.have_rules_ended = false;
    // They may have restored a snapshot or loaded a world, which has rules of its own or other scenes.
    let Simulation { scene, stack, .. } = &mut game.sim;
    if let Some(own) = [scene].into_iter().chain(&mut stack.covered).find(|scene| scene.id == id) {
        own.rules = own.rules.take().or(rules);
    }
    updated
}

fn finish_step(game: &mut GameManager) {
    let outer = game.scratch.stage;
    // In a step within a step, the outer one may have a part of the game out.
    let at_most = |stage| if outer.is_simulating() { StepStage::Objects } else { stage };
    game.scratch.stage = at_most(StepStage::Timers);
    let late_releases = game.sim.scene.seen_input.late_releases();
    late_releases.set_released(&mut game.sim.input, true);
    Timers::run(game);
    if game.sim.scene.clock.running {
        game.scratch.stage = StepStage::Objects;
        simulate(game);
    }
    late_releases.set_released(&mut game.sim.input, false);
    game.scratch.stage = at_most(StepStage::Commands);
    SharedRules::run(game);
    CommandQueue::run(game);
    if !end_if_abandoned(game) {
        end_step(game);
    }
}

/// Returns whether a load has abandoned the step. The loaded game is then left as it was saved.
fn end_if_abandoned(game: &mut GameManager) -> bool {
    game.sim.scene.clock.release();
    take(&mut game.scratch.is_step_abandoned)
}

fn end_step(game: &mut GameManager) {
    update_audio(game);
    game.sim.scene.world.index.flush();
}

/// With the timers, this is the part of a step that a pause stops.
fn simulate(game: &mut GameManager) {
    Tweens::run(game);
    game.sim.scene.streams.run()(game);
    game.sim.scene.spawners.run()(game);
    game.sim.scene.agents.run()(game);
    Behaviours::update(game);

    let (dt, settings) = (game.dt(), game.host.settings);
    let Scene { world, physics, events, .. } = &mut game.sim.scene;
    physics.step(world, settings.broadphase, &game.host.pool, dt);
    physics.take_broken_joints().for_each(|event| events.send(event));
    physics.write_debug_contacts(world, settings.show_colliders);

    game.sim.scene.clock.turn.is_late = true;
    Behaviours::late_update(game);
    game.sim.scene.clock.turn.is_late = false;
    let unscaled_dt = (GameManager::STEPS_PER_SECOND as f32).recip();
    game.sim.scene.world.step_cameras(game.sim.input.screen_size(), dt, unscaled_dt);
}

impl StepSystem for Streams {
    fn prepare(game: &mut GameManager) {
        Self::support_woken(game);
    }

    fn run(game: &mut GameManager) {
        Self::step(game);
    }
}

impl StepSystem for Spawners {
    fn run(game: &mut GameManager) {
        Self::step(game);
    }
}

impl StepSystem for Agents {
    fn run(game: &mut GameManager) {
        Self::step(game);
    }
}
