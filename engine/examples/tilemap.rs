//! A tilemap that is autotiled as it is painted. The left button raises sand and the right sinks it.

use std::collections::BTreeSet;

use quadrille::prelude::*;

fn main() -> Result {
    App::new("Tilemap").run(|game| {
        game.set_resolution(Resolution::new(320, 180));
        game.set_background(Color::hex(0x429fd1));
        let sheet = game.load_grid("terrain.png", Grid::new(16, 16))?;
        let tilemap = Tilemap::new(game.tileset(sheet), Tiling::rectangular(vec2(16.0, 16.0)));
        let beach = game.spawn(Object::new().tilemap(tilemap));
        let (sand, sea) = (true, false);
        let shores = Autotiler::new()
            .nothing([sea; 4])
            .turning(1, [sand, sea, sea, sea])
            .turning(3, [sand, sand, sea, sea])
            .turning(9, [sand, sea, sand, sea])
            .turning(11, [sand, sand, sand, sea])
            .turning(15, [sand; 4]);

        let mut raised = BTreeSet::from([[0, 0], [1, 0], [0, 1], [-1, 0]]);
        Ok(move |game: &mut GameManager| {
            let cursor = game.screen_to_world(game.input().cursor());
            let corner = game.cell_at(beach, cursor + 8.0).unwrap_or_default();
            if game.input().held(MouseButton::Left) {
                raised.insert(corner.to_array());
            } else if game.input().held(MouseButton::Right) {
                raised.remove(&corner.to_array());
            }
            let terrain = |corner: IVec2| raised.contains(&corner.to_array());
            game.set_tiles(beach, shores.tiles(corner - 2, corner + 1, terrain));
            Ok(())
        })
    })
}
