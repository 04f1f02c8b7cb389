//! Font handles, and the faces behind them.

mod bitmap;

use std::sync::Arc;

use cosmic_text::FontSystem;
use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source, Stretch, Style, Weight};
use cosmic_text::skrifa::instance::{LocationRef, Size};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::raw::tables::cmap::CmapSubtable;
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::base::error::{FileError, Result};
pub(crate) use bitmap::BitmapFont;

/// A handle to a font. It belongs to the game that loaded it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Font(u32);

super::storable_handle!(Font);

impl Font {
    /// DejaVu Sans, which every game has. It covers Latin, Greek, Cyrillic, Hebrew and Arabic.
    pub const DEFAULT: Self = Self(0);
    /// DejaVu Sans Bold, which every game also has.
    pub const BOLD: Self = Self(1);
}

pub(crate) enum FontFace {
    Outline(OutlineFont),
    Bitmap(BitmapFont),
}

/// A TrueType or OpenType face. The shaper holds its data.
pub(crate) struct OutlineFont {
    /// A family name that no other face has, so that the shaper picks exactly this one.
    pub(crate) family: String,
    /// How far the baseline lies below the middle of a line, in ems.
    pub(crate) baseline: f32,
    id: ID,
}

/// The table of fonts, indexed by handle. The system's fonts are never used, so text measures the same
/// on every machine.
pub(crate) struct Fonts {
    pub(crate) system: FontSystem,
    pub(crate) faces: Vec<FontFace>,
}

impl Fonts {
    pub(crate) fn new() -> Self {
        let system = FontSystem::new_with_locale_and_db("en-US".into(), Database::new());
        let mut fonts = Self { system, faces: Vec::new() };
        for bytes in [
            dejavu::sans::regular(),
            dejavu::sans::bold(),
            epaint_default_fonts::NOTO_EMOJI_REGULAR,
        ] {
            fonts.add_outline_font(bytes).expect("the built-in fonts are valid");
        }
        fonts
    }

    pub(crate) fn add(&mut self, face: FontFace) -> Font {
        self.faces.push(face);
        Font(self.faces.len() as u32 - 1)
    }

    pub(crate) fn index(font: Font) -> usize {
        font.0 as usize
    }

    /// How wide a character is by itself, in ems, if this is an outline font that has it.
    pub(crate) fn advance(&self, font: Font, character: char) -> Option<f32> {
        let FontFace::Outline(face) = self.faces.get(Self::index(font))? else { return None };
        self.system.db().with_face_data(face.id, |bytes, index| {
            let font = FontRef::from_index(bytes, index).ok()?;
            let glyph = font.charmap().map(character).filter(|&glyph| glyph != GlyphId::NOTDEF)?;
            let units = font
                .glyph_metrics(Size::unscaled(), LocationRef::default())
                .advance_width(glyph)?;
            Some(units / f32::from(font.head().ok()?.units_per_em()))
        })?
    }

    /// Each face is registered as the regular face of a family of its own. For a missing glyph, the
    /// shaper then falls back on the others in the order in which they were added.
    pub(super) fn add_outline_font(
        &mut self,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Font, FileError> {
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
            return Err(FileError::damaged("the file is damaged"));
        };
        let metrics = font.metrics();
        let baseline = (metrics.ascent + metrics.descent) / 2.0 / f32::from(metrics.units_per_em);
        Ok(self.add(FontFace::Outline(OutlineFont { family, baseline, id })))
    }
}

/// Checks a font up front. The shaper reads tables lazily, and would silently draw nothing for a broken
/// one.
fn validate(bytes: &[u8]) -> Result<(), FileError> {
    let font = FontRef::from_index(bytes, 0).map_err(|_| {
        FileError::unsupported(
            "it is not a TrueType or OpenType font; a bitmap font's name must end in .fnt",
        )
    })?;
    let damaged = |what: &dyn std::fmt::Display| {
        FileError::damaged(format!("the file is damaged or cut short ({what})"))
    };
    for record in font.table_directory.table_records() {
        if u64::from(record.offset()) + u64::from(record.length()) > bytes.len() as u64 {
            return Err(damaged(&format_args!("its {} table runs past its end", record.tag())));
        }
    }
    let head = font.hmtx().and(font.head()).map_err(|cause| damaged(&cause))?;
    if !(16..=16_384).contains(&head.units_per_em()) {
        return Err(damaged(&"its em has no sensible size"));
    }
    // The shaper panics on a glyph whose number takes more than 16 bits.
    let cmap = font.cmap().map_err(|cause| damaged(&cause))?;
    let last_glyph =
        |first: u32, codes: [u32; 2]| first.saturating_add(codes[1].saturating_sub(codes[0]));
    for table in cmap
        .encoding_records()
        .iter()
        .take(64)
        .filter_map(|record| record.subtable(cmap.offset_data()).ok())
    {
        let highest = match table {
            CmapSubtable::Format12(table) => table
                .groups()
                .iter()
                .map(|group| {
                    last_glyph(
                        group.start_glyph_id(),
                        [group.start_char_code(), group.end_char_code()],
                    )
                })
                .max(),
            CmapSubtable::Format13(table) => {
                table.groups().iter().map(|group| group.glyph_id()).max()
            }
            _ => None,
        };
        if highest > Some(u16::MAX.into()) {
            return Err(damaged(&"it maps characters to glyphs that it cannot have"));
        }
    }
    match font.charmap().has_map() {
        true => Ok(()),
        false => Err(damaged(&"it maps no Unicode characters")),
    }
}
