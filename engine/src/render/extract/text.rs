//! From a text's layout to one instance for each glyph.

use crate::base::math::{Color, Quad, Rect, Vec2, ivec2, snap_to_pixel, vec2};
use crate::draw::SpriteFlags;
use crate::render::draw_list::DrawList;
use crate::render::sort::SortKey;
use crate::render::view::RenderView;
use crate::render::{Instance, RenderAssets};
use crate::text::{GlyphSource, TypesetText};

/// Up to this many pixels per em, unrotated text is hinted and aligned to the target's pixels.
/// Other text is rasterized at the next larger of [`SIZES_PER_OCTAVE`] sizes, and scaled.
const MAX_HINTED_SIZE: f32 = 64.0;
const SIZES_PER_OCTAVE: f32 = 4.0;
const MAX_SIZE: f32 = 1024.0;

/// A text, and where it is drawn.
pub(super) struct GlyphQuads<'a> {
    pub(super) typeset: &'a TypesetText,
    /// Its position, and where one pixel along each of its own axes leads.
    pub(super) axes: Quad,
    pub(super) color: Color,
    pub(super) flags: SpriteFlags,
    pub(super) key: SortKey,
}

impl GlyphQuads<'_> {
    pub(super) fn add(&self, view: &RenderView, assets: &mut RenderAssets, list: &mut DrawList) {
        let TypesetText { corner, shadow, outline, shadow_offset, .. } = *self.typeset;
        let ink = self.typeset.ink_bounds();
        if self.color.a == 0
            || !self.axes.sub_quad(ink.min, ink.size()).bounds().touches(view.pass.visible)
        {
            return;
        }
        let mut add_behind = |direction: Vec2, color: Color| {
            if color.a > 0 {
                let a = (u16::from(color.a) * u16::from(self.color.a) / 255) as u8;
                self.add_layer(
                    corner + direction * shadow_offset,
                    Color { a, ..color },
                    true,
                    view,
                    assets,
                    list,
                );
            }
        };
        add_behind(Vec2::ONE, shadow);
        for n in [0, 1, 2, 3, 5, 6, 7, 8] {
            add_behind(ivec2(n % 3 - 1, n / 3 - 1).as_vec2(), outline);
        }
        self.add_layer(corner, self.color, false, view, assets, list);
    }

    /// Adds every glyph once, in one colour, with the layout's top left at `corner`.
    fn add_layer(
        &self,
        corner: Vec2,
        color: Color,
        is_shadow: bool,
        view: &RenderView,
        assets: &mut RenderAssets,
        list: &mut DrawList,
    ) {
        let (TypesetText { layout, unit, em, .. }, pass) = (self.typeset, &view.pass);
        let layout_axes = self.axes.sub_quad(corner, Vec2::splat(*unit));
        let pixels_per_em = layout_axes.x.length().max(layout_axes.y.length()) * pass.scale;
        let axis_aligned = pass.camera.rotation == 0.0
            && layout_axes.x.y == 0.0
            && layout_axes.x.x > 0.0
            && layout_axes.x.x == layout_axes.y.y;
        let hinted = axis_aligned && (4.0..=MAX_HINTED_SIZE).contains(&pixels_per_em);
        let size = match hinted {
            true => pixels_per_em.round(),
            false => libm::exp2f(
                (libm::log2f(pixels_per_em) * SIZES_PER_OCTAVE).ceil() / SIZES_PER_OCTAVE,
            )
            .clamp(4.0, MAX_SIZE)
            .round(),
        };
        let to_pixels =
            |point: Vec2| (point - pass.camera.center) * pass.scale + pass.area.center();
        let first_pixel = snap_to_pixel(to_pixels(layout_axes.origin));
        // Glyphs far from the view are skipped in every culling mode. Rasterizing them would change
        // where the others lie in the atlas, and so the draw hash.
        let near_view: Rect =
            pass.visible.expanded(3.0 * em * self.axes.x.length().max(self.axes.y.length()));
        let shaper = assets.typesetter.get_with(self.typeset.make_fonts).fonts.shaper.as_mut();
        for glyph in layout
            .glyphs
            .iter()
            .filter(|glyph| near_view.contains(layout_axes.point_at(glyph.position)))
        {
            let instance = match glyph.source {
                GlyphSource::Bitmap(texture, frame) => {
                    assets.textures.region(texture).map(|region| {
                        Instance::from_frame(
                            region,
                            frame,
                            layout_axes
                                .sub_quad(glyph.position, vec2(frame[2].into(), frame[3].into())),
                            color,
                            self.flags,
                        )
                    })
                }
                GlyphSource::Outline(face, id) => {
                    let at = glyph.position * pixels_per_em;
                    let quarter_pixels = (at.x * 4.0).round();
                    let image = assets.glyphs.get(
                        shaper,
                        &mut assets.textures,
                        (face, id),
                        size as u16,
                        hinted.then(|| quarter_pixels.rem_euclid(4.0) as u8),
                    );
                    image.map(|image| {
                        let [width, height] = image.region.size;
                        let texels = vec2(width.into(), height.into());
                        let quad = if hinted && image.size == size {
                            let pixel = first_pixel
                                + vec2((quarter_pixels / 4.0).floor(), at.y.round())
                                + image.corner;
                            Quad::axis_aligned(
                                (pixel - pass.area.center()) / pass.scale + pass.camera.center,
                                texels / pass.scale,
                            )
                        } else {
                            layout_axes.sub_quad(
                                glyph.position + image.corner / image.size,
                                texels / image.size,
                            )
                        };
                        let tint = if image.colored && !is_shadow {
                            Color { a: color.a, ..Color::WHITE }
                        } else {
                            color
                        };
                        Instance::from_frame(
                            &image.region,
                            [0, 0, width, height],
                            quad,
                            tint,
                            self.flags | SpriteFlags::LINEAR,
                        )
                    })
                }
            };
            instance.into_iter().for_each(|instance| list.add(view, self.key, instance));
        }
    }
}
