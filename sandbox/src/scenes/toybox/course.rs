//! A race against the clock, over hills, a bridge, a seesaw and a jump, and through a wall of welded bricks.

use std::f32::consts::PI;

use quadrille::JointBroken;
use quadrille::prelude::*;

use super::car::{Car, CarKit};
use super::paint::{EARTH, GOLD, GRASS, RED, SHADE, SKY, STONE, WOOD, slab};
use super::playroom::bridge;
use super::ragdoll::Ragdoll;
use super::{Player, Toys, toy};

/// The ground's heights are measured up from here.
const ORIGIN: Vec2 = vec2(0.0, 3000.0);
pub(super) const BOUNDS: Rect = Rect::new(0.0, ORIGIN.y - 900.0, 6400.0, 1300.0);
const START: f32 = 360.0;
const FINISH: f32 = 5700.0;

/// The places and heights at which the ground is level. It curves smoothly between them.
const LEVELS: [(f32, f32); 26] = [
    (0.0, 200.0),
    (240.0, 0.0),
    (620.0, 0.0),
    (840.0, 40.0),
    (1060.0, -10.0),
    (1360.0, 70.0),
    (1488.0, 70.0),
    (1504.0, 10.0),
    (1664.0, -20.0),
    (1824.0, 10.0),
    (1840.0, 70.0),
    (1960.0, 70.0),
    (2260.0, 0.0),
    (2900.0, 0.0),
    (3050.0, 14.0),
    (3200.0, 0.0),
    (3350.0, 14.0),
    (3500.0, 0.0),
    (3900.0, 150.0),
    (4240.0, 40.0),
    (4420.0, 90.0),
    (4560.0, 0.0),
    (4900.0, -40.0),
    (6100.0, -40.0),
    (6300.0, 160.0),
    (6400.0, 160.0),
];
const SEGMENT: f32 = 16.0;

/// How many times the car has reached the finish.
#[derive(Clone)]
pub(super) struct Laps(pub(super) u32);

pub(super) struct Course {
    kit: CarKit,
    doll: Ragdoll,
    wooden_crate: Object,
    brick: Object,
    car: Car,
    /// What is made anew for each lap, but for the car.
    props: Vec<ObjectId>,
    player: Player,
    /// When the car first moved, and when it finished.
    times: [Option<f32>; 2],
    best: Option<f32>,
}

impl Course {
    pub(super) fn new(game: &mut GameManager, Toys(toys): &Toys, doll: Ragdoll) -> Result<Self> {
        let outline = ground_between(0.0, BOUNDS.max.x).chain([
            vec2(BOUNDS.max.x, BOUNDS.min.y),
            BOUNDS.min,
            ground(0.0),
        ]);
        game.spawn(Object::new().collider(Collider::chain(outline.collect::<Vec<_>>())));
        bridge(game, ground(1488.0) + vec2(16.0, 3.0), 16)?;
        seesaw(game, ground(2560.0))?;
        flag(game, ground(FINISH));
        game.set_state(Laps(0));
        let (kit, brick) =
            (CarKit::new(game)?, toy(slab(game, vec2(14.0, 12.0), RED.lerp(WOOD, 0.4))?));
        let car = kit.spawn(game, ground(START) - vec2(0.0, 24.0))?;
        let wooden_crate = toys[0].clone();
        let mut course = Self {
            kit,
            doll,
            wooden_crate,
            brick,
            car,
            props: Vec::new(),
            player: Player::Nobody,
            times: [None; 2],
            best: None,
        };
        course.spawn_props(game)?;
        Ok(course)
    }

