//! Choosing tiles from the terrain at their corners.

use std::cmp::Reverse;

use crate::assets::Tile;
use crate::base::hash::StableHasher;
use crate::base::math::{IVec2, ivec2};

/// Picks and turns tiles from a grid of terrain types, which lie at the corners of the cells. The
/// corner (x, y) is the top left one of the cell (x, y), and a tile's four go clockwise from there.
///
/// Where several tiles have the same corners, a hash of the cell chooses among them, so the result is
/// the same on every run; give a tile more than once to make it commoner. Where none has, one with
/// the most corners right stands in.
///
/// ```
/// # use quadrille::prelude::*;
/// #[derive(Clone, Copy, PartialEq)]
/// enum Terrain { Sea, Land }
/// use Terrain::*;
///
/// let coast = Autotiler::new()
///     .nothing([Sea; 4])
///     .tile(0, [Land; 4])
///     .turning(1, [Land, Sea, Sea, Sea])
///     .turning(2, [Land, Land, Sea, Sea])
///     .turning(3, [Land, Sea, Land, Sea])
///     .turning(4, [Land, Land, Land, Sea]);
/// let terrain = |corner: IVec2| if corner.x > 0 { Land } else { Sea };
/// let tiles: Vec<_> = coast.tiles(ivec2(-1, 0), ivec2(1, 0), terrain).map(|(_, tile)| tile).collect();
/// assert_eq!(tiles, [None, Some(Tile::new(2).turn(1)), Some(Tile::new(0))]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Autotiler<T> {
    rules: Vec<([T; 4], Vec<Option<Tile>>)>,
}

impl<T> Default for Autotiler<T> {
    fn default() -> Self {
        Self { rules: Vec::new() }
    }
}

impl<T: Copy + PartialEq> Autotiler<T> {
    /// One that knows no tiles yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tile, to be used only as it is.
    pub fn tile(self, tile: impl Into<Tile>, corners: [T; 4]) -> Self {
        self.add_rule(Some(tile.into()), corners)
    }

    /// Adds a tile in all four of its turns, and mirrored too if that gives other corners.
    pub fn turning(self, tile: impl Into<Tile>, corners: [T; 4]) -> Self {
        let rotations = |tile: Tile, corners: [T; 4]| {
            [0, 1, 2, 3].map(|turn| {
                (tile.turn(turn as i32), std::array::from_fn(|i| corners[(i + 4 - turn) % 4]))
            })
        };
        let (tile, [a, b, c, d]) = (tile.into(), corners);
        let unmirrored = rotations(tile, corners);
        let mirrored = rotations(tile.flip_x(), [b, a, d, c]);
        let new = mirrored
            .into_iter()
            .filter(|(_, corners)| unmirrored.iter().all(|(_, other)| other != corners));
        unmirrored
            .into_iter()
            .chain(new)
            .fold(self, |rules, (tile, corners)| rules.tile(tile, corners))
    }

    /// Leaves the cells that have these corners empty.
    pub fn nothing(self, corners: [T; 4]) -> Self {
        self.add_rule(None, corners)
    }

    /// The tile for one cell.
    pub fn pick(&self, cell: IVec2, corners: [T; 4]) -> Option<Tile> {
        let matching = |rule: &[T; 4]| {
            rule.iter().zip(&corners).filter(|(rule, wanted)| rule == wanted).count()
        };
        let exact = self.rules.iter().find(|(rule, _)| *rule == corners);
        let (_, tiles) =
            exact.or_else(|| self.rules.iter().min_by_key(|(rule, _)| Reverse(matching(rule))))?;
        let mut hasher = StableHasher::default();
        hasher.write_vec2(cell.as_vec2());
        tiles[(hasher.finish() % tiles.len() as u64) as usize]
    }

    /// The tiles for all cells from `first` to `last`, for `Tilemap::extend` or
    /// [`set_tiles`](crate::GameManager::set_tiles). When one corner changes, the cells from
    /// `corner - 1` to `corner` do.
    pub fn tiles(
        &self,
        first: IVec2,
        last: IVec2,
        terrain: impl Fn(IVec2) -> T,
    ) -> impl Iterator<Item = (IVec2, Option<Tile>)> {
        let cells =
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| ivec2(x, y)));
        cells.map(move |cell| {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
            (cell, self.pick(cell, corners.map(|step| terrain(cell.saturating_add(step)))))
        })
    }

    fn add_rule(mut self, tile: Option<Tile>, corners: [T; 4]) -> Self {
        match self.rules.iter_mut().find(|(rule, _)| *rule == corners) {
            Some((_, tiles)) => tiles.push(tile),
            None => self.rules.push((corners, vec![tile])),
        }
        self
    }
}
