//! Debug lines over the scene. They travel in the packet, so they match the frame exactly.

use std::f32::consts::TAU;

use super::shots::RenderView;
use super::{Instance, RenderAssets};
use crate::assets::{AtlasRegion, Texture};
use crate::base::math::{Circle, Color, Quad, Rect, Vec2, direction};
use crate::draw::SpriteFlags;
use crate::quadtree::Lane;
use crate::world::{ObjectId, ShapeRole, World};

/// How many times as far away the view stands when it is pulled back.
pub(crate) const PULL_BACK: f32 = 3.0;

const SPRITE_CELL: Color = Color::rgba(255, 255, 255, 110);
const COLLIDER_CELL: Color = Color::rgba(255, 196, 64, 110);
const AWAKE: Color = Color::hex(0x5cf28a);
const RESTING: Color = Color::hex(0xff6ad5);
const ASLEEP: Color = Color::hex(0x9aa5c4);
const SENSOR: Color = Color::hex(0x5ce1f2);
const CONTACT: Color = Color::hex(0xff4d3d);
const CAMERA: Color = Color::hex(0xffe14d);

/// Which lines to draw.
#[derive(Clone, Copy, Default)]
pub(crate) struct DebugOverlay {
    pub(crate) cells: bool,
    pub(crate) colliders: bool,
    /// Also outlines what the game's camera sees.
    pub(crate) pull_back: bool,
    /// The object in the inspector.
    pub(crate) selected: Option<ObjectId>,
}

impl DebugOverlay {
    pub(super) fn draw(
        self,
        world: &World,
        art: &RenderAssets,
        alpha: f32,
        main: &RenderView,
        lines: &mut Vec<Instance>,
    ) {
        if !(self.cells || self.colliders || self.pull_back || self.selected.is_some()) {
            return;
        }
        puffin::profile_scope!("overlay");
        let Some(white) = art.textures.region(Texture::WHITE) else { return };
        let seen = main.view.camera.zoom(main.view.scale).bounds(main.view.area.size());
        let mut pen = DebugLines { lines, white, width: main.view.scale.recip() };
        if self.cells {
            for lane in Lane::ALL {
                let color =
                    if Lane::COLLIDERS.contains(&lane) { COLLIDER_CELL } else { SPRITE_CELL };
                world
                    .index
                    .tree()
                    .cells(lane, seen, |cell: Rect| pen.outline(&cell.corners(), color));
            }
        }
        if self.colliders {
            let mut corners = Vec::new();
            for lane in Lane::COLLIDERS {
                world.index.candidates(lane, seen, |key| {
                    corners.clear();
                    let placed = world.interpolated_shape(key, alpha);
                    let radius = placed.for_each_vertex(|corner| corners.push(corner));
                    let color = match lane {
                        _ if world.shapes.shape(key).def.role == ShapeRole::Sensor => SENSOR,
                        Lane::Resting if world.has_body(world.shapes.id(key).object.slot()) => {
                            ASLEEP
                        }
                        Lane::Resting => RESTING,
                        _ => AWAKE,
                    };
                    match corners[..] {
                        [center] => {
                            pen.circle(Circle::new(center, radius), color);
                            pen.line(center, center + placed.facing * radius, color);
                        }
                        [from, to] if radius > 0.0 => {
                            let side = (to - from).normalize_or_zero().perp() * radius;
                            for (end, side) in [(from, side), (to, -side)] {
                                pen.circle(Circle::new(end, radius), color);
                                pen.line(from + side, to + side, color);
                            }
                        }
                        _ => pen.outline(&corners, color),
                    }
                });
            }
            let (mut thick, length) =
                (DebugLines { lines: pen.lines, width: pen.width * 2.0, ..pen }, pen.width * 3.0);
            for &[point, normal] in
                world.debug_contacts.iter().filter(|[point, _]| seen.contains(*point))
            {
                thick.line(point - normal * length, point + normal * length, CONTACT);
            }
        }
        pen.width *= 2.0;
        if let Some(slot) = self.selected.and_then(|id| world.slot_of(id)) {
            let shown = world.drawn_sprite(slot, alpha);
            let shift = shown.as_ref().map_or(Vec2::ZERO, |shown| {
                world.render_settings.parallax_offset(shown.sprite.layer, &main.view.camera)
            });
            shown
                .iter()
                .for_each(|shown| pen.outline(&shown.quad().translated(shift).corners(), CAMERA));
            pen.circle(
                Circle::new(world.drawn_transform(slot, alpha).position + shift, pen.width * 2.0),
                CAMERA,
            );
        }
        if self.pull_back {
            pen.outline(&main.outline.corners(), CAMERA);
        }
    }
}

struct DebugLines<'a> {
    lines: &'a mut Vec<Instance>,
    white: &'a AtlasRegion,
    /// In world pixels.
    width: f32,
}

impl DebugLines<'_> {
    fn line(&mut self, from: Vec2, to: Vec2, color: Color) {
        let across = (to - from).normalize_or_zero().perp() * self.width;
        let quad = Quad { origin: from - across * 0.5, x: to - from, y: across };
        self.lines.push(Instance::solid(self.white, quad, color, SpriteFlags::empty()));
    }

    fn outline(&mut self, corners: &[Vec2], color: Color) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line(from, to, color);
        }
    }

    fn circle(&mut self, Circle { center, radius }: Circle, color: Color) {
        // Enough sides to stay within a third of a screen pixel of the curve.
        let sides = (4.0 * (radius / self.width).sqrt()).clamp(6.0, 96.0) as u32;
        let (turn, mut spoke) = (direction(TAU / sides as f32), Vec2::X * radius);
        for _ in 0..sides {
            let next = turn.rotate(spoke);
            self.line(center + spoke, center + next, color);
            spoke = next;
        }
    }
}