    pub(super) fn update(&mut self, game: &mut GameManager, player: Player) -> Result {
        let was_bot = std::mem::replace(&mut self.player, player) == Player::Bot;
        let is_over = self.times[1].is_some_and(|end| game.time() - end > 4.0);
        if is_over || player == Player::Keys && (was_bot || game.input().pressed(Key::R)) {
            self.restart(game)?;
        }
        let (tilt, spin) = (
            game.rotation(self.car.chassis).unwrap_or_default(),
            game.body(self.car.chassis).map_or(0.0, |body| body.spin),
        );
        let controls = match player {
            Player::Keys => game.input().arrows().round(),
            Player::Bot if self.times[1].is_none() => {
                vec2(1.0, (-tilt - 0.3 * spin).clamp(-1.0, 1.0))
            }
            _ => Vec2::ZERO,
        };
        self.car.drive(game, controls);
        self.time_lap(game, controls.x != 0.0);
        let dust = Emitter::new()
            .speed(30.0..140.0)
            .damping(4.0)
            .life(0.3..0.7)
            .sizes([4.0, 1.0])
            .colors([WOOD, WOOD.with_alpha(0.0)]);
        for JointBroken { point, .. } in game.events() {
            game.burst(&dust, point, 8);
            game.shake(2.0, 0.15);
        }
        Ok(())
    }

    /// Where the camera should look.
    pub(super) fn focus(&self, game: &GameManager) -> Vec2 {
        let ahead = game.velocity(self.car.chassis).unwrap_or_default() * vec2(0.4, 0.12);
        let point = game.position(self.car.chassis).unwrap_or_default() + ahead - vec2(0.0, 30.0);
        point.clamp(BOUNDS.min + super::VIEW / 2.0, BOUNDS.max - super::VIEW / 2.0)
    }

    pub(super) fn status(&self, game: &GameManager) -> String {
        let time = self.times[0].map_or(0.0, |start| self.times[1].unwrap_or(game.time()) - start);
        let best = self.best.map_or_else(String::new, |best| format!("\nBest {best:.2} s"));
        format!("{}{time:.2} s{best}", if self.times[1].is_some() { "Finished in " } else { "" })
    }

    /// Draws the part of the ground that is in view, and far hills behind it.
    pub(super) fn draw(&self, game: &GameManager, canvas: &mut Canvas) {
        let view = game.camera_bounds().expanded(4.0 * SEGMENT);
        if !view.touches(BOUNDS) {
            return;
        }
        let surface: Vec<_> = ground_between(view.min.x, view.max.x).collect();
        let mut fill = |top: &mut dyn Iterator<Item = Vec2>, layer, color| {
            let corners: Vec<_> = top
                .chain([
                    vec2(view.max.x + SEGMENT, BOUNDS.max.y + 400.0),
                    vec2(view.min.x - SEGMENT, BOUNDS.max.y + 400.0),
                ])
                .collect();
            canvas.world().layer(layer).polygon(&corners, color);
        };
        let hill =
            |x: f32| ORIGIN.y - 90.0 - 40.0 * direction(x / 190.0).y - 18.0 * direction(x / 71.0).y;
        fill(
            &mut surface.iter().map(|point| point.with_y(hill(point.x))),
            -4,
            SKY.lerp(GRASS, 0.3),
        );
        fill(&mut surface.iter().copied(), -3, GRASS);
        fill(&mut surface.iter().map(|&point| point + vec2(0.0, 12.0)), -2, EARTH);
        for point in surface.iter().filter(|point| point.x % (3.0 * SEGMENT) == 0.0) {
            let depth = 30.0 + 90.0 * direction(point.x * 7.3).y.abs();
            canvas.world().layer(-1).circle(
                *point + vec2(0.0, depth),
                2.0 + depth / 40.0,
                EARTH.lerp(SHADE, 0.25),
            );
        }
    }

    fn time_lap(&mut self, game: &mut GameManager, is_driven: bool) {
        self.times[0] = self.times[0].or(is_driven.then(|| game.time()));
        if let ([Some(start), None], Some(at)) =
            (self.times, game.position(self.car.chassis).filter(|at| at.x > FINISH))
        {
            self.times[1] = Some(game.time());
            if self.player == Player::Keys {
                self.best = Some(self.best.unwrap_or(f32::MAX).min(game.time() - start));
            }
            game.state_mut::<Laps>().into_iter().for_each(|laps| laps.0 += 1);
            let confetti = Emitter::new()
                .facing(-PI / 2.0)
                .cone(1.6)
                .speed(150.0..420.0)
                .gravity(Vec2::Y * 400.0)
                .life(1.0..2.0);
            game.burst(&confetti.sizes([4.0]).colors([GOLD, RED, Color::WHITE]), at, 120);
        }
    }

