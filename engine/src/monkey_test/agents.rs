//! Trees, senses, searches, paths, spawners and streams.

use super::objects::any_object;
use super::physics::{any_area, any_filter};
use super::visuals::any_tiling;
use super::{Arguments, Call, NestedCaller};
use crate::prelude::*;

#[derive(Clone, PartialEq)]
struct Alarm(bool);

fn any_tree(d: &mut Arguments, depth: u32) -> Tree {
    let children =
        |d: &mut Arguments| -> Vec<_> { (0..d.below(4)).map(|_| any_tree(d, depth + 1)).collect() };
    let tree = match d.below(if depth < 3 { 10 } else { 6 }) {
        0 | 1 => {
            let caller = NestedCaller::new(d);
            Tree::act(move |_, game| caller.call_rarely(game))
        }
        2 => Tree::wait(d.number(0.3)),
        3 => Tree::until(|board| board.is(Alarm(true))),
        4 => Tree::job(|_, game, ticket| {
            _ = game.after(0.05, move |game| game.finish_job(ticket, true))
        }),
        5 => {
            let mut caller = NestedCaller::new(d);
            Tree::task(move |_, game: &mut GameManager| {
                caller.call(game);
                Status::Running
            })
        }
        6 => Tree::sequence(children(d)),
        7 => Tree::select(children(d)),
        8 => Tree::parallel(children(d)),
        _ => Tree::race(children(d)),
    };
    match d.below(9) {
        0 => tree.when(|board| board.has::<InSight>() || board.is(Alarm(false))),
        1 => tree.invert(),
        2 | 3 => tree.repeat(),
        4 => tree.timeout(d.number(0.5)),
        5 => tree.cooldown(d.number(0.5)),
        _ => tree,
    }
}

fn search(game: &mut GameManager, d: &mut Arguments) {
    let search = match d.below(3) {
        0 => Search::grid(d.rect(), d.number(40.0) + 8.0 * f32::from(d.chance(0.99))),
        1 => Search::ring(d.point(), d.number(90.0), d.count(12)),
        _ => Search::objects(any_area(d), any_filter(d)),
    };
    let search = search.clear(d.number(9.0), any_filter(d)).hidden_from(d.point(), any_filter(d));
    let (search, mut caller) = (search.near(d.point(), d.number(2.0)), NestedCaller::new(d));
    let id = game.search(search, move |game, _| caller.call(game));
    d.keep(id.ok());
}

fn find_path(game: &mut GameManager, d: &mut Arguments) {
    let query = match d.flag() {
        true => PathQuery::on_grid(any_tiling(d), d.point(), d.point()),
        false => PathQuery::on_tilemap(d.id(), d.point(), d.point()),
    };
    let (toll, mut caller) = (d.number(3.0), NestedCaller::new(d));
    let query = query.radius(d.number(6.0)).diagonals(d.flag()).toll(move |_, _| Some(toll));
    let id = game.find_path(query.limit(d.below(200)), move |game, _| caller.call(game));
    d.keep(id.ok());
}

fn add_spawner(game: &mut GameManager, d: &mut Arguments) {
    let (object, caller) = (any_object(d), NestedCaller::new(d));
    let spawner = Spawner::new(d.range(200.0), move |at, game| {
        caller.call_rarely(game);
        Some(object.clone().position(at))
    });
    let spawner = spawner
        .every(d.number(0.5))
        .cap(d.below(4) as usize)
        .density(d.count(4) as usize, d.number(60.0));
    let id = game.add_spawner(spawner.remove_beyond(200.0 + d.number(200.0)));
    d.keep(id.ok());
}

fn add_stream(game: &mut GameManager, d: &mut Arguments) {
    let object = any_object(d);
    let stream = Stream::new(d.size(200.0), move |_| object.clone())
        .reach(d.number(90.0))
        .cap(d.below(6) as usize);
    let id = game.add_stream(if d.flag() { stream.within(d.rect()) } else { stream });
    d.keep(id.ok());
}

pub(super) const CALLS: &[Call] = &[
    search,
    find_path,
    |g, d| {
        if d.chance(0.2) {
            add_spawner(g, d)
        }
    },
    |g, d| {
        if d.chance(0.2) {
            add_stream(g, d)
        }
    },
    |g, d| d.with(|id, _| g.remove_spawner(id)),
    |g, d| {
        d.with(|id, d| {
            _ = g.chunk(id, d.cell());
            g.remove_stream(id)
        })
    },
    |g, d| d.with(|id, _| g.cancel_search(id)),
    |g, d| d.with(|id, _| g.cancel_path(id)),
    |g, d| {
        g.set_search_budget(d.count(900));
        g.set_path_budget(d.count(900))
    },
    |g, d| g.set_tree(d.id(), any_tree(d, 0)),
    |g, d| g.remove_tree(d.id()),
    |g, d| {
        g.set_traced(d.id(), d.flag());
        _ = (g.tree_nodes(d.id()), g.ai_stats())
    },
    |g, d| g.set_fact(d.id(), Alarm(d.flag())),
    |g, d| _ = g.remove_fact::<Alarm>(d.id()),
    |g, d| {
        let sight =
            Sight::new(d.number(200.0), d.layers()).cone(d.number(7.0)).facing(d.number(7.0));
        g.set_sight(d.id(), sight.looks_per_second(d.number(60.0)));
    },
    |g, d| {
        _ = g.seen_by(d.id());
        g.remove_sight(d.id())
    },
    |g, d| g.insert(d.id(), Hearing::default().keenness(d.number(1.0)).muffling(d.number(1.0))),
    |g, d| g.make_noise(d.point(), d.number(200.0), d.id()),
];
