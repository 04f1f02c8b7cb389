//! The lie of the land.

use quadrille::prelude::*;

use super::art::CELL;

/// The heights above which each kind of ground lies.
pub(super) const SAND: f32 = 0.13;
pub(super) const GRASS: f32 = 0.33;
pub(super) const FOREST: f32 = 0.62;

/// Still sprites for each tile of the world's square, rounded up so that the islands always fit.
const SPRITES_PER_TILE: f32 = 0.74;
/// Tiles over which the land sinks towards the world's edge.
const SHORE: f32 = 14.0;

/// Heights at the corners of a square of tiles around the origin.
#[derive(Clone)]
pub(super) struct Terrain {
    /// Tiles from the origin to an edge.
    pub(super) radius: i32,
    heights: Vec<f32>,
}

impl Terrain {
    /// An archipelago that takes a little under `sprites` sprites to draw.
    pub(super) fn generate(sprites: usize, rng: &mut Rng) -> Self {
        let radius = ((sprites as f32 / SPRITES_PER_TILE).sqrt() / 2.0).max(4.0) as i32;
        let seed = rng.bits();
        let corners = (-radius..=radius)
            .flat_map(|y| (-radius..=radius).map(move |x| vec2(x as f32, y as f32)));
        let heights = corners.map(|at| {
            let wild = 1.9 * noise(seed, at / 17.0) - 0.78;
            // There is always an island to start on, with sea around it.
            let from_home = (at / vec2(15.0, 11.0)).length();
            let land = (1.0 - from_home).max(wild.min(from_home - 1.15));
            let from_edge = (radius as f32 - at.length()) / SHORE;
            land - (1.0 - from_edge).max(0.0) + 0.32 * (noise(!seed, at / 4.0) - 0.5)
        });
        Self { radius, heights: heights.collect() }
    }

    /// The world's square, in pixels.
    pub(super) fn bounds(&self) -> Rect {
        Rect::default().expanded((self.radius * CELL as i32) as f32)
    }

    /// The height at the top left corner of a tile. Beyond the edge is sea.
    pub(super) fn corner(&self, x: i32, y: i32) -> f32 {
        let index = |along: i32| (along.clamp(-self.radius, self.radius) + self.radius) as usize;
        self.heights[index(y) * (2 * self.radius as usize + 1) + index(x)]
    }

    /// The height at a point, in pixels.
    pub(super) fn height(&self, point: Vec2) -> f32 {
        let tiles = point / CELL as f32;
        blend(tiles, |x, y| self.corner(x, y), |share| share)
    }
}

/// Smooth value noise from 0 to 1, with features one unit apart.
fn noise(seed: u64, at: Vec2) -> f32 {
    let corner = |x: i32, y: i32| {
        Rng::new(seed ^ (u64::from(x.cast_unsigned()) << 32 | u64::from(y.cast_unsigned()))).unit()
    };
    blend(at, corner, |share| share * share * (3.0 - 2.0 * share))
}

/// Blends the values at the four whole points around `at`.
fn blend(at: Vec2, corner: impl Fn(i32, i32) -> f32, ease: impl Fn(Vec2) -> Vec2) -> f32 {
    let (whole, share) = (at.floor(), ease(at - at.floor()));
    let (x, y) = (whole.x as i32, whole.y as i32);
    let row = |y| corner(x, y) + (corner(x.saturating_add(1), y) - corner(x, y)) * share.x;
    row(y) + (row(y.saturating_add(1)) - row(y)) * share.y
}
