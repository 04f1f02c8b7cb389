//! What one cell holds.

use std::f32::consts::FRAC_PI_3;
use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::base::error::InvalidValue;
use crate::base::math::{Vec2, direction, vec2};

/// The most tiles in a tileset.
pub(crate) const MAX_TILES: u32 = 1 << 20;

// These four bits are the same as in Tiled's global tile ids.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
/// Swaps x and y, before the other flips. On hexagons it turns by 60 degrees, after them.
const DIAGONAL: u32 = 1 << 29;
/// On hexagons, turns by 120 degrees.
const ROTATE_120: u32 = 1 << 28;
/// The cell is drawn from its chunk's list of stacked tiles.
const STACKED: u32 = 1 << 27;
/// The tile's index plus one, so that an empty cell can be 0.
const ID_MASK: u32 = STACKED - 1;

/// One of a tileset's tiles, as it lies in a cell. A number converts to one.
///
/// ```
/// # use quadrille::prelude::*;
/// let corner = Tile::new(7);
/// assert_eq!(corner.turn(2), corner.flip_x().flip_y());
/// assert_eq!(corner.turn(1).index(), 7);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "StoredTile", try_from = "StoredTile")]
#[must_use]
pub struct Tile(NonZeroU32);

impl Tile {
    /// The tile with this index in its tileset, from 0, upright.
    pub fn new(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index.min(ID_MASK - 1)))
    }

    /// Its index in its tileset.
    #[inline]
    pub fn index(self) -> u32 {
        (self.0.get() & ID_MASK) - 1
    }

    /// Mirrored left and right.
    pub fn flip_x(self) -> Self {
        self.toggled(FLIP_X, true)
    }

    /// Mirrored top and bottom.
    pub fn flip_y(self) -> Self {
        self.toggled(FLIP_Y, true)
    }

    /// Turned clockwise by so many quarters. It is not for hexagons.
    pub fn turn(self, quarters: i32) -> Self {
        (0..quarters.rem_euclid(4)).fold(self, |tile, _| {
            let [x, y, _] = tile.flips();
            tile.toggled(FLIP_X, x == y).toggled(FLIP_Y, x != y).toggled(DIAGONAL, true)
        })
    }

    /// Whether it is mirrored left and right, top and bottom, and across its diagonal, which comes first.
    pub fn flips(self) -> [bool; 3] {
        [FLIP_X, FLIP_Y, DIAGONAL].map(|flag| self.0.get() & flag != 0)
    }

    /// From Tiled's global tile id, in which 0 is an empty cell. `Err` holds an id that passes the
    /// limit.
    #[inline]
    pub(crate) fn from_gid(gid: u32) -> Result<Option<Self>, u32> {
        match gid & (ID_MASK | STACKED) {
            0 => Ok(None),
            1..=MAX_TILES => Ok(NonZeroU32::new(gid).map(Self)),
            number => Err(number),
        }
    }

    /// The same flips on another tile.
    pub(crate) fn with_index(self, index: u32) -> Self {
        Self(Self::new(index).0 | self.0.get() & !ID_MASK)
    }

    pub(crate) fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(crate) fn is_stacked(self) -> bool {
        self.0.get() & STACKED != 0
    }

    pub(crate) fn with_stacked(self, stacked: bool) -> Self {
        self.toggled(STACKED, self.is_stacked() != stacked)
    }

    /// The directions of its image's x and y axes, after its flips and rotation.
    #[inline]
    pub(crate) fn axes(self, hexagonal: bool) -> [Vec2; 2] {
        let [x, y, diagonal] = self.flips();
        let signs = vec2(if x { -1.0 } else { 1.0 }, if y { -1.0 } else { 1.0 });
        let mirrored = [Vec2::X * signs, Vec2::Y * signs];
        match u8::from(diagonal) + 2 * u8::from(self.0.get() & ROTATE_120 != 0) {
            sixths @ (1 | 2) if hexagonal => {
                mirrored.map(|axis| direction(f32::from(sixths) * FRAC_PI_3).rotate(axis))
            }
            3 if hexagonal => mirrored.map(|axis| -axis),
            _ if diagonal => [mirrored[1], mirrored[0]],
            _ => mirrored,
        }
    }

    fn toggled(self, flag: u32, toggle: bool) -> Self {
        NonZeroU32::new(self.0.get() ^ if toggle { flag } else { 0 }).map_or(self, Self)
    }
}

impl From<u32> for Tile {
    fn from(index: u32) -> Self {
        Self::new(index)
    }
}

/// A tile as a save holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredTile(pub(super) u32);

impl From<Tile> for StoredTile {
    fn from(tile: Tile) -> Self {
        Self(tile.bits())
    }
}

impl TryFrom<StoredTile> for Tile {
    type Error = InvalidValue;

    fn try_from(StoredTile(bits): StoredTile) -> Result<Self, Self::Error> {
        NonZeroU32::new(bits)
            .filter(|_| bits & ID_MASK != 0)
            .map(Self)
            .ok_or(InvalidValue("a tile has no number"))
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tile({}", self.index())?;
        for (flag, word) in
            [(DIAGONAL, "diagonal"), (FLIP_X, "x"), (FLIP_Y, "y"), (ROTATE_120, "third")]
        {
            if self.0.get() & flag != 0 {
                write!(f, ", {word}")?;
            }
        }
        write!(f, ")")
    }
}
