//! A busy game's frames must not allocate once its buffers have grown. The device is left out, since
//! wgpu allocates for itself.

use super::runner::lend_for_rendering;
use crate::prelude::*;
use crate::render::{FramePipeline, FrameRequest, FrameSource, PrepareMode};

#[derive(Clone)]
struct OrbitCenter(Vec2);

#[derive(Clone)]
struct Heat(f32);

#[derive(Clone)]
struct LapEvent;

/// Everything repeats, so that no buffer has to grow late.
fn busy_game(game: &mut GameManager) -> impl Game + use<> {
    let texture = game.add_texture(Image::from_fn(32, 8, |_, _| Color::WHITE)).unwrap();
    let sheet = game.add_sheet(texture, Grid::new(8, 8)).unwrap();
    let clip = game.add_clip(sheet, "all", Animation::new(0..4)).unwrap();
    game.set_y_sorted(0, true);
    for n in 0..600 {
        let home = vec2((n % 30) as f32, (n / 30) as f32) * 9.0 - vec2(400.0, 300.0);
        let walker = Object::at(home).animation(clip).collider(Collider::circle(5.0).crowd());
        game.spawn(
            walker.with(OrbitCenter(home)).with(Heat(0.0)).child(Object::new().sprite(texture)),
        );
    }
    let tileset = game.tileset(sheet).collider([0], Collider::cell());
    let mut floor = Tilemap::new(tileset, Tiling::rectangular(Vec2::splat(8.0)));
    floor.extend((-60..60).map(|x| (ivec2(x, 20), Some(Tile::new(0)))));
    game.spawn(Object::new().tilemap(floor));
    let boxes: Vec<_> = (0..30)
        .map(|n| {
            let at = vec2((n % 10) as f32 * 20.0, 150.0 - (n / 10) as f32 * 17.0);
            let body = Body::dynamic().can_sleep(false);
            game.spawn(Object::at(at).collider(Collider::rect(Vec2::splat(16.0))).body(body))
        })
        .collect();
    game.add_joint(boxes[0], boxes[1], Joint::rod(vec2(0.0, 150.0), vec2(20.0, 150.0))).unwrap();
    game.spawn(Object::at(vec2(-100.0, 150.0)).collider(Collider::circle(12.0).sensor()));
    let sweeper = game.spawn(Object::new().collider(Collider::rect(vec2(30.0, 200.0)).sensor()));
    let hero =
        game.spawn(Object::at(vec2(-100.0, 150.0)).collider(Collider::rect(vec2(8.0, 12.0))));
    game.follow(Follow::new(hero).smoothing(0.1));
    let pulse = Tween::scale_to(Vec2::splat(2.0), 0.5).repeat(Repeat::PingPong);
    game.spawn(Object::new().sprite(texture).tween(pulse));
    game.spawn(Object::new().text("Steady"));
    game.every(0.25, |game| game.send(LapEvent));

    let mut sparks = [hero; 20].map(|_| game.spawn(Object::new()));
    move |game: &mut GameManager| {
        let way = direction(game.time() * std::f32::consts::TAU);
        game.for_each(|orbit: &mut OrbitCenter, id, game| {
            game.set_position(id, orbit.0 + way * 30.0);
            game.for_each_in_bounds(Rect::from_center_size(orbit.0, Vec2::ONE), |_| {});
        });
        game.query::<&mut OrbitCenter>(|_, me, _| me.translate(way));
        game.query::<(&mut Heat, &OrbitCenter)>(|(heat, _), me, _| heat.0 = me.rng().unit());
        game.for_each_collider_pair(|_, _| {});
        game.move_and_slide(hero, vec2(way.x * 200.0, 60.0));
        game.set_position(sweeper, vec2(way.x * 150.0 - 270.0, -220.0));
        for spark in &mut sparks {
            game.destroy(*spark);
            *spark = game.spawn(Object::at(way * 50.0).sprite(texture));
        }
        game.canvas().screen().circle(way * 9.0, 4.0, Color::RED);
        Ok(())
    }
}

#[test]
fn steady_frames_allocate_nothing() {
    for mode in [PrepareMode::Inline, PrepareMode::Threaded] {
        let (mut game, input) = (GameManager::new(), Input::default());
        let mut rules = busy_game(&mut game);
        let (mut pipeline, mut source) = (FramePipeline::default(), FrameSource::default());
        let fit = crate::draw::ScreenFit::new(None, crate::base::math::uvec2(1280, 720), 1.0);
        let mut frame = || {
            game.step_with(&mut rules, &input).unwrap();
            let request = FrameRequest {
                number: game.steps(),
                alpha: 0.5,
                fit,
                overlaps: true,
                ..FrameRequest::default()
            };
            lend_for_rendering(&mut game, &mut source, |source| {
                pipeline.run_frame(source, request, mode, |_, _| Ok(())).unwrap()
            });
        };
        (0..600).for_each(|_| frame());
        let counted = allocation_counter::measure(|| (0..120).for_each(|_| frame()));
        assert_eq!(counted.count_total, 0, "{mode}");
        assert!(pipeline.latest.sprite_count > 600, "{}", pipeline.latest.sprite_count);
    }
}
