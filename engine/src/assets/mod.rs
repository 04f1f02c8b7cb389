//! From files to decoded data and handles.

mod atlas;
mod image;
mod source;
mod textures;

pub use self::image::Image;
pub(crate) use self::image::check_size;
pub(crate) use atlas::{Home, PAGE_SIDE, Region};
pub use source::AssetSource;
pub use textures::Texture;
pub(crate) use textures::{MAX_SIDE, Textures, Upload};
