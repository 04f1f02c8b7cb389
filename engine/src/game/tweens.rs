//! The tweens that are running.

use serde::{Deserialize, Serialize};

use super::tween::{Change, Leg};
use super::{GameManager, Tween};
use crate::math::{Color, INSTANT, Repeat, Transform, between};
use crate::world::ObjectId;

/// A handle to a running tween of the scene that started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TweenId(u64);

/// The event of a tween that plays once reaching its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TweenEnded {
    /// The object that it changed.
    pub object: ObjectId,
    /// The tween.
    pub tween: TweenId,
}

#[derive(Clone)]
struct Entry {
    id: TweenId,
    object: ObjectId,
    live: bool,
    /// `None` while it runs.
    progress: Option<Progress>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Progress {
    tween: Tween,
    /// How each leg found the object when it first began.
    starts: Vec<(Transform, Color)>,
    leg: usize,
    backwards: bool,
    /// Seconds into the leg, and the eased share that was last applied.
    elapsed: f64,
    share: f32,
}

pub(super) type StoredTween = (TweenId, ObjectId, Progress);

/// Sorted by id.
#[derive(Clone, Default)]
pub(super) struct Tweens(Vec<Entry>);

impl Tweens {
    pub(super) fn run(game: &mut GameManager) {
        if game.scene.tweens.0.is_empty() {
            return;
        }
        puffin::profile_scope!("tweens");
        for index in 0..game.scene.tweens.0.len() {
            let entry = &mut game.scene.tweens.0[index];
            let (object, tween) = (entry.object, entry.id);
            let Some(mut progress) =
                entry.progress.take_if(|_| entry.live && game.world.is_enabled(object))
            else {
                continue;
            };
            let ended = progress.advance(object, game);
            let entry = &mut game.scene.tweens.0[index];
            (entry.progress, entry.live) = (Some(progress), entry.live && !ended);
            if ended {
                game.send(TweenEnded { object, tween });
            }
        }
        game.scene
            .tweens
            .0
            .retain(|entry| entry.live && game.world.slot_of(entry.object).is_some());
    }

    /// Those that hold no closure.
    pub(super) fn stored(&self) -> Vec<StoredTween> {
        let is_plain = |progress: &Progress| {
            !progress.tween.legs.iter().any(|leg| matches!(leg.change, Change::Custom(_)))
        };
        let live = self.0.iter().filter(|entry| entry.live);
        live.filter_map(|entry| {
            Some((entry.id, entry.object, entry.progress.clone().filter(is_plain)?))
        })
        .collect()
    }

    /// `None` if any is faulty.
    pub(super) fn revived(stored: Vec<StoredTween>) -> Option<Self> {
        let revive = |(id, object, progress): StoredTween| {
            progress.is_sound().then_some(Entry {
                id,
                object,
                live: true,
                progress: Some(progress),
            })
        };
        stored.into_iter().map(revive).collect::<Option<_>>().map(Self)
    }

    fn find(&self, id: TweenId) -> Option<usize> {
        self.0.binary_search_by_key(&id, |entry| entry.id).ok()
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

/// Tweens. One waits while its object is disabled, and ends with it.
impl GameManager {
    /// Starts a tween on an object. [`TweenEnded`] tells of its end.
    pub fn tween(&mut self, object: ObjectId, tween: Tween) -> TweenId {
        let id = TweenId(self.new_handle());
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
                self.scene.tweens.0.push(Entry {
                    id,
                    object,
                    live: true,
                    progress: Some(progress),
                });
            }
        }
        id
    }

    /// Stops a tween where it is, with no event.
    pub fn cancel_tween(&mut self, id: TweenId) {
        if let Some(index) = self.scene.tweens.find(id) {
            self.scene.tweens.0[index].live = false;
        }
    }

    /// Stops all of an object's tweens.
    ///
    /// # Performance
    ///
    /// It reads through all of the scene's tweens.
    pub fn cancel_tweens(&mut self, object: ObjectId) {
        self.scene.tweens.0.iter_mut().for_each(|entry| entry.live &= entry.object != object);
    }

    /// Whether a tween is still running.
    pub fn has_tween(&self, id: TweenId) -> bool {
        let tweens = &self.scene.tweens;
        tweens
            .find(id)
            .is_some_and(|index| tweens.0[index].live && self.is_alive(tweens.0[index].object))
    }
}
