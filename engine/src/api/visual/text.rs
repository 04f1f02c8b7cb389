//! Objects that show a text.

use crate::api::GameManager;
use crate::base::math::Vec2;
use crate::draw::Text;
use crate::world::ObjectId;

/// Text.
impl GameManager {
    /// The size of a text's box: its longest line by the height of all its lines. It is zero for an invalid
    /// text, and the same on every machine.
    pub fn measure_text(&self, text: &Text) -> Vec2 {
        self.assets
            .render
            .typesetter
            .layout(text)
            .map_or(Vec2::ZERO, |typeset| typeset.layout.size * typeset.unit)
    }

    /// The object's text.
    pub fn text(&self, id: ObjectId) -> Option<Text> {
        self.sim.scene.world.text(id)
    }

    /// Gives the object a text, in place of any text or sprite that it has. It moves, turns, sorts and is
    /// culled as a sprite is.
    ///
    /// # Performance
    ///
    /// Setting the text that it already has does nothing. A text that does not wrap, and whose own font has all its characters,
    /// is not shaped until it comes into view.
    pub fn set_text(&mut self, id: ObjectId, text: impl Into<Text>) {
        let text = text.into();
        let typesetter = self.assets.render.typesetter.get_with(text.make_fonts);
        self.sim.scene.world.set_text(id, text, typesetter);
    }

    /// Changes the object's text, if it has one: `game.edit_text(id, |t| t.string = score.to_string())`.
    pub fn edit_text(&mut self, id: ObjectId, edit: impl FnOnce(&mut Text)) {
        if let Some(mut text) = self.text(id) {
            edit(&mut text);
            self.set_text(id, text);
        }
    }
}
