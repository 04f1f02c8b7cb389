//! Laying out numbers without the shaper.
//!
//! Scores and damage change too often for a cache of strings to help, but they have few characters.
//! So the shaper is asked once about each two that follow each other, and its answers are chained.
//! A frame of 1,000 changing numbers takes over five times as long without this.

use super::layout::{Glyph, LineBuffer, TextLayout};

const CHARACTERS: &[u8] = b"0123456789+-.,%!";

/// A character alone, or the second of two.
#[derive(Clone, Copy)]
struct NumberGlyph {
    glyph: Glyph,
    /// The width up to its end.
    width: f32,
}

/// What the shaper made of one font's characters. `None` where it did more than move them.
pub(super) struct NumberGlyphs {
    glyphs: [Option<NumberGlyph>; CHARACTERS.len()],
    kerning: [[Option<f32>; CHARACTERS.len()]; CHARACTERS.len()],
}

impl NumberGlyphs {
    pub(super) fn can_lay_out(string: &str) -> bool {
        !string.is_empty() && string.bytes().all(|byte| CHARACTERS.contains(&byte))
    }

    pub(super) fn measure(mut shape: impl FnMut(&str) -> TextLayout) -> Self {
        let mut shape = |indices: &[usize]| {
            shape(&indices.iter().map(|&i| char::from(CHARACTERS[i])).collect::<String>())
        };
        let alone = std::array::from_fn(|i| {
            let layout = shape(&[i]);
            <[_; 1]>::try_from(layout.glyphs)
                .ok()
                .map(|[glyph]| NumberGlyph { glyph, width: layout.size.x })
        });
        let mut kerning = |i: usize, j: usize| {
            let (first, second, both): (NumberGlyph, NumberGlyph, _) =
                (alone[i]?, alone[j]?, shape(&[i, j]));
            let same = both
                .glyphs
                .iter()
                .map(|glyph| glyph.source)
                .eq([first.glyph.source, second.glyph.source]);
            same.then_some(both.size.x - first.width - second.width)
        };
        Self {
            glyphs: alone,
            kerning: std::array::from_fn(|i| std::array::from_fn(|j| kerning(i, j))),
        }
    }

    /// Adds the line, or nothing and `None` if it takes the shaper after all.
    pub(super) fn lay_out(&self, string: &str, lines: &mut LineBuffer) -> Option<()> {
        let (mut pen, mut last) = (0.0, None::<usize>);
        let chained = string.bytes().try_for_each(|byte| {
            let index = CHARACTERS.iter().position(|&known| known == byte)?;
            let NumberGlyph { mut glyph, width } = self.glyphs[index]?;
            pen += last.replace(index).map_or(Some(0.0), |last| self.kerning[last][index])?;
            glyph.position.x += pen;
            pen += width;
            lines.glyphs.push(glyph);
            Some(())
        });
        match chained {
            Some(()) => lines.end_line(pen),
            None => lines.glyphs.clear(),
        }
        chained
    }
}
