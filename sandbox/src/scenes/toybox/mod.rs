//! The toybox: a playroom, a car on a course and a pinball table, in one world, all to drag about with the mouse.

mod behaviours;
mod car;
mod course;
mod hand;
mod paint;
mod pinball;
mod pinball_table;
mod playroom;
mod ragdoll;

use quadrille::Panel;
use quadrille::prelude::*;

use super::sprites::scatter_scenery;
use course::Course;
use hand::Hand;
use pinball::Pinball;

/// How much of the world the window shows, at the least.
const VIEW: Vec2 = vec2(640.0, 360.0);

/// The part of the toybox that is shown, and that the keys control.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Room {
    Playroom,
    Course,
    Pinball,
}

impl Room {
    const ALL: [Self; 3] = [Self::Playroom, Self::Course, Self::Pinball];

    fn bounds(self) -> Rect {
        match self {
            Self::Playroom => playroom::BOUNDS,
            Self::Course => course::BOUNDS,
            Self::Pinball => pinball_table::BOUNDS,
        }
    }
}

/// Who plays in a room in this step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Player {
    Nobody,
    /// A room that is shown plays itself until a key is pressed.
    Bot,
    Keys,
}

/// Marks a dynamic body.
#[derive(Clone)]
struct Toy;

/// One of each thing that can be dropped in.
#[derive(Clone)]
struct Toys(Vec<Object>);

struct Toybox {
    hand: Hand,
    course: Course,
    pinball: Pinball,
    /// The room that was shown in the last step, and who played in it.
    shown: Option<(Room, Player)>,
}

pub(super) fn build(game: &mut GameManager, room: Room, scenery: u32) -> Result<impl Game + use<>> {
    let doll = ragdoll::Ragdoll::new(game)?;
    let toys = playroom::build(game, &doll)?;
    let (course, pinball) = (Course::new(game, &toys, doll)?, Pinball::new(game)?);
    let hand = Hand::new(game);
    scatter_scenery(game, playroom::BOUNDS, scenery)?;
    game.set_state(toys);
    game.set_state(room);
    Ok(Toybox { hand, course, pinball, shown: None })
}

impl Game for Toybox {
    fn update(&mut self, game: &mut GameManager) -> Result {
        let keys = [Key::Digit1, Key::Digit2, Key::Digit3];
        if let Some(index) = keys.iter().position(|&key| game.input().pressed(key)) {
            game.set_state(Room::ALL[index]);
        }
        let room = game.state().copied().unwrap_or(Room::Playroom);
        let last_player = self.shown.filter(|&(shown, _)| shown == room).map(|(_, player)| player);
        let takes_over = game.input().arrows() != Vec2::ZERO
            || game.input().held(Key::Space)
            || game.input().held(Key::R);
        let player = if takes_over { Player::Keys } else { last_player.unwrap_or(Player::Bot) };
        self.shown = Some((room, player));

        let player_in = |own| if own == room { player } else { Player::Nobody };
        self.course.update(game, player_in(Room::Course))?;
        self.pinball.update(game, player_in(Room::Pinball));
        self.aim_camera(game, room, last_player.is_none());
        self.hand.update(game, room.bounds())?;
        let input = game.input();
        if input.held(MouseButton::Right)
            && (input.pressed(MouseButton::Right) || game.steps().is_multiple_of(4))
        {
            let at = game.screen_to_world(input.cursor());
            match room {
                Room::Pinball => self.pinball.add_ball(game),
                _ => drop_toy(game, at.clamp(room.bounds().min + 40.0, room.bounds().max - 40.0)),
            }
        }
        if game.input().pressed(Key::Escape) {
            game.quit();
        }
        Ok(())
    }

