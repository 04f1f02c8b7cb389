//! The broadphase benchmarks: boxes that pass through each other, and the pairs among them.

use quadrille::prelude::*;

use super::sprites::scatter_scenery;

/// The scenes are defined with y pointing up.
pub(super) const MIRROR: Vec2 = vec2(1.0, -1.0);
/// Box `i` keeps its centre in pen `i % PENS`.
const PENS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Every pen is the whole world.
    Uniform,
    /// The pens are small, and scattered over a world four times as wide.
    Clustered,
    /// Uniform, with 1% of the boxes 50 times as wide and tall.
    Mixed,
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) boxes: u32,
    pub(super) moving: u32,
    pub(super) side: f32,
    pub(super) layout: Layout,
    /// Still sprites, which the broadphase should not notice.
    pub(super) scenery: u32,
}

pub(super) struct Boxes {
    pens: [Rect; PENS],
    movers: Vec<(ObjectId, Vec2)>,
}

impl Plan {
    pub(super) fn build(self, game: &mut GameManager) -> Result<Boxes> {
        let square = |side: f32| Rect::new(0.0, 0.0, side, side);
        let mirrored = |area: Rect| Rect::from_corners(area.min * MIRROR, area.max * MIRROR);
        let (mut world, mut pens) = (square(self.side), [square(self.side); PENS]);
        if self.layout == Layout::Clustered {
            let pen = self.side / 8.0;
            world = square(4.0 * self.side);
            pens = pens.map(|_| {
                square(pen).translated(game.rng().point_in(square(4.0 * self.side - pen)))
            });
        }
        let mut movers = Vec::new();
        for pen in pens.iter().cycle().take(self.boxes as usize) {
            let rng = game.rng();
            let position = rng.point_in(*pen) * MIRROR;
            let mut half = rng.point_in(Rect::new(2.0, 2.0, 4.0, 4.0));
            let velocity = rng.point_in(Rect::new(-120.0, -120.0, 240.0, 240.0)) * MIRROR;
            if self.layout == Layout::Mixed && rng.chance(0.01) {
                half *= 50.0;
            }
            movers.push((
                game.spawn(Object::at(position).collider(Collider::rect(half * 2.0))),
                velocity,
            ));
        }
        movers.truncate(self.moving as usize);

        scatter_scenery(game, mirrored(world), self.scenery)?;
        game.set_camera(Camera::at(mirrored(pens[0]).center()));
        Ok(Boxes { pens: pens.map(mirrored), movers })
    }
}

impl Game for Boxes {
    fn update(&mut self, game: &mut GameManager) -> Result {
        let dt = game.dt();
        for (index, (id, velocity)) in self.movers.iter_mut().enumerate() {
            let Some(position) = game.position(*id) else { continue };
            let (next, pen) = (position + *velocity * dt, &self.pens[index % PENS]);
            if !pen.contains(next) {
                let outbound = next.cmplt(pen.min) & velocity.cmplt(Vec2::ZERO)
                    | next.cmpgt(pen.max) & velocity.cmpgt(Vec2::ZERO);
                *velocity = Vec2::select(outbound, -*velocity, *velocity);
            }
            game.set_position(*id, next);
        }
        game.for_each_collider_pair(|a, b| _ = std::hint::black_box((a, b)));
        Ok(())
    }
}
