//! Coloured wisps that drift through a ruin at night. Each is a light that casts shadows.

use quadrille::prelude::*;

const CELL: f32 = 16.0;
/// Half of the ruin, in cells.
const HALF: IVec2 = ivec2(21, 13);
/// Pixels a second.
const SPEED: f32 = 22.0;
const HUES: [u32; 5] = [0xff8030, 0xffc050, 0x40d0c0, 0x4878ff, 0xe050c0];
const WISPS: Layers = Layers::only(1);

#[derive(Clone, Copy)]
struct Wisp(Vec2);

pub(super) fn build(game: &mut GameManager, wisps: u32) -> Result<impl Game + use<>> {
    game.set_asset_source(crate::assets::embedded());
    game.set_resolution(Resolution::new(640, 360));
    game.set_ambient(Color::hex(0x24243c));
    game.set_effects(&[Effect::bloom(0.85, 0.4, 10.0)]);
    game.set_y_sorted(0, true);
    game.set_unlit(1, true);
    build_ruin(game)?;
    let land = Rect::from_center_size(Vec2::ZERO, (HALF - 1).as_vec2() * CELL * 2.0);
    for n in 0..wisps {
        let mut at = game.rng().point_in(land);
        while !game.is_clear(Circle::new(at, 5.0), Filter::SOLID.layers(Layers::DEFAULT)) {
            at = game.rng().point_in(land);
        }
        // Neighbours are alike, or they would add up to white.
        let band = (at.x + 0.4 * at.y) / 150.0 + 2.5 + game.rng().range(-0.5..0.5);
        let hue = Color::hex(HUES[(band as usize).min(HUES.len() - 1)]);
        // Most are small, or they would fill in each other's shadows.
        let (radius, intensity, side) =
            if n % 12 == 0 { (150.0, 1.5, 4.0) } else { (30.0, 0.7, 1.0) };
        let light =
            Light::new(radius).color(hue).intensity(intensity).softness(1.0).penetration(7.0);
        let wisp = Object::at(at)
            .sprite(Sprite::solid(hue.lerp(Color::WHITE, 0.7), Vec2::splat(side)).layer(1))
            .collider(Collider::circle(3.0).layers(WISPS).mask(Layers::DEFAULT))
            .with(Mover::default().top_down(true))
            .with(Wisp(game.rng().direction()));
        game.spawn(wisp.light(light));
    }
    Ok(|game: &mut GameManager| {
        game.for_each(|Wisp(way): &mut Wisp, me, game| {
            let went = game.move_and_slide(me, *way * SPEED).velocity;
            *way = (went / SPEED + game.rng().direction() * 0.15).normalize_or(-*way);
        });
        Ok(())
    })
}

fn build_ruin(game: &mut GameManager) -> Result {
    let (paving, blocks) = (
        game.load_texture("heist/paving.png")?,
        game.load_grid("heist/blocks.png", Grid::new(16, 24))?,
    );
    game.spawn(Object::new().tilemap(game.backdrop(paving, true, true).layer(-1)));
    let mut ruin = Tilemap::new(game.tileset(blocks), Tiling::rectangular(Vec2::splat(CELL)));
    for cell in (-HALF.y..=HALF.y).flat_map(|y| (-HALF.x..=HALF.x).map(move |x| ivec2(x, y))) {
        let (tile, odds) = match (cell % 4).to_array() {
            _ if cell.abs().cmpeq(HALF).any() => (0, 1.0),
            [0, 0] => (0, 0.9),
            [0, _] | [_, 0] => (0, 0.08),
            _ => (2, 0.04),
        };
        ruin.set(cell, game.rng().chance(odds).then_some(Tile::new(tile)));
    }
    game.spawn(Object::new().tilemap(ruin.solid(Collider::cell())));
    Ok(())
}
