//! Sight: each object looks a few times a second, and the looks are spread over the steps.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::mem::take;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::api::GameManager;
use crate::base::macros::setters;
use crate::base::math::{Layers, Vec2, direction, is_in_range};
use crate::physics::{Filter, ViewCone, VisibilityQuery};
use crate::world::ObjectId;

/// Fewer looks are not worth handing to another thread.
const MIN_SHARED_LOOKS: usize = 64;

/// How an object sees. It sees another if the middle of one of that one's colliders is in its range and its
/// cone, with nothing in between.
///
/// ```
/// # use quadrille::prelude::*;
/// const HEROES: Layers = Layers::only(1);
///
/// let mut game = GameManager::new();
/// let guard = game.spawn(Object::new().sight(Sight::new(200.0, HEROES).cone(1.5)));
/// let hero = game.spawn(Object::at(vec2(150.0, 20.0)).collider(Collider::circle(8.0).layers(HEROES)));
/// (0..12).for_each(|_| game.step());
/// assert_eq!(game.fact(guard), Some(&InSight(hero)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sight {
    /// In pixels.
    pub range: f32,
    /// The layers of the colliders that it looks for, sensors included.
    pub layers: Layers,
    /// From one edge of its view to the other, in radians. The default is all round.
    pub cone: f32,
    /// The way it looks, in radians clockwise from its object's x axis.
    pub facing: f32,
    /// The layers that it cannot see through. The default is [`Layers::DEFAULT`].
    pub blocked_by: Layers,
    /// From 0.1 to 60, and rounded so that looks are whole steps apart. The default is 5.
    pub looks_per_second: f32,
}

impl Sight {
    /// Sees what is in `layers`, all round.
    pub const fn new(range: f32, layers: Layers) -> Self {
        Self {
            range,
            layers,
            cone: TAU,
            facing: 0.0,
            blocked_by: Layers::DEFAULT,
            looks_per_second: 5.0,
        }
    }

    setters! {
        cone: f32,
        facing: f32,
        blocked_by: Layers,
        looks_per_second: f32,
    }

    pub(super) fn is_valid(&self) -> bool {
        [self.range, self.cone, self.facing.abs()]
            .iter()
            .all(|&number| is_in_range(number) && number >= 0.0)
            && (0.1..=60.0).contains(&self.looks_per_second)
    }

    fn period(&self) -> u64 {
        (GameManager::STEPS_PER_SECOND as f32 / self.looks_per_second).round() as u64
    }
}

/// The event of an object coming into another's sight, or leaving it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SightEvent {
    /// The one that looks.
    pub observer: ObjectId,
    /// The other. It may have been destroyed.
    pub target: ObjectId,
    /// Whether it is seen, and not lost.
    pub seen: bool,
    /// Where it is, or was when it was last seen.
    pub position: Vec2,
}

/// The fact that an object has while it sees any other: the nearest at first, and then that one until it is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InSight(pub ObjectId);

/// Oldest first, each with its position.
type SeenTargets = SmallVec<[(ObjectId, Vec2); 4]>;

/// The component of an object that sees.
#[derive(Clone)]
pub(crate) struct SightState {
    pub(crate) sight: Sight,
    /// The step of its next look. One that is past means that it is not in the schedule.
    pub(super) due: u64,
    pub(crate) seen: SeenTargets,
}

#[derive(Clone, Default)]
pub(crate) struct SightSchedule {
    /// Who looks in each of the steps to come. An entry counts only if it matches
    /// its object's [`SightState::due`].
    pub(super) due: VecDeque<Vec<ObjectId>>,
    pub(super) steps: u64,
    /// Counts up with each group of new observers, to spread the groups evenly over the steps.
    pub(super) phase: u64,
    /// How many observers share the present phase.
    pub(super) in_group: usize,
    pub(crate) looks: u32,
    pub(crate) rays: u32,
    pub(super) buffers: SightBuffers,
    pub(super) spare: Vec<ObjectId>,
}

/// It holds nothing between steps.
#[derive(Clone, Default)]
pub(super) struct SightBuffers {
    observers: Vec<(ObjectId, Sight)>,
    first_run: SightRun,
    later_runs: Vec<SightRun>,
}

/// One thread's share of a step's looks.
#[derive(Clone, Default)]
struct SightRun {
    query: VisibilityQuery,
    seen: Vec<(ObjectId, SeenTargets)>,
    rays: u32,
}

impl SightSchedule {
    pub(crate) fn run(game: &mut GameManager) {
        let Some(mut schedule) = game.sim.scene.agents.sight.take() else { return };
        puffin::profile_scope!("sight");
        let observer_count = game.count::<SightState>();
        schedule.spare.extend(game.sim.scene.world.woken());
        while let Some(id) = schedule.spare.pop() {
            game.get_mut(id)
                .into_iter()
                .for_each(|state| schedule.schedule_first(id, state, observer_count));
        }
        (schedule.steps, schedule.looks, schedule.rays) = (schedule.steps + 1, 0, 0);
        let mut due = schedule.due.pop_front().unwrap_or_default();
        schedule.due.push_back(take(&mut schedule.spare));
        for id in due.drain(..) {
            if game.sim.scene.world.is_active(id)
                && let Some(state) =
                    game.get_mut::<SightState>(id).filter(|state| state.due == schedule.steps)
            {
                let sight = state.sight;
                state.due += sight.period();
                schedule.schedule(id, state.due);
                schedule.buffers.observers.push((id, sight));
            }
        }
        schedule.look(game);
        schedule.spare = due;
        game.sim.scene.agents.sight = Some(schedule);
    }
}

