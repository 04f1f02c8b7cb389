//! Loading and making fonts.

use std::path::Path;

use crate::api::GameManager;
use crate::assets::{BitmapFont, Font, FontFace, Sheet};
use crate::base::error::{Error, Result};

/// Fonts.
impl GameManager {
    /// Loads a TrueType or OpenType font, or a BMFont in its text or XML form, with its images. A BMFont's
    /// name must end in `.fnt` or `.xml`. The same path loads once.
    ///
    /// # Errors
    ///
    /// If the file or one of its images is missing or damaged.
    pub fn load_font(&mut self, path: impl AsRef<Path>) -> Result<Font> {
        self.assets.loader().load_font(path.as_ref())
    }

    /// Makes a bitmap font of a sheet, whose frames show `characters` in that order.
    ///
    /// # Errors
    ///
    /// If there are no characters, or more than frames.
    pub fn add_font(&mut self, sheet: Sheet, characters: &str) -> Result<Font> {
        let (frames, count) = (self.assets.render.sheets.frames(sheet), characters.chars().count());
        if !(1..=frames.len()).contains(&count) {
            return Err(Error::Invalid(format!(
                "cannot make a font of {count} characters from a sheet of {} frames",
                frames.len()
            )));
        }
        let font = BitmapFont::from_cells(
            characters.chars().zip(frames.iter().copied()),
            self.assets.render.textures.size(frames[0]),
        );
        Ok(self.assets.render.typesetter.get().fonts.add(FontFace::Bitmap(font)))
    }
}
