//! Easing crowds apart, without bodies or the solver.

use super::SLOP;
use crate::math::{Rng, Vec2, grown, vec2};
use crate::world::{Role, World};

/// The share of an overlap that each of two members gives way by in a step. With many neighbours
/// pushing at once, more would overshoot.
const GIVE: f32 = 0.25;
/// The furthest that neighbours push a member in a step, as a share of its radius. It keeps them
/// from pushing it through a wall.
const MOST_PUSH: f32 = 0.5;
/// Pushes are summed in these parts of a pixel. Whole numbers add up the same in any order, so the
/// pairs need no sorting.
const PARTS: f32 = 4096.0;

#[derive(Clone, Copy, Default)]
struct Push {
    by_neighbours: [i64; 2],
    /// The strongest push from a wall along each axis, either way. Two tiles of one wall count once.
    by_walls: [Vec2; 2],
    listed: bool,
}

#[derive(Clone, Default)]
pub(super) struct Crowd {
    /// Pairs of keys of which at least one is a member, and neither has a dynamic body.
    pub(super) pairs: Vec<[u32; 2]>,
    /// By key.
    pushes: Vec<Push>,
    pushed: Vec<u32>,
}

impl Crowd {
    pub(super) fn separate(&mut self, world: &mut World) {
        if self.pairs.is_empty() {
            return;
        }
        puffin::profile_scope!("crowd");
        while let Some([a, b]) = self.pairs.pop() {
            self.part(world, [a.min(b), a.max(b)]);
        }
        self.pushed.sort_unstable();
        for key in self.pushed.drain(..) {
            let Push { by_neighbours: [x, y], by_walls: [least, most], .. } =
                std::mem::take(&mut self.pushes[key as usize]);
            let (id, radius) =
                (world.parts.id(key).object, world.parts.part(key).piece.shape.inner_radius());
            let by_walls = least + most;
            let mut push = (vec2(x as f32, y as f32) / PARTS).clamp_length_max(radius * MOST_PUSH);
            // Neighbours may press it against a wall, but not back in.
            let out = by_walls.normalize_or_zero();
            push -= out * push.dot(out).min(0.0);
            if let Some(position) = world.position(id) {
                world.set_position(id, position + push + by_walls);
            }
        }
    }

    fn part(&mut self, world: &World, keys: [u32; 2]) {
        let Some(manifold) = world.placed_part(keys[0]).manifold(&world.placed_part(keys[1]), 0.0)
        else {
            return;
        };
        let members = keys.map(|key| world.parts.part(key).traits.role == Role::Crowd);
        let (mut apart, depth) = (manifold.normal, -manifold.separation());
        if depth <= SLOP {
            return;
        }
        if members == [true; 2] && apart == Vec2::Y {
            // Members that spawn on one spot would otherwise part into a column.
            apart = Rng::new(u64::from(keys[0]) << 32 | u64::from(keys[1]))
                .direction()
                .lerp(apart, 0.4)
                .normalize_or(apart);
        }
        for (side, way) in [(0, -apart), (1, apart)].into_iter().filter(|&(side, _)| members[side])
        {
            let push = grown(&mut self.pushes, keys[side] as usize, Push::default());
            if !std::mem::replace(&mut push.listed, true) {
                self.pushed.push(keys[side]);
            }
            if members[1 - side] {
                let share = way * (depth * GIVE * PARTS);
                push.by_neighbours = [
                    push.by_neighbours[0] + share.x as i64,
                    push.by_neighbours[1] + share.y as i64,
                ];
            } else {
                push.by_walls =
                    [push.by_walls[0].min(way * depth), push.by_walls[1].max(way * depth)];
            }
        }
    }
}
