//! Plays with a gamepad: it takes the way to its goal that keeps furthest from the guards' eyes, creeps near
//! them, and drops a firecracker on one that gives chase.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use quadrille::prelude::*;

use super::art::{GUARDS, WALLS};
use super::grounds::TILING;
use super::guards::Scared;
use super::thief::Thief;
use crate::games::menus::tap_through;

pub(in crate::games) fn bot() -> impl FnMut(&GameManager, &mut Input) {
    let (mut goal, mut next) = (None, None);
    move |game, input| {
        let Some((at, thief)) =
            game.find::<Thief>().and_then(|(id, thief)| Some((game.position(id)?, thief)))
        else {
            return tap_through(game, input);
        };
        let near = game.overlapping(Circle::new(at, 150.0), Filter::SOLID.layers(GUARDS));
        let guards: Vec<_> =
            near.into_iter().filter(|&guard| game.fact::<Scared>(guard).is_none()).collect();
        // It keeps to one goal, or a detour could bring another nearer and it would dither.
        goal = goal
            .filter(|&(_, jewels)| jewels == thief.jewels.len())
            .or(thief.goal(game, at).zip(Some(thief.jewels.len())));
        if next.is_none_or(|next: Vec2| !(2.0..30.0).contains(&next.distance(at))) {
            next = goal.and_then(|(goal, _)| first_step(game, at, goal, &guards));
        }
        let within =
            |guard, reach| game.position(guard).is_some_and(|its| its.distance(at) < reach);
        let chased = |reach| {
            guards
                .iter()
                .any(|&guard| within(guard, reach) && game.fact::<InSight>(guard).is_some())
        };
        input
            .pad_mut(Seat::One)
            .move_stick(Stick::Left, (next.unwrap_or(at) - at).normalize_or_zero());
        input.set_held(
            PadButton::East,
            !chased(150.0) && guards.iter().any(|&guard| within(guard, 66.0)),
        );
        input.set_held(PadButton::South, chased(56.0) && !input.held(PadButton::South));
    }
}

/// The middle of the next cell on the cheapest way. It cannot ask the engine for a path, since it may not change the game.
fn first_step(game: &GameManager, from: Vec2, goal: Vec2, guards: &[ObjectId]) -> Option<Vec2> {
    let ([start, goal], middle) =
        ([from, goal].map(|at| TILING.cell_at(at)), |cell| TILING.bounds(cell).center());
    let risk = |at: Vec2, guard: &ObjectId| {
        let (eye, sight) = (game.position(*guard)?, game.sight(*guard)?);
        let (way, distance) = (at - eye).normalize_and_length();
        let watched = distance < sight.range + 20.0 && way.dot(direction(sight.facing)) > 0.4;
        Some(if distance < 26.0 {
            40
        } else {
            14 * i32::from(watched && game.raycast(eye, at, WALLS).is_none())
        })
    };
    // Each cell keeps the first way that reaches it, which is near enough the cheapest.
    let (mut open, mut reached) = (
        BinaryHeap::from([(Reverse(0), 0, start.to_array(), None)]),
        BTreeSet::from([start.to_array()]),
    );
    while let Some((_, cost, cell, first)) = open.pop().filter(|_| reached.len() < 4000) {
        if IVec2::from(cell) == goal {
            return Some(middle(first.map_or(goal, IVec2::from)));
        }
        let beside =
            [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| IVec2::from(cell) + step);
        for to in beside
            .into_iter()
            .filter(|&to| reached.insert(to.to_array()) && game.is_clear(middle(to), WALLS))
        {
            let cost =
                cost + 1 + guards.iter().filter_map(|guard| risk(middle(to), guard)).sum::<i32>();
            open.push((
                Reverse(cost + (goal - to).abs().element_sum()),
                cost,
                to.to_array(),
                first.or(Some(to.to_array())),
            ));
        }
    }
    None
}
