//! The scenes, by name.

mod agents;
mod bodies;
mod flock;
mod hitch;
mod lights;
mod numbers;
mod pairs;
mod particles;
mod paths;
mod playground;
mod showcase;
mod sprites;
mod tiles;
mod toybox;

use std::fmt;

use crate::cli::SceneArgs;
use clap::ValueEnum;
use quadrille::{App, FrameStats, Result, Runner};

pub(crate) use agents::Answers;
pub(crate) use bodies::Measures;
use bodies::Setting;
use pairs::Layout;
pub(crate) use paths::Journeys;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Scene {
    /// Islands to roam and to fill with creatures
    #[default]
    Playground,
    /// Crates, balls, joints, a ragdoll and a character, to drag about with the mouse
    Toybox,
    /// The toybox's car, on a course against the clock
    ToyboxCar,
    /// The toybox's pinball table
    ToyboxPinball,
    /// Parallax, animation, text, shapes, menus, a minimap and sound
    Showcase,
    /// 200 drifting lights that cast shadows
    Lights,
    /// 100,000 live particles, all in view
    Particles,
    /// 1,000 texts, each a new number in every step
    Numbers,
    /// A tilemap of 4096x4096 cells, changed as a camera flies over it
    Tiles,
    /// The same with 256x256
    #[value(name = "tiles-256")]
    Tiles256,
    /// 100,000 moving sprites, all in view
    Swarm,
    /// 50,000 moving sprites of 16 textures, sorted by y
    Mixed,
    /// 1,000,000 sprites, 1% moving, under a panning camera
    Field,
    /// The same with 100,000
    #[value(name = "field-100k")]
    Field100k,
    /// 20,000 moving sprites, 1,000 replaced in every step
    Churn,
    /// 10,000 sprites that each move and then look at their neighbours
    Flock,
    /// The same, with all moving before any looks
    FlockApart,
    /// Steady motion, in a game that stalls at random
    Hitch,
    /// 1,000,000 sleepy objects with behaviours, around a walking activator
    Sleepers,
    /// 100,000 behaviour trees, of whose inputs 200 change in every step
    Trees,
    /// 10,000 agents, of whom a tenth look in every step
    Guards,
    /// 500 agents who all ask at once for a place to hide
    Searches,
    /// 1,000 agents who each find a way through a map of rooms, and walk it
    Paths,
    /// The same, with one goal for all
    PathsShared,
    /// The broadphase's pairs among 10,000 moving boxes
    #[value(name = "pairs-10k")]
    Pairs10k,
    /// The same, in 16 dense clusters
    #[value(name = "pairs-10k-clustered")]
    Pairs10kClustered,
    /// The same, with 1% of the boxes 50 times as wide
    #[value(name = "pairs-10k-mixed")]
    Pairs10kMixed,
    /// The broadphase's pairs among 100,000 moving boxes
    #[value(name = "pairs-100k")]
    Pairs100k,
    /// The same, in 16 dense clusters
    #[value(name = "pairs-100k-clustered")]
    Pairs100kClustered,
    /// The same, with 1% of the boxes 50 times as wide
    #[value(name = "pairs-100k-mixed")]
    Pairs100kMixed,
    /// 10,000 elastic circles in a closed box
    #[value(name = "gas-10k")]
    Gas10k,
    /// The same, since a gas never sleeps
    #[value(name = "gas-10k-nosleep")]
    Gas10kNosleep,
    /// The same, with a snapshot taken and restored in every step
    #[value(name = "gas-10k-rollback")]
    Gas10kRollback,
    /// 5,000 circles dropped in a box
    #[value(name = "pile-5k")]
    Pile5k,
    /// The same, kept awake
    #[value(name = "pile-5k-nosleep")]
    Pile5kNosleep,
    /// The same, with a snapshot taken and restored in every step
    #[value(name = "pile-5k-rollback")]
    Pile5kRollback,
    /// 210 squares in 20 rows
    #[value(name = "pyramid-20")]
    Pyramid20,
    /// The same, kept awake
    #[value(name = "pyramid-20-nosleep")]
    Pyramid20Nosleep,
}

