//! Choosing the size at which a text is rasterized, and placing its glyphs at that size.

use crate::assets::{AtlasRegion, FontFace, Texture};
use crate::base::math::{Color, Quad, Rect, Vec2, direction, snap_to_pixel, vec2};
use crate::draw::{Frame, InlineIcon};
use crate::render::glyph_cache::{GlyphFit, GlyphKey};
use crate::render::{PassView, RenderAssets};
use crate::text::{GlyphSource, TypesetText};

/// Up to this many pixels per em, unrotated text is hinted and aligned to the target's pixels.
/// Other text is rasterized at the next larger of [`SIZES_PER_OCTAVE`] sizes, and scaled.
const MAX_HINTED_SIZE: f32 = 64.0;
const SIZES_PER_OCTAVE: f32 = 4.0;
const MAX_SIZE: f32 = 1024.0;
/// In radians: how far a wobble goes round in a second, and how far it lags for each em along a line.
const WOBBLE_SPEED: f32 = 8.0;
const WOBBLE_LAG: f32 = 1.3;

/// The grid of texels on which a text is put together. Its origin is the top left corner of the text's box.
pub(super) struct TextRaster {
    /// Where that corner is in the world, and where one texel along each axis leads.
    pub(super) axes: Quad,
    /// In texels.
    pub(super) shadow_offset: f32,
}

/// Where a glyph's texels are kept in memory.
#[derive(Clone, Copy, Hash)]
pub(super) enum GlyphTexels {
    Cached(GlyphKey),
    Bitmap(Texture),
}

pub(in crate::render) struct PlacedGlyph {
    pub(super) region: AtlasRegion,
    pub(super) frame: [u16; 4],
    pub(super) texels: GlyphTexels,
    /// On the text's raster.
    pub(super) area: Rect,
    pub(super) is_smooth: bool,
    pub(super) is_colored: bool,
    /// That of its span.
    pub(super) color: Option<Color>,
}

