//! From a canvas's marks to instances.

use earcut::Earcut;

use super::lettering::GlyphQuads;
use super::order::SortKey;
use super::shots::{DrawList, RenderView};
use super::{Instance, RenderAssets};
use crate::assets::Texture;
use crate::base::error::InvalidValue;
use crate::base::math::{
    Color, Quad, Rect, Transform, Vec2, direction, is_in_range, snap_to_pixel, vec_in_range,
};
use crate::draw::{
    Blend, Canvas, CompactSprite, DrawCommand, Frame, Primitive, Sprite, SpriteFlags,
};
use crate::world::RenderSettings;

const NOT_FINITE: &str = "its numbers must be finite and within ±1e12";
/// The most corners of a filled polygon. Cutting one into triangles can take the square of that.
const MAX_CORNERS: usize = 16_384;

/// Buffers for cutting polygons into triangles.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f32>,
    triangles: Vec<u32>,
}

/// Draws marks into one view.
pub(super) struct CanvasExtractor<'a> {
    pub(super) shot: &'a RenderView,
    /// `None` on the screen, where layers have no parallax and no y-sorting.
    pub(super) stage: Option<&'a RenderSettings>,
    pub(super) snap: bool,
    /// Later than that of any object.
    pub(super) serial: u64,
    pub(super) art: &'a mut RenderAssets,
    pub(super) heap: &'a mut DrawList,
    pub(super) cutter: &'a mut Triangulator,
}

