//! A tilemap of 4096x4096 cells under a flying camera, dug up and filled in as it goes by.

use quadrille::prelude::*;

use super::sprites::scatter_scenery;

const CELL: i32 = 16;
/// The land repeats after so many cells.
const PERIOD: i32 = 64;
/// In pixels a second.
const SPEED: f32 = 240.0;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// In cells.
    pub(super) side: i32,
    pub(super) scenery: u32,
}

/// The sand of the playground's sheet. A tile's index is the sum of the corners that it covers.
fn shores() -> Autotiler<bool> {
    let covered = |index: u32| [1, 2, 8, 4].map(|corner| index & corner != 0);
    let edges = (1..16).fold(Autotiler::new().nothing([false; 4]), |rules, index| {
        rules.tile(index, covered(index))
    });
    (16..20).fold(edges, |rules, index| rules.tile(index, [true; 4]))
}

fn is_land(corner: IVec2) -> bool {
    let wave = |x: i32, y: i32| {
        direction(corner.dot(ivec2(x, y)) as f32 / PERIOD as f32 * std::f32::consts::TAU).y
    };
    wave(1, 2) + wave(3, -1) + 0.6 * wave(5, 4) + 0.4 * wave(-7, 9) > -0.6
}

impl Plan {
    pub(super) fn build(self, game: &mut GameManager) -> Result<impl Game + use<>> {
        game.set_asset_source(crate::assets::embedded());
        let sheet =
            game.load_grid("playground/terrain.png", Grid::new(CELL as u32, CELL as u32))?;
        let mut land =
            Tilemap::new(game.tileset(sheet), Tiling::rectangular(Vec2::splat(CELL as f32)));
        let (shores, repeats) = (shores(), self.side / PERIOD);
        let patch: Vec<_> = shores.tiles(IVec2::ZERO, IVec2::splat(PERIOD - 1), is_land).collect();
        for corner in
            (0..repeats * repeats).map(|index| ivec2(index % repeats, index / repeats) * PERIOD)
        {
            land.extend(patch.iter().map(|&(cell, tile)| (corner + cell, tile)));
        }
        let land = game.spawn(Object::new().tilemap(land));
        let world = Rect::new(0.0, 0.0, (self.side * CELL) as f32, (self.side * CELL) as f32);
        game.set_background(Color::hex(0x429fd1));
        scatter_scenery(game, world, self.scenery)?;

        // It circles within the smallest world.
        let radius = 1000.0;
        let flight =
            move |seconds: f32| world.center() + direction(seconds * SPEED / radius) * radius;
        game.teleport_camera(Camera::at(flight(0.0)));
        Ok(move |game: &mut GameManager| {
            let (here, before) = (flight(game.time()), game.camera().center);
            game.set_camera(Camera::at(here));
            let Some((hole, filled)) = game.cell_at(land, here).zip(game.cell_at(land, before))
            else {
                return Ok(());
            };
            let dug = |corner: IVec2| is_land(corner) && corner.distance_squared(hole) > 12;
            game.set_tiles(land, shores.tiles(hole.min(filled) - 4, hole.max(filled) + 4, dug));
            Ok(())
        })
    }
}
