//! Starting an object's clip, and telling the game when it ends. The world works out its frame from the time.

use serde::{Deserialize, Serialize};

use crate::api::GameManager;
use crate::assets::Clip;
use crate::base::error::InvalidValue;
use crate::base::math::Vec2;
use crate::draw::{CompactSprite, Sprite};
use crate::sim::TimerAction;
use crate::world::ObjectId;

/// The event of a clip that plays once reaching its end, in view or not. A clip that repeats has none.
/// That of a [dormant](crate::Activity::Dormant) object is sent when the object wakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// The object that played it.
    pub object: ObjectId,
    /// The clip.
    pub clip: Clip,
}

pub(crate) fn start_clip(game: &mut GameManager, id: ObjectId, clip: Clip) {
    match first_sprite(game, id, clip) {
        Ok(sprite) => game.sim.scene.world.start_clip(id, clip, sprite),
        Err(invalid) => game.sim.scene.world.warn_rejected(id, format_args!("a clip: {invalid}")),
    }
    schedule_clip_end(game, id);
}

/// The object's sprite as it is at the start of `clip`.
fn first_sprite(
    game: &GameManager,
    id: ObjectId,
    clip: Clip,
) -> Result<CompactSprite, InvalidValue> {
    let data = game
        .assets
        .render
        .sheets
        .clip_data(clip)
        .ok_or(InvalidValue("it was unloaded, or belongs to another game"))?;
    let texture = data.frame_at(0.0).texture;
    // A pivot that came from the previous clip does not outlast it.
    let pivot = data.pivot.or(clip_pivot(game, id).map(|_| Vec2::splat(0.5)));
    let own = game.sprite(id).unwrap_or(Sprite::new(texture));
    let sprite = Sprite { texture, frame: None, pivot: pivot.unwrap_or(own.pivot), ..own };
    CompactSprite::new(&sprite, &game.assets.render.textures)
}

/// Sets a timer for the end of the object's clip, if that plays once.
pub(crate) fn schedule_clip_end(game: &mut GameManager, id: ObjectId) {
    if let Some(end) = game.sim.scene.world.schedule_clip_end(id, &game.assets.render.sheets) {
        game.sim.scene.timers.schedule(end, TimerAction::CheckClipEnd(id));
    }
}

/// Runs at `due`, when the object's clip was to end. It may have changed since. The end of a dormant object's clip
/// waits for [`check_woken_clips`].
pub(crate) fn check_clip_end(game: &mut GameManager, object: ObjectId, due: f64) {
    let world = &game.sim.scene.world;
    if world.is_dormant(object)
        && world.animation(object, &game.assets.render.sheets).is_some_and(|state| state.finished)
    {
        return;
    }
    if !report_clip_end(game, object) && game.sim.scene.world.is_clip_end_scheduled(object, due) {
        schedule_clip_end(game, object);
    }
}

/// Reports the clips that ended while their objects were dormant.
pub(crate) fn check_woken_clips(game: &mut GameManager) {
    if game.sim.scene.world.woken().next().is_none() {
        return;
    }
    let mut woken = game.scratch.id_lists.pop().unwrap_or_default();
    woken.clear();
    woken.extend(game.sim.scene.world.woken());
    for &object in &woken {
        if !game.sim.scene.world.is_dormant(object) {
            report_clip_end(game, object);
        }
    }
    game.scratch.id_lists.push(woken);
}

/// Returns whether the object's clip has ended since this was last called.
fn report_clip_end(game: &mut GameManager, object: ObjectId) -> bool {
    let ended = game.sim.scene.world.take_clip_end(object, &game.assets.render.sheets);
    if let Some(clip) = ended {
        game.send(AnimationEnded { object, clip });
        game.sim.scene.world.notify(object);
    }
    ended.is_some()
}

/// The pivot that the object's clip has from its file.
pub(super) fn clip_pivot(game: &GameManager, id: ObjectId) -> Option<Vec2> {
    game.assets.render.sheets.clip_data(game.animation(id)?.clip)?.pivot
}

pub(crate) fn set_animation_speed(game: &mut GameManager, id: ObjectId, speed: f32) {
    if !(0.0..=1e3).contains(&speed) {
        game.sim.scene.world.warn_rejected(
            id,
            format_args!("the animation speed {speed}: it must be from 0 to 1,000"),
        );
    } else if game.sim.scene.world.set_clip_speed(id, speed) {
        schedule_clip_end(game, id);
    }
}

/// Seeks both a clip and animated tiles.
pub(crate) fn seek_animation(game: &mut GameManager, id: ObjectId, seconds: f32) {
    if !(0.0..=1e9).contains(&seconds) {
        game.sim.scene.world.warn_rejected(
            id,
            format_args!("to seek to {seconds} seconds: it must be from 0 to 1e9"),
        );
    } else if let Some(slot) = game.sim.scene.world.slot_of(id) {
        game.sim.scene.world.seek_clip(slot, seconds.into());
        game.sim.scene.world.seek_tile_animations(slot, seconds.into());
        schedule_clip_end(game, id);
    }
}
