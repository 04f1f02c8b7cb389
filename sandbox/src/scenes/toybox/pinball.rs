//! The rules of pinball: three balls, and two more in play for dropping all the targets.

use quadrille::prelude::*;
use quadrille::{ContactEvent, JointId};

use super::paint::{GOLD, NIGHT, around, painted};
use super::pinball_table::{BOUNDS, FLIPPER, Feature, LANE, ORIGIN, PLUNGER_TRAVEL, Table, UNLIT};
use super::{Player, Toy};

const BALLS: u32 = 3;
const MOST_IN_PLAY: usize = 8;
/// The table is tilted, so a ball feels only a part of gravity.
const TILT: f32 = 0.5;
/// In radians a second.
const FLIPPER_SPEED: f32 = 21.0;
/// The speeds at which a ball leaves, in pixels a second.
const KICK: f32 = 290.0;
const LAUNCH: [f32; 2] = [520.0, 760.0];

/// The highest score so far.
#[derive(Clone)]
pub(super) struct BestScore(pub(super) u32);

pub(super) struct Pinball {
    table: Table,
    ball: Object,
    in_play: Vec<ObjectId>,
    balls_left: u32,
    lit: Vec<ObjectId>,
    multiplier: u32,
    score: u32,
    best: u32,
    player: Player,
    /// How far the plunger was pulled when it was last held, from 0 to 1.
    pull: f32,
}

impl Pinball {
    pub(super) fn new(game: &mut GameManager) -> Result<Self> {
        let steel = Collider::circle(5.0).restitution(0.3).friction(0.05);
        let ball = painted(game, steel, around(Vec2::splat(10.0)), Color::hex(0xe6ebf5))?;
        let mut pinball = Self {
            table: Table::new(game)?,
            ball: ball.body(Body::dynamic().gravity_scale(TILT).lock_rotation(true)).with(Toy),
            in_play: Vec::new(),
            balls_left: BALLS,
            lit: Vec::new(),
            multiplier: 1,
            score: 0,
            best: 0,
            player: Player::Nobody,
            pull: 0.0,
        };
        pinball.replace_lost_balls(game, false);
        Ok(pinball)
    }

    pub(super) fn update(&mut self, game: &mut GameManager, player: Player) {
        if std::mem::replace(&mut self.player, player) == Player::Bot && player == Player::Keys {
            self.in_play.drain(..).for_each(|ball| game.destroy(ball));
            self.new_game(game);
        }
        let [left, right, pulls] = match player {
            Player::Keys => {
                [&[Key::Left, Key::A][..], &[Key::Right, Key::D], &[Key::Down, Key::S, Key::Space]]
                    .map(|keys| keys.iter().any(|&key| game.input().held(key)))
            }
            Player::Bot => self.bot_buttons(game),
            Player::Nobody => [false; 3],
        };
        for (flipper, side, is_held) in
            [(self.table.flippers[0], -1.0, left), (self.table.flippers[1], 1.0, right)]
        {
            set_motor(
                game,
                flipper,
                side * if is_held { FLIPPER_SPEED } else { -FLIPPER_SPEED / 2.0 },
            );
        }
        if pulls {
            self.pull = game
                .joint(self.table.plunger)
                .map_or(0.0, |plunger| plunger.translation / PLUNGER_TRAVEL);
        }
        set_motor(
            game,
            self.table.plunger,
            if pulls { 45.0 } else { -LAUNCH[0] - self.pull * (LAUNCH[1] - LAUNCH[0]) },
        );

        for event in game.contact_events().into_iter().filter(|event| event.began) {
            if let Some(event) = self.in_play.iter().find_map(|&ball| event.for_object(ball)) {
                self.hit(game, event);
            }
        }
        self.best = self.best.max(self.score);
        game.set_state(BestScore(self.best));
        self.replace_lost_balls(game, pulls);
    }

    /// Drops another ball in from the top.
    pub(super) fn add_ball(&mut self, game: &mut GameManager) {
        if self.in_play.len() < MOST_IN_PLAY {
            let at = ORIGIN + vec2(game.rng().range(-40.0..40.0), 30.0);
            self.in_play.push(game.spawn(self.ball.clone().position(at)));
        }
    }

    pub(super) fn status(&self) -> String {
        let ball = match self.in_play.is_empty() {
            true => "Game over".to_owned(),
            false => format!("Ball {} of {BALLS}", BALLS - self.balls_left),
        };
        format!("{}\n{ball}\nPoints x{}\nBest {}", self.score, self.multiplier, self.best)
    }

