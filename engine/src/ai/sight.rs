//! Seeing: a few looks a second, each object at its own moment.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::mem::take;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::builders::setters;
use crate::game::{GameManager, Object, Rank, System};
use crate::math::{Circle, Vec2, direction, is_sane};
use crate::physics::{self, Filter};
use crate::world::{Layers, List, ObjectId};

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

    fn is_sound(&self) -> bool {
        [self.range, self.cone, self.facing.abs()]
            .iter()
            .all(|&number| is_sane(number) && number >= 0.0)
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
type Seen = SmallVec<[(ObjectId, Vec2); 2]>;

/// The component of an object that sees.
#[derive(Clone)]
struct Eyes {
    sight: Sight,
    /// The step of its next look. One that is past means that it is not in the calendar.
    due: u64,
    seen: Seen,
}

#[derive(Clone, Default)]
pub(super) struct Looks {
    /// Who looks in each of the steps to come. An entry counts only if its object agrees.
    calendar: VecDeque<Vec<ObjectId>>,
    steps: u64,
    /// It spreads the objects evenly over the steps.
    entered: u64,
    pub(super) looks: u32,
    pub(super) rays: u32,
    candidates: Vec<(ObjectId, Vec2)>,
    spare: Vec<ObjectId>,
}

impl System for Looks {
    const RANK: Rank = Rank::Senses;

    fn run(game: &mut GameManager) {
        puffin::profile_scope!("sight");
        let mut looks = take(game.system_mut::<Self>());
        looks.spare.extend(game.world.roused());
        while let Some(id) = looks.spare.pop() {
            game.get_mut(id).into_iter().for_each(|eyes| looks.enter(id, eyes));
        }
        (looks.steps, looks.looks, looks.rays) = (looks.steps + 1, 0, 0);
        let mut due = looks.calendar.pop_front().unwrap_or_default();
        looks.calendar.push_back(take(&mut looks.spare));
        for id in due.drain(..) {
            if game.world.is_lively(id)
                && let Some(eyes) = game.get_mut::<Eyes>(id).filter(|eyes| eyes.due == looks.steps)
            {
                let sight = eyes.sight;
                eyes.due += sight.period();
                looks.book(id, eyes.due);
                let seen = looks.look(id, sight, game);
                report(id, seen, game);
            }
        }
        looks.spare = due;
        *game.system_mut() = looks;
    }

    fn forget(&mut self) {
        *self = Self::default();
    }
}

impl Looks {
    /// Puts an object in the calendar, unless it is there.
    fn enter(&mut self, id: ObjectId, eyes: &mut Eyes) {
        if eyes.due <= self.steps {
            self.entered += 1;
            eyes.due = self.steps + 1 + self.entered.wrapping_sub(self.steps) % eyes.sight.period();
            self.book(id, eyes.due);
        }
    }

    fn book(&mut self, id: ObjectId, step: u64) {
        let ahead = (step - self.steps) as usize;
        self.calendar.resize_with(self.calendar.len().max(ahead), Vec::new);
        self.calendar[ahead - 1].push(id);
    }

    fn look(&mut self, id: ObjectId, sight: Sight, game: &GameManager) -> Seen {
        let (world, slot) = (&game.world, id.slot());
        let (eye, axes) = (world.pose(slot).position, world.axes(slot));
        let ahead = axes.facing.rotate(direction(sight.facing) * axes.scale.signum());
        let least = if sight.cone < TAU { direction(sight.cone / 2.0).x } else { -2.0 };
        let (area, filter) = (
            Circle::new(eye, sight.range).bounds(),
            Filter::except(id).layers(sight.layers).with_sensors(),
        );
        self.candidates.clear();
        physics::parts_near(world, game.settings().broadphase, area, filter, |target, middle| {
            let distance = middle.distance(eye);
            if distance <= sight.range
                && (middle - eye).dot(ahead) >= least * distance
                && !world.are_in_line(slot, target.slot())
            {
                self.candidates.push((target, middle));
            }
        });
        self.candidates.sort_unstable_by_key(|&(target, middle)| {
            (target, middle.to_array().map(f32::to_bits))
        });
        self.looks += 1;
        let mut is_clear = |&(target, middle): &(ObjectId, Vec2)| {
            self.rays += 1;
            let hit = game.raycast(eye, middle, Filter::except(id).layers(sight.blocked_by));
            hit.is_none_or(|hit| hit.collider.object == target)
        };
        let seen = self
            .candidates
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|parts| parts.iter().any(&mut is_clear));
        seen.map(|parts| (parts[0].0, world.pose(parts[0].0.slot()).position)).collect()
    }
}

/// Tells the game how what an object sees has changed.
fn report(observer: ObjectId, seen: Seen, game: &mut GameManager) {
    let Some(eyes) =
        game.get_mut::<Eyes>(observer).filter(|eyes| !(eyes.seen.is_empty() && seen.is_empty()))
    else {
        return;
    };
    let before = std::mem::replace(&mut eyes.seen, seen.clone());
    let is_in = |list: &Seen, target| list.binary_search_by_key(&target, |one| one.0).is_ok();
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
    /// Gives the object sight in place of any that it has, or with `None`, takes that away.
    pub fn set_sight(&mut self, id: ObjectId, sight: impl Into<Option<Sight>>) {
        match sight.into() {
            Some(sight) if !sight.is_sound() => self.world.refuse(
                id,
                format_args!("a sight: its numbers must be finite and not negative, with from 0.1 to 60 looks a second"),
            ),
            Some(sight) if let Some(eyes) = self.get_mut::<Eyes>(id) => eyes.sight = sight,
            Some(sight) => {
                let mut eyes = Eyes { sight, due: 0, seen: Seen::new() };
                self.system_mut::<Looks>().enter(id, &mut eyes);
                self.insert(id, eyes);
            }
            None => {
                report(id, Seen::new(), self);
                self.remove::<Eyes>(id);
            }
        }
    }

    /// The object's sight.
    pub fn sight(&self, id: ObjectId) -> Option<Sight> {
        self.get::<Eyes>(id).map(|eyes| eyes.sight)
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
        List::in_order(
            self.get::<Eyes>(id).into_iter().flat_map(|eyes| &eyes.seen).map(|one| one.0).collect(),
        )
    }
}

impl Object {
    /// Sets the sight.
    pub fn sight(self, sight: Sight) -> Self {
        self.finished_by(move |id, game| game.set_sight(id, sight))
    }
}
