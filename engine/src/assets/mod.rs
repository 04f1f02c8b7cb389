//! From files to decoded data and handles.

mod atlas;
mod bitmap_font;
mod clips;
mod cut;
#[cfg(feature = "audio")]
mod decoder;
mod fonts;
mod grid;
mod handles;
mod image;
mod import;
mod maps;
mod materials;
pub(crate) mod server;
mod sheet_info;
mod sheets;
mod sounds;
mod textures;
mod tiles;
#[cfg(feature = "app")]
mod wgsl;

pub use self::image::Image;
pub(crate) use self::image::check_size;
pub(crate) use atlas::{Home, MOST_ALONE, PAGE_SIDE, Region};
pub(crate) use bitmap_font::BitmapFont;
pub(crate) use clips::Reel;
pub use clips::{Animation, Clip};
pub(crate) use cut::Cut;
#[cfg(feature = "audio")]
pub(crate) use decoder::Samples;
pub use fonts::Font;
pub(crate) use fonts::{Face, Fonts, Outlines};
pub use grid::Grid;
pub(crate) use handles::{Handle, HandleKind, storable_handle};
pub(crate) use import::{Content, Document, ImageFile, Wanted};
pub(crate) use maps::{
    Filling, LayerData, Look, MapData, MapFile, ObjectData, TileData, TilesetData,
};
pub use maps::{MapInfo, ObjectRef, Properties, Shape, TextBox, Value};
pub use materials::Material;
pub(crate) use materials::{Materials, Program};
pub(crate) use sheet_info::SheetFile;
pub use sheet_info::{FrameInfo, SheetInfo, Slice, SliceKey};
pub use sheets::Sheet;
pub(crate) use sheets::Sheets;
pub use sounds::Sound;
pub(crate) use sounds::{Recording, Sounds};
pub use textures::Texture;
pub(crate) use textures::{MAX_SIDE, Picture, Textures, Upload};
pub(crate) use tiles::{CHUNK, Cells, Chunk, MOST_CELL, MOST_TILES, Piled, chunk_of};
pub use tiles::{Stagger, Tile, Tiling};
