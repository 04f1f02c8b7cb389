//! The nodes of the tree, which all lanes share.

use std::ops::Range;

use super::NONE;
use crate::base::cloning::clone_in_place;
use crate::base::collections::Column;
use crate::base::math::{Rect, Vec2, vec2};

/// Half the width of the first root, in pixels.
const INITIAL_HALF_SIZE: f32 = 512.0;
/// Half the width of the smallest cell. It limits the depth where many entries share one position.
const MIN_HALF_SIZE: f32 = 2.0;
/// Half the width of the largest root. An entry that does not fit even then stays in the root.
const MAX_HALF_SIZE: f32 = (1_u64 << 48) as f32;

/// A square cell. Its four children are consecutive: top left, top right, bottom left, bottom
/// right.
#[derive(Clone, Copy)]
pub(super) struct QuadtreeNode {
    center: Vec2,
    half_size: f32,
    pub(super) parent: u32,
    pub(super) first_child: u32,
}

impl QuadtreeNode {
    pub(super) fn cell(&self) -> Rect {
        Rect { min: self.center - self.half_size, max: self.center + self.half_size }
    }

    /// Whether `rect` belongs in this cell or below it.
    pub(super) fn fits(&self, rect: Rect) -> bool {
        self.cell().contains(rect.center()) & (rect.size().max_element() <= self.half_size)
    }

    /// The child that `rect` belongs in, unless it is too large for one.
    #[inline]
    pub(super) fn child_for(&self, rect: Rect) -> Option<u32> {
        let center = rect.center();
        let quadrant =
            u32::from(center.x >= self.center.x) + 2 * u32::from(center.y >= self.center.y);
        (rect.size().max_element() <= self.half_size * 0.5)
            .then_some(self.first_child.wrapping_add(quadrant))
    }

    /// All that an entry the size of `rect` can cover while its centre stays in this cell.
    pub(super) fn loose_bounds_for(&self, rect: Rect) -> Rect {
        self.cell().swept(Rect::from_center_size(Vec2::ZERO, rect.size())).union(rect)
    }

    pub(super) fn can_split(&self) -> bool {
        self.half_size > MIN_HALF_SIZE
    }

    pub(super) fn children(&self) -> Range<u32> {
        self.first_child..self.first_child + 4
    }

    fn make_children(&self, parent: u32) -> [Self; 4] {
        let half = self.half_size * 0.5;
        [vec2(-half, -half), vec2(half, -half), vec2(-half, half), vec2(half, half)].map(|offset| {
            Self { center: self.center + offset, half_size: half, parent, first_child: NONE }
        })
    }
}

#[derive(Default)]
pub(super) struct NodePool {
    /// Empty until the first entry arrives.
    pub(super) nodes: Column<QuadtreeNode>,
    pub(super) root: u32,
    /// The first node of each unused group of four.
    free: Column<u32>,
}

clone_in_place!(NodePool { nodes, root, free });

impl NodePool {
    #[inline]
    pub(super) fn node(&self, index: u32) -> &QuadtreeNode {
        &self.nodes[index as usize]
    }

    /// Makes the first root, which has the origin as its top left corner.
    pub(super) fn create_root(&mut self) {
        let root = QuadtreeNode {
            center: Vec2::splat(INITIAL_HALF_SIZE),
            half_size: INITIAL_HALF_SIZE,
            parent: NONE,
            first_child: NONE,
        };
        self.root = self.allocate([root; 4]) + 3;
    }

    pub(super) fn can_grow(&self) -> bool {
        self.node(self.root).half_size < MAX_HALF_SIZE
    }

    /// Puts a root twice as wide over the present one.
    ///
    /// Growth alternates between up-left and down-right, so that it reaches everywhere. Each root
    /// is created at the index that it will have among its future siblings, so no node ever moves.
    pub(super) fn grow_root(&mut self) {
        let (old_index, old) = (self.root, *self.node(self.root));
        let quadrant = old_index % 4;
        let towards = if quadrant == 3 { -old.half_size } else { old.half_size };
        let first_child = old_index - quadrant;
        let root = QuadtreeNode {
            center: old.center + towards,
            half_size: old.half_size * 2.0,
            parent: NONE,
            first_child,
        };
        self.root = self.allocate([root; 4]) + (3 - quadrant);
        self.write_group(first_child, root.make_children(self.root));
        self.nodes[old_index as usize] = QuadtreeNode { parent: self.root, ..old };
    }

    /// Gives `index` children, unless it has them.
    pub(super) fn subdivide(&mut self, index: u32) {
        if self.node(index).first_child == NONE {
            self.nodes[index as usize].first_child =
                self.allocate(self.node(index).make_children(index));
        }
    }

    /// Frees the children of `index`, which must have none of their own.
    pub(super) fn prune(&mut self, index: u32) {
        self.free.push(std::mem::replace(&mut self.nodes[index as usize].first_child, NONE));
    }

    #[cfg(test)]
    pub(super) fn nodes_in_use(&self) -> usize {
        self.nodes.len() - 4 * self.free.len()
    }

    fn write_group(&mut self, first: u32, group: [QuadtreeNode; 4]) {
        (first as usize..).zip(group).for_each(|(index, node)| self.nodes[index] = node);
    }

    fn allocate(&mut self, group: [QuadtreeNode; 4]) -> u32 {
        if let Some(first) = self.free.pop() {
            self.write_group(first, group);
            return first;
        }
        self.nodes.extend(group);
        self.nodes.len() as u32 - 4
    }
}
