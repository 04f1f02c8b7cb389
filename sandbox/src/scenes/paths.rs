//! The benchmark of paths: agents who all set out at once, on a map of rooms.

use quadrille::prelude::*;
use quadrille::{PathEnded, PathOutcome};
use serde::Serialize;

const CELL: f32 = 16.0;
/// The rooms along a side of the map, and the cells along a side of a room, with one wall.
const ROOMS: u32 = 16;
const ROOM_SIZE: u32 = 16;
const SPEED: f32 = 100.0;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) agents: u32,
    pub(super) share_goal: bool,
}

/// What the scene adds to the report.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Journeys {
    /// The game time at which every agent had its first path.
    paths_answered_s: Option<f32>,
    arrived: u32,
    failed: u32,
}

impl Plan {
    pub(super) fn build(self, game: &mut GameManager) -> Result<impl Game + use<>> {
        let (map, middle) =
            (build_rooms(game)?, Vec2::splat(((ROOMS + 1) * ROOM_SIZE) as f32 * CELL / 2.0));
        let mut waiting = Vec::new();
        for index in 0..self.agents as usize {
            let (from, color) =
                (any_point(game), [0x79d5de, 0xaed967, 0xfbbf4b, 0xee8bb0][index % 4]);
            let sprite = Sprite::solid(Color::hex(color), Vec2::splat(8.0));
            let agent =
                game.spawn(Object::at(from).sprite(sprite).collider(Collider::circle(5.0).crowd()));
            let goal = if self.share_goal { middle } else { any_point(game) };
            game.follow_path(agent, PathQuery::on_tilemap(map, from, goal), SPEED)?;
            waiting.push(agent);
        }
        game.set_background(Color::hex(0x232a3d));
        game.teleport_camera(Camera::at(middle));
        game.set_state(Journeys::default());
        Ok(move |game: &mut GameManager| {
            waiting.retain(|&agent| game.path_ahead(agent).is_some_and(|points| points.is_empty()));
            let (time, ended) = (game.time(), game.events::<PathEnded>());
            if let Some(journeys) = game.state_mut::<Journeys>() {
                journeys.paths_answered_s =
                    journeys.paths_answered_s.or(waiting.is_empty().then_some(time));
                for PathEnded { outcome, .. } in ended {
                    *if outcome == PathOutcome::Reached {
                        &mut journeys.arrived
                    } else {
                        &mut journeys.failed
                    } += 1;
                }
            }
            Ok(())
        })
    }
}

/// Each room has a door, one cell wide, to each of its neighbours.
fn build_rooms(game: &mut GameManager) -> Result<ObjectId> {
    let stone = game.add_texture(Image::from_fn(16, 16, |_, _| Color::hex(0x555478)))?;
    let tiles = game.add_sheet(stone, Grid::new(16, 16))?;
    let mut map = Tilemap::new(game.tileset(tiles), Tiling::rectangular(Vec2::splat(CELL)));
    for (line, room) in (0..=ROOMS).flat_map(|line| (0..ROOMS).map(move |room| (line, room))) {
        for is_upright in [false, true] {
            let door = (line % ROOMS != 0).then(|| 1 + game.rng().below(ROOM_SIZE - 1));
            for along in (0..=ROOM_SIZE).filter(|&along| Some(along) != door) {
                let cell = ivec2((line * ROOM_SIZE) as i32, (room * ROOM_SIZE + along) as i32);
                map.set(if is_upright { cell } else { ivec2(cell.y, cell.x) }, Tile::new(0));
            }
        }
    }
    Ok(game.spawn(Object::new().tilemap(map.solid(Collider::cell()))))
}

/// The middle of a cell in a room.
fn any_point(game: &mut GameManager) -> Vec2 {
    let mut along =
        || (game.rng().below(ROOMS) * ROOM_SIZE + 1 + game.rng().below(ROOM_SIZE - 1)) as f32 + 0.5;
    vec2(along(), along()) * CELL
}