impl TextRaster {
    /// Adds the glyphs that are near the view to `placed`.
    pub(super) fn place(
        typeset: &TypesetText,
        (axes, time): (Quad, f32),
        pass: &PassView,
        RenderAssets { typesetter, glyphs: cache, textures, .. }: &mut RenderAssets,
        placed: &mut Vec<PlacedGlyph>,
    ) -> Self {
        let TypesetText { layout, unit, em, corner, shadow_offset, .. } = typeset;
        let (face, shaper) =
            typesetter.get_with(typeset.make_fonts).fonts.with_shaper(typeset.font);
        let layout_axes = axes.sub_quad(*corner, Vec2::splat(*unit));
        let pixels_per_unit = layout_axes.x.length().max(layout_axes.y.length()) * pass.scale;
        let is_upright = pass.camera.rotation == 0.0
            && layout_axes.x.y == 0.0
            && layout_axes.x.x > 0.0
            && layout_axes.x.x == layout_axes.y.y;
        // A pixel font is drawn as pixel art if each of its pixels is a whole number of the world's, or of the target's.
        let pixel_face = match face {
            FontFace::Outline(face) => face.pixels_per_em.map(|count| (face.id, count)),
            _ => None,
        };
        let pixel_face = pixel_face
            .filter(|&(_, count)| is_whole(em / count) || is_whole(pixels_per_unit / count));
        let is_hinted = is_upright && (4.0..=MAX_HINTED_SIZE).contains(&pixels_per_unit);
        let smooth_size =
            if is_hinted { pixels_per_unit.round() } else { scalable_size(pixels_per_unit) };
        // Texels for each unit of the layout.
        let (density, is_on_target_grid) = match (face, pixel_face) {
            (FontFace::Outline(_), None) if is_hinted => (pixels_per_unit, true),
            (FontFace::Outline(_), None) => (smooth_size, false),
            (_, Some((_, count))) => (count, false),
            _ => (1.0, false),
        };
        let mut raster = Self {
            axes: layout_axes.sub_quad(Vec2::ZERO, Vec2::splat(density.recip())),
            shadow_offset: shadow_offset / unit * density,
        };
        if is_on_target_grid {
            let pixel = snap_to_pixel(
                (layout_axes.origin - pass.camera.center) * pass.scale + pass.area.center(),
            );
            let origin = (pixel - pass.area.center()) / pass.scale + pass.camera.center;
            raster.axes = Quad::axis_aligned(origin, Vec2::splat(pass.scale.recip()));
            raster.shadow_offset = raster.shadow_offset.round().max(1.0);
        } else if pixel_face.is_some() && is_upright && is_whole(pixels_per_unit / density) {
            // The font's grid is only known to within its rounding.
            let texel = (pixels_per_unit / density).round() / pass.scale;
            raster.axes = Quad::axis_aligned(layout_axes.origin, Vec2::splat(texel));
        }
        // Glyphs far from the view are skipped in every culling mode. Rasterizing them would change
        // where the others lie in the atlas, and so the draw hash.
        let near_view = pass
            .visible
            .expanded(3.0 * em * typeset.largest_scale * axes.x.length().max(axes.y.length()));
        let is_loaded = !matches!(face, FontFace::Unloaded);
        let near = layout.glyphs.iter().filter(|glyph| {
            let is_icon = matches!(glyph.source, GlyphSource::Icon(..));
            is_loaded
                && (glyph.start as usize) < typeset.revealed_bytes
                && (is_icon || near_view.contains(layout_axes.point_at(glyph.position)))
        });
        placed.extend(near.filter_map(|glyph| {
            let style = typeset.runs.style_at(glyph.start as usize);
            let wobble = style.wobble.map_or(0.0, |pixels| {
                let angle = time * WOBBLE_SPEED - glyph.position.x * unit / em * WOBBLE_LAG;
                (pixels.abs().min(em / 4.0) * direction(angle).y / unit * density).round()
            });
            let (at, color) = (
                glyph.position * density + Vec2::Y * wobble,
                style.color.map(|own| own.with_alpha(1.0)),
            );
            let picture = |texture, frame: Option<Frame>, size: Vec2| {
                let region = *textures.region(texture)?;
                let frame_or_whole = Frame::clipped(frame, region.size)?;
                let is_on_grid = (size / vec2(frame_or_whole[2].into(), frame_or_whole[3].into()))
                    .to_array()
                    .map(is_whole)
                    == [true; 2];
                let min = if frame.is_some() { at } else { at.round() };
                Some(PlacedGlyph {
                    region,
                    frame: frame_or_whole,
                    texels: GlyphTexels::Bitmap(texture),
                    area: Rect { min, max: min + size },
                    is_smooth: frame.is_none() && !is_on_grid,
                    is_colored: frame.is_none(),
                    color,
                })
            };
            let (face, id) = match glyph.source {
                GlyphSource::Outline(face, id) => (face, id),
                GlyphSource::Bitmap(texture, frame) => {
                    let [x, y, width, height] = frame.map(u32::from);
                    let size = vec2(frame[2].into(), frame[3].into()) * glyph.scale;
                    return picture(texture, Some(Frame::new(x, y, width, height)), size);
                }
                GlyphSource::Icon(size) => {
                    let InlineIcon { texture, frame, .. } = style.icon?;
                    return picture(texture, frame, size * density);
                }
            };
            let smooth_size = (smooth_size * glyph.scale).round().clamp(4.0, MAX_SIZE);
            let mut image_at = |size, fit| cache.get(shaper, textures, (face, id), (size, fit));
            let crisp = pixel_face
                .filter(|&(own, _)| own == face)
                .and_then(|_| image_at(density, GlyphFit::Pixels));
            let quarters = (at.x * 4.0).round();
            let (image, origin) = match crisp.filter(|image| image.is_crisp) {
                Some(image) => (image, at.round()),
                None if is_on_target_grid => {
                    let image =
                        image_at(smooth_size, GlyphFit::Hinted(quarters.rem_euclid(4.0) as u8))?;
                    (image, vec2((quarters / 4.0).floor(), at.y.round()))
                }
                None => (image_at(smooth_size, GlyphFit::Unhinted)?, at),
            };
            let is_exact = is_on_target_grid && image.size == smooth_size;
            let (scale, [width, height]) = (
                if is_exact { 1.0 } else { density * glyph.scale / image.size },
                image.region.size,
            );
            let min = origin + image.corner * scale;
            Some(PlacedGlyph {
                region: image.region,
                frame: [0, 0, width, height],
                texels: GlyphTexels::Cached(image.key),
                area: Rect { min, max: min + vec2(width.into(), height.into()) * scale },
                is_smooth: !image.is_crisp,
                is_colored: image.colored,
                color,
            })
        }));
        raster
    }
}

fn scalable_size(pixels_per_em: f32) -> f32 {
    let octaves = (libm::log2f(pixels_per_em) * SIZES_PER_OCTAVE).ceil() / SIZES_PER_OCTAVE;
    libm::exp2f(octaves).clamp(4.0, MAX_SIZE).round()
}

/// To within a hundredth of itself, since a size such as 10.24 is often given as 10.2.
fn is_whole(number: f32) -> bool {
    (number - number.round()).abs() <= number * 0.01
}
