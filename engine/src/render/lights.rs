//! The lights that reach a view, each with the edges that cast its shadows.

use std::f32::consts::TAU;

use super::shots::RenderView;
use super::{FramePacket, LightInstance, PassLighting};
use crate::base::math::{Circle, Layers, UVec2, Vec2, WorldConvex, direction};
use crate::draw::Light;
use crate::quadtree::Lane;
use crate::world::{ShapeRole, World};

/// In a frame. The oldest slots come first.
const MAX_LIGHTS: usize = 4096;
/// For one light. The nearest come first.
const MAX_EDGES: usize = 256;

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(super) struct LightExtractor {
    slots: Vec<u32>,
    corners: Vec<Vec2>,
}

impl LightExtractor {
    pub(super) fn light(
        &mut self,
        world: &World,
        shot: &RenderView,
        alpha: f32,
        packet: &mut FramePacket,
    ) {
        puffin::profile_scope!("lights");
        let mut slots = std::mem::take(&mut self.slots);
        packet.stats.entries_tested +=
            world
                .index
                .candidates(Lane::Lights, shot.view.visible.expanded(1.0), |slot| slots.push(slot));
        slots.sort_unstable();
        let first = packet.lights.len() as u32;
        for (slot, light) in slots.drain(..).filter_map(|slot| Some((slot, world.light(slot)?))) {
            let pose = world.drawn_transform(slot, alpha);
            let position = world.render_settings.snap(pose.to_world(light.offset));
            let reaches = position
                .distance(position.clamp(shot.view.visible.min, shot.view.visible.max))
                < light.radius;
            if reaches
                && light.intensity > 0.0
                && light.cone > 0.0
                && packet.lights.len() < MAX_LIGHTS
            {
                let edges =
                    self.add_edges(world, (slot, light), position, alpha, &mut packet.shadow_edges);
                let facing =
                    direction(pose.rotation).rotate(direction(light.facing) * pose.scale.signum());
                packet.lights.push(instance(light, position, facing, edges));
            }
        }
        self.slots = slots;
        // A texel for each pixel of the game's screen, or of the target if those are fewer.
        let size =
            (shot.view.area.size() / shot.fit.scale.max(1.0)).round().as_uvec2().max(UVec2::ONE);
        let lights = first..packet.lights.len() as u32;
        packet.passes[shot.index].lighting =
            Some(PassLighting { ambient: world.render_settings.ambient, lights, size });
    }

    fn add_edges(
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
                let (traits, own) =
                    (&world.shapes.shape(key).def, world.shapes.id(key).object.slot());
                if traits.layers.intersects(light.blocked_by)
                    && traits.role != ShapeRole::Sensor
                    && own != slot
                {
                    self.outline(&world.interpolated_shape(key, alpha), at, |edge| {
                        edges.extend((distance_to(edge) < light.radius).then_some(edge));
                    });
                }
            });
        }
        if edges.len() > first + MAX_EDGES {
            edges[first..].sort_unstable_by_key(|&edge| {
                (distance_to(edge).to_bits(), bytemuck::cast::<_, [u32; 4]>(edge))
            });
            edges.truncate(first + MAX_EDGES);
        }
        [first as u32, edges.len() as u32]
    }

    /// Visits the edges of a shape that face a light, from that light. A round corner is the line between the
    /// two points at which light grazes it. A shape that the light is in has none.
    fn outline(&mut self, shape: &WorldConvex<'_>, light: Vec2, mut visit: impl FnMut([Vec2; 2])) {
        self.corners.clear();
        let (radius, middle) = (
            shape.for_each_vertex(|corner| self.corners.push(corner - light)),
            shape.position - light,
        );
        let ends = [self.corners[0], self.corners[self.corners.len() - 1]];
        if radius > 0.0 && distance_to(ends) <= radius {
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
                    (b - a).perp_dot(-a) * (b - a).perp_dot(middle - a) < 0.0
                };
                sides.filter(faces).for_each(|(&a, &b)| visit([a, b]));
            }
        }
    }
}

fn instance(light: &Light, position: Vec2, facing: Vec2, edges: [u32; 2]) -> LightInstance {
    let strength = light.intensity * f32::from(light.color.a) / (255.0 * 255.0);
    let [outer, inner] = [0.5, 0.4].map(|share| direction(light.cone * share).x);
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

/// From the origin.
fn distance_to([a, b]: [Vec2; 2]) -> f32 {
    let share = (-a).dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    a.lerp(b, share.clamp(0.0, 1.0)).length()
}