impl SightSchedule {
    /// Schedules an object's first look, unless it has one. Among thousands, a few that come
    /// together share a moment: they are most often neighbours, and so read the same memory.
    fn schedule_first(&mut self, id: ObjectId, state: &mut SightState, observer_count: usize) {
        if state.due <= self.steps {
            self.in_group = (self.in_group + 1) % (1 + observer_count / 1024);
            self.phase += u64::from(self.in_group == 0);
            state.due = self.steps + 1 + self.phase.wrapping_sub(self.steps) % state.sight.period();
            self.schedule(id, state.due);
        }
    }

    fn schedule(&mut self, id: ObjectId, step: u64) {
        let ahead = (step - self.steps) as usize;
        self.due.resize_with(self.due.len().max(ahead), Vec::new);
        self.due[ahead - 1].push(id);
    }

    /// Has all who are due look, and then tells the game what they saw.
    fn look(&mut self, game: &mut GameManager) {
        let SightBuffers { observers, first_run, later_runs } = &mut self.buffers;
        let size = (observers.len(), MIN_SHARED_LOOKS);
        let later_runs = game.host.pool.fill(size, (first_run, later_runs), |range, run| {
            observers[range].iter().for_each(|&(id, sight)| run.look(id, sight, game));
        });
        self.looks = observers.drain(..).len() as u32;
        for run in std::iter::once(first_run).chain(later_runs) {
            self.rays += take(&mut run.rays);
            run.seen.drain(..).for_each(|(id, seen)| report_changes(id, seen, game));
        }
    }
}

impl SightRun {
    fn look(&mut self, observer: ObjectId, sight: Sight, game: &GameManager) {
        let (world, axes, others) = (
            &game.sim.scene.world,
            game.sim.scene.world.axes(observer.slot()),
            Filter::except(observer),
        );
        let cone = ViewCone {
            observer,
            forward: axes.facing.rotate(direction(sight.facing) * axes.scale.signum()),
            range: sight.range,
            angle: sight.cone,
            targets: others.layers(sight.layers).with_sensors(),
            occluders: others.layers(sight.blocked_by),
        };
        let mut seen = SeenTargets::new();
        let note = |target: ObjectId| seen.push((target, world.transform(target.slot()).position));
        self.rays += self.query.for_each_visible(world, game.settings().broadphase, &cone, note);
        self.seen.push((observer, seen));
    }
}

/// Tells the game how what an object sees has changed.
fn report_changes(observer: ObjectId, seen: SeenTargets, game: &mut GameManager) {
    let Some(state) = game.get_mut::<SightState>(observer) else { return };
    let is_same = state.seen.iter().map(|one| one.0).eq(seen.iter().map(|one| one.0));
    if is_same {
        return state.seen = seen;
    }
    let before = std::mem::replace(&mut state.seen, seen.clone());
    let is_in =
        |list: &SeenTargets, target| list.binary_search_by_key(&target, |one| one.0).is_ok();
    for (list, other, is_seen) in [(&before, &seen, false), (&seen, &before, true)] {
        for &(target, position) in list.iter().filter(|one| !is_in(other, one.0)) {
            game.send(SightEvent { observer, target, seen: is_seen, position });
        }
    }
    if !game.fact(observer).is_some_and(|&InSight(target)| is_in(&seen, target)) {
        let eye = game.position(observer).unwrap_or_default();
        match seen.iter().min_by_key(|(_, at)| at.distance(eye).to_bits()) {
            Some(&(nearest, _)) => game.set_fact(observer, InSight(nearest)),
            None => _ = game.remove_fact::<InSight>(observer),
        }
    }
}

pub(crate) fn set_sight(game: &mut GameManager, id: ObjectId, sight: Sight) {
    if !sight.is_valid() {
        let why = "its numbers must be finite and not negative, with from 0.1 to 60 looks a second";
        game.sim.scene.world.warn_rejected(id, format_args!("a sight: {why}"));
    } else if let Some(state) = game.get_mut::<SightState>(id) {
        state.sight = sight;
    } else {
        let (mut state, observer_count) =
            (SightState { sight, due: 0, seen: SeenTargets::new() }, game.count::<SightState>());
        game.sim.scene.agents.sight.get_or_insert_default().schedule_first(
            id,
            &mut state,
            observer_count,
        );
        game.insert(id, state);
    }
}

/// The game is told that the object has lost sight of all that it saw.
pub(crate) fn remove_sight(game: &mut GameManager, id: ObjectId) {
    report_changes(id, SeenTargets::new(), game);
    game.remove::<SightState>(id);
}
