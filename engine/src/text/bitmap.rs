//! Laying out text in a bitmap font, from left to right.

use super::layout::{Glyph, Lines, Look};
use crate::assets::BitmapFont;
use crate::base::math::Vec2;

/// Adds the lines of a paragraph that has no control characters but tabs.
pub(super) fn lay_out(font: &BitmapFont, paragraph: &str, wrap: Option<f32>, lines: &mut Lines) {
    let (limit, mut pen, mut start) = (wrap.unwrap_or(f32::INFINITY), Pen::default(), 0);
    for (end, _) in unicode_linebreak::linebreaks(paragraph) {
        let word = &paragraph[std::mem::replace(&mut start, end)..end];
        let mut trial = pen;
        word.chars().for_each(|letter| _ = trial.advance(font, letter));
        if trial.inked > limit && pen.inked > 0.0 {
            lines.end_line(std::mem::take(&mut pen).inked);
        }
        for letter in word.chars() {
            // A word that is wider than a whole line breaks wherever it must.
            let mut trial = pen;
            trial.advance(font, letter);
            if trial.inked > limit && pen.inked > 0.0 && !letter.is_whitespace() {
                lines.end_line(std::mem::take(&mut pen).inked);
            }
            lines.glyphs.extend(pen.advance(font, letter));
        }
    }
    lines.end_line(pen.x.min(limit).max(pen.inked));
}

#[derive(Clone, Copy, Default)]
struct Pen {
    x: f32,
    /// The width without the spaces at its end.
    inked: f32,
    last: char,
}

impl Pen {
    fn advance(&mut self, font: &BitmapFont, letter: char) -> Option<Glyph> {
        let stamp = font.stamp(letter);
        self.x += font.kerning([std::mem::replace(&mut self.last, letter), letter]);
        let at = Vec2::X * self.x + stamp.offset;
        self.x += stamp.advance * if letter == '\t' { 4.0 } else { 1.0 };
        if !letter.is_whitespace() {
            self.inked = self.x;
        }
        (stamp.frame[2].min(stamp.frame[3]) > 0)
            .then_some(Glyph { at, look: Look::Picture(stamp.texture, stamp.frame) })
    }
}
