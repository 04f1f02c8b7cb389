//! The tweens that are running.

pub(crate) mod description;

use description::{Change, Leg};
use serde::{Deserialize, Serialize};

use super::Tween;
use super::update_list::{Entry, Rota};
use crate::api::GameManager;
use crate::base::math::{Color, INSTANT, Repeat, Transform, between};
use crate::world::{ObjectId, World};

/// A handle to a running tween of the scene that started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TweenId(u64, ObjectId);

/// The event of a tween that plays once reaching its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TweenEnded {
    /// The object that it changed.
    pub object: ObjectId,
    /// The tween.
    pub tween: TweenId,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    tween: Tween,
    /// How each leg found the object when it first began.
    starts: Vec<(Transform, Color)>,
    leg: usize,
    backwards: bool,
    /// Seconds into the leg, and the eased share that was last applied.
    elapsed: f64,
    share: f32,
}

/// With its number and its object.
pub(crate) type StoredTween = (u64, ObjectId, Progress);

/// An entry's mark says whether it is still to run.
#[derive(Clone, Default)]
pub(crate) struct Tweens(Rota<Progress>);

impl Tweens {
    pub(crate) fn run(game: &mut GameManager) {
        game.scene.tweens.0.refresh(&game.world, |entry| entry.mark);
        if game.scene.tweens.0.running.is_empty() {
            return;
        }
        puffin::profile_scope!("tweens");
        for index in 0..game.scene.tweens.0.running.len() {
            let Entry { owner: object, number, mark: live, .. } =
                game.scene.tweens.0.running[index];
            game.in_turn(object, |game| {
                let Some(mut progress) = game.scene.tweens.0.running[index].value.take_if(|_| live)
                else {
                    return;
                };
                let ended = progress.advance(object, game);
                let entry = &mut game.scene.tweens.0.running[index];
                (entry.value, entry.mark) = (Some(progress), entry.mark && !ended);
                if ended {
                    game.send(TweenEnded { object, tween: TweenId(number, object) });
                }
            });
        }
    }

    /// Those that hold no closure.
    pub(crate) fn stored(&self) -> Vec<StoredTween> {
        let is_plain = |progress: &Progress| {
            !progress.tween.legs.iter().any(|leg| matches!(leg.change, Change::Custom(_)))
        };
        let live = self.0.all().into_iter().filter(|entry| entry.mark);
        live.filter_map(|entry| {
            Some((entry.number, entry.owner, entry.value.clone().filter(is_plain)?))
        })
        .collect()
    }

    /// `None` if any is faulty.
    pub(crate) fn revived(stored: Vec<StoredTween>, world: &World) -> Option<Self> {
        let mut tweens = Self::default();
        for (number, owner, progress) in stored {
            tweens.add(TweenId(number, owner), Some(progress).filter(Progress::is_sound)?, world);
        }
        Some(tweens)
    }

    fn add(&mut self, TweenId(number, owner): TweenId, progress: Progress, world: &World) {
        self.0.add(Entry { owner, number, value: Some(progress), mark: true }, world);
    }
}

impl Progress {
    fn is_sound(&self) -> bool {
        let Self { tween, starts, leg, backwards, elapsed, .. } = self;
        let within = |leg: &Leg| (-1.0..=f64::from(leg.seconds)).contains(elapsed);
        tween.fault().is_none()
            && tween.legs.get(*leg).is_some_and(within)
            && starts.len() >= *leg
            && (!backwards || *leg >= tween.repeat_from)
    }

    /// Lets one step pass. Returns whether that was its last.
    fn advance(&mut self, id: ObjectId, game: &mut GameManager) -> bool {
        self.elapsed += f64::from(game.dt());
        loop {
            let Leg { seconds, ease, .. } = self.tween.legs[self.leg];
            let done = self.elapsed + INSTANT >= f64::from(seconds);
            let passed = if done { 1.0 } else { self.elapsed as f32 / seconds };
            self.apply(id, game, ease.apply(if self.backwards { 1.0 - passed } else { passed }));
            if !done {
                return false;
            }
            self.elapsed -= f64::from(seconds);
            let last =
                if self.backwards { self.tween.repeat_from } else { self.tween.legs.len() - 1 };
            match self.tween.repeat {
                _ if self.leg != last => {
                    self.leg = if self.backwards { self.leg - 1 } else { self.leg + 1 }
                }
                Repeat::Once => return true,
                Repeat::Loop => self.leg = self.tween.repeat_from,
                Repeat::PingPong => self.backwards = !self.backwards,
            }
            self.share = f32::from(self.backwards);
        }
    }

    fn apply(&mut self, id: ObjectId, game: &mut GameManager, share: f32) {
        let Some(mut pose) = game.local_transform(id) else { return };
        let sprite = game.world.sprite(id).copied();
        let mut tint = sprite.map_or(Color::WHITE, |sprite| sprite.tint);
        if self.starts.len() == self.leg {
            self.starts.push((pose, tint));
        }
        let ((from, from_tint), more) =
            (self.starts[self.leg], share - std::mem::replace(&mut self.share, share));
        match &mut self.tween.legs[self.leg].change {
            Change::MoveTo(to) => pose.position = between(from.position, *to, share),
            Change::MoveBy(offset) => pose.position += *offset * more,
            Change::RotateTo(to) => pose.rotation = *to + (from.rotation - *to) * (1.0 - share),
            Change::RotateBy(angle) => pose.rotation += *angle * more,
            Change::ScaleTo(to) => pose.scale = between(from.scale, *to, share),
            Change::TintTo(to) if to.a == u8::MAX => {
                tint = Color { a: tint.a, ..from_tint.lerp(*to, share) }
            }
            Change::TintTo(to) => tint = from_tint.lerp(*to, share),
            Change::FadeTo(alpha) => tint.a = from_tint.lerp(from_tint.with_alpha(*alpha), share).a,
            Change::Wait => return,
            Change::Custom(apply) => return apply(id, game, share),
        }
        match sprite.filter(|sprite| sprite.tint != tint) {
            Some(mut sprite) => {
                sprite.tint = tint;
                game.world.set_sprite(id, Some(sprite));
            }
            None => game.set_local_transform(id, pose),
        }
    }
}

/// Tweens. One waits while its object is disabled or dormant, and ends with it.
impl GameManager {
    /// Starts a tween on an object. [`TweenEnded`] tells of its end.
    pub fn tween(&mut self, object: ObjectId, tween: Tween) -> TweenId {
        let id = TweenId(self.new_handle(), object);
        match tween.fault() {
            Some(fault) => self.world.refuse(object, format_args!("a tween: {fault}")),
            None => {
                let progress = Progress {
                    tween,
                    starts: Vec::new(),
                    leg: 0,
                    backwards: false,
                    elapsed: 0.0,
                    share: 0.0,
                };
                self.scene.tweens.add(id, progress, &self.world);
            }
        }
        id
    }

    /// Stops a tween where it is, with no event.
    pub fn cancel_tween(&mut self, TweenId(number, object): TweenId) {
        self.scene.tweens.0.of_mut(object).for_each(|entry| entry.mark &= entry.number != number);
    }

    /// Stops all of an object's tweens.
    pub fn cancel_tweens(&mut self, object: ObjectId) {
        self.scene.tweens.0.of_mut(object).for_each(|entry| entry.mark = false);
    }

    /// Whether a tween is still running.
    pub fn has_tween(&self, TweenId(number, object): TweenId) -> bool {
        self.is_alive(object)
            && self.scene.tweens.0.of(object).any(|entry| entry.mark && entry.number == number)
    }
}
