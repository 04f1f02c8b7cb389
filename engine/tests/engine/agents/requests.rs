//! Paths and searches that are answered by events, or asked for by a tree's leaves.

use quadrille::prelude::*;
use quadrille::{BestSpot, PathFound, Route, SearchDone};

use crate::support::run;

#[derive(Clone, PartialEq)]
struct Bored;

fn eastwards(cells: f32) -> PathQuery {
    PathQuery::on_grid(
        Tiling::rectangular(Vec2::splat(2.0)),
        Vec2::ONE,
        vec2(1.0 + 2.0 * cells, 1.0),
    )
}

fn row() -> Search {
    Search::grid(Rect { min: Vec2::ZERO, max: vec2(20.0, 0.0) }, 10.0).near(vec2(12.0, 0.0), 1.0)
}

#[test]
fn a_request_is_answered_by_one_event() {
    let mut game = GameManager::new();
    let found = game.request_path(eastwards(2.0)).unwrap();
    let too_far = game.request_path(eastwards(9.0).limit(3)).unwrap();
    let search = game.request_search(row()).unwrap();
    run(&mut game, 2);
    let paths = game.events::<PathFound>().into_iter();
    let paths: Vec<_> =
        paths.map(|event| (event.id, event.path.map(|path| path.to_vec()))).collect();
    assert_eq!(paths, [(found, Some(vec![vec2(5.0, 1.0)])), (too_far, None)]);
    let [done] = &game.events::<SearchDone>()[..] else { panic!() };
    let spots: Vec<_> = done.spots.iter().map(|spot| (spot.position.x, spot.score)).collect();
    assert_eq!((done.id, spots), (search, vec![(10.0, -2.0), (20.0, -8.0), (0.0, -12.0)]));
    game.step();
    assert!(game.events::<PathFound>().is_empty() && game.events::<SearchDone>().is_empty());
}

#[test]
fn a_leaf_sets_its_fact_or_removes_it_and_fails() {
    let mut game = GameManager::new();
    let id = game.spawn(Object::new());
    let mut outcome = |leaf| {
        let note = |success: bool| Tree::act(move |_, game| game.set_state(success));
        game.set_tree(id, Tree::select([Tree::sequence([leaf, note(true)]), note(false)]));
        run(&mut game, 2);
        let best = game.fact(id).map(|BestSpot(spot)| spot.position.x);
        let route = game.fact(id).map(|Route(points)| points.len());
        (game.remove_state::<bool>().unwrap(), best, route)
    };
    let (path, search) = (
        Tree::find_path(|_, _| Some(eastwards(2.0).smooth(false))),
        Tree::search(|_, _| Some(row())),
    );
    assert_eq!(outcome(path.clone()), (true, None, Some(2)));
    assert_eq!(outcome(search), (true, Some(10.0), Some(2)));
    assert_eq!(
        outcome(Tree::find_path(|_, _| Some(eastwards(9.0).limit(3)))),
        (false, Some(10.0), None)
    );
    assert_eq!(
        outcome(Tree::search(|_, _| Some(row().filter(1, |_, _| false)))),
        (false, None, None)
    );
    assert_eq!(outcome(path), (true, None, Some(2)));
    assert_eq!(outcome(Tree::find_path(|_, _| None)), (false, None, None));
}

#[test]
fn a_leaf_that_no_longer_waits_costs_no_work() {
    let mut game = GameManager::new();
    game.set_path_budget(1);
    let tree = Tree::find_path(|_, _| Some(eastwards(99.0).smooth(false)))
        .when(|board| !board.has::<Bored>());
    let [bored, doomed] = [(); 2].map(|()| game.spawn(Object::new().tree(tree.clone())));
    run(&mut game, 3);
    assert_eq!(game.ai_stats().paths_waiting, 2);
    game.set_fact(bored, Bored);
    game.step();
    assert_eq!(game.ai_stats().paths_waiting, 1);
    game.destroy(doomed);
    game.step();
    assert_eq!((game.ai_stats().paths_waiting, game.ai_stats().path_work), (0, 0));
}
