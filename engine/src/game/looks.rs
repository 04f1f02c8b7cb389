//! Textures, sprites and the camera.

use std::path::Path;

use super::GameManager;
use crate::assets::{AssetSource, Image, Texture};
use crate::draw::{Camera, CompactSprite, Sprite};
use crate::error::Result;
use crate::math::{Color, Rect, Vec2};
use crate::world::ObjectId;

/// Textures and sprites.
impl GameManager {
    /// Chooses where files are loaded from.
    pub fn set_asset_source(&mut self, source: AssetSource) {
        self.source = source;
    }

    /// Loads a PNG, JPEG, GIF, BMP, WebP, TGA, TIFF, QOI, ICO or PNM file, from where the
    /// [`AssetSource`] says. The same path loads once.
    ///
    /// # Errors
    ///
    /// If the file is missing or damaged, or the image is larger than the device takes, 16,384
    /// pixels a side, or 67,108,864 in all.
    pub fn load_texture(&mut self, path: impl AsRef<Path>) -> Result<Texture> {
        self.textures.load(&self.source, path.as_ref())
    }

    /// Makes a texture of an image in memory.
    ///
    /// # Errors
    ///
    /// If the image is empty, or too large as for [`Self::load_texture`].
    pub fn add_texture(&mut self, image: Image) -> Result<Texture> {
        self.textures.add(image)
    }

    /// A texture's width and height in pixels.
    pub fn texture_size(&self, texture: Texture) -> Option<Vec2> {
        Some(self.textures.region(texture)?.size.map(f32::from).into())
    }

    /// The object's sprite.
    #[inline]
    pub fn sprite(&self, id: ObjectId) -> Option<Sprite> {
        self.world.sprite(id)
    }

    /// Gives the object a sprite, in place of any that it has.
    pub fn set_sprite(&mut self, id: ObjectId, sprite: impl Into<Sprite>) {
        match CompactSprite::new(&sprite.into(), &self.textures) {
            Ok(sprite) => self.world.set_sprite(id, Some(sprite)),
            Err(fault) => self.world.refuse(id, format_args!("a sprite: {fault}")),
        }
    }

    /// Changes the object's sprite, if it has one: `game.edit_sprite(id, |s| s.flip_x = true)`.
    pub fn edit_sprite(&mut self, id: ObjectId, edit: impl FnOnce(&mut Sprite)) {
        if let Some(mut sprite) = self.sprite(id) {
            edit(&mut sprite);
            self.set_sprite(id, sprite);
        }
    }

    /// Takes the object's sprite away.
    pub fn remove_sprite(&mut self, id: ObjectId) {
        self.world.set_sprite(id, None);
    }

    /// Makes a layer draw by its objects' y in place of their sprites' depth, so that what stands
    /// lower on the screen is in front.
    pub fn set_y_sorted(&mut self, layer: i16, sorted: bool) {
        self.world.set_y_sorted(layer, sorted);
    }

    /// Sets the colour behind everything. It starts black.
    pub fn set_background(&mut self, color: Color) {
        self.world.stage.background = color;
    }
}

/// The camera. What depends on the screen's size takes it from the step's [`Input`](crate::Input).
impl GameManager {
    /// The camera. It starts at the origin, at zoom 1.
    pub fn camera(&self) -> Camera {
        self.world.stage.camera()
    }

    /// Moves the camera. Frames between two steps show it on its way.
    pub fn set_camera(&mut self, camera: Camera) {
        self.world.set_camera(camera);
    }

    /// Moves the camera in a cut, with no frame on the way.
    pub fn teleport_camera(&mut self, camera: Camera) {
        self.set_camera(camera);
        self.world.stage.forget_previous();
    }

    /// The smallest rectangle of the world that holds all that the camera sees.
    pub fn camera_bounds(&self) -> Rect {
        self.camera().bounds(self.input().screen_size())
    }

    /// The point of the world at a point of the screen, such as the cursor.
    pub fn screen_to_world(&self, point: Vec2) -> Vec2 {
        self.camera().screen_to_world(point, self.input().screen_size())
    }

    /// The point of the screen at a point of the world.
    pub fn world_to_screen(&self, point: Vec2) -> Vec2 {
        self.camera().world_to_screen(point, self.input().screen_size())
    }
}
