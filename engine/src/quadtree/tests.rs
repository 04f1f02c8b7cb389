//! The tree against a list that is searched in full.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::edit::SPLIT_ABOVE;
use super::{FlatRects, Lane, Quadtree};
use crate::base::math::{Rect, Rng, Vec2, vec2};
use crate::base::testing::seeded;

const A: Lane = Lane::Moving;
const B: Lane = Lane::Resting;

impl Quadtree {
    /// The sorted keys in `area`, and how many rectangles were tested.
    fn find(&self, lane: Lane, area: Rect) -> (Vec<u32>, usize) {
        let mut keys = Vec::new();
        let tested = self.query(lane, area, |key| keys.push(key));
        keys.sort_unstable();
        (keys, tested)
    }
}

#[derive(Clone, Debug)]
enum TreeEdit {
    /// Puts `count` keys from `first` on, scattered over `area`, with sides up to `size`.
    Scatter {
        lane: Lane,
        first: u32,
        count: u32,
        area: Rect,
        size: f32,
    },
    /// Moves and resizes every entry by up to this much.
    Jiggle(Lane, f32),
    Remove {
        lane: Lane,
        first: u32,
        count: u32,
    },
}

fn length() -> impl Strategy<Value = f32> {
    prop_oneof![1 => Just(0.0), 4 => 0.0..20_f32, 4 => 0.0..2e3_f32, 1 => 0.0..1e9_f32]
}

fn rects() -> impl Strategy<Value = Rect> {
    (length(), length(), any::<bool>(), length(), length()).prop_map(|(x, y, negative, w, h)| {
        Rect::from_center_size(vec2(x, y) * if negative { -1.0 } else { 1.0 }, vec2(w, h))
    })
}

fn edits() -> impl Strategy<Value = Vec<TreeEdit>> {
    let span = || (prop_oneof![Just(A), Just(B)], 0..300_u32, 1..300_u32);
    let edit = prop_oneof![
        3 => (span(), rects(), length()).prop_map(|((lane, first, count), area, size)| {
            TreeEdit::Scatter { lane, first, count, area, size }
        }),
        2 => (span(), length()).prop_map(|((lane, ..), by)| TreeEdit::Jiggle(lane, by)),
        2 => span().prop_map(|(lane, first, count)| TreeEdit::Remove { lane, first, count }),
    ];
    prop::collection::vec(edit, 1..14)
}

type NaiveLanes = [BTreeMap<u32, Rect>; Lane::ALL.len()];

fn apply(edits: &[TreeEdit]) -> (Quadtree, NaiveLanes) {
    let (mut tree, mut model, mut rng) = (Quadtree::default(), NaiveLanes::default(), Rng::new(1));
    for edit in edits {
        match *edit {
            TreeEdit::Scatter { lane, first, count, area, size } => {
                for key in first..first + count {
                    let rect = Rect::from_center_size(
                        rng.point_in(area),
                        vec2(rng.unit(), rng.unit()) * size,
                    );
                    tree.put(lane, key, rect);
                    model[lane as usize].insert(key, rect);
                }
            }
            TreeEdit::Jiggle(lane, by) => {
                for (&key, rect) in &mut model[lane as usize] {
                    let size = rect.size() + rng.direction() * by * 0.1;
                    *rect = Rect::from_center_size(rect.center() + rng.direction() * by, size);
                    tree.put(lane, key, *rect);
                }
            }
            TreeEdit::Remove { lane, first, count } => {
                for key in first..first + count {
                    tree.remove(lane, key);
                    model[lane as usize].remove(&key);
                }
            }
        }
        if rng.chance(0.3) {
            tree.compact();
        }
        tree.validate();
    }
    (tree, model)
}

