//! The guards' minds: they take cover, give chase, search and patrol, in that order.

use std::f32::consts::{PI, TAU};

use quadrille::Ticket;
use quadrille::prelude::*;

use super::art::{Art, GUARDS, MARKS, THIEF, WALLS, glow};
use super::grounds::{COURT, TILING};
use crate::palette::{GOLD, INK, RED};

/// Pixels a second.
const STROLL: f32 = 24.0;
const HURRY: f32 = 42.0;
const CHASE: f32 = 58.0;
/// Radians a second.
const TURN: f32 = 5.0;
const SIGHT: Sight = Sight::new(76.0, THIEF);
const CONE: f32 = 1.3;

#[derive(Clone, Copy)]
pub(super) struct Guard;

/// The event of a guard laying hands on the thief.
#[derive(Clone, Copy)]
pub(super) struct Caught;

/// Facts: where a bang was, where the thief may be, where to go, and the way there, from its end.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scared(pub(super) Vec2);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lead(pub(super) Vec2);

#[derive(Clone, Copy, PartialEq)]
struct Goal(Vec2);

#[derive(Clone, PartialEq)]
struct Route(Vec<Vec2>);

pub(super) fn prefab(art: Art) -> Object {
    let mind = Tree::select([
        take_cover(art).when(|board| board.has::<Scared>()).named("take cover"),
        chase(art).when(|board| board.has::<InSight>()).named("chase"),
        prick_up_ears(art).when(|board| board.has::<Heard>()).named("hear"),
        search(art).when(|board| board.has::<Lead>()).named("search"),
        patrol(art).named("patrol"),
    ]);
    Object::new()
        .animation(art.guard.idle)
        .collider(Collider::circle(5.0).layers(GUARDS).mask(Layers::DEFAULT))
        .with(Mover::default().top_down(true))
        .with(Hearing::default())
        .with(Guard)
        .sight(SIGHT.cone(CONE))
        .light(glow(SIGHT.range * 1.5, GOLD).cone(CONE * 1.15).intensity(1.8))
        .tree(mind.repeat())
        .sleepy()
}

fn take_cover(art: Art) -> Tree {
    let cover = pick(|me, at, game| {
        let &Scared(bang) = game.fact(me)?;
        let spots = Search::grid(
            Rect::from_center_size(TILING.bounds(TILING.cell_at(at)).center(), Vec2::splat(128.0)),
            16.0,
        );
        Some(spots.clear(6.0, WALLS).hidden_from(bang, WALLS).near(at, 1.0).near(bang, -0.6))
    });
    Tree::sequence([
        Tree::sequence([cover, go(art, CHASE + 10.0)]).timeout(3.0).optional(),
        Tree::act(move |me, game| game.animate(me, art.cower)),
        Tree::wait(2.5),
        Tree::act(|me, game| _ = game.remove_fact::<Scared>(me)),
    ])
}

fn chase(art: Art) -> Tree {
    let note_lead = |me, game: &mut GameManager| {
        let thief = game.position(game.fact::<InSight>(me)?.0)?;
        game.set_fact(me, Lead(thief));
        game.remove_fact::<Heard>(me);
        Some(thief)
    };
    let raise_alarm = move |me, game: &mut GameManager| {
        exclaim(me, game, art.menus.text("!").color(RED));
        game.animate(me, art.guard.idle);
        game.play_on(art.whistle, me);
        note_lead(me, game).into_iter().for_each(|thief| game.make_noise(thief, 120.0, me));
    };
    let run = move |me, game: &mut GameManager| {
        let Some(thief) = note_lead(me, game) else { return Status::Failure };
        if walk(art, me, game, thief, CHASE) < 9.0 {
            game.send(Caught);
        }
        Status::Running
    };
    Tree::sequence([Tree::act(raise_alarm), Tree::wait(0.35), Tree::task(run)])
}

fn prick_up_ears(art: Art) -> Tree {
    Tree::act(move |me, game| {
        if game.fact::<Lead>(me).is_none() {
            exclaim(me, game, art.menus.text("?").color(GOLD));
        }
        game.remove_fact::<Heard>(me)
            .into_iter()
            .for_each(|heard| game.set_fact(me, Lead(heard.position)));
    })
}

fn search(art: Art) -> Tree {
    let take_up_lead = Tree::act(|me, game| {
        game.fact(me).copied().into_iter().for_each(|Lead(at)| game.set_fact(me, Goal(at)))
    });
    let hiding_place =
        pick(|_, at, _| Some(Search::ring(at, 48.0, 16).clear(6.0, WALLS).hidden_from(at, WALLS)));
    let steps = [
        take_up_lead,
        go(art, HURRY),
        look_around(art),
        hiding_place,
        go(art, HURRY),
        look_around(art),
    ];
    Tree::sequence([
        Tree::sequence(steps).optional(),
        Tree::act(|me, game| _ = game.remove_fact::<Lead>(me)),
    ])
}

fn patrol(art: Art) -> Tree {
    let post = pick(|_, at, game| {
        let (middle, fancy) = (((at / COURT).floor() + 0.5) * COURT, game.rng().direction());
        Some(
            Search::ring(middle, game.rng().range(20.0..110.0), 12)
                .clear(8.0, WALLS)
                .near(middle + fancy * 200.0, 1.0),
        )
    });
    Tree::sequence([Tree::sequence([post, go(art, STROLL)]).optional(), look_around(art)])
}

