//! From a text's layout to instances.

use super::order::SortKey;
use super::shots::{DrawList, RenderView};
use super::{Instance, RenderAssets};
use crate::base::math::{Color, Quad, Rect, Vec2, ivec2, snap_to_pixel, vec2};
use crate::draw::SpriteFlags;
use crate::text::{GlyphSource, TypesetText};

/// Up to this many pixels to the em, upright text is drawn at a whole size and on the target's own
/// pixels. Other text is drawn at the next of [`SIZES_PER_OCTAVE`] sizes, and scaled.
const LARGEST_FITTED: f32 = 64.0;
const SIZES_PER_OCTAVE: f32 = 4.0;
const LARGEST: f32 = 1024.0;

/// A text, and where it is drawn.
pub(super) struct GlyphQuads<'a> {
    pub(super) typeset: &'a TypesetText,
    /// Its position, and where one pixel along each of its own axes leads.
    pub(super) axes: Quad,
    pub(super) color: Color,
    pub(super) style: SpriteFlags,
    pub(super) key: SortKey,
}

impl GlyphQuads<'_> {
    pub(super) fn draw(&self, shot: &RenderView, art: &mut RenderAssets, heap: &mut DrawList) {
        let TypesetText { corner, shadow, outline, shadow_offset, .. } = *self.typeset;
        let ink = self.typeset.ink_bounds();
        if self.color.a == 0
            || !self.axes.sub_quad(ink.min, ink.size()).bounds().touches(shot.view.visible)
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
        shot: &RenderView,
        art: &mut RenderAssets,
        heap: &mut DrawList,
    ) {
        let (TypesetText { layout, unit, em, .. }, view) = (self.typeset, &shot.view);
        let page = self.axes.sub_quad(corner, Vec2::splat(*unit));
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
        let first_pixel = snap_to_pixel(to_pixels(page.origin));
        // No glyph is drawn only to be culled, in any mode, since that would decide where others lie in the atlas.
        let near: Rect =
            view.visible.expanded(3.0 * em * self.axes.x.length().max(self.axes.y.length()));
        let system = &mut art.typesetter.get().fonts.system;
        for glyph in
            layout.glyphs.iter().filter(|glyph| near.contains(page.point_at(glyph.position)))
        {
            let instance = match glyph.source {
                GlyphSource::Bitmap(texture, frame) => art.textures.region(texture).map(|region| {
                    Instance::from_frame(
                        region,
                        frame,
                        page.sub_quad(glyph.position, vec2(frame[2].into(), frame[3].into())),
                        color,
                        self.style,
                    )
                }),
                GlyphSource::Outline(face, id) => {
                    let at = glyph.position * pixels;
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
                            Quad::axis_aligned(
                                (pixel - view.area.center()) / view.scale + view.camera.center,
                                texels / view.scale,
                            )
                        } else {
                            page.sub_quad(
                                glyph.position + picture.corner / picture.size,
                                texels / picture.size,
                            )
                        };
                        let tint = if picture.colored && !is_shadow {
                            Color { a: color.a, ..Color::WHITE }
                        } else {
                            color
                        };
                        Instance::from_frame(
                            &picture.region,
                            [0, 0, width, height],
                            quad,
                            tint,
                            self.style | SpriteFlags::LINEAR,
                        )
                    })
                }
            };
            instance.into_iter().for_each(|instance| heap.add(shot, self.key, instance));
        }
    }
}
