//! Seeing: a few looks a second, each object at its own moment.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::mem::take;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::api::GameManager;
use crate::base::macros::setters;
use crate::base::math::{Layers, Vec2, direction, is_in_range};
use crate::physics::{Filter, ViewCone, VisibilityQuery};
use crate::sim::{Object, Rank, System};
use crate::world::{List, ObjectId};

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

    fn is_valid(&self) -> bool {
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
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InSight(pub ObjectId);

/// Oldest first, each with its position.
type SeenTargets = SmallVec<[(ObjectId, Vec2); 4]>;

/// The component of an object that sees.
#[derive(Clone)]
struct SightState {
    sight: Sight,
    /// The step of its next look. One that is past means that it is not in the calendar.
    due: u64,
    seen: SeenTargets,
}

#[derive(Clone, Default)]
pub(crate) struct SightSchedule {
    /// Who looks in each of the steps to come. An entry counts only if its object agrees.
    due: VecDeque<Vec<ObjectId>>,
    steps: u64,
    /// It spreads the objects evenly over the steps.
    entered: u64,
    sharing: usize,
    pub(crate) looks: u32,
    pub(crate) rays: u32,
    query: VisibilityQuery,
    spare: Vec<ObjectId>,
}

impl System for SightSchedule {
    const RANK: Rank = Rank::Senses;

    fn run(game: &mut GameManager) {
        puffin::profile_scope!("sight");
        let (mut looks, all) = (take(game.system_mut::<Self>()), game.count::<SightState>());
        looks.spare.extend(game.world.woken());
        while let Some(id) = looks.spare.pop() {
            game.get_mut(id).into_iter().for_each(|eyes| looks.schedule_first(id, eyes, all));
        }
        (looks.steps, looks.looks, looks.rays) = (looks.steps + 1, 0, 0);
        let mut due = looks.due.pop_front().unwrap_or_default();
        looks.due.push_back(take(&mut looks.spare));
        for id in due.drain(..) {
            if game.world.is_active(id)
                && let Some(eyes) =
                    game.get_mut::<SightState>(id).filter(|eyes| eyes.due == looks.steps)
            {
                let sight = eyes.sight;
                eyes.due += sight.period();
                looks.schedule(id, eyes.due);
                let seen = looks.look(id, sight, game);
                report_changes(id, seen, game);
            }
        }
        looks.spare = due;
        *game.system_mut() = looks;
    }

    fn forget(&mut self) {
        *self = Self::default();
    }
}

impl SightSchedule {
    /// Puts one of `all` objects in the calendar, unless it is there. Among thousands, a few that come
    /// together share a moment: they are most often neighbours, and so read the same memory.
    fn schedule_first(&mut self, id: ObjectId, eyes: &mut SightState, all: usize) {
        if eyes.due <= self.steps {
            self.sharing = (self.sharing + 1) % (1 + all / 1024);
            self.entered += u64::from(self.sharing == 0);
            eyes.due = self.steps + 1 + self.entered.wrapping_sub(self.steps) % eyes.sight.period();
            self.schedule(id, eyes.due);
        }
    }

    fn schedule(&mut self, id: ObjectId, step: u64) {
        let ahead = (step - self.steps) as usize;
        self.due.resize_with(self.due.len().max(ahead), Vec::new);
        self.due[ahead - 1].push(id);
    }

    fn look(&mut self, observer: ObjectId, sight: Sight, game: &GameManager) -> SeenTargets {
        let (world, axes, others) =
            (&game.world, game.world.axes(observer.slot()), Filter::except(observer));
        let gaze = ViewCone {
            observer,
            forward: axes.facing.rotate(direction(sight.facing) * axes.scale.signum()),
            range: sight.range,
            angle: sight.cone,
            targets: others.layers(sight.layers).with_sensors(),
            occluders: others.layers(sight.blocked_by),
        };
        let mut seen = SeenTargets::new();
        let note = |target: ObjectId| seen.push((target, world.transform(target.slot()).position));
        self.rays += self.query.for_each_visible(world, game.settings().broadphase, &gaze, note);
        self.looks += 1;
        seen
    }
}

/// Tells the game how what an object sees has changed.
fn report_changes(observer: ObjectId, seen: SeenTargets, game: &mut GameManager) {
    let Some(eyes) = game.get_mut::<SightState>(observer) else { return };
    let is_same = eyes.seen.iter().map(|one| one.0).eq(seen.iter().map(|one| one.0));
    if is_same {
        return eyes.seen = seen;
    }
    let before = std::mem::replace(&mut eyes.seen, seen.clone());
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

/// Sight. An object that sees sends [`SightEvent`]s, and keeps the fact [`InSight`] for its tree.
impl GameManager {
    /// Gives the object sight in place of any that it has.
    pub fn set_sight(&mut self, id: ObjectId, sight: Sight) {
        match self.get_mut::<SightState>(id) {
            _ if !sight.is_valid() => self.world.warn_rejected(
                id,
                format_args!("a sight: its numbers must be finite and not negative, with from 0.1 to 60 looks a second"),
            ),
            Some(eyes) => eyes.sight = sight,
            None => {
                let (mut eyes, all) = (SightState { sight, due: 0, seen: SeenTargets::new() }, self.count::<SightState>());
                self.system_mut::<SightSchedule>().schedule_first(id, &mut eyes, all);
                self.insert(id, eyes);
            }
        }
    }

    /// Takes the object's sight away, so that it loses all that it saw.
    pub fn remove_sight(&mut self, id: ObjectId) {
        report_changes(id, SeenTargets::new(), self);
        self.remove::<SightState>(id);
    }

    /// The object's sight.
    pub fn sight(&self, id: ObjectId) -> Option<Sight> {
        self.get::<SightState>(id).map(|eyes| eyes.sight)
    }

    /// Changes the object's sight, if it has any: `game.edit_sight(id, |sight| sight.facing = angle)`.
    pub fn edit_sight(&mut self, id: ObjectId, edit: impl FnOnce(&mut Sight)) {
        if let Some(mut sight) = self.sight(id) {
            edit(&mut sight);
            self.set_sight(id, sight);
        }
    }

    /// What the object saw when it last looked, oldest first.
    pub fn seen_by(&self, id: ObjectId) -> List {
        List::from_ordered(
            self.get::<SightState>(id)
                .into_iter()
                .flat_map(|eyes| &eyes.seen)
                .map(|one| one.0)
                .collect(),
        )
    }
}

impl Object {
    /// Sets the sight.
    pub fn sight(self, sight: Sight) -> Self {
        self.on_spawn(move |id, game| game.set_sight(id, sight))
    }
}
