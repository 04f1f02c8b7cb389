//! The endless estate: one court for each chunk, made from the seed on another thread.

use quadrille::Chunk;
use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::art::{Art, CONES, FLAME, GRASS, LYING, MARKS, MOONLIGHT, PAVING, STANDING, glow};
use super::guards;
use crate::palette::{GOLD, INK, RED};

pub(super) const CELL: f32 = 16.0;
pub(super) const TILING: Tiling = Tiling::rectangular(Vec2::splat(CELL));
/// Cells along a court's side, and pixels.
const SIDE: i32 = 16;
pub(super) const COURT: f32 = CELL * SIDE as f32;
/// The middle of the first court, where the thief comes in.
pub(super) const START: Vec2 = Vec2::splat(COURT / 2.0 + CELL / 2.0);

/// The name of [`waver`] in the save format.
pub(super) const WAVER: &str = "waver";

/// What stands in each quarter of a court, which leaves a cross and a ring free: a wall, a hedge, a crate, a
/// brazier, and the place of a jewel.
const BEDS: [[&str; 5]; 7] = [
    ["####.", "#....", "#.j..", "#....", "....b"],
    [".hhh.", ".....", "h.j.h", "h...h", "....."],
    ["cc...", "c..j.", ".....", "...cc", ".c.cc"],
    ["#...#", ".....", "..j..", ".....", "#..b#"],
    ["hhhhh", "h....", "h.j..", "h....", "hhh.."],
    [".....", ".###.", ".#j..", ".###.", "b...."],
    ["b....", "..hh.", "..hh.", "j....", "...c."],
];

/// The component of a jewel, which is known by its court.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Jewel(pub(super) IVec2);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hatch;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Grounds {
    seed: u64,
}

impl Grounds {
    /// Starts to stream an estate around the scene's activators.
    pub(super) fn open(game: &mut GameManager, art: Art) -> Result<Self> {
        let grounds = Self { seed: game.rng().bits() };
        game.play_music(art.tune, 0.5);
        game.set_y_sorted(STANDING, true);
        game.set_ambient(MOONLIGHT);
        [CONES, MARKS].into_iter().for_each(|layer| game.set_unlit(layer, true));
        game.set_effects(&[Effect::vignette(INK.with_alpha(0.6), 0.5)]);
        game.spawn(Object::new().tilemap(game.backdrop(art.paving, true, true).layer(PAVING)));
        let lawn = Tilemap::new(game.tileset(art.lawns), TILING).layer(GRASS);
        let blocks = Tilemap::new(game.tileset(art.blocks), TILING).solid(Collider::cell());
        let generate = move |chunk| {
            grounds.lawn(chunk, lawn.clone(), grounds.court(chunk, blocks.clone(), &art))
        };
        game.add_stream(Stream::new(Vec2::splat(COURT), generate).reach(440.0).cap(36))?;
        Ok(grounds)
    }

    pub(super) fn is_grass(&self, point: Vec2) -> bool {
        Noise::new(self.seed).scale(190.0).octaves(2).at(point) > 0.02
    }

    fn lawn(&self, chunk: Chunk, mut lawn: Tilemap, court: Object) -> Object {
        let edges = Autotiler::new()
            .nothing([false; 4])
            .turning(0, [true, false, false, false])
            .turning(1, [true, true, false, false])
            .turning(2, [true, false, true, false])
            .turning(3, [true, true, true, false])
            .turning(4, [true; 4])
            .turning(5, [true; 4]);
        let is_grass = |corner: IVec2| self.is_grass(chunk.bounds.min + corner.as_vec2() * CELL);
        lawn.extend(edges.tiles(IVec2::ZERO, IVec2::splat(SIDE - 1), is_grass));
        court.child(Object::new().tilemap(lawn))
    }

    fn court(&self, chunk: Chunk, mut blocks: Tilemap, art: &Art) -> Object {
        let (mut rng, mut court, is_first) =
            (chunk.rng(self.seed), Object::new(), chunk.cell == IVec2::ZERO);
        // Its top and left sides, each with a gate in the middle.
        for (along, fence) in [IVec2::X, IVec2::Y].map(|along| (along, rng.below(5) / 2)) {
            let closed =
                (0..SIDE).filter(|&cell| cell == 0 || fence < 2 && !(7..=9).contains(&cell));
            blocks.extend(
                closed.map(|cell| (along * cell, Some(Tile::new(fence * u32::from(cell > 0))))),
            );
        }
        let treasury = rng.below(7) + 4 * u32::from(is_first);
        for (quarter, corner) in (0..).zip([(2, 2), (10, 2), (2, 10), (10, 10)].map(IVec2::from)) {
            let (bed, way) = (
                BEDS[rng.below(BEDS.len() as u32) as usize],
                [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y][rng.below(4) as usize],
            );
            for (y, row) in (-2..).zip(bed) {
                for (x, letter) in (-2..).zip(row.chars()) {
                    let cell = corner + 2 + way.rotate(ivec2(x, y));
                    let thing = Object::at(TILING.bounds(cell).center());
                    match letter {
                        'b' => court = court.child(brazier(art, thing, cell)),
                        'j' if quarter == treasury => {
                            court = court.child(plinth(art, thing, chunk.cell))
                        }
                        _ => {
                            blocks.set(cell, "#hc".find(letter).map(|tile| Tile::new(tile as u32)))
                        }
                    }
                }
            }
        }
        if chunk.cell % 2 == IVec2::ZERO {
            court = court.child(Object::at(START).animation(art.hatch).layer(LYING).with(Hatch));
        }
        let posts = [ivec2(8, 3), ivec2(13, 8)].into_iter().take(if is_first {
            0
        } else {
            1 + usize::from(treasury < 4)
        });
        posts.fold(court.tilemap(blocks), |court, post| {
            court.child(guards::prefab(art).position(TILING.bounds(post).center()))
        })
    }
}

fn brazier(art: &Art, brazier: Object, cell: IVec2) -> Object {
    // Each has a pace of its own.
    let flicker = 0.1 + ((cell.x + 3 * cell.y) % 10) as f32 / 100.0;
    let embers = Emitter::new()
        .rate(5.0)
        .prewarmed(true)
        .area(vec2(5.0, 0.0))
        .speed(0.0..8.0)
        .gravity(Vec2::Y * -22.0);
    let embers = embers.life(0.5..1.3).sizes([1.0]).colors([GOLD, FLAME, RED]).layer(MARKS);
    let fire = brazier
        .animation(art.brazier)
        .light(glow(110.0, FLAME))
        .tween(Tween::registered(WAVER, flicker).repeat(Repeat::PingPong));
    fire.child(Object::at(Vec2::Y * -11.0).emitter(embers)).sleepy()
}

/// The tween that makes a fire flicker.
pub(super) fn waver(id: ObjectId, game: &mut GameManager, share: f32) {
    game.edit_light(id, |light| light.intensity = 1.7 + 0.2 * share);
}

fn plinth(art: &Art, plinth: Object, court: IVec2) -> Object {
    let bob = Tween::move_by(vec2(0.0, -2.0), 0.8)
        .ease(Ease::InOut(Curve::Sine))
        .repeat(Repeat::PingPong);
    let jewel = Object::at(vec2(0.0, -9.0))
        .animation(art.jewel)
        .light(glow(40.0, Color::hex(0xf08bab)))
        .tween(bob)
        .sleepy();
    plinth.sprite(art.plinth).child(jewel.layer(MARKS).with(Jewel(court)))
}
