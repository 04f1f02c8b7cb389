//! From a text to its layout, through a bounded cache.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layout::{LineBuffer, TextLayout, TypesetText};
use super::numbers::NumberGlyphs;
use super::shaped::LINE_HEIGHT;
use super::{bitmap, shaped};
use crate::assets::{Font, FontFace, Fonts};
use crate::base::error::InvalidValue;
use crate::base::math::{Vec2, is_in_range, vec2};
use crate::draw::{Align, Text};

const MAX_TEXT_BYTES: usize = 1 << 20;
/// The bytes of strings that each generation of the cache holds, counting [`ENTRY_BYTES`] more for each.
const GENERATION_BYTES: usize = 1 << 18;
const ENTRY_BYTES: usize = 16;
/// A share of a wrapping width by which a line may exceed it, so that a text fits its own measure.
const WRAP_TOLERANCE: f32 = 1e-5;

/// All but the string that decides a layout. The numbers are in the layout's units, as bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LayoutKey {
    font: Font,
    align: Align,
    wrap: Option<u32>,
    line_spacing: u32,
}

type LayoutCache = FxHashMap<LayoutKey, FxHashMap<Box<str>, Arc<TextLayout>>>;

pub(crate) struct Typesetter {
    pub(crate) fonts: Fonts,
    /// When the recent layouts fill their share they become the older ones, and those are dropped.
    recent: LayoutCache,
    older: LayoutCache,
    recent_bytes: usize,
    numbers: FxHashMap<Font, NumberGlyphs>,
    lines: LineBuffer,
}

impl Typesetter {
    pub(crate) fn new() -> Self {
        let (recent, older, recent_bytes, numbers, lines) = Default::default();
        Self { fonts: Fonts::new(), recent, older, recent_bytes, numbers, lines }
    }

    /// Forgets every layout, since a new font may have glyphs that they lacked.
    pub(crate) fn clear_cache(&mut self) {
        (self.recent, self.older, self.recent_bytes, self.numbers) = Default::default();
    }

    /// The error says what is wrong with the text.
    pub(crate) fn typeset(&mut self, text: &Text) -> Result<TypesetText, InvalidValue> {
        let face = self
            .fonts
            .faces
            .get(Fonts::index(text.font))
            .ok_or(InvalidValue("its font belongs to another game"))?;
        let line = if let FontFace::Bitmap(font) = face { Some(font.line_height) } else { None };
        let (em, pivot) = (
            text.size.or(line).unwrap_or(16.0),
            text.pivot.unwrap_or(vec2(text.align.fraction(), 0.0)),
        );
        if text.string.len() > MAX_TEXT_BYTES {
            return Err(InvalidValue("it is longer than 1 MiB"));
        }
        if !(1e-3..=1e6).contains(&em) || !(0.0..=1e3).contains(&text.line_spacing) {
            return Err(InvalidValue(
                "its size must be from 0.001 to 1e6, and its line spacing from 0 to 1,000",
            ));
        }
        if !(pivot.abs().cmple(Vec2::splat(1e3)).all()
            && is_in_range(text.depth)
            && text.wrap.is_none_or(|width| width >= 0.0))
        {
            return Err(InvalidValue(
                "its pivot is beyond ±1,000, its depth is not finite, or its wrapping width is negative",
            ));
        }
        let unit = em / line.unwrap_or(1.0);
        let wrap = text
            .wrap
            .filter(|&width| is_in_range(width))
            .map(|width| (width / unit * (1.0 + WRAP_TOLERANCE)).to_bits());
        let layout = self.cached_layout(
            &text.string,
            LayoutKey {
                font: text.font,
                align: text.align,
                wrap,
                line_spacing: text.line_spacing.to_bits(),
            },
        );
        // A bitmap font stays on its own grid of pixels.
        let (corner, shadow_offset) = match line {
            Some(_) => (-(pivot * layout.size).floor() * unit, unit),
            None => (-pivot * layout.size * unit, em / 14.0),
        };
        Ok(TypesetText {
            layout,
            unit,
            em,
            corner,
            shadow_offset,
            shadow: text.shadow,
            outline: text.outline,
        })
    }

