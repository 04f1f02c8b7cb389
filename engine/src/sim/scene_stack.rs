//! The stack of scenes: pushing and popping them, and working in one that is not on top.

#[cfg(feature = "app")]
use std::mem::swap;
use std::mem::{replace, take};

use dyn_clone::DynClone;

#[cfg(feature = "app")]
use super::Game;
use super::Scene;
use super::scene::Rules;
use crate::api::GameManager;
use crate::base::cloning::clone_in_place;
use crate::base::error::{Error, FileError, Result};
use crate::base::math::Color;

const MAX_SCENES: usize = 64;

/// The closure that sets a scene up and returns its rules.
pub(crate) trait SceneSetup: DynClone + Send + Sync {
    fn run(self: Box<Self>, game: &mut GameManager) -> Result<Box<dyn Rules>>;
}

impl<G, F> SceneSetup for F
where
    G: Rules + 'static,
    F: FnOnce(&mut GameManager) -> Result<G> + Clone + Send + Sync,
{
    fn run(self: Box<Self>, game: &mut GameManager) -> Result<Box<dyn Rules>> {
        Ok(Box::new(self(game)?))
    }
}

dyn_clone::clone_trait_object!(SceneSetup);

#[derive(Clone)]
pub(crate) enum SceneChange {
    Push { set_up: Box<dyn SceneSetup>, overlay: bool },
    Replace(Box<dyn SceneSetup>),
    Reset(Box<dyn SceneSetup>),
    Pop,
}

/// The scenes below the one on top. That one is a field of the `Simulation`, so that a call reaches it directly.
#[derive(Default)]
pub(crate) struct SceneStack {
    /// From the bottom.
    pub(super) covered: Vec<Scene>,
    /// What the game has asked for, to be done when the next step begins.
    changes: Vec<SceneChange>,
}

clone_in_place!(SceneStack { covered, changes });

impl SceneStack {
    pub(crate) fn request(&mut self, change: SceneChange) {
        self.changes.push(change);
    }

    /// How many scenes there are, the one on top included.
    pub(crate) fn len(&self) -> usize {
        self.covered.len() + 1
    }
}

/// Makes the changes that were asked for. What a set-up asks for in its turn waits for the next step, so that
/// no loop of them can hang.
pub(super) fn apply_scene_changes(game: &mut GameManager) -> Result {
    for change in take(&mut game.sim.stack.changes) {
        match change {
            SceneChange::Push { .. } if game.scene_count() == MAX_SCENES => {
                return Err(Error::Invalid(format!(
                    "cannot push a scene: the limit is {MAX_SCENES}; replace or pop one"
                )));
            }
            SceneChange::Push { set_up, overlay } => {
                let below = set_up_scene(game, set_up, overlay)?;
                game.sim.stack.covered.push(below);
            }
            SceneChange::Replace(set_up) => {
                _ = set_up_scene(game, set_up, game.sim.scene.is_overlay)?
            }
            SceneChange::Reset(set_up) => {
                set_up_scene(game, set_up, false)?;
                game.sim.stack.covered.clear();
            }
            SceneChange::Pop => match game.sim.stack.covered.pop() {
                Some(below) => _ = swap_top_scene(game, below),
                None => game.quit(),
            },
        }
    }
    Ok(())
}

/// Puts a new scene on top, and returns the one that was there. If the set-up fails, that one stays.
fn set_up_scene(
    game: &mut GameManager,
    set_up: Box<dyn SceneSetup>,
    overlay: bool,
) -> Result<Scene> {
    let scene = Scene::new(game.sim.new_handle(), overlay);
    let before = swap_top_scene(game, scene);
    game.set_background(if overlay { Color::CLEAR } else { Color::BLACK });
    game.scratch.setting_up = true;
    let rules = set_up.run(game);
    game.scratch.setting_up = false;
    match rules {
        Ok(rules) => game.sim.scene.rules = Some(rules),
        Err(error) => {
            swap_top_scene(game, before);
            return Err(error);
        }
    }
    game.sim.scene.world.index.optimize();
    Ok(before)
}

/// Puts `scene` on top, and returns the one that was there. Its new ids go on from that one's, so that no id
/// means something in two scenes.
pub(crate) fn swap_top_scene(game: &mut GameManager, mut scene: Scene) -> Scene {
    scene.world.continue_serials_from(&game.sim.scene.world);
    scene.physics.continue_ids_from(&game.sim.scene.physics);
    let before = replace(&mut game.sim.scene, scene);
    game.sim.set_culling(game.host.settings.culling);
    before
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

/// Runs `act` in the scene that the overlays lie over, which is the one that is saved and loaded.
pub(crate) fn under_overlays<R>(
    game: &mut GameManager,
    act: impl FnOnce(&mut GameManager) -> Result<R, FileError>,
) -> Result<R, FileError> {
    let index = game.sim.lowest_visible();
    if game.sim.scene.is_overlay && game.scratch.setting_up {
        return Err(FileError::invalid(
            "an overlay is being set up; do it before that, or in the overlay's rules",
        ));
    } else if index == game.sim.stack.covered.len() {
        return act(game);
    }
    let below = game.sim.stack.covered.remove(index);
    let top = swap_top_scene(game, below);
    let result = act(game);
    let below = swap_top_scene(game, top);
    game.sim.stack.covered.insert(index, below);
    result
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