    fn draw(&self, game: &GameManager, canvas: &mut Canvas) {
        let Some((room, player)) = self.shown else { return };
        let (status, keys) = match room {
            Room::Playroom => (String::new(), "Drag the doll, or walk the slime onto the seesaw"),
            Room::Course => {
                (self.course.status(game), "Left and right drive, up and down lean, R restarts")
            }
            Room::Pinball => (self.pinball.status(), "Left and right flip, down pulls the plunger"),
        };
        self.course.draw(game, canvas);
        let size = game.input().screen_size();
        let label = |string: String, pixels| {
            Text::new(string)
                .font(Font::BOLD)
                .size(pixels)
                .outline(paint::SHADE)
                .align(Align::Right)
        };
        canvas.screen().text(vec2(size.x - 20.0, 16.0), label(status, 32.0).pivot(vec2(1.0, 0.0)));
        let demo = if player == Player::Bot && room != Room::Playroom {
            "Press an arrow key to play\n"
        } else {
            ""
        };
        let hints = label(format!("{demo}{keys}\n1 playroom   2 car   3 pinball"), 16.0);
        canvas.screen().text(size - vec2(20.0, 8.0), hints.pivot(Vec2::ONE));
    }
}

impl Toybox {
    fn aim_camera(&self, game: &mut GameManager, room: Room, is_new: bool) {
        let zoom = (game.input().screen_size() / VIEW).min_element();
        game.set_background(if room == Room::Pinball { paint::NIGHT } else { paint::SKY });
        match room {
            Room::Course if is_new => {
                game.teleport_camera(Camera::at(self.course.focus(game)).zoom(zoom))
            }
            Room::Course => game.set_camera(
                Camera::at(game.camera().center.lerp(self.course.focus(game), 0.08)).zoom(zoom),
            ),
            _ => game.teleport_camera(Camera::at(room.bounds().center()).zoom(zoom)),
        }
    }
}

fn toy(object: Object) -> Object {
    object.body(Body::dynamic().angular_damping(0.4)).with(Toy)
}

fn drop_toy(game: &mut GameManager, at: Vec2) {
    let (choice, angle) = (game.rng().bits() as usize, game.rng().range(-1.0..1.0));
    if let Some(toy) = game.state::<Toys>().map(|Toys(toys)| toys[choice % toys.len()].clone()) {
        game.spawn(toy.position(at).rotation(angle));
    }
}

/// `None` in any other scene.
pub(super) fn bodies_in_bounds(game: &GameManager) -> Option<usize> {
    let bounds = game.state::<Room>()?.bounds();
    Some(
        game.ids::<Toy>()
            .iter()
            .filter_map(|&toy| game.position(toy))
            .filter(|&at| bounds.contains(at))
            .count(),
    )
}

/// How well the room that is shown has been played: the laps that the car has finished, or the best pinball score.
pub(super) fn score(game: &GameManager) -> Option<u32> {
    match game.state::<Room>()? {
        Room::Playroom => None,
        Room::Course => game.state::<course::Laps>().map(|laps| laps.0),
        Room::Pinball => game.state::<pinball::BestScore>().map(|best| best.0),
    }
}

pub(super) fn panel(panel: &mut Panel<'_>, game: &mut GameManager) {
    if let Some(index) = panel.buttons(&["playroom", "car", "pinball"]) {
        game.set_state(Room::ALL[index]);
    }
    panel.key("drag", "pick things up, and throw them");
    panel.key("right click", "drop a new toy; hold for more");
    panel.key("F4", "shapes, contacts and sleep");
    panel.separator();
    panel.value("awake", game.physics().awake_count());
    panel.value("contacts", game.physics().contact_count());
    panel.value("sub-steps", game.physics().sub_steps());
    if game.state() != Some(&Room::Pinball) && panel.buttons(&["rain 50 toys"]).is_some() {
        let sky = Rect::new(-160.0, -150.0, 440.0, 80.0).translated(game.camera().center);
        for _ in 0..50 {
            let at = game.rng().point_in(sky);
            drop_toy(game, at);
        }
    }
}