    fn cached_layout(&mut self, string: &str, form: LayoutKey) -> Arc<TextLayout> {
        if let Some(layout) = self.lay_out_number(string, form) {
            return Arc::new(layout);
        }
        if let Some(layout) = self.recent.get(&form).and_then(|strings| strings.get(string)) {
            return Arc::clone(layout);
        }
        let kept = self.older.get_mut(&form).and_then(|strings| strings.remove(string));
        let layout = kept
            .unwrap_or_else(|| Arc::new(lay_out(&mut self.fonts, string, form, &mut self.lines)));
        if self.recent_bytes > GENERATION_BYTES {
            (self.older, self.recent_bytes) = (std::mem::take(&mut self.recent), 0);
        }
        // A few very long texts on one screen must not push each other out.
        self.recent_bytes += string.len().min(GENERATION_BYTES / 8) + ENTRY_BYTES;
        self.recent.entry(form).or_default().insert(string.into(), Arc::clone(&layout));
        layout
    }

    fn lay_out_number(&mut self, string: &str, form: LayoutKey) -> Option<TextLayout> {
        if form.wrap.is_some() || !NumberGlyphs::can_lay_out(string) {
            return None;
        }
        let (fonts, lines) = (&mut self.fonts, &mut self.lines);
        if let FontFace::Bitmap(_) = fonts.faces[Fonts::index(form.font)] {
            return Some(lay_out(fonts, string, form, lines));
        }
        let numbers = self
            .numbers
            .entry(form.font)
            .or_insert_with(|| NumberGlyphs::measure(|string| lay_out(fonts, string, form, lines)));
        numbers.lay_out(string, lines)?;
        Some(lines.take_layout(LINE_HEIGHT, 0.0, |_| 0.0))
    }
}

fn lay_out(fonts: &mut Fonts, string: &str, form: LayoutKey, lines: &mut LineBuffer) -> TextLayout {
    puffin::profile_scope!("lay out text");
    let (wrap, spacing, share) =
        (form.wrap.map(f32::from_bits), f32::from_bits(form.line_spacing), form.align.fraction());
    match &fonts.faces[Fonts::index(form.font)] {
        FontFace::Outline(face) => {
            paragraphs(string).for_each(|paragraph| {
                shaped::lay_out(&mut fonts.system, face, &paragraph, wrap, lines)
            });
            lines.take_layout(LINE_HEIGHT, LINE_HEIGHT * spacing, |spare| spare * share)
        }
        FontFace::Bitmap(font) => {
            paragraphs(string).for_each(|paragraph| bitmap::lay_out(font, &paragraph, wrap, lines));
            lines.take_layout(font.line_height, (font.line_height * spacing).round(), |spare| {
                (spare * share).floor()
            })
        }
    }
}

/// The shaper panics on some of Unicode's paragraph separators, so none of them reaches it.
fn paragraphs(string: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let unseen = |letter: char| letter.is_control() && letter != '\t';
    string.split(['\n', '\u{85}', '\u{2028}', '\u{2029}']).map(move |paragraph| {
        match paragraph.contains(unseen) {
            true => paragraph.replace(unseen, "").into(),
            false => paragraph.into(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_lies_as_the_shaper_would_put_it() {
        let mut setter = Typesetter::new();
        for font in [Font::DEFAULT, Font::BOLD] {
            let form =
                LayoutKey { font, align: Align::Left, wrap: None, line_spacing: 1_f32.to_bits() };
            for string in ["7", "-1,111.47", "+100%", "9-0-7!!", "1234567890"] {
                let quick = setter.lay_out_number(string, form).unwrap();
                let shaped = lay_out(&mut setter.fonts, string, form, &mut LineBuffer::default());
                assert!(
                    quick.size.abs_diff_eq(shaped.size, 1e-4)
                        && quick.glyphs.len() == shaped.glyphs.len(),
                    "{string}"
                );
                for (a, b) in quick.glyphs.iter().zip(&shaped.glyphs) {
                    assert!(
                        a.source == b.source && a.position.abs_diff_eq(b.position, 1e-4),
                        "{string}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_cache_keeps_what_is_in_use_and_no_more_than_its_share_of_the_rest() {
        let mut setter = Typesetter::new();
        let title = setter.typeset(&"Title".into()).unwrap().layout;
        for i in 0..30_000 {
            setter.typeset(&format!("x{i}").into()).unwrap();
            assert!(Arc::ptr_eq(&title, &setter.typeset(&"Title".into()).unwrap().layout));
        }
        let kept: usize = setter
            .recent
            .values()
            .chain(setter.older.values())
            .flat_map(|strings| strings.keys())
            .map(|string| string.len() + ENTRY_BYTES)
            .sum();
        assert!(kept <= 2 * GENERATION_BYTES + 100, "{kept}");
    }
}
