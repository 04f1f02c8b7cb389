//! The order of a step.

use super::audio::update_audio;
use super::scene_stack::apply_scene_changes;
use super::{Behaviours, CommandQueue, Game, Scene, Simulation, Spawners, Streams, Timers, Tweens};
use crate::ai::Agents;
use crate::api::GameManager;
use crate::base::error::Result;

/// Runs one step with the input that has been set. `first` is the rules of the first scene.
pub(crate) fn step(game: &mut GameManager, first: &mut (impl Game + ?Sized)) -> Result {
    if game.sim.fade.step(&mut game.sim.input) {
        game.sim.steps += 1;
        game.sim.scene.world.begin_step();
        update_audio(game);
        return Ok(());
    }
    apply_scene_changes(game)?;
    begin_step(game);
    update_rules(game, first)?;
    finish_step(game);
    Ok(())
}

/// Runs one step with no new input, no rules and no change of scene.
pub(crate) fn step_without_rules(game: &mut GameManager) {
    game.sim.input.next_step();
    begin_step(game);
    finish_step(game);
}

/// Advances the clock, decides which sleepy objects update, and delivers events.
fn begin_step(game: &mut GameManager) {
    let Simulation { scene, events, input, steps, .. } = &mut game.sim;
    *steps += 1;
    scene.world.begin_step();
    scene.world.render_settings.canvases.update.clear();
    scene.ui_focus.begin_step(input);
    scene.world.time = scene.clock.tick();
    events.deliver(0);
    if scene.clock.running {
        scene.world.render_settings.canvases.simulation.clear();
        let all_due = || events.any_delivered() || input.has_events();
        scene.world.update_activity(scene.clock.dt, all_due);
        scene.events.deliver(scene.world.backlog_steps());
        Streams::support_woken(game);
    }
}

fn update_rules(game: &mut GameManager, first: &mut (impl Game + ?Sized)) -> Result {
    puffin::profile_scope!("update");
    let Some(mut rules) = game.sim.scene.rules.take() else { return first.update(game) };
    let (id, updated) = (game.sim.scene.id, rules.update(game));
    // They may have restored a snapshot, which has rules of its own or another scene on top.
    if game.sim.scene.id == id {
        game.sim.scene.rules.get_or_insert(rules);
    }
    updated
}

fn finish_step(game: &mut GameManager) {
    if game.sim.scene.clock.running {
        game.scratch.simulating = true;
        simulate(game);
        game.scratch.simulating = false;
    }
    CommandQueue::run(game);
    update_audio(game);
    game.sim.scene.world.index.flush();
}

/// The part of a step that a pause stops.
fn simulate(game: &mut GameManager) {
    Timers::run(game);
    Tweens::run(game);
    Streams::run(game);
    Spawners::run(game);
    Agents::run(game);
    Behaviours::update(game);

    let (dt, settings) = (game.dt(), game.host.settings);
    let Scene { world, physics, .. } = &mut game.sim.scene;
    physics.step(world, settings.broadphase, dt);
    physics.write_debug_contacts(world, settings.show_colliders);

    Behaviours::late_update(game);
    let unscaled_dt = (GameManager::STEPS_PER_SECOND as f32).recip();
    game.sim.scene.world.step_cameras(game.sim.input.screen_size(), dt, unscaled_dt);
}
