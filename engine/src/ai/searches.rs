//! Searches for the best place or object, which share a budget of work in each step.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::request_queue::{AnswerFn, RequestQueue};
use crate::api::GameManager;
use crate::base::error::{Error, Result};
use crate::base::macros::opaque_debug;
use crate::base::math::{Circle, Rect, Vec2, direction, is_in_range, vec_in_range, vec2};
use crate::physics::{Area, Filter};
use crate::world::{List, ObjectId};

const MAX_SPOTS: f32 = 65_536.0;

/// One of the places that a [`Search`] looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// In the world.
    pub position: Vec2,
    /// In a search among objects, the object.
    pub object: Option<ObjectId>,
    /// The sum of what the scorers gave it.
    pub score: f32,
}

#[derive(Clone)]
enum SpotSource {
    Grid(Rect, f32),
    Ring(Circle, u32),
    Objects(Area, Filter),
}

type SpotFilter = Arc<dyn Fn(Spot, &GameManager) -> bool + Send + Sync>;
type Scorer = Arc<dyn Fn(&mut [Spot], &GameManager) + Send + Sync>;

/// A question such as "where is the best place to hide?": spots, filters that they must pass, and scorers
/// that rank those that do. Costs are in units of the budget, of which arithmetic takes 1 and a ray 8.
///
/// ```
/// # use quadrille::prelude::*;
/// let (mut game, me, hunter) = (GameManager::new(), Vec2::ZERO, vec2(200.0, 0.0));
/// game.spawn(Object::at(vec2(60.0, 60.0)).collider(Collider::rect(vec2(30.0, 30.0))));
/// let cover = Search::grid(Rect::from_center_size(me, vec2(160.0, 160.0)), 16.0)
///     .clear(6.0, Filter::SOLID)
///     .hidden_from(hunter, Filter::SOLID)
///     .near(me, 1.0);
/// game.search(cover, |game, spots| game.set_state(spots[0].position))?;
/// game.step();
/// assert_eq!(game.state(), Some(&vec2(0.0, 64.0)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Search {
    source: SpotSource,
    /// The cheapest first.
    filters: Vec<(u32, SpotFilter)>,
    scorers: Vec<(u32, Scorer)>,
}

opaque_debug!(Search);

/// Where its spots come from.
impl Search {
    /// Points `spacing` apart, from the top left corner of `area`.
    pub fn grid(area: Rect, spacing: f32) -> Self {
        Self::new(SpotSource::Grid(area, spacing))
    }

    /// So many points around a circle.
    pub fn ring(center: Vec2, radius: f32, count: u32) -> Self {
        Self::new(SpotSource::Ring(Circle::new(center, radius), count))
    }

    /// The objects that [`GameManager::overlapping`] finds when the search runs.
    pub fn objects(area: impl Into<Area>, filter: Filter) -> Self {
        Self::new(SpotSource::Objects(area.into(), filter))
    }

    fn new(source: SpotSource) -> Self {
        Self { source, filters: Vec::new(), scorers: Vec::new() }
    }
}

/// Filters and scorers.
impl Search {
    /// The cost of one ray or one test for overlap.
    pub const RAY: u32 = 8;

    /// Keeps the spots that pass a test, which costs `cost` for each. The cheapest filters run first.
    pub fn filter(
        mut self,
        cost: u32,
        test: impl Fn(Spot, &GameManager) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.filters
            .insert(self.filters.partition_point(|other| other.0 <= cost), (cost, Arc::new(test)));
        self
    }

    /// Keeps those that have no collider within `radius`.
    pub fn clear(self, radius: f32, filter: Filter) -> Self {
        self.filter(Self::RAY, move |spot, game| {
            game.is_clear(Circle::new(spot.position, radius), filter)
        })
    }

    /// Keeps those that have a collider between them and a point.
    pub fn hidden_from(self, point: Vec2, filter: Filter) -> Self {
        self.filter(Self::RAY, move |spot, game| is_hidden(spot, point, filter, game))
    }

    /// Keeps those that have none.
    pub fn seen_from(self, point: Vec2, filter: Filter) -> Self {
        self.filter(Self::RAY, move |spot, game| !is_hidden(spot, point, filter, game))
    }

    /// Adds to each spot's score, which costs `cost` for each.
    pub fn score(
        self,
        cost: u32,
        score: impl Fn(Spot, &GameManager) -> f32 + Send + Sync + 'static,
    ) -> Self {
        self.score_with(cost, |_| (), move |(), spot, game| score(spot, game))
    }

    /// The same with what `set_up` returns, which runs once when the search does: to list the enemies, say.
    pub fn score_with<S>(
        mut self,
        cost: u32,
        set_up: impl Fn(&GameManager) -> S + Send + Sync + 'static,
        score: impl Fn(&S, Spot, &GameManager) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let scorer = move |spots: &mut [Spot], game: &GameManager| {
            let shared = set_up(game);
            spots.iter_mut().for_each(|spot| spot.score += score(&shared, *spot, game));
        };
        self.scorers.push((cost, Arc::new(scorer)));
        self
    }