impl CanvasExtractor<'_> {
    /// The error says what is wrong with the mark.
    pub(super) fn paint(
        &mut self,
        mark: &DrawCommand,
        canvas: &Canvas,
    ) -> Result<(), InvalidValue> {
        require(is_in_range(mark.depth))?;
        match mark.primitive {
            Primitive::Sprite(pose, ref sprite) => {
                self.sprite(mark, pose, pose.position.y, sprite, self.snap)
            }
            Primitive::Text(pose, ref text) => {
                require(pose.is_in_range())?;
                let typeset = &self.art.typesetter.get().typeset(text)?;
                if let Some((key, shift)) =
                    self.place(mark, text.layer, text.depth, pose.position.y)
                {
                    let axes = axes_of(pose, self.snap).translated(shift);
                    GlyphQuads { typeset, axes, color: text.color, style: style_of(mark), key }
                        .draw(self.shot, self.art, self.heap);
                }
                Ok(())
            }
            Primitive::NineSlice(area, ref picture) => {
                require(vec_in_range(area.min) && vec_in_range(area.max))?;
                let [x, y, width, height] =
                    CompactSprite::new(&picture.sprite, &self.art.textures)?.frame.map(u32::from);
                let mut slices = picture.slices(Frame { x, y, width, height }, self.on_grid(area));
                slices.try_for_each(|(at, slice)| {
                    self.sprite(mark, at.into(), area.max.y, &slice, false)
                })
            }
            Primitive::RoundedRect { area, radius, stroke, color } => {
                require(
                    vec_in_range(area.min)
                        && vec_in_range(area.max)
                        && is_in_range(radius)
                        && !stroke.is_nan(),
                )?;
                let area = self.on_grid(area);
                if area.size().min_element() > 0.0 && stroke > 0.0 {
                    let rounding = (radius > 0.0 || stroke.is_finite()).then_some([radius, stroke]);
                    self.shape(
                        mark,
                        area.max.y,
                        Quad::axis_aligned(area.min, area.size()),
                        color,
                        |plain| rounding.map_or(plain, |how| rounded(plain, how)),
                    );
                }
                Ok(())
            }
            Primitive::Line { ends: [from, to], width, color } => {
                require(vec_in_range(from) && vec_in_range(to) && is_in_range(width))?;
                let along = (to - from).normalize_or(Vec2::X) * width;
                let quad = Quad {
                    origin: from - (along + along.perp()) / 2.0,
                    x: to - from + along,
                    y: along.perp(),
                };
                if width > 0.0 {
                    self.shape(mark, from.y.max(to.y), quad, color, |plain| {
                        rounded(plain, [width, width])
                    });
                }
                Ok(())
            }
            Primitive::Polygon(ref corners, color) => {
                self.polygon(mark, &canvas.points[corners.clone()], color)
            }
        }
    }

    fn sprite(
        &mut self,
        mark: &DrawCommand,
        pose: Transform,
        y: f32,
        sprite: &Sprite,
        snap: bool,
    ) -> Result<(), InvalidValue> {
        require(pose.is_in_range())?;
        let sprite = CompactSprite::new(sprite, &self.art.textures)?;
        if let Some((key, shift)) =
            self.place(mark, sprite.layer, sprite.depth, y).filter(|_| sprite.is_visible())
            && let Some(region) = self.art.textures.region(sprite.texture)
        {
            let quad = sprite.quad().scaled_and_rotated(direction(pose.rotation), pose.scale);
            let quad = if snap {
                quad.snapped().translated(snap_to_pixel(pose.position))
            } else {
                quad.translated(pose.position)
            };
            self.heap.add(self.shot, key, Instance::new(&sprite, region, quad.translated(shift)));
        }
        Ok(())
    }

    fn polygon(
        &mut self,
        mark: &DrawCommand,
        corners: &[Vec2],
        color: Color,
    ) -> Result<(), InvalidValue> {
        require(corners.iter().all(|&corner| vec_in_range(corner)))?;
        if corners.len() > MAX_CORNERS {
            return Err(InvalidValue("a polygon may have 16,384 corners"));
        }
        let mut triangles = std::mem::take(&mut self.cutter.triangles);
        self.cutter.earcut.earcut(corners.iter().map(Vec2::to_array), &[], &mut triangles);
        let lowest = corners.iter().map(|corner| corner.y).fold(f32::MIN, f32::max);
        for triangle in triangles.as_chunks().0 {
            let [a, b, c] = triangle.map(|index| corners[index as usize]);
            self.shape(
                mark,
                lowest,
                Quad { origin: a, x: b - a, y: c - a },
                color,
                Instance::triangle,
            );
        }
        self.cutter.triangles = triangles;
        Ok(())
    }

    fn shape(
        &mut self,
        mark: &DrawCommand,
        y: f32,
        quad: Quad,
        color: Color,
        finish: impl FnOnce(Instance) -> Instance,
    ) {
        if let Some((key, shift)) = self.place(mark, 0, 0.0, y)
            && let Some(white) = self.art.textures.region(Texture::WHITE)
        {
            self.heap.add(
                self.shot,
                key,
                finish(Instance::solid(white, quad.translated(shift), color, style_of(mark))),
            );
        }
    }

    /// Its place in the order and its layer's shift, if the view shows that layer.
    fn place(&self, mark: &DrawCommand, layer: i16, depth: f32, y: f32) -> Option<(SortKey, Vec2)> {
        let layer = Some(mark.layer.saturating_add(layer))
            .filter(|&layer| self.shot.viewport.shows_layer(layer))?;
        let depth = if self.stage.is_some_and(|stage| stage.is_y_sorted(layer)) {
            y
        } else {
            mark.depth + depth
        };
        Some((
            SortKey::new(layer, depth, self.serial),
            self.stage
                .map_or(Vec2::ZERO, |stage| stage.parallax_offset(layer, &self.shot.view.camera)),
        ))
    }

    /// Under pixel snapping, its corner goes to a whole pixel.
    fn on_grid(&self, area: Rect) -> Rect {
        if self.snap { area.translated(snap_to_pixel(area.min) - area.min) } else { area }
    }
}

/// A pose's position, and where one pixel along each of its axes leads.
pub(super) fn axes_of(pose: Transform, snap: bool) -> Quad {
    let position = if snap { snap_to_pixel(pose.position) } else { pose.position };
    Quad::axis_aligned(Vec2::ZERO, Vec2::ONE)
        .scaled_and_rotated(direction(pose.rotation), pose.scale)
        .translated(position)
}

fn rounded(plain: Instance, [radius, stroke]: [f32; 2]) -> Instance {
    let thickness = plain.quad.x.length().min(plain.quad.y.length());
    plain.rounded(
        radius.clamp(0.0, thickness / 2.0),
        if stroke < thickness / 2.0 { stroke } else { thickness },
    )
}

fn style_of(mark: &DrawCommand) -> SpriteFlags {
    if mark.blend == Blend::Additive { SpriteFlags::ADDITIVE } else { SpriteFlags::empty() }
}

fn require(sound: bool) -> Result<(), InvalidValue> {
    if sound { Ok(()) } else { Err(InvalidValue(NOT_FINITE)) }
}
