//! The guards' minds: they take cover, give chase, search and patrol, in that order.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use quadrille::BestSpot;
use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Guard;

/// The event of a guard laying hands on the thief.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Caught;

/// Facts: where a bang was, and where the thief may be.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Scared(pub(super) Vec2);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Lead(pub(super) Vec2);

/// All guards share it, and the save format names it.
pub(super) static MIND: LazyLock<Tree> = LazyLock::new(|| {
    let choice = Tree::select([
        take_cover().when(|board| board.has::<Scared>()).named("take cover"),
        chase().when(|board| board.has::<InSight>()).named("chase"),
        prick_up_ears().when(|board| board.has::<Heard>()).named("hear"),
        search().when(|board| board.has::<Lead>()).named("search"),
        patrol().named("patrol"),
    ]);
    choice.repeat()
});

pub(super) fn prefab(art: &Art) -> Object {
    Object::new()
        .animation(art.guard.idle)
        .collider(Collider::circle(5.0).layers(GUARDS).mask(Layers::DEFAULT))
        .with(Mover::default().top_down(true))
        .with(Hearing::default())
        .with(Guard)
        .sight(SIGHT.cone(CONE))
        .light(glow(SIGHT.range * 1.5, GOLD).cone(CONE * 1.15).intensity(1.8))
        .tree(MIND.clone())
        .sleepy()
}

fn take_cover() -> Tree {
    let cover = Tree::search(|me, game| {
        let (at, &Scared(bang)) = (game.position(me)?, game.fact(me)?);
        let spots = Search::grid(
            Rect::from_center_size(TILING.bounds(TILING.cell_at(at)).center(), Vec2::splat(128.0)),
            16.0,
        );
        Some(spots.clear(6.0, WALLS).hidden_from(bang, WALLS).near(at, 1.0).near(bang, -0.6))
    });
    Tree::sequence([
        Tree::sequence([cover, go(best_spot, CHASE + 10.0)]).timeout(3.0).optional(),
        Tree::act(|me, game| game.animate(me, Art::of(game).cower)),
        Tree::wait(2.5),
        Tree::act(|me, game| _ = game.remove_fact::<Scared>(me)),
    ])
}

fn chase() -> Tree {
    let note_lead = |me, game: &mut GameManager| {
        let thief = game.position(game.fact::<InSight>(me)?.0)?;
        game.set_fact(me, Lead(thief));
        game.remove_fact::<Heard>(me);
        Some(thief)
    };
    let raise_alarm = move |me, game: &mut GameManager| {
        let art = Art::of(game);
        exclaim(me, game, art.menus.text("!").color(RED));
        game.animate(me, art.guard.idle);
        game.play_on(art.whistle, me);
        note_lead(me, game).into_iter().for_each(|thief| game.make_noise(thief, 120.0, me));
    };
    let run = move |me, game: &mut GameManager| {
        let Some(thief) = note_lead(me, game) else { return Status::Failure };
        if walk(me, game, thief, CHASE) < 9.0 {
            game.send(Caught);
        }
        Status::Running
    };
    Tree::sequence([Tree::act(raise_alarm), Tree::wait(0.35), Tree::stateless_task(run)])
}

fn prick_up_ears() -> Tree {
    Tree::act(|me, game| {
        if game.fact::<Lead>(me).is_none() {
            exclaim(me, game, Art::of(game).menus.text("?").color(GOLD));
        }
        game.remove_fact::<Heard>(me)
            .into_iter()
            .for_each(|heard| game.set_fact(me, Lead(heard.position)));
    })
}

fn search() -> Tree {
    let hiding_place = Tree::search(|me, game| {
        let at = game.position(me)?;
        Some(Search::ring(at, 48.0, 16).clear(6.0, WALLS).hidden_from(at, WALLS))
    });
    let steps = [go(lead, HURRY), look_around(), hiding_place, go(best_spot, HURRY), look_around()];
    Tree::sequence([
        Tree::sequence(steps).optional(),
        Tree::act(|me, game| _ = game.remove_fact::<Lead>(me)),
    ])
}

fn patrol() -> Tree {
    let post = Tree::search(|me, game| {
        let at = game.position(me)?;
        let (middle, fancy) = (((at / COURT).floor() + 0.5) * COURT, game.rng().direction());
        Some(
            Search::ring(middle, game.rng().range(20.0..110.0), 12)
                .clear(8.0, WALLS)
                .near(middle + fancy * 200.0, 1.0),
        )
    });
    Tree::sequence([Tree::sequence([post, go(best_spot, STROLL)]).optional(), look_around()])
}

fn best_spot(me: ObjectId, game: &GameManager) -> Option<Vec2> {
    game.fact(me).map(|BestSpot(spot)| spot.position)
}

fn lead(me: ObjectId, game: &GameManager) -> Option<Vec2> {
    game.fact(me).map(|&Lead(at)| at)
}

/// Finds a way to `goal`, and follows it.
fn go(goal: fn(ObjectId, &GameManager) -> Option<Vec2>, speed: f32) -> Tree {
    let follow = Tree::follow_path(speed, move |me, game| {
        Some(
            PathQuery::on_grid(TILING, game.position(me)?, goal(me, game)?).walls(WALLS).limit(400),
        )
    });
    let face_the_way = Tree::stateless_task(|me, game| {
        face(me, game, game.path_velocity(me).unwrap_or_default());
        Status::Running
    });
    Tree::race([follow, face_the_way]).timeout(15.0).named("go")
}

fn look_around() -> Tree {
    Tree::saved_task(Sweep { spent: 0.0 }).named("look around")
}

/// A look to one side and then to the other. It has data of its own, so it is a type that saves can hold.
#[derive(Clone, Serialize, Deserialize)]
struct Sweep {
    /// In seconds.
    spent: f32,
}

impl Task for Sweep {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) -> Status {
        let swing = direction(self.spent * TAU / 2.4).x * 2.6 * game.dt();
        Art::of(game).guard.show(me, game, Vec2::ZERO);
        turn(me, game, |_| swing);
        self.spent += game.dt();
        if self.spent < 2.4 { Status::Running } else { Status::Success }
    }
}

/// Returns how far it still has to go.
fn walk(me: ObjectId, game: &mut GameManager, to: Vec2, speed: f32) -> f32 {
    let (way, dt) = (to - game.position(me).unwrap_or(to), game.dt());
    let velocity = (way / dt.max(1e-3)).clamp_length_max(speed);
    game.move_and_slide(me, velocity);
    face(me, game, velocity);
    (way - velocity * dt).length()
}

/// Shows him walking at this velocity, and turns him towards it.
fn face(me: ObjectId, game: &mut GameManager, velocity: Vec2) {
    Art::of(game).guard.show(me, game, velocity);
    let most = if velocity == Vec2::ZERO { 0.0 } else { TURN * game.dt() };
    turn(me, game, |facing| {
        ((angle_of(velocity) - facing + PI).rem_euclid(TAU) - PI).clamp(-most, most)
    });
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
