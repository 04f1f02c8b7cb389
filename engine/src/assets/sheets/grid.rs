//! Cutting an image into equal cells.

use serde::{Deserialize, Serialize};

use crate::base::math::{UVec2, uvec2};

/// How an image is cut into cells. They are numbered from 0, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Grid {
    pub(crate) cell: UVec2,
    margin: u32,
    spacing: u32,
}

impl Grid {
    /// Cells of this size, edge to edge.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { cell: uvec2(width, height), margin: 0, spacing: 0 }
    }

    /// Sets the pixels to skip at the top and the left.
    pub const fn margin(self, margin: u32) -> Self {
        Self { margin, ..self }
    }

    /// Sets the pixels between two cells.
    pub const fn spacing(self, spacing: u32) -> Self {
        Self { spacing, ..self }
    }

    /// The columns and rows of whole cells in an image of `size`.
    pub(crate) fn count(&self, size: UVec2) -> UVec2 {
        let available = size.saturating_sub(UVec2::splat(self.margin));
        if self.cell.min_element() == 0 || self.cell.cmpgt(available).any() {
            return UVec2::ZERO;
        }
        (available - self.cell) / self.pitch() + 1
    }

    /// The top left corners of the cells in `count` columns and rows, row by row.
    pub(crate) fn corners(self, count: UVec2) -> impl Iterator<Item = UVec2> {
        let cells =
            (0..count.y).flat_map(move |row| (0..count.x).map(move |column| uvec2(column, row)));
        cells.map(move |cell| cell * self.pitch() + self.margin)
    }

    /// The column and row of the cell that has its corner at a pixel.
    pub(in crate::assets) fn cell_at(&self, corner: UVec2) -> UVec2 {
        corner.saturating_sub(UVec2::splat(self.margin)) / self.pitch()
    }

    /// The distance from one cell to the next, in pixels.
    fn pitch(&self) -> UVec2 {
        self.cell.saturating_add(UVec2::splat(self.spacing))
    }
}
