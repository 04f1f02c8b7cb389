//! Searches, and their budget.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use quadrille::prelude::*;
use quadrille::{List, Spot};

fn answer(game: &mut GameManager, search: Search) -> Vec<Spot> {
    game.search(search, |game, spots| game.set_state(spots)).unwrap();
    game.step();
    game.remove_state::<List<Spot>>().unwrap().to_vec()
}

#[test]
fn each_generator_gives_its_spots_best_first() {
    let mut game = GameManager::new();
    let [near, far, _] = [20.0, 40.0, 400.0]
        .map(|x| game.spawn(Object::at(Vec2::X * x).collider(Collider::circle(2.0))));
    let mut places = |search| {
        answer(&mut game, search)
            .iter()
            .map(|spot| spot.position.round().to_array())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        places(Search::grid(Rect::new(0.0, 5.0, 25.0, 0.0), 10.0).near(Vec2::ZERO, -1.0)),
        [[20.0, 5.0], [10.0, 5.0], [0.0, 5.0]]
    );
    assert_eq!(
        places(Search::ring(Vec2::ZERO, 30.0, 4).hidden_from(Vec2::ZERO, Filter::SOLID)),
        [[30.0, 0.0]]
    );
    assert_eq!(places(Search::ring(Vec2::ZERO, 20.0, 2).clear(1.0, Filter::SOLID)), [[-20.0, 0.0]]);
    let objects = Search::objects(Circle::new(Vec2::ZERO, 50.0), Filter::SOLID)
        .score(1, |spot, _| spot.position.x);
    let mut found = |search| {
        answer(&mut game, search)
            .iter()
            .map(|spot| (spot.object.unwrap(), spot.score))
            .collect::<Vec<_>>()
    };
    assert_eq!(found(objects.clone()), [(far, 40.0), (near, 20.0)]);
    assert_eq!(found(objects.seen_from(Vec2::ZERO, Filter::SOLID)), [(near, 20.0)]);
    for bad in [
        Search::grid(Rect::new(0.0, 0.0, 1e4, 1e4), 1.0),
        Search::grid(Rect::default(), 0.0),
        Search::ring(Vec2::NAN, 1.0, 1),
    ] {
        assert!(game.search(bad, |_, _| ()).is_err());
    }
}

#[test]
fn cheap_filters_run_first_and_a_scorer_is_set_up_once() {
    static CALLS: [AtomicU32; 3] = [const { AtomicU32::new(0) }; 3];
    let call = |which: usize| CALLS[which].fetch_add(1, Relaxed);
    let search = Search::grid(Rect::new(0.0, 0.0, 99.0, 0.0), 1.0)
        .filter(50, move |spot, _| (call(0), spot.position.x > 3.0).1)
        .filter(1, move |spot, _| (call(1), spot.position.x < 10.0).1)
        .score_with(2, move |_| call(2) + 7, |shared, _, _| *shared as f32);
    let mut game = GameManager::new();
    assert_eq!(
        answer(&mut game, search).iter().map(|spot| spot.score).collect::<Vec<_>>(),
        [7.0; 6]
    );
    assert_eq!(CALLS.each_ref().map(|calls| calls.load(Relaxed)), [10, 100, 1]);
    assert_eq!(game.ai_stats().search_work, 1 + 100 + 100 + 500 + 12);
}

#[test]
fn five_hundred_at_once_are_answered_in_order_within_the_budget() {
    for (budget, steps) in [(4000, 30..250), (1, 500..501)] {
        let mut game = GameManager::new();
        game.set_state(Vec::<u32>::new());
        game.set_search_budget(budget);
        let mut ask = |number| {
            let search = Search::ring(Vec2::ZERO, 50.0, 10 + number * 37 % 90)
                .hidden_from(Vec2::ZERO, Filter::SOLID);
            game.search(search, move |game, _| game.state_mut::<Vec<u32>>().unwrap().push(number))
                .unwrap()
        };
        let ids: Vec<_> = (0..=500).map(&mut ask).collect();
        game.cancel_search(ids[500]);
        while game.ai_stats().searches_waiting > 0 {
            game.step();
            assert!(game.ai_stats().search_work <= budget.max(1000).into());
        }
        assert_eq!(game.state(), Some(&(0..500).collect::<Vec<u32>>()));
        assert!(steps.contains(&game.steps()), "{}", game.steps());
    }
}