    fn restart(&mut self, game: &mut GameManager) -> Result {
        self.props.drain(..).chain(self.car.parts.drain(..)).for_each(|id| game.destroy(id));
        (self.car, self.times) =
            (self.kit.spawn(game, ground(START) - vec2(0.0, 24.0))?, [None; 2]);
        game.teleport_camera(Camera::at(self.focus(game)).zoom(game.camera().zoom));
        self.spawn_props(game)
    }

    fn spawn_props(&mut self, game: &mut GameManager) -> Result {
        let mut below = game.spawn(Object::at(ground(5520.0)));
        self.props.push(below);
        for seam in (0..9_u8).map(|row| ground(5520.0) - vec2(0.0, 12.0 * f32::from(row))) {
            let brick = game.spawn(self.brick.clone().position(seam - vec2(0.0, 6.0)));
            game.add_joint(
                below,
                brick,
                Joint::weld(seam).break_force(12_000.0).break_torque(40_000.0),
            )?;
            self.props.push(brick);
            below = brick;
        }
        for (row, column) in (0..3_u8)
            .flat_map(|row| (0..3 - row).map(move |column| (f32::from(row), f32::from(column))))
        {
            let place = ground(5850.0) + vec2(20.0 * column + 10.0 * row, -9.0 - 18.0 * row);
            self.props.push(game.spawn(self.wooden_crate.clone().position(place)));
        }
        self.props.extend(self.doll.spawn(game, ground(5870.0) - vec2(0.0, 54.0))?);
        Ok(())
    }
}

/// The point of the ground at this distance along the course.
fn ground(x: f32) -> Vec2 {
    let next = LEVELS.partition_point(|&(place, _)| place <= x).clamp(1, LEVELS.len() - 1);
    let ((from, low), (to, high)) = (LEVELS[next - 1], LEVELS[next]);
    let ease = (1.0 - direction(PI * ((x - from) / (to - from)).clamp(0.0, 1.0)).x) / 2.0;
    ORIGIN + vec2(x, -low - (high - low) * ease)
}

fn ground_between(from: f32, to: f32) -> impl Iterator<Item = Vec2> {
    ((from / SEGMENT).floor() as i32..=(to / SEGMENT).ceil() as i32)
        .map(|index| ground(index as f32 * SEGMENT))
}

/// Its spring brings the near end back down once the car has left it.
fn seesaw(game: &mut GameManager, foot: Vec2) -> Result {
    let pivot = foot - vec2(0.0, 24.0);
    let stand = Sprite::solid(STONE, vec2(8.0, 26.0)).pivot(vec2(0.5, 0.0)).layer(-1);
    let board = toy(slab(game, vec2(220.0, 5.0), WOOD)?).position(pivot).rotation(-0.195);
    let (stand, board) = (game.spawn(Object::at(pivot).sprite(stand)), game.spawn(board));
    game.add_joint(stand, board, Joint::hinge(pivot).stiffness(0.4, 0.5))?;
    Ok(())
}

fn flag(game: &mut GameManager, foot: Vec2) {
    let mut part = |at: Vec2, size, color| {
        _ = game.spawn(
            Object::at(foot + at).sprite(Sprite::solid(color, size).pivot(Vec2::ZERO).layer(-1)),
        )
    };
    part(vec2(-3.0, -110.0), vec2(3.0, 110.0), SHADE);
    for square in (0..24).map(|index| ivec2(index % 6, index / 6)) {
        let color = if square.element_sum() % 2 == 0 { SHADE } else { Color::WHITE };
        part(square.as_vec2() * 7.0 - vec2(0.0, 110.0), Vec2::splat(7.0), color);
    }
}
