//! The rigid-body benchmarks, and how well they came out.

use quadrille::prelude::*;
use serde::Serialize;

use super::pairs::MIRROR;
use super::sprites::scatter_scenery;

const RADIUS: f32 = 4.0;
const WALL: f32 = 32.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Gas,
    Pile,
    Pyramid,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) setting: Setting,
    pub(super) sleep: bool,
    /// Whether each step takes a snapshot and restores it.
    pub(super) rolls_back: bool,
    /// Still sprites, which physics should not notice.
    pub(super) scenery: u32,
}

/// How the scene began, kept as game state to judge its end by.
#[derive(Clone)]
struct Start {
    setting: Setting,
    /// Each body, with its position and velocity.
    bodies: Vec<(ObjectId, Vec2, Vec2)>,
    walls: Vec<Rect>,
    /// Where a body that has not escaped is.
    room: Rect,
}

impl Plan {
    pub(super) fn build(self, game: &mut GameManager) -> Result<impl Game + use<>> {
        let (gas, rng) = (self.setting == Setting::Gas, game.rng());
        let cell = |index: u32| vec2((index % 100) as f32, (index / 100) as f32);
        let mut within = |most: f32| rng.point_in(Rect::default().expanded(most));
        let (room, starts): (_, Vec<_>) = match self.setting {
            Setting::Gas => {
                let start = |index| ((cell(index) + 0.5) * 22.42 + within(7.0), within(120.0));
                (Rect::new(0.0, -2242.0, 2242.0, 2242.0), (0..10_000).map(start).collect())
            }
            Setting::Pile => {
                let start = |index| ((cell(index) + 1.0) * 10.0 + within(0.9), Vec2::ZERO);
                (Rect::new(0.0, -1000.0, 1010.0, 1000.0), (0..5000).map(start).collect())
            }
            Setting::Pyramid => {
                let row = |row: i32| {
                    (0..20 - row).map(move |column| {
                        (
                            vec2((2 * column + row - 19) as f32, (1 + 2 * row) as f32) * 8.0,
                            Vec2::ZERO,
                        )
                    })
                };
                (Rect::new(-500.0, -400.0, 1000.0, 400.0), (0..20).flat_map(row).collect())
            }
        };
        let (shape, walls) = match self.setting {
            Setting::Pyramid => {
                (Collider::rect(Vec2::splat(16.0)), vec![Rect::new(-500.0, 0.0, 1000.0, WALL)])
            }
            _ => (Collider::circle(RADIUS), walls_around(room)),
        };
        let material = |collider: Collider| {
            collider.friction(if gas { 0.0 } else { 0.5 }).restitution(f32::from(gas))
        };
        game.set_gravity(vec2(0.0, if gas { 0.0 } else { 160.0 }));
        for wall in &walls {
            game.spawn(Object::at(wall.center()).collider(material(Collider::rect(wall.size()))));
        }
        let thing = Object::new().collider(material(shape));
        let spawn = |(position, velocity): (Vec2, Vec2)| {
            let (position, velocity) = (position * MIRROR, velocity * MIRROR);
            let body = Body::dynamic().velocity(velocity).can_sleep(self.sleep);
            (game.spawn(thing.clone().position(position).body(body)), position, velocity)
        };
        let bodies = starts.into_iter().map(spawn).collect();
        game.set_state(Start { setting: self.setting, bodies, walls, room });
        scatter_scenery(game, room, self.scenery)?;
        let fit = (game.input().screen_size() / room.expanded(2.0 * WALL).size()).min_element();
        game.set_camera(Camera::at(room.center()).zoom(fit));
        let mut snapshot = self.rolls_back.then(|| game.snapshot()).transpose()?;
        Ok(move |game: &mut GameManager| {
            if let Some(snapshot) = &mut snapshot {
                game.snapshot_into(snapshot)?;
                game.restore(snapshot)?;
            }
            crate::controls::pan_and_zoom(
                game,
                &[MouseButton::Left, MouseButton::Right],
                0.01..=32.0,
            );
            Ok(())
        })
    }
}

fn walls_around(room: Rect) -> Vec<Rect> {
    let (Rect { min, max }, size) = (room, room.size());
    vec![
        Rect::new(min.x - WALL, max.y, size.x + 2.0 * WALL, WALL),
        Rect::new(min.x - WALL, min.y - WALL, size.x + 2.0 * WALL, WALL),
        Rect::new(min.x - WALL, min.y, WALL, size.y),
        Rect::new(max.x, min.y, WALL, size.y),
    ]
}

/// What a scene with bodies adds to the report.
#[derive(Serialize)]
pub(crate) struct Measures {
    bodies_in_bounds: usize,
    awake: usize,
    /// Kinetic energy at the end, over that at the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    energy_ratio: Option<f64>,
    /// The deepest overlap among circles and walls.
    #[serde(skip_serializing_if = "Option::is_none")]
    penetration_px: Option<f32>,
    /// How far the pyramid's top has moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    top_dx_px: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_dy_px: Option<f32>,
    /// The laps that the toybox's car has finished, or its best pinball score.
    #[serde(skip_serializing_if = "Option::is_none")]
    toy_score: Option<u32>,
}

impl Measures {
    pub(crate) fn of(game: &GameManager) -> Option<Self> {
        let awake = game.physics().awake_count();
        let Some(Start { setting, bodies, walls, room }) = game.state() else {
            let bodies_in_bounds = super::toybox::bodies_in_bounds(game)?;
            return Some(Self {
                bodies_in_bounds,
                awake,
                energy_ratio: None,
                penetration_px: None,
                top_dx_px: None,
                top_dy_px: None,
                toy_score: super::toybox::score(game),
            });
        };
        let positions: Vec<_> = bodies.iter().filter_map(|&(id, ..)| game.position(id)).collect();
        let energy = |velocity: Vec2| f64::from(velocity.length_squared());
        let before: f64 = bodies.iter().map(|&(.., velocity)| energy(velocity)).sum();
        let after: f64 = bodies.iter().filter_map(|&(id, ..)| game.velocity(id)).map(energy).sum();
        let drift = (*setting == Setting::Pyramid).then_some(*positions.last()? - bodies.last()?.1);
        Some(Self {
            bodies_in_bounds: positions.iter().filter(|&&position| room.contains(position)).count(),
            awake,
            energy_ratio: (before > 0.0).then(|| after / before),
            penetration_px: drift.is_none().then(|| deepest_overlap(positions, walls)),
            top_dx_px: drift.map(|drift| drift.x),
            top_dy_px: drift.map(|drift| drift.y),
            toy_score: None,
        })
    }
}

/// From the circles' positions alone, so that the engine does not mark its own work.
fn deepest_overlap(mut circles: Vec<Vec2>, walls: &[Rect]) -> f32 {
    circles.sort_by(|a, b| a.x.total_cmp(&b.x));
    let overlaps = circles.iter().enumerate().flat_map(|(index, &center)| {
        let near =
            circles[index + 1..].iter().take_while(move |other| other.x - center.x < 2.0 * RADIUS);
        let in_walls = walls
            .iter()
            .map(move |wall| RADIUS - center.distance(center.clamp(wall.min, wall.max)));
        near.map(move |&other| 2.0 * RADIUS - center.distance(other)).chain(in_walls)
    });
    overlaps.fold(0.0, f32::max)
}
