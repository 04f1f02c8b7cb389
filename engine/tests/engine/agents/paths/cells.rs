//! Paths from cell to cell.

use std::collections::BTreeMap;

use proptest::prelude::*;
use quadrille::prelude::*;
use quadrille::{List, Rng, Stagger};

use super::{CELL, Rooms, length_of, maze};
use crate::support::seeded;

fn find(game: &mut GameManager, query: PathQuery) -> Option<Vec<Vec2>> {
    game.find_path(query, |game, path| game.set_state(path)).unwrap();
    while game.ai_stats().paths_waiting > 0 {
        game.step();
    }
    game.remove_state::<Option<List<Vec2>>>().unwrap().map(|path| path.to_vec())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_path_is_as_short_as_any(seed in any::<u64>(), diagonals in any::<bool>()) {
        let (mut game, mut rng, goal) = (GameManager::new(), Rng::new(seed), ivec2(10, 10));
        let cells = || (0..12).flat_map(|y| (0..12).map(move |x| ivec2(x, y)));
        let is_inside = |cell: IVec2| cell.min_element() > 0 && cell.max_element() < 11;
        let open: Vec<_> = cells().filter(|&cell| cell == IVec2::ONE || is_inside(cell) && rng.chance(0.78)).collect();
        let map = maze(&mut game, Tiling::rectangular(CELL), cells().filter(|cell| !open.contains(cell)));
        let toll = |cell: IVec2| if cell.x == 5 || cell.y == 3 { 4.0 } else { 1.0 };
        let price = |from: IVec2, to: IVec2| {
            let beside = [to, from.with_x(to.x), from.with_y(to.y)].iter().all(|cell| open.contains(cell));
            let allowed = beside && from.distance_squared(to) <= 1 + i32::from(diagonals);
            if allowed { (to - from).as_vec2().length() * toll(to) } else { f32::INFINITY }
        };
        let (mut least, mut waiting) = (BTreeMap::from([([1, 1], 0.0)]), std::collections::VecDeque::from([IVec2::ONE]));
        while let Some(from) = waiting.pop_front() {
            for to in cells().take_while(|cell| cell.y < 3).filter(|cell| cell.x < 3).map(|step| from + step - 1) {
                let cost = least[&from.to_array()] + price(from, to);
                if cost < *least.get(&to.to_array()).unwrap_or(&f32::INFINITY) {
                    least.insert(to.to_array(), cost);
                    waiting.push_back(to);
                }
            }
        }
        let [from, to] = [IVec2::ONE, goal].map(|cell| game.cell_center(map, cell).unwrap());
        let found = find(&mut game, PathQuery::on_tilemap(map, from, to).diagonals(diagonals).toll(move |cell, _| Some(toll(cell))));
        let cost = found.map(|points| {
            let way: Vec<_> = [from].iter().chain(&points).map(|&point| game.cell_at(map, point).unwrap()).collect();
            way.windows(2).map(|two| price(two[0], two[1])).sum::<f32>()
        });
        let expected = least.get(&goal.to_array());
        prop_assert!(cost.zip(expected).map_or(cost.as_ref() == expected, |(a, b)| (a - b).abs() < 0.01), "{cost:?} {expected:?}");
    }
}

#[test]
fn every_tiling_is_walked_from_neighbour_to_neighbour() {
    let size = vec2(32.0, 28.0);
    let tilings = [Tiling::isometric(size), Tiling::staggered(size, Stagger::OddRows)];
    for tiling in tilings.into_iter().chain(
        [Stagger::EvenRows, Stagger::OddColumns].map(|own| Tiling::hexagonal(size, 14.0, own)),
    ) {
        let mut game = GameManager::new();
        let map = maze(&mut game, tiling, (-6..6).flat_map(|y| [2, 3].map(|x| ivec2(x, y))));
        let [from, to] = [0, 6].map(|x| game.cell_center(map, ivec2(x, 0)).unwrap());
        let way =
            [vec![from], find(&mut game, PathQuery::on_tilemap(map, from, to)).unwrap()].concat();
        assert_eq!(way.last(), Some(&to));
        assert!(way.windows(2).all(|two| two[0].distance(two[1]) < 32.1
            && game.raycast(two[0], two[1], Filter::SOLID).is_none()));
    }
}

#[test]
fn a_long_path_is_nearly_the_shortest() {
    let (mut game, mut rng) = (GameManager::new(), Rng::new(1));
    let rooms = Rooms::new(&mut game, 128, 11, &mut rng);
    let ratios: Vec<_> = (0..60)
        .map(|_| {
            let (from, to) = (rooms.any_point(&game, &mut rng), rooms.any_point(&game, &mut rng));
            let query = PathQuery::on_tilemap(rooms.map, from, to);
            let [usual, shortest] = [query.clone(), query.shortest()]
                .map(|query| length_of(from, &find(&mut game, query).unwrap()));
            (usual + 1.0) / (shortest + 1.0)
        })
        .collect();
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    assert!(mean < 1.04 && ratios.iter().all(|ratio| (0.999..1.25).contains(ratio)), "{ratios:?}");
}
