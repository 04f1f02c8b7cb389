//! The benchmarks of large worlds: sleepy objects, behaviour trees, sight and searches.

use quadrille::prelude::*;
use serde::Serialize;

/// Pixels from one agent to the next, on average.
const SPACING: f32 = 40.0;
const AGENTS: Layers = Layers::only(1);
const COLORS: [Color; 4] =
    [Color::hex(0x79d5de), Color::hex(0xaed967), Color::hex(0xfbbf4b), Color::hex(0xee8bb0)];
const SEARCH_BUDGET: u32 = 10_000;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Sleepers,
    /// With how many, spread evenly among the rest, get a new input in each step.
    Trees(u32),
    Guards,
    Searches,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) kind: Kind,
    pub(super) agents: u32,
}

type Rules = Box<dyn FnMut(&mut GameManager) -> Result>;

impl Plan {
    pub(super) fn build(self, game: &mut GameManager) -> Result<Rules> {
        game.set_background(Color::hex(0x232a3d));
        Ok(match self.kind {
            Kind::Sleepers => self.sleepers(game),
            Kind::Trees(changing) => self.trees(game, changing),
            Kind::Guards => self.guards(game)?,
            Kind::Searches => self.searches(game)?,
        })
    }

    fn side(self) -> u32 {
        (self.agents as f32).sqrt().ceil() as u32
    }

    /// Row by row, in a square around the origin.
    fn populate(self, game: &mut GameManager, agent: Object) -> Vec<ObjectId> {
        let agent = agent.sprite(Sprite::solid(COLORS[0], vec2(10.0, 6.0)));
        let spawn = |index: u32| {
            let cell = ivec2((index % self.side()) as i32, (index / self.side()) as i32)
                - self.side() as i32 / 2;
            let at =
                (cell.as_vec2() + game.rng().point_in(Rect::new(0.1, 0.1, 0.3, 0.3))) * SPACING;
            game.spawn(agent.clone().position(at))
        };
        (0..self.agents).map(spawn).collect()
    }

    /// Pillars between the agents.
    fn build_walls(self, game: &mut GameManager) -> Result {
        let stone = game.add_texture(Image::from_fn(20, 20, |_, _| Color::hex(0x555478)))?;
        let tiles = game.add_sheet(stone, Grid::new(20, 20))?;
        let mut walls =
            Tilemap::new(game.tileset(tiles), Tiling::rectangular(Vec2::splat(SPACING / 2.0)));
        let half = self.side() as i32 / 2;
        let cells = (-half..half).flat_map(|y| (-half..half).map(move |x| ivec2(x, y) * 2 + 1));
        walls.extend(
            cells.filter(|_| game.rng().chance(0.3)).map(|cell| (cell, Some(Tile::new(0)))),
        );
        game.spawn(Object::new().tilemap(walls.solid(Collider::cell())));
        Ok(())
    }

    fn sleepers(self, game: &mut GameManager) -> Rules {
        let walker = Object::new().sprite(Sprite::solid(COLORS[2], Vec2::splat(16.0)).layer(1));
        let walker = game.spawn(walker.activator(Activator::new(400.0, 900.0)));
        self.populate(game, Object::new().behaviour(Circling(Vec2::ZERO)).sleepy());
        game.follow(Follow::new(walker));
        Box::new(move |game| {
            game.set_position(walker, (direction(game.time() * 0.1) - Vec2::X) * 1500.0);
            Ok(())
        })
    }

    fn trees(self, game: &mut GameManager, changing: u32) -> Rules {
        let branch = |mood: u32| {
            let show = Tree::act(move |me, game| game.set_rotation(me, mood as f32 * 0.8));
            Tree::sequence([show, Tree::idle()]).when(move |board| board.is(Mood(mood)))
        };
        let agents = self.populate(
            game,
            Object::new().fact(Mood(0)).tree(Tree::select([0, 1, 2, 3].map(branch))),
        );
        game.set_camera(Camera::default().zoom(2.0));
        Box::new(move |game| {
            let count = changing.min(self.agents) as usize;
            for agent in (0..count).map(|place| agents[place * agents.len() / count]) {
                game.set_fact(
                    agent,
                    Mood(game.fact(agent).map_or(0, |&Mood(mood)| (mood + 1) % 4)),
                );
            }
            Ok(())
        })
    }

    /// Each glances about when it sees another. That draws a random number, so the state hash follows what is seen.
    fn guards(self, game: &mut GameManager) -> Result<Rules> {
        let sight = Sight::new(100.0, AGENTS).cone(1.5).looks_per_second(6.0);
        self.populate(
            game,
            Object::new().collider(Collider::circle(4.0).layers(AGENTS)).sight(sight),
        );
        self.build_walls(game)?;
        Ok(Box::new(|game| {
            for event in game.events::<SightEvent>().iter().filter(|event| event.seen) {
                let glance = game.rng().range(-0.2..0.2);
                game.edit_sight(event.observer, |sight| sight.facing += glance);
            }
            Ok(())
        }))
    }

    /// All ask at once for a place to hide from the origin, and again when all have been answered.
    fn searches(self, game: &mut GameManager) -> Result<Rules> {
        let agents = self.populate(game, Object::new());
        self.build_walls(game)?;
        game.set_search_budget(SEARCH_BUDGET);
        game.set_state(Answers {
            search_budget: SEARCH_BUDGET,
            in_order: true,
            ..Answers::default()
        });
        Ok(Box::new(move |game| {
            let stats = game.ai_stats();
            game.state_mut::<Answers>()
                .into_iter()
                .for_each(|own| own.most_search_work = own.most_search_work.max(stats.search_work));
            for (place, &agent) in agents.iter().enumerate().filter(|_| stats.searches_waiting == 0)
            {
                let at = game.position(agent).unwrap_or_default();
                let spots = Search::grid(Rect::from_center_size(at, Vec2::splat(96.0)), 16.0);
                let cover = spots
                    .clear(5.0, Filter::SOLID)
                    .hidden_from(Vec2::ZERO, Filter::SOLID)
                    .near(at, 1.0);
                game.search(cover, move |game, spots| {
                    spots
                        .first()
                        .into_iter()
                        .for_each(|spot| _ = game.tween(agent, Tween::move_to(spot.position, 0.3)));
                    if let Some(own) = game.state_mut::<Answers>() {
                        own.in_order &= own.searches_answered % self.agents as usize == place;
                        own.searches_answered += 1;
                    }
                })?;
            }
            Ok(())
        }))
    }
}

/// It goes round and round.
#[derive(Clone)]
struct Circling(Vec2);

impl Behaviour for Circling {
    fn start(&mut self, _: ObjectId, game: &mut GameManager) {
        self.0 = game.rng().direction() * 30.0;
    }

    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        self.0 = direction(2.0 * game.dt()).rotate(self.0);
        game.translate(me, self.0 * game.dt());
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Mood(u32);

/// What `searches` adds to the report.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Answers {
    searches_answered: usize,
    in_order: bool,
    search_budget: u32,
    most_search_work: u64,
}
