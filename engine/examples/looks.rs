//! A camp fire by a lake: particles, light and shadows, a render target drawn through a material, and
//! post effects. The mouse carries a lamp. Save a change to `ripples.wgsl` while it runs.

use quadrille::prelude::*;

const FLAME: Color = Color::hex(0xffa850);

fn main() -> Result {
    App::new("Looks").run(|game| {
        game.set_resolution(Resolution::new(320, 180));
        game.set_background(Color::hex(0x6a8f9a));
        game.set_ambient(Color::hex(0x303860));
        game.set_effects(&[Effect::bloom(0.7, 0.7, 14.0), Effect::vignette(Color::BLACK, 0.5)]);
        for (x, y) in [(-70.0, 18.0), (50.0, 18.0), (-30.0, -30.0), (90.0, -20.0)] {
            let (size, wood) = (Vec2::splat(14.0), Color::hex(0xd2a06b));
            game.spawn(
                Object::at(vec2(x, y))
                    .sprite(Sprite::solid(wood, size))
                    .collider(Collider::rect(size)),
            );
        }
        let flames = Emitter::new()
            .rate(140.0)
            .area(vec2(12.0, 2.0))
            .life(0.4..1.1)
            .speed(0.0..10.0)
            .gravity(vec2(0.0, -60.0))
            .sizes([5.0, 1.0])
            .colors([FLAME.with_alpha(0.7), Color::RED.with_alpha(0.3)])
            .blend(Blend::Additive);
        let fire = game.spawn(
            Object::at(vec2(0.0, 20.0)).emitter(flames).light(Light::new(200.0).color(FLAME)),
        );
        let lamp = game.spawn(Object::new().light(Light::new(90.0).softness(4.0)));

        // The lake shows what a second camera sees above the shore.
        let (mirror, ripples) = (
            game.add_render_target(320, 64)?,
            game.load_material("../shaders/samples/ripples.wgsl")?,
        );
        game.add_viewport(Viewport::default().target(mirror).camera(Camera::at(vec2(0.0, -6.0))))?;
        game.set_material_params(ripples, &[0.05, 0.1, 0.25, 1.0]);
        game.spawn(Object::at(vec2(0.0, 58.0)).sprite(mirror).layer(1).material(ripples, [4.0; 4]));
        game.set_unlit(1, true);

        Ok(move |game: &mut GameManager| {
            let flicker = 1.6 + 0.4 * Noise::new(1).scale(0.15).at(Vec2::X * game.time());
            game.edit_light(fire, |light| light.intensity = flicker);
            game.set_position(lamp, game.screen_to_world(game.input().cursor()));
            Ok(())
        })
    })
}
