//! The game's pictures and sounds, and its layers of sprites.

use quadrille::prelude::*;

use super::monsters::BREEDS;
use crate::games::menus::Menus;

pub(super) const LYING: i16 = -1;
pub(super) const STANDING: i16 = 0;
pub(super) const FLYING: i16 = 1;
pub(super) const NUMBERS: i16 = 2;
/// She is in front of everything, or the horde would hide her.
pub(super) const WITCH: i16 = 3;

#[derive(Clone, Copy)]
pub(super) struct Art {
    pub(super) menus: Menus,
    /// Upgrades name their own icons in it.
    pub(super) sheet: Sheet,
    pub(super) breeds: [Clip; BREEDS.len()],
    pub(super) idle: Clip,
    pub(super) walk: Clip,
    pub(super) gem: Clip,
    pub(super) bolt: Clip,
    pub(super) star: Clip,
    pub(super) blast: Clip,
    pub(super) puff: Clip,
    pub(super) heart: Sprite,
    pub(super) flash: Material,
    pub(super) meadow: Texture,
    pub(super) props: Texture,
    pub(super) trees: Texture,
    pub(super) zap: Sound,
    pub(super) hit: Sound,
    pub(super) hurt: Sound,
    pub(super) ping: Sound,
    pub(super) whoosh: Sound,
    pub(super) boom: Sound,
    pub(super) fanfare: Sound,
    pub(super) tune: Sound,
}

impl Art {
    /// Also makes it the game's state. A save needs nothing of it, since every scene's set-up calls this.
    pub(super) fn load(game: &mut GameManager) -> Result<Self> {
        let menus = Menus::load(game, super::LINKS)?;
        let sheet = game.load_sheet("horde/sprites.json")?;
        let idle = game.clip(sheet, "idle")?;
        let mut breeds = [idle; BREEDS.len()];
        for (clip, breed) in breeds.iter_mut().zip(&BREEDS) {
            *clip = game.clip(sheet, breed.clip)?;
        }
        let art = Self {
            menus,
            sheet,
            breeds,
            idle,
            walk: game.clip(sheet, "walk")?,
            gem: game.clip(sheet, "gem")?,
            bolt: game.clip(sheet, "bolt")?,
            star: game.clip(sheet, "star")?,
            blast: game.clip(sheet, "blast")?,
            puff: game.clip(sheet, "puff")?,
            heart: game.frame(sheet, "heart")?,
            flash: crate::assets::load_flash(game)?,
            meadow: game.load_texture("horde/meadow.png")?,
            props: game.load_texture("playground/props.png")?,
            trees: game.load_texture("playground/trees.png")?,
            zap: game.load_sound("showcase/zap.wav")?,
            hit: game.load_sound("horde/hit.ogg")?,
            hurt: game.load_sound("horde/hurt.ogg")?,
            ping: game.load_sound("horde/gem.ogg")?,
            whoosh: game.load_sound("horde/nova.ogg")?,
            boom: game.load_sound("horde/blast.ogg")?,
            fanfare: game.load_sound("horde/level.ogg")?,
            tune: game.load_music("horde/tune.ogg")?,
        };
        game.set_state(art);
        Ok(art)
    }

    pub(super) fn of(game: &GameManager) -> Self {
        *game.state().expect("the scene's set-up has loaded the art")
    }
}
