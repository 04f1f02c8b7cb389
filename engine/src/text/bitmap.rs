//! Laying out text in a bitmap font, from left to right.

use super::layout::{Glyph, GlyphSource, LineBuffer};
use crate::assets::BitmapFont;
use crate::base::math::Vec2;

/// Adds the lines of a paragraph that has no control characters but tabs.
pub(super) fn lay_out(
    font: &BitmapFont,
    paragraph: &str,
    wrap: Option<f32>,
    lines: &mut LineBuffer,
) {
    let (limit, mut pen, mut start) = (wrap.unwrap_or(f32::INFINITY), TextCursor::default(), 0);
    for (end, _) in unicode_linebreak::linebreaks(paragraph) {
        let word = &paragraph[std::mem::replace(&mut start, end)..end];
        let mut trial = pen;
        word.chars().for_each(|letter| _ = trial.advance(font, letter));
        if trial.ink_width > limit && pen.ink_width > 0.0 {
            lines.end_line(std::mem::take(&mut pen).ink_width);
        }
        for letter in word.chars() {
            // A word that is wider than a whole line breaks wherever it must.
            let mut trial = pen;
            trial.advance(font, letter);
            if trial.ink_width > limit && pen.ink_width > 0.0 && !letter.is_whitespace() {
                lines.end_line(std::mem::take(&mut pen).ink_width);
            }
            lines.glyphs.extend(pen.advance(font, letter));
        }
    }
    lines.end_line(pen.x.min(limit).max(pen.ink_width));
}

#[derive(Clone, Copy, Default)]
struct TextCursor {
    x: f32,
    /// The width without the spaces at its end.
    ink_width: f32,
    last: char,
}

impl TextCursor {
    fn advance(&mut self, font: &BitmapFont, letter: char) -> Option<Glyph> {
        let stamp = font.glyph(letter);
        self.x += font.kerning([std::mem::replace(&mut self.last, letter), letter]);
        let at = Vec2::X * self.x + stamp.offset;
        self.x += stamp.advance * if letter == '\t' { 4.0 } else { 1.0 };
        if !letter.is_whitespace() {
            self.ink_width = self.x;
        }
        (stamp.frame[2].min(stamp.frame[3]) > 0).then_some(Glyph {
            position: at,
            source: GlyphSource::Bitmap(stamp.texture, stamp.frame),
        })
    }
}