/// A scene with its counts settled.
enum Plan {
    Playground(playground::Plan),
    Sprites(sprites::Plan),
    Pairs(pairs::Plan),
    Bodies(bodies::Plan),
    /// With this much scenery.
    Toybox(toybox::Room, u32),
    Showcase(u32),
    /// With so many of them.
    Lights(u32),
    Particles(u32),
    Numbers(numbers::Plan),
    Flock(flock::Plan),
    Hitch(sprites::Plan),
    Tiles(tiles::Plan),
    Agents(agents::Plan),
    Paths(paths::Plan),
}

impl Scene {
    /// Whether it has colliders and no sprites of its own.
    pub(crate) fn needs_overlay(self) -> bool {
        matches!(
            SceneArgs { scene: self, sprites: None, moving: None, components: false }.plan(),
            Plan::Pairs(_) | Plan::Bodies(_)
        )
    }
}

impl SceneArgs {
    /// Refuses more movers than there are objects, and flags that the scene has no use for.
    pub(crate) fn check(self) -> Result<(), String> {
        let Self { scene, moving, components, .. } = self;
        let objects = match self.plan() {
            Plan::Sprites(plan) | Plan::Hitch(plan) => plan.sprites,
            _ if components => {
                return Err(format!(
                    "--components does not apply to {scene}, which is no sprite scene"
                ));
            }
            Plan::Playground(plan) => plan.sprites,
            Plan::Pairs(plan) => plan.boxes,
            Plan::Numbers(plan) => plan.numbers,
            Plan::Agents(agents::Plan { kind: agents::Kind::Trees(_), agents }) => agents,
            _ if moving.is_some() => {
                return Err(format!(
                    "--moving does not apply to {scene}, which decides for itself what moves"
                ));
            }
            _ => 0,
        };
        match moving {
            Some(moving) if moving > objects => {
                Err(format!("--moving {moving} is more than the {objects} objects of {scene}"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) async fn run(
        self,
        app: App,
        observe: impl FnMut(&FrameStats) + 'static,
    ) -> Result<Runner> {
        match self.plan() {
            Plan::Playground(plan) => {
                app.panel(playground::panel).run_async(move |game| plan.build(game), observe).await
            }
            Plan::Sprites(plan) => app.run_async(move |game| plan.build(game), observe).await,
            Plan::Bodies(plan) => app.run_async(move |game| plan.build(game), observe).await,
            Plan::Showcase(scenery) => {
                app.run_async(move |game| showcase::build(game, scenery), observe).await
            }
            Plan::Lights(count) => {
                app.run_async(move |game| lights::build(game, count), observe).await
            }
            Plan::Particles(count) => {
                app.run_async(move |game| particles::build(game, count), observe).await
            }
            Plan::Numbers(plan) => app.run_async(move |game| plan.build(game), observe).await,
            Plan::Flock(plan) => app.run_async(move |game| plan.build(game), observe).await,
            Plan::Hitch(discs) => {
                app.run_async(move |game| hitch::build(game, discs), observe).await
            }
            Plan::Tiles(plan) => app.run_async(move |game| plan.build(game), observe).await,
            Plan::Agents(plan) => app.run_async(move |game| plan.build(game), observe).await,
            Plan::Paths(plan) => app.run_async(move |game| plan.build(game), observe).await,
            Plan::Toybox(room, scenery) => {
                app.panel(toybox::panel)
                    .run_async(move |game| toybox::build(game, room, scenery), observe)
                    .await
            }
            Plan::Pairs(plan) => app.run_async(move |game| plan.build(game), observe).await,
        }
    }

    fn plan(self) -> Plan {
        let SceneArgs { scene, sprites, moving, components } = self;
        let of_sprites = |make: fn(u32) -> sprites::Plan, count| {
            Plan::Sprites(make(sprites.unwrap_or(count)).moving(moving, components))
        };
        let of_pairs = |boxes, side, layout| {
            Plan::Pairs(pairs::Plan {
                boxes,
                moving: moving.unwrap_or(boxes),
                side,
                layout,
                scenery: sprites.unwrap_or(0),
            })
        };
        let of_bodies = |setting, sleep| {
            let rolls_back = matches!(scene, Scene::Gas10kRollback | Scene::Pile5kRollback);
            Plan::Bodies(bodies::Plan { setting, sleep, rolls_back, scenery: sprites.unwrap_or(0) })
        };
        let of_agents =
            |kind, count| Plan::Agents(agents::Plan { kind, agents: sprites.unwrap_or(count) });
        match scene {
            Scene::Sleepers => of_agents(agents::Kind::Sleepers, 1_000_000),
            Scene::Trees => of_agents(agents::Kind::Trees(moving.unwrap_or(200)), 100_000),
            Scene::Guards => of_agents(agents::Kind::Guards, 10_000),
            Scene::Searches => of_agents(agents::Kind::Searches, 500),
            Scene::Paths | Scene::PathsShared => Plan::Paths(paths::Plan {
                agents: sprites.unwrap_or(1000),
                share_goal: scene == Scene::PathsShared,
            }),
            Scene::Showcase => Plan::Showcase(sprites.unwrap_or(0)),
            Scene::Lights => Plan::Lights(sprites.unwrap_or(200)),
            Scene::Particles => Plan::Particles(sprites.unwrap_or(100_000)),
            Scene::Numbers => {
                let numbers = sprites.unwrap_or(1000);
                Plan::Numbers(numbers::Plan { numbers, changing: moving.unwrap_or(numbers) })
            }
            Scene::Tiles => Plan::Tiles(tiles::Plan { side: 4096, scenery: sprites.unwrap_or(0) }),
            Scene::Tiles256 => {
                Plan::Tiles(tiles::Plan { side: 256, scenery: sprites.unwrap_or(0) })
            }
            Scene::Flock | Scene::FlockApart => Plan::Flock(flock::Plan {
                birds: sprites.unwrap_or(10_000),
                interleaved: scene == Scene::Flock,
            }),
            Scene::Hitch => Plan::Hitch(
                sprites::Plan::swarm(sprites.unwrap_or(2000)).moving(moving, components),
            ),
            Scene::Toybox => Plan::Toybox(toybox::Room::Playroom, sprites.unwrap_or(0)),
            Scene::ToyboxCar => Plan::Toybox(toybox::Room::Course, sprites.unwrap_or(0)),
            Scene::ToyboxPinball => Plan::Toybox(toybox::Room::Pinball, sprites.unwrap_or(0)),
            Scene::Gas10k | Scene::Gas10kNosleep | Scene::Gas10kRollback => {
                of_bodies(Setting::Gas, false)
            }
            Scene::Pile5k => of_bodies(Setting::Pile, true),
            Scene::Pile5kNosleep | Scene::Pile5kRollback => of_bodies(Setting::Pile, false),
            Scene::Pyramid20 => of_bodies(Setting::Pyramid, true),
            Scene::Pyramid20Nosleep => of_bodies(Setting::Pyramid, false),
            Scene::Playground => Plan::Playground(playground::Plan::new(sprites, moving)),
            Scene::Swarm => of_sprites(sprites::Plan::swarm, 100_000),
            Scene::Mixed => of_sprites(sprites::Plan::mixed, 50_000),
            Scene::Field => of_sprites(sprites::Plan::field, 1_000_000),
            Scene::Field100k => of_sprites(sprites::Plan::field, 100_000),
            Scene::Churn => of_sprites(sprites::Plan::churn, 20_000),
            Scene::Pairs10k => of_pairs(10_000, 2530.0, Layout::Uniform),
            Scene::Pairs10kClustered => of_pairs(10_000, 2530.0, Layout::Clustered),
            Scene::Pairs10kMixed => of_pairs(10_000, 2530.0, Layout::Mixed),
            Scene::Pairs100k => of_pairs(100_000, 8000.0, Layout::Uniform),
            Scene::Pairs100kClustered => of_pairs(100_000, 8000.0, Layout::Clustered),
            Scene::Pairs100kMixed => of_pairs(100_000, 8000.0, Layout::Mixed),
        }
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}
