//! Objects that show a text. Each has a placeholder sprite, so it is culled and sorted like any
//! other.

use crate::draw::{CompactSprite, Text};
use crate::text::TypesetText;
use crate::world::{ObjectId, World};

#[derive(Clone)]
pub(crate) struct TextObject {
    text: Text,
    pub(crate) typeset: TypesetText,
}

impl World {
    #[inline]
    pub(crate) fn text_object(&self, slot: u32) -> Option<&TextObject> {
        self.texts.get(slot)
    }

    pub(crate) fn text(&self, id: ObjectId) -> Option<Text> {
        Some(self.text_object(self.slot_of(id)?)?.text.clone().color(self.sprite(id)?.tint))
    }

    pub(crate) fn set_text(&mut self, id: ObjectId, text: Text, typeset: TypesetText) {
        let Some(slot) = self.slot_of(id) else { return };
        self.set_sprite(id, Some(CompactSprite::from_text(&text, typeset.ink_bounds())));
        self.texts.insert(slot, TextObject { text, typeset }, &mut self.changes);
    }
}
