//! Text layout: from a string and a font to the places of its glyphs.

mod bitmap_font;
mod cache;
mod layout;
mod numbers;
mod outline_font;
mod typesetter;

#[cfg(feature = "app")]
pub(crate) use layout::GlyphSource;
pub(crate) use layout::TypesetText;
pub(crate) use typesetter::Typesetter;
