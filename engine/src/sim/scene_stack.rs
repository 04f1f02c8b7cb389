//! The stack of scenes.

use std::collections::VecDeque;
use std::mem::{swap, take};

use dyn_clone::DynClone;

use super::Game;
use super::behaviours::Behaviours;
use super::clock::SceneClock;
use super::events::Events;
use super::fade::ScreenFade;
use super::systems::Systems;
use super::timers::Timers;
use super::tweens::Tweens;
use crate::api::GameManager;
use crate::audio::Voices;
use crate::base::cloning::clone_in_place;
use crate::base::error::{Error, FileError, Result};
use crate::base::math::{Color, Vec2};
use crate::physics::PhysicsManager;
use crate::ui::UiFocus;
use crate::world::{ObjectId, World};

const MAX_SCENES: usize = 64;

pub(crate) trait Rules: Game + DynClone + Send + Sync {}

impl<G: Game + Clone + Send + Sync> Rules for G {}

dyn_clone::clone_trait_object!(Rules);

/// What a scene has besides its world, its physics and its behaviours.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub(crate) clock: SceneClock,
    pub(crate) timers: Timers,
    pub(crate) tweens: Tweens,
    pub(crate) events: Events,
    pub(crate) systems: Systems,
    pub(crate) focus: UiFocus,
    /// The voices that have a place.
    pub(crate) voices: Voices,
    pub(crate) listeners: Vec<ObjectId>,
    pub(crate) ears: Vec<Vec2>,
    /// How far through the last step the frame is, while its rules draw one.
    pub(crate) alpha: Option<f32>,
    /// 0 for the first scene, whose rules the caller of each step has.
    number: u64,
    /// `None` in the first scene, and while they run.
    pub(crate) rules: Option<Box<dyn Rules>>,
    /// Whether the scene below is seen through it.
    overlay: bool,
}

/// A scene that is not on top.
struct Covered {
    world: World,
    physics: PhysicsManager,
    behaviours: Behaviours,
    scene: Scene,
}

clone_in_place!(Covered { world, physics, behaviours, scene });

impl Covered {
    fn empty(scene: Scene) -> Self {
        Self {
            world: World::default(),
            physics: PhysicsManager::new(),
            behaviours: Behaviours::default(),
            scene,
        }
    }
}

trait SceneSetup: DynClone + Send + Sync {
    fn open(self: Box<Self>, game: &mut GameManager) -> Result<Box<dyn Rules>>;
}

impl<G, F> SceneSetup for F
where
    G: Rules + 'static,
    F: FnOnce(&mut GameManager) -> Result<G> + Clone + Send + Sync,
{
    fn open(self: Box<Self>, game: &mut GameManager) -> Result<Box<dyn Rules>> {
        Ok(Box::new(self(game)?))
    }
}

dyn_clone::clone_trait_object!(SceneSetup);

type BoxedSceneSetup = Box<dyn SceneSetup>;

#[derive(Clone)]
enum SceneChange {
    Push { set_up: BoxedSceneSetup, overlay: bool },
    Replace(BoxedSceneSetup),
    Reset(BoxedSceneSetup),
    Pop,
}

#[derive(Default)]
pub(crate) struct Stack {
    /// From the bottom.
    covered: Vec<Covered>,
    changes: VecDeque<SceneChange>,
    /// Those that belong to no scene.
    pub(crate) events: Events,
    /// Whether a scene's set-up is running, and so one scene is out of the stack.
    pub(crate) opening: bool,
    pub(crate) fade: ScreenFade,
}

clone_in_place!(Stack { covered, changes, events, opening, fade });

impl Scene {
    /// Whether its rules were running when this copy of it was made.
    pub(crate) fn lacks_rules(&self) -> bool {
        self.number != 0 && self.rules.is_none()
    }
}

impl Stack {
    pub(crate) fn slot_count(&self) -> u64 {
        self.covered.iter().map(|below| u64::from(below.world.slot_count())).sum()
    }

    pub(crate) fn voices(&self) -> impl Iterator<Item = &Voices> {
        self.covered.iter().map(|below| &below.scene.voices)
    }

    pub(crate) fn voices_mut(&mut self) -> impl Iterator<Item = &mut Voices> {
        self.covered.iter_mut().map(|below| &mut below.scene.voices)
    }
}

