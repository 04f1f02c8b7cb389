//! Debug lines over the scene. They travel in the packet, so they match the frame exactly.

use std::f32::consts::TAU;

use super::ExtractContext;
use crate::assets::{AtlasRegion, Texture};
use crate::base::math::{Circle, Color, Quad, Rect, Vec2, direction};
use crate::draw::SpriteFlags;
use crate::quadtree::Lane;
use crate::render::view::RenderView;
use crate::render::{Instance, PassTarget};
use crate::world::{ObjectId, ShapeRole, World};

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
    /// The quadtree's cells.
    pub(crate) cells: bool,
    pub(crate) colliders: bool,
    /// Also outlines what the game's camera sees.
    pub(crate) pull_back: bool,
    /// The object in the inspector.
    pub(crate) selected: Option<ObjectId>,
}

/// Fills `lines` for the front scene's `main` view, and adds a last pass for them if there are any.
pub(super) fn extract(
    main: &RenderView,
    lines: &mut Vec<Instance>,
    context: &mut ExtractContext<'_>,
) {
    let DebugOverlay { cells, colliders, pull_back, selected } = context.request.overlay;
    if !(cells || colliders || pull_back || selected.is_some()) {
        return;
    }
    puffin::profile_scope!("overlay");
    let Some(white) = context.assets.textures.region(Texture::WHITE) else { return };
    let (world, alpha, pass) = (context.world, context.request.alpha, &main.pass);
    let area = pass.camera.zoom(pass.scale).bounds(pass.area.size());
    let pixel = pass.scale.recip();
    let mut pen = DebugLines { lines, white, width: pixel };
    if cells {
        draw_cells(world, area, &mut pen);
    }
    if colliders {
        draw_colliders(world, area, alpha, &mut pen);
    }
    pen.width *= 2.0;
    if colliders {
        for &[point, normal] in world.debug_contacts.iter().filter(|[at, _]| area.contains(*at)) {
            let half = normal * (pixel * 3.0);
            pen.line(point - half, point + half, CONTACT);
        }
    }
    if let Some(slot) = selected.and_then(|id| world.slot_of(id)) {
        let ink = world.text_outline(slot, &context.assets.typesetter);
        draw_selection(world, (slot, ink), main, alpha, &mut pen);
    }
    if pull_back {
        pen.outline(&main.outline.corners(), CAMERA);
    }
    if !lines.is_empty() {
        let view = RenderView { pass_index: context.packet.passes.len(), ..*main };
        view.add_pass(PassTarget::Frame, 0.0, context.packet, context.list);
    }
}

fn draw_cells(world: &World, area: Rect, pen: &mut DebugLines<'_>) {
    for lane in Lane::ALL {
        let color = if Lane::COLLIDERS.contains(&lane) { COLLIDER_CELL } else { SPRITE_CELL };
        world.index.tree().cells(lane, area, |cell: Rect| pen.outline(&cell.corners(), color));
    }
}

fn draw_colliders(world: &World, area: Rect, alpha: f32, pen: &mut DebugLines<'_>) {
    let mut corners = Vec::new();
    for lane in Lane::COLLIDERS {
        world.index.candidates(lane, area, |key| {
            corners.clear();
            let shape = world.interpolated_shape(key, alpha);
            let radius = shape.for_each_vertex(|corner| corners.push(corner));
            let color = match lane {
                _ if world.shapes.shape(key).def.role == ShapeRole::Sensor => SENSOR,
                Lane::Resting if world.owner_of(world.shapes.id(key).object.slot()).is_some() => {
                    ASLEEP
                }
                Lane::Resting => RESTING,
                _ => AWAKE,
            };
            match corners[..] {
                [center] => {
                    pen.circle(Circle::new(center, radius), color);
                    pen.line(center, center + shape.facing * radius, color);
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
}

/// Outlines an object's sprite, and marks its position.
fn draw_selection(
    world: &World,
    (slot, ink): (u32, Option<Quad>),
    view: &RenderView,
    alpha: f32,
    pen: &mut DebugLines<'_>,
) {
    let mut offset = Vec2::ZERO;
    if let Some(drawn) = world.drawn_sprite(slot, alpha) {
        offset = world.render_settings.parallax_offset(drawn.sprite.layer, &view.pass.camera);
        let outline = ink.unwrap_or(drawn.outline).translated(drawn.position + offset);
        pen.outline(&outline.corners(), CAMERA);
    }
    let position = world.drawn_transform(slot, alpha).position + offset;
    pen.circle(Circle::new(position, pen.width * 2.0), CAMERA);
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
        let (rotation, mut spoke) = (direction(TAU / sides as f32), Vec2::X * radius);
        for _ in 0..sides {
            let next = rotation.rotate(spoke);
            self.line(center + spoke, center + next, color);
            spoke = next;
        }
    }
}