fn touching(a: &BTreeMap<u32, Rect>, b: &BTreeMap<u32, Rect>) -> Vec<(u32, u32)> {
    let all = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
    all.filter(|(a, b)| a.1.touches(*b.1)).map(|(a, b)| (*a.0, *b.0)).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn finds_what_a_scan_finds(edits in edits(), areas in prop::collection::vec(rects(), 8)) {
        let (tree, model) = apply(&edits);
        for (lane, area) in [A, B].into_iter().cycle().zip(areas) {
            let scanned = model[lane as usize].iter().filter(|(_, rect)| rect.touches(area));
            let expected: Vec<_> = scanned.map(|(&key, _)| key).collect();
            let mut skimmed = Vec::new();
            tree.query_coarse(lane, area, &mut skimmed);
            skimmed.retain(|key| model[lane as usize][key].touches(area));
            skimmed.sort_unstable();
            prop_assert_eq!(&skimmed, &expected);
            prop_assert_eq!(tree.find(lane, area).0, expected);
        }
    }

    #[test]
    fn pairs_are_those_of_all_against_all(edits in edits(), workers in 1..4_u32) {
        let (tree, model) = apply(&edits);
        let (a, b) = (&model[A as usize], &model[B as usize]);
        let mut flat = FlatRects::default();
        a.iter().for_each(|(&key, &rect)| flat.put(key, rect));
        let (mut within, mut between, mut brute) = (Vec::new(), Vec::new(), Vec::new());
        let mut found = Vec::new();
        tree.pairs_within(A, None, &mut Default::default(), &crate::base::pool::WorkerPool::new(workers), &mut found);
        within.extend(found.into_iter().map(|[a, b]| (a.min(b), a.max(b))));
        tree.pairs_between(A, B, |a, b| between.push((a, b)));
        flat.pairs(|a, b| brute.push((a, b)));
        for pairs in [&mut within, &mut between, &mut brute] {
            pairs.sort_unstable();
        }
        let mut expected = touching(a, a);
        expected.retain(|(a, b)| a < b);
        prop_assert!(within == expected && brute == expected);
        prop_assert!(between == touching(a, b));
    }
}

fn square(x: f32, y: f32, side: f32) -> Rect {
    Rect::from_center_size(vec2(x, y), Vec2::splat(side))
}

/// 10,000 squares of side 8, 16 px apart.
fn grid() -> Quadtree {
    let mut tree = Quadtree::default();
    for key in 0..10_000 {
        tree.put(A, key, square((key % 100) as f32 * 16.0, (key / 100) as f32 * 16.0, 8.0));
    }
    tree
}

#[test]
fn a_heap_on_one_spot_has_bounded_depth_and_leaves_nothing_behind() {
    let mut tree = Quadtree::default();
    (0..10_000).for_each(|key| tree.put(A, key, square(1.0, 1.0, 0.0)));
    assert!(tree.validate() <= 10);
    assert_eq!(tree.find(A, square(1.0, 1.0, 0.0)).0.len(), 10_000);
    (0..10_000).for_each(|key| tree.remove(A, key));
    assert_eq!((tree.validate(), tree.pool.nodes_in_use()), (1, 4));
}

#[test]
fn a_flat_box_on_a_border_is_found_once() {
    let mut tree = grid();
    tree.put(A, 10_000, Rect::new(500.0, 512.0, 25.0, 0.0));
    let found = tree.find(A, square(512.0, 512.0, 100.0)).0;
    assert_eq!(found.iter().filter(|&&key| key == 10_000).count(), 1);
}

#[test]
fn tiles_along_a_border_keep_small_queries_cheap() {
    let mut tree = Quadtree::default();
    (0..10_000).for_each(|key| tree.put(A, key, square(key as f32 * 16.0, 0.0, 16.0)));
    let (found, tested) = tree.find(A, square(80_000.0, 0.0, 4.0));
    assert_eq!(found, [5_000]);
    assert!(tested <= 2 * SPLIT_ABOVE as usize, "{tested}");
}

#[test]
fn far_entries_are_found_and_cost_near_queries_nothing() {
    let mut tree = grid();
    let near = square(800.0, 800.0, 40.0);
    let before = tree.find(A, near);
    tree.put(A, 10_000, square(1e9, -1e9, 8.0));
    tree.put(A, 10_001, square(0.0, -1e30, 1e36));
    let mut fall = 0.0;
    for step in 0..100_000 {
        fall += 980.0 * step as f32 / 3600.0;
        tree.put(A, 10_002, square(0.0, fall, 8.0));
    }
    tree.validate();
    assert_eq!(tree.find(A, square(1e9, -1e9, 1.0)).0, [10_000, 10_001]);
    assert_eq!(tree.find(A, square(0.0, fall, 1.0)).0, [10_001, 10_002]);
    assert!(tree.find(A, near).1 <= before.1 + 3);
}

#[test]
fn a_lane_never_tests_the_entries_of_another() {
    let mut tree = grid();
    tree.put(B, 0, square(800.0, 800.0, 8.0));
    assert_eq!(tree.find(B, square(800.0, 800.0, 100.0)), (vec![0], 1));
}

#[test]
fn nodes_wholly_in_the_area_are_taken_untested() {
    let (found, tested) = grid().find(A, square(800.0, 800.0, 1e5));
    assert_eq!((found.len(), tested), (10_000, 0));
}
