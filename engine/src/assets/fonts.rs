//! Font handles, and the faces behind them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cosmic_text::FontSystem;
use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source, Stretch, Style, Weight};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::raw::tables::cmap::CmapSubtable;
use cosmic_text::skrifa::{FontRef, MetadataProvider};
use rustc_hash::FxHashMap;

use super::{BitmapFont, Texture};
use crate::base::error::{Error, FileError, Result};
use crate::base::math::UVec2;
use crate::platform::{AssetSource, resolve_relative};

/// A handle to a font. It belongs to the game that loaded it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Font(u32);

super::storable_handle!(Font);

impl Font {
    /// DejaVu Sans, which every game has. It covers Latin, Greek, Cyrillic, Hebrew and Arabic.
    pub const DEFAULT: Self = Self(0);
    /// The same in bold.
    pub const BOLD: Self = Self(1);
}

pub(crate) enum FontFace {
    Outline(OutlineFont),
    Bitmap(BitmapFont),
}

/// A face that the shaper holds.
pub(crate) struct OutlineFont {
    /// No other face has it, so that asking for it gets this one.
    pub(crate) family: String,
    /// How far the baseline lies below the middle of a line, in ems.
    pub(crate) baseline: f32,
}

/// The system's fonts are never used, so text measures the same on every machine.
pub(crate) struct Fonts {
    pub(crate) system: FontSystem,
    pub(crate) faces: Vec<FontFace>,
    by_path: FxHashMap<PathBuf, Font>,
}

impl Fonts {
    pub(crate) fn new() -> Self {
        let system = FontSystem::new_with_locale_and_db("en-US".into(), Database::new());
        let mut fonts = Self { system, faces: Vec::new(), by_path: FxHashMap::default() };
        for bytes in [
            dejavu::sans::regular(),
            dejavu::sans::bold(),
            epaint_default_fonts::NOTO_EMOJI_REGULAR,
        ] {
            let face = fonts.add_outline_font(bytes);
            fonts.faces.extend(face.map(FontFace::Outline));
        }
        fonts
    }

    pub(crate) fn load(
        &mut self,
        source: &AssetSource,
        path: &Path,
        mut load_page: impl FnMut(PathBuf) -> Result<(Texture, UVec2)>,
    ) -> Result<Font> {
        if let Some(&font) = self.by_path.get(path) {
            return Ok(font);
        }
        let bytes = source.read(path)?;
        let described = path.extension().is_some_and(|extension| {
            ["fnt", "xml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        let face = match described {
            _ if bytes.is_empty() => Err("the file is empty".into()),
            true => BitmapFont::parse(&bytes, |page| load_page(resolve_relative(path, page)))
                .map(FontFace::Bitmap),
            false => self.add_outline_font(bytes).map(FontFace::Outline),
        };
        let font = self.add(face.map_err(|cause| Error::load(path, cause))?);
        self.by_path.insert(path.to_owned(), font);
        Ok(font)
    }

    pub(crate) fn add(&mut self, face: FontFace) -> Font {
        self.faces.push(face);
        Font(self.faces.len() as u32 - 1)
    }

    pub(crate) fn path(&self, font: Font) -> Option<&PathBuf> {
        self.by_path.iter().find(|(_, own)| **own == font).map(|(path, _)| path)
    }

    pub(crate) fn index(font: Font) -> usize {
        font.0 as usize
    }

    /// Every face is entered as a regular one of its own family. The shaper then falls back on the
    /// others in the order in which they came. The error is the cause alone.
    fn add_outline_font(
        &mut self,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<OutlineFont, FileError> {
        validate(bytes.as_ref())?;
        let family = self.faces.len().to_string();
        let id = self.system.db_mut().push_face_info(FaceInfo {
            id: ID::dummy(),
            source: Source::Binary(Arc::new(bytes)),
            index: 0,
            families: vec![(family.clone(), Language::English_UnitedStates)],
            post_script_name: String::new(),
            style: Style::Normal,
            weight: Weight::NORMAL,
            stretch: Stretch::Normal,
            monospaced: false,
        });
        let Some(font) = self.system.get_font(id, Weight::NORMAL) else {
            self.system.db_mut().remove_face(id);
            return Err("the file is damaged".into());
        };
        let metrics = font.metrics();
        Ok(OutlineFont {
            family,
            baseline: (metrics.ascent + metrics.descent) / 2.0 / f32::from(metrics.units_per_em),
        })
    }
}

/// The shaper reads tables only as it needs them, and would draw nothing for a broken one.
fn validate(bytes: &[u8]) -> Result<(), FileError> {
    let font = FontRef::from_index(bytes, 0).map_err(
        |_| "it is not a TrueType or OpenType font; a bitmap font's name must end in .fnt",
    )?;
    let damaged =
        |what: &dyn std::fmt::Display| format!("the file is damaged or cut short ({what})");
    for record in font.table_directory.table_records() {
        if u64::from(record.offset()) + u64::from(record.length()) > bytes.len() as u64 {
            return Err(
                damaged(&format_args!("its {} table runs past its end", record.tag())).into()
            );
        }
    }
    let head = font.hmtx().and(font.head()).map_err(|cause| damaged(&cause))?;
    if !(16..=16_384).contains(&head.units_per_em()) {
        return Err(damaged(&"its em has no sensible size").into());
    }
    // The shaper panics on a glyph whose number takes more than 16 bits.
    let map = font.cmap().map_err(|cause| damaged(&cause))?;
    let last =
        |first: u32, codes: [u32; 2]| first.saturating_add(codes[1].saturating_sub(codes[0]));
    for table in map
        .encoding_records()
        .iter()
        .take(64)
        .filter_map(|record| record.subtable(map.offset_data()).ok())
    {
        let highest = match table {
            CmapSubtable::Format12(table) => table
                .groups()
                .iter()
                .map(|group| {
                    last(group.start_glyph_id(), [group.start_char_code(), group.end_char_code()])
                })
                .max(),
            CmapSubtable::Format13(table) => {
                table.groups().iter().map(|group| group.glyph_id()).max()
            }
            _ => None,
        };
        if highest > Some(u16::MAX.into()) {
            return Err(damaged(&"it maps characters to glyphs that it cannot have").into());
        }
    }
    match font.charmap().has_map() {
        true => Ok(()),
        false => Err(damaged(&"it maps no Unicode characters").into()),
    }
}