/// Makes the best spot of a search its goal.
fn pick(
    search: impl Fn(ObjectId, Vec2, &mut GameManager) -> Option<Search> + Send + Sync + 'static,
) -> Tree {
    let ask = move |me, game: &mut GameManager, ticket| {
        let search = search(me, game.position(me)?, game)?;
        game.search(search, move |game, spots| {
            answer(me, game, ticket, spots.first().map(|spot| Goal(spot.position)))
        })
        .ok()
    };
    job(ask).named("pick a spot")
}

fn go(art: Art, speed: f32) -> Tree {
    let ask = |me, game: &mut GameManager, ticket| {
        let query = PathQuery::on_grid(TILING, game.position(me)?, game.fact::<Goal>(me)?.0)
            .walls(WALLS)
            .limit(400);
        let route = |path: quadrille::List<Vec2>| Route(path.iter().rev().copied().collect());
        game.find_path(query, move |game, path| answer(me, game, ticket, path.map(route))).ok()
    };
    let follow = move |me, game: &mut GameManager| {
        let Some(&next) = game.fact(me).and_then(|route: &Route| route.0.last()) else {
            return Status::Success;
        };
        if walk(art, me, game, next, speed) < 2.0
            && let Some(mut route) = game.remove_fact::<Route>(me)
        {
            route.0.pop();
            game.set_fact(me, route);
        }
        Status::Running
    };
    Tree::sequence([job(ask).named("find a path"), Tree::task(follow).timeout(15.0)]).named("go")
}

/// It fails if `ask` cannot even ask.
fn job<T>(
    ask: impl Fn(ObjectId, &mut GameManager, Ticket) -> Option<T> + Send + Sync + 'static,
) -> Tree {
    Tree::job(move |me, game, ticket| {
        if ask(me, game, ticket).is_none() {
            game.finish_job(ticket, false);
        }
    })
}

fn answer(
    me: ObjectId,
    game: &mut GameManager,
    ticket: Ticket,
    fact: Option<impl quadrille::Fact>,
) {
    let found = fact.filter(|_| game.is_awaited(ticket)).map(|fact| game.set_fact(me, fact));
    game.finish_job(ticket, found.is_some());
}

fn look_around(art: Art) -> Tree {
    let mut spent = 0.0;
    let sweep = move |me, game: &mut GameManager| {
        let swing = direction(spent * TAU / 2.4).x * 2.6 * game.dt();
        art.guard.show(me, game, Vec2::ZERO);
        turn(me, game, |_| swing);
        spent += game.dt();
        if spent < 2.4 { Status::Running } else { Status::Success }
    };
    Tree::task(sweep).named("look around")
}

/// Returns how far it still has to go.
fn walk(art: Art, me: ObjectId, game: &mut GameManager, to: Vec2, speed: f32) -> f32 {
    let (way, dt) = (to - game.position(me).unwrap_or(to), game.dt());
    let velocity = (way / dt.max(1e-3)).clamp_length_max(speed);
    game.move_and_slide(me, velocity);
    art.guard.show(me, game, velocity);
    turn(me, game, |facing| {
        ((angle_of(way) - facing + PI).rem_euclid(TAU) - PI).clamp(-TURN * dt, TURN * dt)
    });
    (way - velocity * dt).length()
}

/// Turns his eyes and his torch by an angle, which may depend on the way that they face.
fn turn(me: ObjectId, game: &mut GameManager, by: impl FnOnce(f32) -> f32) {
    let facing = game.sight(me).map_or(0.0, |sight| sight.facing + by(sight.facing));
    game.edit_sight(me, |sight| sight.facing = facing);
    game.edit_light(me, |torch| torch.facing = facing);
}

fn exclaim(me: ObjectId, game: &mut GameManager, text: Text) {
    let hop = Tween::move_by(vec2(0.0, -4.0), 0.2).ease(Ease::Out(Curve::Back));
    let mark = Object::at(vec2(0.0, -20.0)).text(text.centered().shadow(Color::CLEAR).outline(INK));
    game.spawn_child(me, mark.layer(MARKS).tween(hop).lifetime(0.9));
}

/// What a guard can see, for the player to keep out of.
pub(super) fn draw_cone(me: ObjectId, game: &GameManager, canvas: &mut Canvas) -> Option<()> {
    let (eye, sight) =
        (game.drawn_position(me)?, game.sight(me).filter(|_| game.fact::<Scared>(me).is_none())?);
    let rim = (0..=20).map(|ray| {
        let end = eye + direction(sight.facing + CONE * (ray as f32 / 20.0 - 0.5)) * sight.range;
        game.raycast(eye, end, WALLS).map_or(end, |hit| hit.point)
    });
    let color = match (game.fact::<InSight>(me), game.fact::<Lead>(me)) {
        (Some(_), _) => RED.with_alpha(0.4),
        (_, Some(_)) => Color::hex(0xf08945).with_alpha(0.25),
        _ => GOLD.with_alpha(0.1),
    };
    canvas.world().layer(super::art::CONES).polygon(&rim.chain([eye]).collect::<Vec<_>>(), color);
    Some(())
}
