//! Text layout: from a string and a font to the places of its glyphs.

mod bitmap_font;
mod cache;
mod layout;
mod numbers;
mod outline_font;
mod typesetter;

pub(crate) use layout::{GlyphSource, TypesetText};
pub(crate) use typesetter::Typesetter;
