//! Easing crowds apart, without bodies or the solver.

use super::SLOP;
use super::seams::{Touch, hide_seams};
use crate::math::{Rng, Vec2, grown, vec2};
use crate::world::{Role, World};

/// The share of an overlap that each of two members gives way by in a step. With many neighbours
/// pushing at once, more would overshoot.
const GIVE: f32 = 0.25;
/// The furthest that neighbours push a member in a step, as a share of its radius. It keeps them
/// from pushing it through a wall.
const MOST_PUSH: f32 = 0.5;
/// How much of a member's push is new in each step; the rest is the last step's. Without that, a
/// crowd that is pressed together overshoots, and trembles.
const FRESH: f32 = 0.3;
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

/// The push that a member's neighbours gave it, and in which pass.
#[derive(Clone, Copy, Default)]
struct Memory {
    push: Vec2,
    pass: u64,
}

#[derive(Clone, Default)]
pub(super) struct Crowd {
    /// Pairs of keys of which at least one is a member without a dynamic body.
    pub(super) pairs: Vec<[u32; 2]>,
    /// By key.
    pushes: Vec<Push>,
    memories: Vec<Memory>,
    pushed: Vec<u32>,
    /// Tagged with the member's key and the wall's.
    walls: Vec<Touch<[u32; 2]>>,
    passes: u64,
}

impl Crowd {
    pub(super) fn separate(&mut self, world: &mut World) {
        self.passes += 1;
        if self.pairs.is_empty() {
            return;
        }
        puffin::profile_scope!("crowd");
        while let Some([a, b]) = self.pairs.pop() {
            self.part(world, [a.min(b), a.max(b)]);
        }
        self.push_out_of_walls();
        self.pushed.sort_unstable();
        for key in self.pushed.drain(..) {
            let Push { by_neighbours: [x, y], by_walls: [least, most], .. } =
                std::mem::take(&mut self.pushes[key as usize]);
            let (id, radius) =
                (world.parts.id(key).object, world.parts.part(key).piece.shape.inner_radius());
            let by_walls = least + most;
            let memory = grown(&mut self.memories, key as usize, Memory::default());
            let before = if memory.pass + 1 == self.passes { memory.push } else { Vec2::ZERO };
            let mut push = before
                .lerp(vec2(x as f32, y as f32) / PARTS, FRESH)
                .clamp_length_max(radius * MOST_PUSH);
            *memory = Memory { push, pass: self.passes };
            // Neighbours may press it against a wall, but not back in.
            let out = by_walls.normalize_or_zero();
            push -= out * push.dot(out).min(0.0);
            if let Some(position) = world.position(id) {
                world.set_position(id, position + push + by_walls);
            }
        }
    }

    fn push_out_of_walls(&mut self) {
        self.walls.sort_unstable_by_key(|touch| touch.tag);
        self.walls.chunk_by_mut(|a, b| a.tag[0] == b.tag[0]).for_each(hide_seams);
        for Touch { manifold, tag: [key, _], .. } in
            self.walls.drain(..).filter(|touch| !touch.hidden)
        {
            let (out, [least, most]) =
                (manifold.normal * -manifold.separation(), &mut self.pushes[key as usize].by_walls);
            (*least, *most) = (least.min(out), most.max(out));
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
                let manifold = if side == 0 { manifold.flipped() } else { manifold };
                self.walls.push(Touch {
                    manifold,
                    hidden: false,
                    tag: [keys[side], keys[1 - side]],
                });
            }
        }
    }
}