/// Scenes. Each has its own objects, physics, cameras, time, timers, events and sounds with a place.
/// Assets, game state, the [`rng`](Self::rng), the screen and other sounds are shared. Only the scene
/// on top runs, and ids from another one are stale in it.
///
/// A scene is set up as a game is, by a closure that returns its rules. Changes are made in the order
/// in which they were asked for, when the next step begins. If a set-up fails, that step returns its
/// error and the scenes are as before.
///
/// ```
/// # use quadrille::prelude::*;
/// fn level(game: &mut GameManager) -> Result {
///     if game.input().pressed(Key::Escape) {
///         game.push_overlay(|game| {
///             game.set_background(Color::BLACK.with_alpha(0.6));
///             Ok(pause_menu)
///         });
///     }
///     Ok(())
/// }
///
/// fn pause_menu(game: &mut GameManager) -> Result {
///     if game.ui().menu(vec2(640.0, 360.0), &["Resume"]).is_some() {
///         game.pop_scene();
///     }
///     Ok(())
/// }
/// ```
impl GameManager {
    /// Puts a new scene on top. The present one waits, unseen, until that is popped.
    pub fn push_scene<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.stack
            .changes
            .push_back(SceneChange::Push { set_up: Box::new(set_up), overlay: false });
    }

    /// The same, with the present one still seen behind it. Its background starts clear.
    pub fn push_overlay<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.stack.changes.push_back(SceneChange::Push { set_up: Box::new(set_up), overlay: true });
    }

    /// Ends the scene on top, and puts a new one in its place. An overlay is replaced by an overlay.
    pub fn replace_scene<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.stack.changes.push_back(SceneChange::Replace(Box::new(set_up)));
    }

    /// Ends every scene, and starts a new one: to restart a level from its pause menu, or go back to the title.
    pub fn reset_scenes<G: Game + Clone + Send + Sync + 'static>(
        &mut self,
        set_up: impl FnOnce(&mut Self) -> Result<G> + Clone + Send + Sync + 'static,
    ) {
        self.stack.changes.push_back(SceneChange::Reset(Box::new(set_up)));
    }

    /// Ends the scene on top, and goes on with the one below. With none below, the game quits.
    pub fn pop_scene(&mut self) {
        self.stack.changes.push_back(SceneChange::Pop);
    }

    /// How many scenes there are, the one on top included. The limit is 64.
    pub fn scene_count(&self) -> usize {
        self.stack.covered.len() + 1
    }

    /// What a set-up asks for in its turn waits for the next step, so that no loop of them can hang.
    pub(crate) fn change_scenes(&mut self) -> Result {
        for change in take(&mut self.stack.changes) {
            match change {
                SceneChange::Push { .. } if self.scene_count() == MAX_SCENES => {
                    return Err(Error::Invalid(format!(
                        "cannot push a scene: the limit is {MAX_SCENES}; replace or pop one"
                    )));
                }
                SceneChange::Push { set_up, overlay } => {
                    let below = self.open_scene(set_up, overlay)?;
                    self.stack.covered.push(below);
                }
                SceneChange::Replace(set_up) => _ = self.open_scene(set_up, self.scene.overlay)?,
                SceneChange::Reset(set_up) => {
                    self.open_scene(set_up, false)?;
                    self.stack.covered.clear();
                }
                SceneChange::Pop => match self.stack.covered.pop() {
                    Some(below) => _ = self.enter(below),
                    None => self.quit(),
                },
            }
        }
        Ok(())
    }

    /// Returns the scene that was on top.
    fn open_scene(&mut self, set_up: BoxedSceneSetup, overlay: bool) -> Result<Covered> {
        let scene = Scene { overlay, number: self.new_handle(), ..Scene::default() };
        let before = self.enter(Covered::empty(scene));
        self.set_background(if overlay { Color::CLEAR } else { Color::BLACK });
        self.stack.opening = true;
        let opened = set_up.open(self);
        self.stack.opening = false;
        match opened {
            Ok(rules) => self.scene.rules = Some(rules),
            Err(error) => {
                self.enter(before);
                return Err(error);
            }
        }
        self.world.index.optimize();
        Ok(before)
    }

    /// Puts a scene on top, and returns the one that was.
    fn enter(&mut self, mut scene: Covered) -> Covered {
        scene.world.continue_serials_from(&self.world);
        scene.physics.continue_ids_from(&self.physics);
        self.swap_with(&mut scene);
        self.edit_settings(|_| {});
        scene
    }

    fn swap_with(&mut self, other: &mut Covered) {
        swap(&mut self.world, &mut other.world);
        swap(&mut self.physics, &mut other.physics);
        swap(&mut self.behaviours, &mut other.behaviours);
        swap(&mut self.scene, &mut other.scene);
    }

    /// Runs `visit` with each scene on top in turn, from the bottom.
    pub(crate) fn in_every_scene(&mut self, mut visit: impl FnMut(&mut Self)) {
        let covered = take(&mut self.stack.covered).into_iter().map(|below| {
            let top = self.enter(below);
            visit(self);
            self.enter(top)
        });
        self.stack.covered = covered.collect();
        visit(self);
    }

    pub(crate) fn update_rules(&mut self, first: &mut (impl Game + ?Sized)) -> Result {
        let Some(mut rules) = self.scene.rules.take() else { return first.update(self) };
        let (number, updated) = (self.scene.number, rules.update(self));
        // They may have restored a snapshot, which has rules of its own or another scene on top.
        if self.scene.number == number {
            self.scene.rules.get_or_insert(rules);
        }
        updated
    }

    /// The scene that `copy` was made of, unless it has ended.
    pub(crate) fn original_of(&self, copy: &Scene) -> Option<&Scene> {
        let mut all = self.stack.covered.iter().map(|below| &below.scene).chain([&self.scene]);
        all.find(|scene| scene.number == copy.number)
    }

    /// Gives the scene on top an empty world for `fill` to fill. If that fails, the scene is as it was.
    pub(crate) fn refill_scene(
        &mut self,
        fill: impl FnOnce(&mut Self) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut before = self.enter(Covered::empty(self.scene.clone()));
        if let Err(cause) = fill(self) {
            self.enter(before);
            return Err(cause);
        }
        swap(&mut self.world.render_settings.canvases, &mut before.world.render_settings.canvases);
        self.world.index.optimize();
        Ok(())
    }

    /// Runs `act` with the scene on top that the overlays lie over. The error is the cause alone.
    pub(crate) fn under_overlays<R>(
        &mut self,
        act: impl FnOnce(&mut Self) -> Result<R, FileError>,
    ) -> Result<R, FileError> {
        let place = self.lowest_seen();
        if self.scene.overlay && self.stack.opening {
            return Err(FileError::invalid(
                "an overlay is being set up; do it before that, or in the overlay's rules",
            ));
        } else if place == self.stack.covered.len() {
            return act(self);
        }
        let below = self.stack.covered.remove(place);
        let top = self.enter(below);
        let result = act(self);
        let below = self.enter(top);
        self.stack.covered.insert(place, below);
        result
    }

    /// The place of the lowest covered scene that is seen.
    fn lowest_seen(&self) -> usize {
        let covered = &self.stack.covered;
        if self.scene.overlay {
            covered.iter().rposition(|below| !below.scene.overlay).unwrap_or(0)
        } else {
            covered.len()
        }
    }

    /// Has the rules of each scene that is seen draw a frame, `alpha` of the way through the last step.
    pub(crate) fn draw_rules(&mut self, first: &dyn Game, alpha: f32) {
        let draw = |game: &mut Self, alpha| {
            let mut canvas = take(&mut game.world.render_settings.canvases[2]);
            canvas.clear();
            game.scene.alpha = Some(alpha);
            game.scene.rules.as_deref().map_or(first, |rules| rules).draw(game, &mut canvas);
            (game.world.render_settings.canvases[2], game.scene.alpha) = (canvas, None);
        };
        let (lowest, mut covered) = (self.lowest_seen(), take(&mut self.stack.covered));
        for below in &mut covered[lowest..] {
            self.swap_with(below);
            draw(self, 1.0);
            self.swap_with(below);
        }
        self.stack.covered = covered;
        draw(self, alpha);
    }

    /// The worlds of the scenes that are seen, from the back.
    pub(crate) fn seen_worlds(&mut self) -> impl Iterator<Item = &mut World> {
        let lowest = self.lowest_seen();
        self.stack.covered[lowest..]
            .iter_mut()
            .map(|below| &mut below.world)
            .chain([&mut self.world])
    }
}
