//! The game's pictures and sounds, and its layers of sprites and of colliders.

use quadrille::prelude::*;

use crate::games::menus::Menus;

pub(super) const PAVING: i16 = -4;
pub(super) const GRASS: i16 = -3;
pub(super) const LYING: i16 = -2;
pub(super) const CONES: i16 = -1;
pub(super) const STANDING: i16 = 0;
pub(super) const MARKS: i16 = 1;

pub(super) const WALLS: Filter = Filter::SOLID.layers(Layers::DEFAULT);
pub(super) const THIEF: Layers = Layers::only(1);
pub(super) const GUARDS: Layers = Layers::only(2);

pub(super) const MOONLIGHT: Color = Color::hex(0x6c70a8);
pub(super) const FLAME: Color = Color::hex(0xffa850);

/// A light that reaches well up the faces of the walls.
pub(super) fn glow(radius: f32, color: Color) -> Light {
    Light::new(radius).color(color).penetration(12.0)
}

#[derive(Clone, Copy)]
pub(super) struct Gait {
    pub(super) idle: Clip,
    pub(super) walk: Clip,
}

impl Gait {
    pub(super) fn show(self, me: ObjectId, game: &mut GameManager, velocity: Vec2) {
        game.animate(me, if velocity == Vec2::ZERO { self.idle } else { self.walk });
        if velocity.x.abs() > 1.0 {
            game.edit_sprite(me, |sprite| sprite.flip_x = velocity.x < 0.0);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Art {
    pub(super) menus: Menus,
    pub(super) thief: Gait,
    pub(super) guard: Gait,
    pub(super) cower: Clip,
    pub(super) jewel: Clip,
    pub(super) brazier: Clip,
    pub(super) cracker: Clip,
    pub(super) smoke: Clip,
    pub(super) hatch: Clip,
    pub(super) open_hatch: Clip,
    pub(super) plinth: Sprite,
    pub(super) icons: [Sprite; 3],
    pub(super) paving: Texture,
    pub(super) lawns: Sheet,
    pub(super) blocks: Sheet,
    pub(super) step: Sound,
    pub(super) whistle: Sound,
    pub(super) chime: Sound,
    pub(super) bang: Sound,
    pub(super) hurt: Sound,
    pub(super) tune: Sound,
}

impl Art {
    /// Also makes it the game's state. A save needs nothing of it, since every scene's set-up calls this.
    pub(super) fn load(game: &mut GameManager) -> Result<Self> {
        let menus = Menus::load(game, super::LINKS)?;
        let sheet = game.load_sheet("heist/sprites.json")?;
        let (clip, frame) = (|name| game.clip(sheet, name), |name| game.frame(sheet, name));
        let art = Self {
            menus,
            thief: Gait { idle: clip("thief idle")?, walk: clip("thief walk")? },
            guard: Gait { idle: clip("guard idle")?, walk: clip("guard walk")? },
            cower: clip("guard cower")?,
            jewel: clip("jewel")?,
            brazier: clip("brazier")?,
            cracker: clip("cracker")?,
            smoke: clip("smoke")?,
            hatch: clip("hatch")?,
            open_hatch: clip("open hatch")?,
            plinth: frame("plinth")?,
            icons: [frame("heart")?, frame("jewel")?, frame("cracker")?],
            paving: game.load_texture("heist/paving.png")?,
            lawns: game.load_grid("heist/lawns.png", Grid::new(16, 16))?,
            blocks: game.load_grid("heist/blocks.png", Grid::new(16, 24))?,
            step: game.load_sound("heist/step.ogg")?,
            whistle: game.load_sound("heist/whistle.ogg")?,
            chime: game.load_sound("heist/jewel.ogg")?,
            bang: game.load_sound("horde/blast.ogg")?,
            hurt: game.load_sound("horde/hurt.ogg")?,
            tune: game.load_music("heist/tune.ogg")?,
        };
        game.set_state(art);
        Ok(art)
    }

    pub(super) fn of(game: &GameManager) -> Self {
        *game.state().expect("the scene's set-up has loaded the art")
    }
}
