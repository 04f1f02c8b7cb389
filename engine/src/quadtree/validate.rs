//! The invariants of the tree, for tests.

use super::edit::{MERGE_AT, SPLIT_ABOVE};
use super::{Lane, NONE, Quadtree};
use crate::base::math::Rect;

impl Quadtree {
    /// Panics unless every invariant holds. Returns the depth.
    pub(crate) fn validate(&self) -> usize {
        if self.pool.nodes.is_empty() {
            return 0;
        }
        let mut nodes = 4;
        let depth = self.validate_node(self.pool.root, &mut nodes);
        assert_eq!(nodes, self.pool.nodes_in_use(), "a node is neither reached nor free");
        depth
    }

    fn validate_node(&self, index: u32, nodes: &mut usize) -> usize {
        let node = self.pool.node(index);
        for (lane, entries) in Lane::ALL.into_iter().zip(&self.lanes) {
            let bucket = entries.bucket(index);
            let mut held = 0;
            for block in entries.chain(bucket) {
                for (i, &key) in entries.keys[block].iter().enumerate() {
                    let rect = entries.blocks[block].get(i);
                    if rect != Rect::EMPTY {
                        held += 1;
                        assert!(bucket.bounds.encloses(rect));
                        assert_eq!(entries.locate(key).map(|location| location.node), Some(index));
                    }
                }
            }
            assert_eq!(held, bucket.len);
            for child in self.children(lane, index).map(|child| entries.bucket(child)) {
                assert!(bucket.bounds.encloses(child.bounds));
                held += child.total;
            }
            assert_eq!(held, bucket.total);
            match bucket.split {
                true => assert!(bucket.total > MERGE_AT, "a thin subtree was not merged"),
                false => assert!(bucket.len <= SPLIT_ABOVE || !node.can_split()),
            }
        }
        let used = self.lanes.iter().any(|entries| entries.bucket(index).split);
        assert_eq!(used, node.first_child != NONE);
        if !used {
            return 1;
        }
        *nodes += 4;
        let depths = node.children().map(|child| {
            assert_eq!(self.pool.node(child).parent, index);
            self.validate_node(child, nodes)
        });
        1 + depths.max().unwrap()
    }
}