    /// Once the game is over, pulling the plunger starts another.
    fn replace_lost_balls(&mut self, game: &mut GameManager, pulls: bool) {
        let is_lost =
            |ball: &mut ObjectId| game.position(*ball).is_none_or(|at| at.y > BOUNDS.max.y + 20.0);
        let lost: Vec<_> = self.in_play.extract_if(.., is_lost).collect();
        lost.into_iter().for_each(|ball| game.destroy(ball));
        if self.in_play.is_empty() && self.balls_left == 0 && pulls {
            self.new_game(game);
        }
        if self.in_play.is_empty() && self.balls_left > 0 {
            (self.balls_left, self.multiplier) = (self.balls_left - 1, 1);
            self.in_play.push(game.spawn(self.ball.clone().position(ORIGIN + LANE)));
        }
    }

    fn new_game(&mut self, game: &mut GameManager) {
        (self.score, self.balls_left) = (0, BALLS);
        self.raise_targets(game);
        self.put_out_lamps(game);
    }

    /// `event` has a ball as its first collider.
    fn hit(&mut self, game: &mut GameManager, event: ContactEvent) {
        let (ball, part, away) = (event.a.object, event.b.object, -event.normal);
        let points = match game.get::<Feature>(part).copied() {
            // Only a slingshot's long face kicks.
            Some(Feature::Slingshot)
                if away.y > -0.2 || away.x * (event.point.x - ORIGIN.x) > 0.0 =>
            {
                return;
            }
            Some(feature @ (Feature::Bumper | Feature::Slingshot)) => {
                let along = game.velocity(ball).unwrap_or_default().reject_from_normalized(away);
                // Exact kicks could pass a ball between two parts for ever.
                let kick = direction(game.rng().range(-0.2..0.2)).rotate(away) * KICK;
                game.set_velocity(ball, along + kick);
                game.cancel_tweens(part);
                game.tween(
                    part,
                    Tween::tint_to(Color::WHITE, 0.02).then(Tween::tint_to(UNLIT, 0.3)),
                );
                if feature == Feature::Bumper { 100 } else { 10 }
            }
            Some(Feature::Target) if game.is_enabled(part) => self.drop_target(game, part),
            Some(Feature::Rollover) if !self.lit.contains(&part) => self.light_lamp(game, part),
            _ => return,
        };
        self.score += points * self.multiplier;
        let sparks = Emitter::new()
            .speed(40.0..160.0)
            .damping(5.0)
            .life(0.15..0.4)
            .sizes([2.5, 1.0])
            .colors([Color::WHITE, GOLD]);
        game.burst(&sparks.layer(2), event.point, 8 + points / 50);
    }

    fn drop_target(&mut self, game: &mut GameManager, target: ObjectId) -> u32 {
        game.set_enabled(target, false);
        if self.table.targets.iter().any(|&target| game.is_enabled(target)) {
            return 250;
        }
        self.raise_targets(game);
        (0..2).for_each(|_| self.add_ball(game));
        game.shake(3.0, 0.3);
        5000
    }

    fn light_lamp(&mut self, game: &mut GameManager, lamp: ObjectId) -> u32 {
        game.edit_sprite(lamp, |sprite| sprite.tint = GOLD);
        self.lit.push(lamp);
        if self.lit.len() < self.table.rollovers.len() {
            return 50;
        }
        self.put_out_lamps(game);
        self.multiplier += 1;
        1000
    }

    fn raise_targets(&self, game: &mut GameManager) {
        self.table.targets.iter().for_each(|&target| game.set_enabled(target, true));
    }

    fn put_out_lamps(&mut self, game: &mut GameManager) {
        self.lit
            .drain(..)
            .for_each(|lamp| game.edit_sprite(lamp, |sprite| sprite.tint = GOLD.lerp(NIGHT, 0.7)));
    }

    /// Whether it holds the left flipper, the right one and the plunger.
    fn bot_buttons(&self, game: &GameManager) -> [bool; 3] {
        let balls = || {
            self.in_play
                .iter()
                .filter_map(|&ball| Some((game.position(ball)? - ORIGIN, game.velocity(ball)?)))
        };
        let flips = |side: f32| {
            let is_on_flipper = |at: Vec2| {
                (0.0..FLIPPER.x - 16.0).contains(&(at.x * side)) && at.y > FLIPPER.y - 6.0
            };
            balls().any(|(at, velocity)| is_on_flipper(at + velocity * 0.03))
        };
        let waits = self.in_play.is_empty()
            || balls().any(|(at, _)| at.distance(LANE) < 50.0 && at.x > LANE.x - 6.0);
        [flips(-1.0), flips(1.0), waits && game.steps() % 70 < 30]
    }
}

fn set_motor(game: &mut GameManager, joint: JointId, speed: f32) {
    game.edit_joint(joint, |joint| joint.motor(speed, f32::INFINITY));
}
