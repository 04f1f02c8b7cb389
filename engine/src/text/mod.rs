//! Text layout: from a string and a font to the places of its glyphs.

mod bitmap;
mod layout;
mod numbers;
mod shaped;
mod typesetter;

pub(crate) use layout::{GlyphSource, TypesetText};
pub(crate) use typesetter::Typesetter;
