//! From a text's layout to instances.

use super::order::SortKey;
use super::shots::{Heap, Shot};
use super::{Art, Instance};
use crate::base::math::{Color, Quad, Rect, Vec2, ivec2, snapped, vec2};
use crate::draw::Style;
use crate::text::{Look, Typeset};

/// Up to this many pixels to the em, upright text is drawn at a whole size and on the target's own
/// pixels. Other text is drawn at the next of [`SIZES_PER_OCTAVE`] sizes, and scaled.
const LARGEST_FITTED: f32 = 64.0;
const SIZES_PER_OCTAVE: f32 = 4.0;
const LARGEST: f32 = 1024.0;

/// A text, and where it is drawn.
pub(super) struct Lettering<'a> {
    pub(super) typeset: &'a Typeset,
    /// Its position, and where one pixel along each of its own axes leads.
    pub(super) axes: Quad,
    pub(super) color: Color,
    pub(super) style: Style,
    pub(super) key: SortKey,
}

impl Lettering<'_> {
    pub(super) fn draw(&self, shot: &Shot, art: &mut Art, heap: &mut Heap) {
        let Typeset { corner, shadow, outline, shadow_offset, .. } = *self.typeset;
        let ink = self.typeset.ink_bounds();
        if self.color.a == 0
            || !self.axes.part(ink.min, ink.size()).bounds().touches(shot.view.seen)
        {
            return;
        }
        let mut behind = |way: Vec2, color: Color| {
            if color.a > 0 {
                let a = (u16::from(color.a) * u16::from(self.color.a) / 255) as u8;
                self.pass(
                    corner + way * shadow_offset,
                    Color { a, ..color },
                    true,
                    shot,
                    art,
                    heap,
                );
            }
        };
        behind(Vec2::ONE, shadow);
        for n in [0, 1, 2, 3, 5, 6, 7, 8] {
            behind(ivec2(n % 3 - 1, n / 3 - 1).as_vec2(), outline);
        }
        self.pass(corner, self.color, false, shot, art, heap);
    }

    fn pass(
        &self,
        corner: Vec2,
        color: Color,
        is_shadow: bool,
        shot: &Shot,
        art: &mut Art,
        heap: &mut Heap,
    ) {
        let (Typeset { layout, unit, em, .. }, view) = (self.typeset, &shot.view);
        let page = self.axes.part(corner, Vec2::splat(*unit));
        let pixels = page.x.length().max(page.y.length()) * view.scale;
        let upright = view.camera.rotation == 0.0
            && page.x.y == 0.0
            && page.x.x > 0.0
            && page.x.x == page.y.y;
        let fitted = upright && (4.0..=LARGEST_FITTED).contains(&pixels);
        let size = match fitted {
            true => pixels.round(),
            false => {
                libm::exp2f((libm::log2f(pixels) * SIZES_PER_OCTAVE).ceil() / SIZES_PER_OCTAVE)
                    .clamp(4.0, LARGEST)
                    .round()
            }
        };
        let to_pixels =
            |point: Vec2| (point - view.camera.center) * view.scale + view.area.center();
        let first_pixel = snapped(to_pixels(page.origin));
        // No glyph is drawn only to be culled, in any mode, since that would decide where others lie in the atlas.
        let near: Rect =
            view.seen.expanded(3.0 * em * self.axes.x.length().max(self.axes.y.length()));
        let system = &mut art.typesetter.get().fonts.system;
        for glyph in layout.glyphs.iter().filter(|glyph| near.contains(page.point_at(glyph.at))) {
            let instance = match glyph.look {
                Look::Picture(texture, frame) => art.textures.region(texture).map(|region| {
                    Instance::of_frame(
                        region,
                        frame,
                        page.part(glyph.at, vec2(frame[2].into(), frame[3].into())),
                        color,
                        self.style,
                    )
                }),
                Look::Outline(face, id) => {
                    let at = glyph.at * pixels;
                    let quarters = (at.x * 4.0).round();
                    let picture = art.glyphs.get(
                        system,
                        &mut art.textures,
                        (face, id),
                        size as u16,
                        fitted.then(|| quarters.rem_euclid(4.0) as u8),
                    );
                    picture.map(|picture| {
                        let [width, height] = picture.region.size;
                        let texels = vec2(width.into(), height.into());
                        let quad = if fitted && picture.size == size {
                            let pixel = first_pixel
                                + vec2((quarters / 4.0).floor(), at.y.round())
                                + picture.corner;
                            Quad::upright(
                                (pixel - view.area.center()) / view.scale + view.camera.center,
                                texels / view.scale,
                            )
                        } else {
                            page.part(
                                glyph.at + picture.corner / picture.size,
                                texels / picture.size,
                            )
                        };
                        let tint = if picture.colored && !is_shadow {
                            Color { a: color.a, ..Color::WHITE }
                        } else {
                            color
                        };
                        Instance::of_frame(
                            &picture.region,
                            [0, 0, width, height],
                            quad,
                            tint,
                            self.style | Style::LINEAR,
                        )
                    })
                }
            };
            instance.into_iter().for_each(|instance| heap.add(shot, self.key, instance));
        }
    }
}
