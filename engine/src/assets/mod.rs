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
pub(crate) use atlas::{AtlasRegion, MAX_STANDALONE_TEXTURES, PAGE_SIDE, TextureLocation};
pub(crate) use bitmap_font::BitmapFont;
pub use clips::{Animation, Clip};
pub(crate) use clips::{ClipData, MAX_FRAMES};
pub(crate) use cut::PackedRect;
#[cfg(feature = "audio")]
pub(crate) use decoder::Samples;
pub use fonts::Font;
pub(crate) use fonts::{FontFace, Fonts, OutlineFont};
pub use grid::Grid;
pub(crate) use handles::{HandleKind, UntypedHandle, storable_handle};
pub(crate) use import::{ImageFile, ImageSource, ImportedContent, ImportedFile};
pub(crate) use maps::{
    LayerContent, LayerData, MapData, MapFile, MapObjectData, MapVisual, TileData, TilesetData,
};
pub use maps::{MapInfo, ObjectRef, Properties, Shape, TextBox, Value};
pub use materials::Material;
pub(crate) use materials::{MaterialData, Materials};
pub(crate) use sheet_info::SheetFile;
pub use sheet_info::{FrameInfo, SheetInfo, Slice, SliceKey};
pub use sheets::Sheet;
pub(crate) use sheets::Sheets;
pub use sounds::Sound;
pub(crate) use sounds::{SoundData, Sounds};
pub use textures::Texture;
pub(crate) use textures::{MAX_TEXTURE_SIDE, TextureData, TextureUpload, Textures};
pub(crate) use tiles::{
    CHUNK_SIDE, MAX_CELL, MAX_TILES, StackedTile, TileChunk, TileGrid, chunk_of,
};
pub use tiles::{Stagger, Tile, Tiling};
