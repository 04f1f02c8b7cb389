//! Objects that show a text. A sprite stands for it, so it is culled and sorted as one.

use crate::draw::{CompactSprite, Text};
use crate::text::Typeset;
use crate::world::{ObjectId, World};

#[derive(Clone)]
pub(crate) struct Label {
    text: Text,
    pub(crate) typeset: Typeset,
}

impl World {
    #[inline]
    pub(crate) fn label(&self, slot: u32) -> Option<&Label> {
        self.labels.get(slot)
    }

    pub(crate) fn text(&self, id: ObjectId) -> Option<Text> {
        Some(self.label(self.slot_of(id)?)?.text.clone().color(self.sprite(id)?.tint))
    }

    pub(crate) fn set_text(&mut self, id: ObjectId, text: Text, typeset: Typeset) {
        let Some(slot) = self.slot_of(id) else { return };
        self.set_sprite(id, Some(CompactSprite::of_text(&text, typeset.ink_bounds())));
        self.labels.insert(slot, Label { text, typeset });
    }
}
