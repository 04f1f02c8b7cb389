//! Laying out text in an outline font, through cosmic-text.

use cosmic_text::{Attrs, AttrsList, Family, FontSystem, Hinting, ShapeLine, Shaping, Wrap};

use super::glyphs::{Glyph, GlyphSource, LineBuffer};
use crate::assets::OutlineFont;
use crate::base::math::vec2;

/// In ems.
pub(super) const LINE_HEIGHT: f32 = 1.25;
/// The size that the shaper works at. It is a power of two, so dividing by it loses nothing.
const SHAPING_SIZE: f32 = 64.0;
const TAB_WIDTH: u16 = 4;

/// Adds the lines of a paragraph that has no control characters but tabs.
pub(super) fn lay_out(
    system: &mut FontSystem,
    face: &OutlineFont,
    paragraph: &str,
    wrap: Option<f32>,
    lines: &mut LineBuffer,
) {
    let attributes = AttrsList::new(&Attrs::new().family(Family::Name(&face.family)));
    let shaped = ShapeLine::new(system, paragraph, &attributes, Shaping::Advanced, TAB_WIDTH);
    let (width, breaks) =
        wrap.map_or((None, Wrap::None), |ems| (Some(ems * SHAPING_SIZE), Wrap::WordOrGlyph));
    for line in shaped.layout(
        SHAPING_SIZE,
        width,
        breaks,
        Some(cosmic_text::Align::Left),
        None,
        Hinting::Disabled,
    ) {
        let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::MAX, f32::min);
        let inked = line.glyphs.iter().filter(|glyph| {
            paragraph.get(glyph.start..glyph.end).is_none_or(|cluster| !cluster.trim().is_empty())
        });
        lines.glyphs.extend(inked.map(|glyph| Glyph {
            position: vec2(
                (glyph.x - left) / SHAPING_SIZE + glyph.x_offset,
                baseline(face) + glyph.y / SHAPING_SIZE - glyph.y_offset,
            ),
            source: GlyphSource::Outline(glyph.font_id, glyph.glyph_id),
        }));
        lines.end_line(line.w / SHAPING_SIZE);
    }
}

fn baseline(face: &OutlineFont) -> f32 {
    LINE_HEIGHT / 2.0 + face.baseline
}
