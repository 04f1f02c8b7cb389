//! Textures, sprites, layers and the canvas.

use std::path::Path;

use super::GameManager;
use crate::assets::{Image, Texture};
use crate::base::error::{InvalidValue, Result};
use crate::base::math::{Color, Vec2};
use crate::draw::{Canvas, CompactSprite, Sprite, SpriteFlags};
use crate::ui::{Skin, Ui};
use crate::world::ObjectId;

/// Textures and sprites.
impl GameManager {
    /// Loads a PNG, JPEG, GIF, BMP, WebP, TGA, TIFF, QOI, ICO or PNM file, or an Aseprite file's first
    /// frame, from where the [`AssetSource`](crate::AssetSource) says. The same path loads once.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged, or the image is larger than the device takes, 16,384
    /// pixels a side, or 67,108,864 in all.
    pub fn load_texture(&mut self, path: impl AsRef<Path>) -> Result<Texture> {
        self.loader().load_texture(path.as_ref())
    }

    /// Makes a texture of an image in memory.
    ///
    /// # Errors
    ///
    /// If the image is empty, or too large as for [`Self::load_texture`].
    pub fn add_texture(&mut self, image: Image) -> Result<Texture> {
        self.art.textures.add(image)
    }

    /// A texture's width and height in pixels.
    pub fn texture_size(&self, texture: Texture) -> Option<Vec2> {
        self.art.textures.region(texture).map(|region| region.packed_rect().size.as_vec2())
    }

    /// The object's sprite. While it plays a clip, its texture is the present frame.
    #[inline]
    pub fn sprite(&self, id: ObjectId) -> Option<Sprite> {
        let sprite =
            self.world.sprite(id).filter(|sprite| !sprite.flags.contains(SpriteFlags::TEXT))?;
        Some(Sprite {
            texture: self.world.current_texture(id.slot(), sprite, &self.art.sheets),
            ..sprite.to_sprite()
        })
    }

    /// Gives the object a sprite, in place of any sprite, clip or text that it has.
    pub fn set_sprite(&mut self, id: ObjectId, sprite: impl Into<Sprite>) {
        self.offer_sprite(id, &sprite.into(), SpriteFlags::empty());
    }

    /// Changes the object's sprite, if it has one: `game.edit_sprite(id, |s| s.flip_x = true)`. Its clip
    /// plays on unless the texture changes.
    pub fn edit_sprite(&mut self, id: ObjectId, edit: impl FnOnce(&mut Sprite)) {
        if let Some((mut sprite, style)) =
            self.sprite(id).zip(self.world.sprite(id).map(|own| own.flags))
        {
            let texture = sprite.texture;
            edit(&mut sprite);
            self.offer_sprite(
                id,
                &sprite,
                if sprite.texture == texture {
                    style & SpriteFlags::ANIMATED
                } else {
                    SpriteFlags::empty()
                },
            );
        }
    }

    /// Takes the object's sprite or text away.
    pub fn remove_sprite(&mut self, id: ObjectId) {
        self.world.set_sprite(id, None);
    }

    fn offer_sprite(&mut self, id: ObjectId, sprite: &Sprite, kept: SpriteFlags) {
        if let Err(fault) = self.put_sprite(id, sprite, kept) {
            self.world.warn_rejected(id, format_args!("a sprite: {fault}"));
        }
    }

    /// The error says what is wrong with the sprite.
    pub(crate) fn put_sprite(
        &mut self,
        id: ObjectId,
        sprite: &Sprite,
        kept: SpriteFlags,
    ) -> Result<(), InvalidValue> {
        let mut sprite = CompactSprite::new(sprite, &self.art.textures)?;
        sprite.flags |= kept;
        self.world.set_sprite(id, Some(sprite));
        Ok(())
    }

    /// Makes a layer draw by its objects' y in place of their sprites' depth, so that what stands
    /// lower on the screen is in front.
    pub fn set_y_sorted(&mut self, layer: i16, sorted: bool) {
        self.world.set_y_sorted(layer, sorted);
    }

    /// Sets the colour behind everything. It starts black.
    pub fn set_background(&mut self, color: Color) {
        self.world.render_settings.background = color;
    }

    /// Makes a layer scroll at `pace` times the camera's: under 1 it seems further away, and at 0 it
    /// stands still. Its sprites are drawn at their own positions when the camera is at the origin.
    /// Only drawing and [`Self::pick`] know of it.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # let mut game = GameManager::new();
    /// game.set_parallax(-10, vec2(0.25, 1.0));
    /// ```
    ///
    /// # Performance
    ///
    /// A change to or from a pace of 1 reads every object.
    pub fn set_parallax(&mut self, layer: i16, pace: Vec2) {
        self.world.set_parallax(layer, pace);
    }
}

/// Drawing without objects.
impl GameManager {
    /// The step's canvas. What is drawn on it is shown until the next step; what behaviours, timers
    /// and tweens drew stays through a pause.
    pub fn canvas(&mut self) -> &mut Canvas {
        &mut self.world.render_settings.canvases[usize::from(self.simulating)]
    }

    /// Buttons, bars and menus, on the step's canvas.
    pub fn ui(&mut self) -> Ui<'_> {
        let canvas = &mut self.world.render_settings.canvases[usize::from(self.simulating)];
        Ui {
            input: &self.input,
            canvas,
            focus: &mut self.scene.focus,
            skin: self.skin,
            mouse_only: false,
        }
    }

    /// How the widgets look.
    pub fn skin(&self) -> Skin {
        self.skin
    }

    /// Changes how the widgets look, in every scene.
    pub fn set_skin(&mut self, skin: Skin) {
        self.skin = skin;
    }
}