    /// Takes `weight` off the score for each pixel from a point. A negative weight prefers what is far.
    pub fn near(self, point: Vec2, weight: f32) -> Self {
        self.score(1, move |spot, _| -weight * spot.position.distance(point))
    }

    pub(crate) fn validate(&self) -> Result {
        match self.source.is_valid() {
            true => Ok(()),
            false => Err(Error::Invalid(format!(
                "cannot search: its numbers must be finite, its spacing above 0, and its points at most {MAX_SPOTS}"
            ))),
        }
    }

    /// The most that it can cost with so many spots.
    fn max_cost(&self, spots: usize) -> u64 {
        let costs = self
            .filters
            .iter()
            .map(|filter| filter.0)
            .chain(self.scorers.iter().map(|scorer| scorer.0));
        1 + spots as u64 * (1 + costs.map(u64::from).sum::<u64>())
    }

    /// Leaves the spots that pass, best first, and returns what that cost.
    fn run(&self, spots: &mut Vec<Spot>, game: &GameManager) -> u64 {
        let mut work = 1 + spots.len() as u64;
        for (cost, test) in &self.filters {
            work += spots.len() as u64 * u64::from(*cost);
            spots.retain(|&spot| test(spot, game));
        }
        for (cost, scorer) in &self.scorers {
            work += spots.len() as u64 * u64::from(*cost);
            scorer(spots, game);
        }
        spots.retain(|spot| !spot.score.is_nan());
        spots.sort_by(|a, b| b.score.total_cmp(&a.score));
        work
    }
}

fn is_hidden(spot: Spot, from: Vec2, filter: Filter, game: &GameManager) -> bool {
    game.raycast(from, spot.position, filter)
        .is_some_and(|hit| Some(hit.collider.object) != spot.object)
}

impl SpotSource {
    fn is_valid(&self) -> bool {
        match *self {
            Self::Grid(area, spacing) => {
                let sides = vec_in_range(area.min)
                    && vec_in_range(area.max)
                    && area.min.cmple(area.max).all();
                sides
                    && spacing > 0.0
                    && is_in_range(spacing)
                    && grid_size(area, spacing).element_product() <= MAX_SPOTS
            }
            Self::Ring(ring, count) => {
                vec_in_range(ring.center) && is_in_range(ring.radius) && count as f32 <= MAX_SPOTS
            }
            Self::Objects(..) => true,
        }
    }

    fn spots(&self, game: &GameManager) -> Vec<Spot> {
        let at = |position| Spot { position, object: None, score: 0.0 };
        match *self {
            Self::Grid(area, spacing) => {
                let count = grid_size(area, spacing).as_uvec2();
                let cells =
                    (0..count.y).flat_map(|y| (0..count.x).map(move |x| vec2(x as f32, y as f32)));
                cells.map(|cell| at(area.min + cell * spacing)).collect()
            }
            Self::Ring(Circle { center, radius }, count) => (0..count)
                .map(|n| at(center + direction(TAU * n as f32 / count as f32) * radius))
                .collect(),
            Self::Objects(ref area, filter) => {
                let found = game.overlapping(area.clone(), filter).into_iter();
                found
                    .filter_map(|id| Some(Spot { object: Some(id), ..at(game.position(id)?) }))
                    .collect()
            }
        }
    }
}

/// How many points a grid has along each axis.
fn grid_size(area: Rect, spacing: f32) -> Vec2 {
    (area.size() / spacing + 1e-3).floor() + 1.0
}

/// A handle to a search of the scene that asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SearchId(pub(crate) u64);

#[derive(Clone)]
pub(crate) struct SearchRequest {
    pub(crate) search: Search,
    pub(crate) answer: Box<dyn AnswerFn<List<Spot>>>,
}

pub(crate) type Searches = RequestQueue<SearchRequest>;

impl Default for Searches {
    fn default() -> Self {
        Self::new(10_000)
    }
}

impl Searches {
    /// A search runs whole, so that it sees one world. It starts only if the most that it can cost is left.
    pub(crate) fn run(game: &mut GameManager) {
        if game.sim.scene.agents.searches.waiting.is_empty() {
            game.sim.scene.agents.searches.spent = 0;
            return;
        }
        puffin::profile_scope!("searches");
        let (mut spent, budget) = (0, game.sim.scene.agents.searches.budget);
        while let Some((number, request)) = game.sim.scene.agents.searches.waiting.pop_front() {
            let mut spots = request.search.source.spots(game);
            if spent > 0 && spent + request.search.max_cost(spots.len()) > budget {
                game.sim.scene.agents.searches.waiting.push_front((number, request));
                break;
            }
            spent += request.search.run(&mut spots, game);
            request.answer.call(game, List::from_ordered(spots));
        }
        game.sim.scene.agents.searches.spent = spent;
    }
}
