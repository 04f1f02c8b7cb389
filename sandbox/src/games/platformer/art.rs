//! The clips and sounds that the code uses. What stands in a level brings its picture from Tiled.

use quadrille::prelude::*;

use crate::games::menus::Menus;

#[derive(Clone, Copy)]
pub(super) struct Art {
    pub(super) menus: Menus,
    pub(super) idle: Clip,
    pub(super) run: Clip,
    pub(super) rise: Clip,
    pub(super) fall: Clip,
    pub(super) flinch: Clip,
    pub(super) cheer: Clip,
    pub(super) flag: Clip,
    pub(super) dust: Clip,
    pub(super) puff: Clip,
    pub(super) sparkle: Clip,
    pub(super) heart: Sprite,
    pub(super) coin: Sprite,
    pub(super) jump: Sound,
    pub(super) stomp: Sound,
    pub(super) spring: Sound,
    pub(super) hurt: Sound,
    pub(super) chime: Sound,
    pub(super) checkpoint: Sound,
    pub(super) tune: Sound,
}

impl Art {
    /// Also makes it the game's state. A save needs nothing of it, since every scene's set-up calls this.
    pub(super) fn load(game: &mut GameManager) -> Result<Self> {
        let menus = Menus::load(game, super::LINKS)?;
        let sheet = game.load_sheet("platformer/sprites.json")?;
        let art = Self {
            menus,
            idle: game.clip(sheet, "idle")?,
            run: game.clip(sheet, "run")?,
            rise: game.clip(sheet, "jump")?,
            fall: game.clip(sheet, "fall")?,
            flinch: game.clip(sheet, "hurt")?,
            cheer: game.clip(sheet, "cheer")?,
            flag: game.clip(sheet, "flag")?,
            dust: game.clip(sheet, "dust")?,
            puff: game.clip(sheet, "puff")?,
            sparkle: game.clip(sheet, "sparkle")?,
            heart: game.frame(sheet, "heart")?,
            coin: game.frame(sheet, "coin")?,
            jump: game.load_sound("platformer/jump.ogg")?,
            stomp: game.load_sound("platformer/stomp.ogg")?,
            spring: game.load_sound("platformer/spring.ogg")?,
            hurt: game.load_sound("platformer/hurt.ogg")?,
            chime: game.load_sound("showcase/chime.wav")?,
            checkpoint: game.load_sound("platformer/checkpoint.ogg")?,
            tune: game.load_music("platformer/tune.ogg")?,
        };
        game.set_state(art);
        Ok(art)
    }

    pub(super) fn of(game: &GameManager) -> Self {
        *game.state().expect("the scene's set-up has loaded the art")
    }
}
