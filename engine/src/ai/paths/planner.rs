//! Spending a step's budget on the paths that wait, and delivering their answers.

use std::mem::{replace, take};

use serde::{Deserialize, Serialize};

use super::cache::{ChunkCache, PathWork};
use super::fields::GoalFields;
use super::request::{PathAnswer, PathSearch};
use super::schedule::{PathSchedule, TimeSlice};
use super::search::{PathProgress, PathTurn};
use crate::ai::following::PathFollower;
use crate::ai::request_queue::{RequestQueue, WaitingRequest};
use crate::api::GameManager;
use crate::base::error::FileError;
use crate::base::hash::StableHasher;
use crate::world::World;

const DEFAULT_BUDGET: u32 = 20_000;
/// No more debt is kept than this or half of the budget, so that one very dear slice cannot hold up other paths.
const MIN_DEBT_LIMIT: u64 = 1024;

pub(crate) type Paths = RequestQueue<PathSearch>;

impl Default for Paths {
    fn default() -> Self {
        Self::new(DEFAULT_BUDGET)
    }
}

/// What a scene's paths have in common.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PathPlanner {
    pub(super) cache: ChunkCache,
    fields: GoalFields,
    schedule: PathSchedule,
    /// A slice of work cannot be split, so the last of a step may go past the budget. The next steps pay for that.
    debt: u64,
}

impl PathPlanner {
    pub(crate) fn run(game: &mut GameManager) {
        let (paths, planner) = parts(game);
        if paths.is_empty() && planner.is_idle() {
            paths.spent = 0;
            return;
        }
        puffin::profile_scope!("paths");
        planner.cache.tick();
        planner.fields.group_new_requests(paths, &planner.cache);
        let (budget, step_began) = (u64::from(paths.budget), planner.cache.clock);
        let debt = planner.debt;
        let mut spent = if is_any_awaited(game) { debt } else { 0 };
        while spent < budget && is_any_awaited(game) {
            spent += Self::give_turn(game, budget - spent, step_began);
        }
        let (paths, planner) = parts(game);
        paths.spent = spent.min(budget);
        planner.debt = spent.saturating_sub(budget).min(MIN_DEBT_LIMIT.max(budget / 2));
        planner.end_step(paths);
    }

    /// Whether it is as in a scene that has never asked for a path.
    pub(crate) fn is_idle(&self) -> bool {
        self.cache.clock == 0
    }

    /// Links a loaded planner and the loaded `paths` to its chunks.
    pub(crate) fn restore(mut self, paths: &mut Paths) -> Result<Self, FileError> {
        let searches = paths.waiting.iter_mut().map(|request| &mut request.question.progress.view);
        let mut views = self.fields.views_mut().chain(searches);
        let is_valid =
            self.cache.is_valid() && views.all(|view| view.relink(&self.cache).is_some());
        drop(views);
        is_valid
            .then_some(self)
            .ok_or_else(|| FileError::damaged("the cells that its paths share are faulty"))
    }

    /// Takes in whose turn it is, if any path that is not transient waits for one.
    pub(crate) fn hash_into(&self, paths: &Paths, world: &World, hasher: &mut StableHasher) {
        if paths.waiting.iter().any(|request| !request.is_left_out(world)) {
            self.schedule.hash_into(hasher);
            hasher.write_u64(self.debt);
        }
    }

    /// Returns the work that was done.
    fn give_turn(game: &mut GameManager, left: u64, step_began: u64) -> u64 {
        let (paths, planner) = parts(game);
        let TimeSlice { index, own_work, work } = planner.schedule.next(paths);
        if is_abandoned(&game.sim.scene.agents.paths.waiting[index], game) {
            game.sim.scene.agents.paths.waiting.remove(index);
            return 0;
        }
        let is_done = |done: PathWork| done.own >= own_work || done.total() >= work.min(left);

        // A toll reads the whole game, so what the search changes is taken out of that meanwhile.
        let (paths, planner) = parts(game);
        let (mut planner, search) = (take(planner), &mut paths.waiting[index].question);
        let stand_in = PathProgress::new(Vec::new(), &planner.cache);
        let (task, mut progress) = (search.task.clone(), replace(&mut *search.progress, stand_in));
        let turn =
            PathTurn { game, cache: &mut planner.cache, fields: &mut planner.fields, step_began };
        let (done, answer) = progress.run(&task, turn, is_done);
        planner.schedule.served += done.total();
        let agents = &mut *game.sim.scene.agents;
        (*agents.paths.waiting[index].question.progress, agents.planner) = (progress, planner);

        if let Some(answer) = answer
            && let Some(request) = agents.paths.waiting.remove(index)
        {
            deliver(game, request, answer);
        }
        done.total()
    }

    fn end_step(&mut self, paths: &Paths) {
        self.fields.drop_unused(paths);
        let searches = paths.waiting.iter().map(|request| &request.question.progress.view);
        self.cache.age(self.fields.views().chain(searches));
        if paths.is_empty() {
            (self.schedule, self.debt) = Default::default();
            if self.cache.is_empty() {
                *self = Self::default();
            }
        }
    }
}

fn parts(game: &mut GameManager) -> (&mut Paths, &mut PathPlanner) {
    let agents = &mut *game.sim.scene.agents;
    (&mut agents.paths, &mut agents.planner)
}

fn is_abandoned(request: &WaitingRequest<PathSearch>, game: &GameManager) -> bool {
    let follower = request.question.task.follower;
    request.is_abandoned(game)
        || follower.is_some_and(|id| !PathFollower::waits_for(game, id, request.number))
}

/// Drops the oldest requests, up to the first that anything waits for.
fn is_any_awaited(game: &mut GameManager) -> bool {
    while game.sim.scene.agents.paths.waiting.front().is_some_and(|first| is_abandoned(first, game))
    {
        game.sim.scene.agents.paths.waiting.pop_front();
    }
    !game.sim.scene.agents.paths.is_empty()
}

fn deliver(game: &mut GameManager, request: WaitingRequest<PathSearch>, answer: PathAnswer) {
    match request.question.task.follower {
        Some(id) => {
            let PathSearch { task, progress } = &request.question;
            PathFollower::take_answer(game, id, task.query.options.from, answer, &progress.ignored);
        }
        None => {
            let found = answer.found(request.number);
            request.answer(game, found);
        }
    }
    game.sim.scene.agents.planner.cache.tick();
}
