//! The lights that reach a view, each with the edges that cast its shadows.

use std::f32::consts::TAU;

use super::ExtractContext;
use crate::base::math::{Circle, Layers, UVec2, Vec2, WorldConvex, direction};
use crate::draw::Light;
use crate::quadtree::Lane;
use crate::render::draw_list::DrawList;
use crate::render::view::RenderView;
use crate::render::{LightInstance, PassLighting};
use crate::world::{ShapeRole, World};

/// The most lights in a frame. Those in the lowest slots are kept.
const MAX_LIGHTS: usize = 4096;
/// The most shadow edges for one light. The nearest are kept.
const MAX_EDGES: usize = 256;

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(super) struct LightExtractor {
    slots: Vec<u32>,
    corners: Vec<Vec2>,
    has_warned: bool,
}

impl LightExtractor {
    /// Adds the lights of one view to the packet, if the view is lit.
    pub(super) fn extract(&mut self, view: &RenderView, context: &mut ExtractContext<'_>) {
        if !view.lit {
            return;
        }
        let (world, alpha, packet) = (context.world, context.request.alpha, &mut *context.packet);
        puffin::profile_scope!("lights");
        let mut slots = std::mem::take(&mut self.slots);
        packet.stats.entries_tested +=
            world
                .index
                .candidates(Lane::Lights, view.pass.visible.expanded(1.0), |slot| slots.push(slot));
        slots.sort_unstable();
        let first = packet.lights.len() as u32;
        for (slot, light) in slots.drain(..).filter_map(|slot| Some((slot, world.light(slot)?))) {
            let transform = world.drawn_transform(slot, alpha);
            let position = world.render_settings.snap(transform.to_world(light.offset));
            let reaches = position
                .distance(position.clamp(view.pass.visible.min, view.pass.visible.max))
                < light.radius;
            if reaches && light.intensity > 0.0 && light.cone > 0.0 {
                if packet.lights.len() == MAX_LIGHTS {
                    if !std::mem::replace(&mut self.has_warned, true) {
                        log::warn!(
                            "a frame has more than {MAX_LIGHTS} lights in view; the rest are left out"
                        );
                    }
                    break;
                }
                let edges = self.add_shadow_edges(
                    world,
                    (slot, light),
                    position,
                    alpha,
                    &mut packet.shadow_edges,
                );
                let facing = direction(transform.rotation)
                    .rotate(direction(light.facing) * transform.scale.signum());
                packet.lights.push(light_instance(light, position, facing, edges));
            }
        }
        self.slots = slots;
        // The light map has a texel for each pixel of the game's screen, or of the target if that
        // has fewer.
        let size =
            (view.pass.area.size() / view.fit.scale.max(1.0)).round().as_uvec2().max(UVec2::ONE);
        let lights = first..packet.lights.len() as u32;
        packet.passes[view.pass_index].lighting =
            Some(PassLighting { ambient: world.render_settings.ambient, lights, size });
    }

    fn add_shadow_edges(
        &mut self,
        world: &World,
        (slot, light): (u32, &Light),
        at: Vec2,
        alpha: f32,
        edges: &mut Vec<[Vec2; 2]>,
    ) -> [u32; 2] {
        let first = edges.len();
        for lane in Lane::COLLIDERS.into_iter().filter(|_| light.blocked_by != Layers::NONE) {
            world.index.candidates(lane, Circle::new(at, light.radius).bounds(), |key| {
                let (def, owner) =
                    (&world.shapes.shape(key).def, world.shapes.id(key).object.slot());
                if def.layers.intersects(light.blocked_by)
                    && def.role != ShapeRole::Sensor
                    && owner != slot
                {
                    self.for_each_facing_edge(&world.interpolated_shape(key, alpha), at, |edge| {
                        edges.extend((distance_from_origin(edge) < light.radius).then_some(edge));
                    });
                }
            });
        }
        if edges.len() > first + MAX_EDGES {
            edges[first..].sort_unstable_by_key(|&edge| {
                (distance_from_origin(edge).to_bits(), bytemuck::cast::<_, [u32; 4]>(edge))
            });
            edges.truncate(first + MAX_EDGES);
        }
        [first as u32, edges.len() as u32]
    }

    /// Visits the edges of a shape that face a light, relative to the light. A round corner counts
    /// as the line between its two tangent points. A shape that contains the light has no such
    /// edges.
    fn for_each_facing_edge(
        &mut self,
        shape: &WorldConvex<'_>,
        light: Vec2,
        mut visit: impl FnMut([Vec2; 2]),
    ) {
        self.corners.clear();
        let (radius, center) = (
            shape.for_each_vertex(|corner| self.corners.push(corner - light)),
            shape.position - light,
        );
        let ends = [self.corners[0], self.corners[self.corners.len() - 1]];
        if radius > 0.0 && distance_from_origin(ends) <= radius {
            return;
        }
        for &corner in self.corners.iter().filter(|_| radius > 0.0) {
            let sine = radius / corner.length();
            let (foot, side) =
                (corner * (1.0 - sine * sine), corner.perp() * sine * (1.0 - sine * sine).sqrt());
            visit([foot - side, foot + side]);
        }
        match self.corners[..] {
            [_] => {}
            [a, b] => visit([a, b]),
            _ => {
                let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
                let faces = |&(a, b): &(&Vec2, &Vec2)| {
                    (b - a).perp_dot(-a) * (b - a).perp_dot(center - a) < 0.0
                };
                sides.filter(faces).for_each(|(&a, &b)| visit([a, b]));
            }
        }
    }
}

/// Marks the instances in a scene's `views` that its lights fall on.
pub(super) fn mark_lit(views: &[RenderView], unlit_layers: &[i16], list: &mut DrawList) {
    let Some(first) = views.first().filter(|view| view.lit) else { return };
    let passes = first.pass_index..first.pass_index + views.len();
    for (key, instance) in list.keys.iter().zip(&mut list.instances) {
        if passes.contains(&key.pass_index()) && unlit_layers.binary_search(&key.layer()).is_err() {
            instance.set_lit();
        }
    }
}

fn light_instance(light: &Light, position: Vec2, facing: Vec2, edges: [u32; 2]) -> LightInstance {
    let strength = light.intensity * f32::from(light.color.a) / (255.0 * 255.0);
    let [outer, inner] = [0.5, 0.4].map(|t| direction(light.cone * t).x);
    LightInstance {
        position,
        facing,
        color: [light.color.r, light.color.g, light.color.b]
            .map(|channel| f32::from(channel) * strength),
        radius: light.radius,
        cone: if light.cone < TAU { [outer, inner.max(outer + 1e-6)] } else { [-3.0, -2.0] },
        // The shader divides by these.
        softness: light.softness.max(1e-3),
        depth: light.penetration.max(1e-3),
        edges,
    }
}

/// The distance from the origin to a line segment.
fn distance_from_origin([a, b]: [Vec2; 2]) -> f32 {
    let t = (-a).dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    a.lerp(b, t.clamp(0.0, 1.0)).length()
}
