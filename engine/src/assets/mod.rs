//! From files to decoded data and handles.

mod atlas;
mod bitmap_font;
#[cfg(feature = "audio")]
mod decoder;
mod fonts;
mod image;
mod sheets;
mod sounds;
mod source;
mod textures;

pub use self::image::Image;
pub(crate) use self::image::check_size;
pub(crate) use atlas::{Home, PAGE_SIDE, Region};
pub(crate) use bitmap_font::BitmapFont;
#[cfg(feature = "audio")]
pub(crate) use decoder::Samples;
pub use fonts::Font;
pub(crate) use fonts::{Face, Fonts, Outlines};
pub(crate) use sheets::Sheets;
pub use sheets::{Animation, Clip, Grid, Sheet};
pub use sounds::Sound;
pub(crate) use sounds::Sounds;
pub use source::AssetSource;
pub use textures::Texture;
pub(crate) use textures::{MAX_SIDE, Textures, Upload};
