//! Finding all that a save of the game would lose.

use std::collections::BTreeSet;

use crate::api::GameManager;
use crate::base::error::{FileError, Unstorable};
use crate::persist::TypeRole;
use crate::persist::save::{ENGINE_PREFIX, StoredAgents};
use crate::sim::{
    Scene, SceneChange, Spawners, StepStage, Streams, TimerAction, type_of_behaviour,
};

/// Fails with each thing's name and remedy, if there is any.
pub(super) fn check(game: &GameManager) -> Result<(), FileError> {
    let found = find_all(game);
    if found.is_empty() {
        return Ok(());
    }
    let lines: String = found.iter().map(|one| format!("\n- {one}")).collect();
    Err(FileError::invalid(format!("a save cannot hold all of the game:{lines}")))
}

/// Warns once of something that the top scene has made.
pub(crate) fn warn_of_unstorable(game: &mut GameManager, found: Unstorable) {
    let is_shared = found.noun == "the state";
    if !game.host.is_match
        && (is_shared || !game.host.save_format.is_menu(&game.sim.scene))
        && game.host.saves.warned.insert((found.noun, found.name))
    {
        log::warn!("save_world will fail while the game has {found}");
    }
}

/// Warns of what the game already has when it sets its format.
pub(super) fn warn_of_all(game: &mut GameManager) {
    let (format, scene, mut found) = (&game.host.save_format, &game.sim.scene, find_all(game));
    if format.is_likely_unsaved(format.name_of_scene(scene)) {
        found.retain(|one| scene.set_up.rules.is_none_or(|rules| rules.name != one.name));
    }
    found.into_iter().for_each(|one| warn_of_unstorable(game, one));
}

fn find_all(game: &GameManager) -> BTreeSet<Unstorable> {
    let (sim, format) = (&game.sim, &game.host.save_format);
    let (types, mut found) = (&format.types, Vec::new());
    found.extend(sim.state.changed().filter_map(|of| types.unnamed(TypeRole::State, of)));
    for scene in sim.scenes() {
        match format.is_menu(scene) {
            true => found.extend(game_data_in_menu(game, scene)),
            false => find_in_scene(game, scene, &mut found),
        }
    }
    let is_mid_step = !format.is_menu(&sim.scene) && game.scratch.stage != StepStage::Between;
    found.extend(
        sim.events.waiting_types(is_mid_step).filter_map(|of| types.unnamed(TypeRole::Event, of)),
    );
    if !format.is_menu(&sim.scene) {
        let remedy = "save once the step has ended, with save_world_after_step, or submit it within `transient`";
        found.extend(sim.commands.unfinished().map(|name| Unstorable {
            noun: "the submitted command",
            name,
            remedy,
        }));
        for request in sim.stack.requests.iter().filter(|request| !format.leaves_out(request)) {
            if let SceneChange::Begin { set_up, .. } = &request.change
                && format.scenes.name_of(&**set_up).is_none()
            {
                let remedy = "name it with SaveFormat::scene, save before asking for the change, or ask within `transient`";
                found.push(Unstorable {
                    noun: "the change of scene to",
                    name: set_up.name(),
                    remedy,
                });
            }
        }
    }
    found.into_iter().collect()
}

fn find_in_scene(game: &GameManager, scene: &Scene, found: &mut Vec<Unstorable>) {
    let (format, world) = (&game.host.save_format, &scene.world);
    let types = &format.types;
    found
        .extend(scene.set_up.rules.and_then(|rules| format.unstorable_rules(rules, scene.id == 0)));
    found.extend(world.components.types().filter_map(|of| types.unnamed(TypeRole::Component, of)));
    let behaviours =
        scene.behaviours.all(world).map(|(_, behaviour, _)| type_of_behaviour(behaviour));
    found.extend(behaviours.filter_map(|of| types.unnamed(TypeRole::Behaviour, of)));

    let is_mid_step = scene.id == game.sim.scene.id && game.scratch.stage != StepStage::Between;
    let events =
        scene.events.waiting_types(is_mid_step && scene.clock.running || world.backlog_steps() > 0);
    found.extend(events.filter_map(|of| types.unnamed(TypeRole::Event, of)));
    found.extend(scene.timers.all().filter_map(|(_, action)| match action {
        TimerAction::Run(timer) => types.unstorable_timer(timer),
        _ => None,
    }));
    found.extend(
        scene
            .tweens
            .unstorable(world)
            .chain(Streams::unstorable(scene))
            .chain(Spawners::unstorable(scene)),
    );
    StoredAgents::unstorable(game, scene, found);
}

/// An overlay whose objects hold the game's own data may be more than a menu.
fn game_data_in_menu(game: &GameManager, scene: &Scene) -> Option<Unstorable> {
    let types = &game.host.save_format.types;
    let is_engines = |id| {
        types.name_of(TypeRole::Component, id).is_some_and(|name| name.starts_with(ENGINE_PREFIX))
    };
    let behaviours =
        scene.behaviours.all(&scene.world).map(|(_, behaviour, _)| type_of_behaviour(behaviour));
    let mut own = scene.world.components.types().chain(behaviours).filter(|of| !is_engines(of.id));
    (!scene.is_transient && own.any(|of| !types.is_transient(of.id))).then(|| Unstorable {
        noun: "the overlay",
        name: scene.set_up.set_up.as_ref().map_or("", |set_up| set_up.name()),
        remedy: "it has components or behaviours, so name it with SaveFormat::scene, or if it is a menu, push it within `transient`",
    })
}
