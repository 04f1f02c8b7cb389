//! A hundred fountains, which have so many particles alive between them, all in view.

use quadrille::prelude::*;

const FOUNTAINS: i32 = 100;
const GOLDEN_ANGLE: f32 = 2.4;
const LIFE: f32 = 2.0;
const HUES: [u32; 7] = [0xf08945, 0x79d5de, 0xf08bab, 0x9fd46a, 0xffe87f, 0xa58cf0, 0x5fa0f0];

pub(super) fn build(game: &mut GameManager, particles: u32) -> Result<impl Game + use<>> {
    game.set_background(Color::hex(0x14102a));
    let spray = Emitter::new()
        .rate(particles as f32 / FOUNTAINS as f32 / LIFE)
        .prewarmed(true)
        .life(LIFE..LIFE)
        .area(Vec2::splat(16.0))
        .cone(0.35)
        .speed(40.0..150.0)
        .gravity(vec2(0.0, 20.0))
        .damping(0.5)
        .sizes([1.5, 3.0, 1.0])
        .blend(Blend::Additive);
    for (n, hue) in (0..FOUNTAINS).zip(HUES.into_iter().cycle()) {
        // They lie on a spiral, and each sprays along it.
        let (angle, hue) = (n as f32 * GOLDEN_ANGLE, Color::hex(hue));
        let at = direction(angle) * (n as f32 / FOUNTAINS as f32).sqrt() * vec2(520.0, 260.0);
        let colors = [hue.with_alpha(0.05), hue.with_alpha(0.5), hue.with_alpha(0.0)];
        game.spawn(Object::at(at).rotation(angle + 2.0).emitter(spray.clone().colors(colors)));
    }
    Ok(|_: &mut GameManager| Ok(()))
}
