//! The assets that drawing needs. They are moved to the prepare thread and back together.

use std::sync::{Mutex, PoisonError};

#[cfg(feature = "app")]
use super::glyph_cache::GlyphCache;
use crate::assets::{Materials, Sheets, Textures};
use crate::base::error::InvalidValue;
use crate::draw::Text;
use crate::text::{TypesetText, Typesetter};

/// The default allocates nothing, so it is a cheap placeholder while the prepare thread has the real
/// one.
#[derive(Default)]
pub(crate) struct RenderAssets {
    pub(crate) textures: Textures,
    pub(crate) sheets: Sheets,
    pub(crate) materials: Materials,
    #[cfg(feature = "app")]
    pub(crate) glyphs: GlyphCache,
    pub(crate) typesetter: LazyTypesetter,
}

impl RenderAssets {
    pub(crate) fn new(textures: Textures) -> Self {
        Self { textures, ..Self::default() }
    }
}

/// A typesetter that is created on first use. It is behind a mutex because measuring a text updates its
/// caches, and a game measures through `&self`.
#[derive(Default)]
pub(crate) struct LazyTypesetter(Mutex<Option<Box<Typesetter>>>);

impl LazyTypesetter {
    pub(crate) fn get(&mut self) -> &mut Typesetter {
        self.0
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert_with(|| Box::new(Typesetter::new()))
    }

    pub(crate) fn layout(&self, text: &Text) -> Result<TypesetText, InvalidValue> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert_with(|| Box::new(Typesetter::new()))
            .typeset(text)
    }
}
