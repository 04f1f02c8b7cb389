//! Fonts, and objects that show a text.

use std::path::Path;

use super::GameManager;
use crate::assets::{BitmapFont, Font, FontFace, Sheet};
use crate::base::error::{Error, Result};
use crate::base::math::Vec2;
use crate::draw::Text;
use crate::world::ObjectId;

/// Fonts and text.
impl GameManager {
    /// Loads a TrueType or OpenType font, or a BMFont in its text or XML form, with its images. A BMFont's
    /// name must end in `.fnt` or `.xml`. The same path loads once.
    ///
    /// # Errors
    ///
    /// If the file or one of its images is missing or damaged.
    pub fn load_font(&mut self, path: impl AsRef<Path>) -> Result<Font> {
        self.loader().load_font(path.as_ref())
    }

    /// Makes a bitmap font of a sheet, whose frames show `characters` in that order.
    ///
    /// # Errors
    ///
    /// If there are no characters, or more than frames.
    pub fn add_font(&mut self, sheet: Sheet, characters: &str) -> Result<Font> {
        let (frames, count) = (self.art.sheets.frames(sheet), characters.chars().count());
        if !(1..=frames.len()).contains(&count) {
            return Err(Error::Invalid(format!(
                "cannot make a font of {count} characters from a sheet of {} frames",
                frames.len()
            )));
        }
        let font = BitmapFont::from_cells(
            characters.chars().zip(frames.iter().copied()),
            self.art.textures.size(frames[0]),
        );
        Ok(self.art.typesetter.get().fonts.add(FontFace::Bitmap(font)))
    }

    /// The size of a text's box: its longest line by the height of all its lines. It is zero for a faulty
    /// text, and the same on every machine.
    pub fn measure_text(&self, text: &Text) -> Vec2 {
        self.art
            .typesetter
            .layout(text)
            .map_or(Vec2::ZERO, |typeset| typeset.layout.size * typeset.unit)
    }

    /// The object's text.
    pub fn text(&self, id: ObjectId) -> Option<Text> {
        self.world.text(id)
    }

    /// Gives the object a text, in place of any text or sprite that it has. It moves, turns, sorts and is
    /// culled as a sprite is.
    pub fn set_text(&mut self, id: ObjectId, text: impl Into<Text>) {
        let text = text.into();
        match self.art.typesetter.get().typeset(&text) {
            Ok(typeset) => self.world.set_text(id, text, typeset),
            Err(fault) => self.world.warn_rejected(id, format_args!("a text: {fault}")),
        }
    }

    /// Changes the object's text, if it has one: `game.edit_text(id, |t| t.string = score.to_string())`.
    pub fn edit_text(&mut self, id: ObjectId, edit: impl FnOnce(&mut Text)) {
        if let Some(mut text) = self.text(id) {
            edit(&mut text);
            self.set_text(id, text);
        }
    }
}
