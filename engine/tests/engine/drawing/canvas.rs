//! What the canvas draws, and where that lies among the sprites.

use std::f32::consts::PI;
use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Graphics, Pen};

use super::{DRIVERS, app, assert_near, at, count, ink, paint, painted, shot, stage};
use crate::support::{FOUR_COLORS, assert_within, block, four_colors, square, warnings};

#[test]
fn the_focus_is_a_border_around_a_widget_that_is_selected_or_disabled() {
    let skin = Skin::default().focused(Color::RED).selected(Color::GREEN).disabled(Color::BLUE);
    let blank = || Widget::from(Layout::row().size(vec2(40.0, 20.0)));
    for (widget, inside) in [
        (blank(), Color::RED),
        (blank().selected(true), Color::GREEN),
        (blank().enabled(false), Color::BLUE),
    ] {
        let rules = move |game: &mut GameManager| {
            game.ui().skin(skin).layout(Layout::row(), |ui| ui.button(widget.clone()));
            Ok(())
        };
        let mut runner = app(Graphics::Vulkan, 64, 64).start(move |_| Ok(rules.clone())).unwrap();
        runner.step().unwrap();
        let picture = shot(&mut runner);
        assert_eq!([at(&picture, -19, 0), at(&picture, 0, 0)], [Color::RED, inside]);
    }
}

#[test]
fn every_shape_covers_its_own_area() {
    const L: [Vec2; 6] = [
        vec2(0.0, 0.0),
        vec2(0.0, 40.0),
        vec2(30.0, 40.0),
        vec2(30.0, 30.0),
        vec2(10.0, 30.0),
        vec2(10.0, 0.0),
    ];
    let shapes: [(fn(Pen<'_>), f32); 9] = [
        (|mut pen| pen.rect(Rect::new(-10.0, 3.0, 30.0, 20.0), Color::WHITE), 600.0),
        (|pen| pen.outline(2.0).rect(Rect::new(-10.0, 3.0, 30.0, 20.0), Color::WHITE), 184.0),
        (
            |mut pen| pen.rounded_rect(square(Vec2::ZERO, 40.0), 10.0, Color::WHITE),
            1200.0 + PI * 100.0,
        ),
        (|mut pen| pen.circle(vec2(0.3, 0.7), 30.0, Color::WHITE), PI * 900.0),
        (|pen| pen.outline(3.0).circle(Vec2::ZERO, 30.0, Color::WHITE), PI * (900.0 - 729.0)),
        (
            |mut pen| pen.line(vec2(-30.0, -20.0), vec2(18.0, 16.0), 4.0, Color::WHITE),
            240.0 + PI * 4.0,
        ),
        (|mut pen| pen.line(vec2(-30.0, -20.0), vec2(18.0, 16.0), 0.25, Color::WHITE), 15.0),
        (|mut pen| pen.polygon(&L, Color::WHITE), 600.0),
        (|mut pen| pen.polygon(&[L[2], L[1], L[0]], Color::WHITE), 600.0),
    ];
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 200, 200);
        runner.game_mut().set_camera(Camera::default().zoom(2.0));
        for (shape, area) in shapes {
            paint(&mut runner, move |canvas| shape(canvas.world()));
            assert_within(ink(&shot(&mut runner)) / 4.0, area, area * 0.015);
        }
    }
}

#[test]
fn a_shapes_colour_reads_back_the_same_and_a_translucent_polygon_has_no_seams() {
    let color = Color::rgb(85, 160, 158);
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 100, 100);
        paint(&mut runner, move |canvas| {
            let star: Vec<_> = (0..14)
                .map(|i| vec2(50.0, 70.0) + direction(i as f32 * PI / 7.0) * [28.0, 13.3][i % 2])
                .collect();
            canvas.screen().polygon(&star, Color::rgba(255, 0, 0, 128));
            canvas.screen().circle(vec2(20.0, 20.0), 10.0, color);
            canvas.screen().rect(square(vec2(80.0, 20.0), 10.0), color);
        });
        let picture = shot(&mut runner);
        [-30, 30].into_iter().for_each(|x| assert_near(at(&picture, x, -30), color));
        assert_eq!(
            count(&picture, Color::BLACK) + count(&picture, Color::rgb(128, 0, 0)),
            picture.pixels().iter().filter(|pixel| pixel.b == 0).count()
        );
        assert!((-8..8).all(|x| (12..28).all(|y| at(&picture, x, y).r == 128)));
    }
}

#[test]
fn sprite_shape_text_and_sprite_are_drawn_in_the_order_of_their_depths_in_one_call() {
    let mut runner = painted(Graphics::Vulkan, 120, 120);
    let game = runner.game_mut();
    game.spawn(Object::new().sprite(block(Color::WHITE, 10.0).depth(3.0)));
    game.spawn(
        Object::new().text(Text::new("█").size(50.0).color(Color::BLUE).centered().depth(2.0)),
    );
    game.spawn(Object::new().sprite(block(Color::RED, 100.0)));
    paint(&mut runner, |canvas| canvas.world().depth(1.0).circle(Vec2::ZERO, 40.0, Color::GREEN));
    let picture = shot(&mut runner);
    assert_eq!([45, 30, 10, 0].map(|x| at(&picture, x, 0)), FOUR_COLORS);
    assert_eq!(runner.stats().draw_calls, 1);
}

#[test]
fn the_screen_ignores_the_camera_and_is_in_front_of_every_layer() {
    let mut runner = painted(Graphics::Vulkan, 40, 40);
    runner.game_mut().set_camera(Camera::at(vec2(500.0, 0.0)).zoom(3.0).rotation(1.0));
    paint(&mut runner, |canvas| {
        canvas.screen().layer(-5).rect(Rect::new(0.0, 0.0, 10.0, 5.0), Color::RED);
        canvas.screen().layer(-5).sprite(vec2(1.0, 1.0), block(Color::GREEN, 2.0));
        canvas.world().layer(i16::MAX).circle(vec2(500.0, 0.0), 99.0, Color::BLUE);
    });
    let picture = shot(&mut runner);
    assert_eq!(
        (FOUR_COLORS.map(|color| count(&picture, color)), runner.stats().draw_calls),
        ([46, 4, 1550, 0], 2)
    );
}

#[test]
fn a_nine_slice_keeps_its_corners_and_shrinks_them_only_when_it_must() {
    let mut runner = painted(Graphics::Vulkan, 64, 64);
    let ring = |at: u32| usize::from((2..4).contains(&at));
    let picture = runner
        .game_mut()
        .add_texture(Image::from_fn(6, 6, |x, y| FOUR_COLORS[ring(x) + ring(y)]))
        .unwrap();
    for (width, expected) in [(50.0, [64, 2 * 4 * (42 + 22), 42 * 22]), (4.0, [32, 4 * 22, 0])] {
        paint(&mut runner, move |canvas| {
            canvas
                .screen()
                .nine_slice(Rect::new(3.0, 5.0, width, 30.0), NineSlice::new(picture, 2).scale(2.0))
        });
        let picture = shot(&mut runner);
        assert_eq!(
            [Color::RED, Color::GREEN, Color::BLUE].map(|color| count(&picture, color)),
            expected
        );
    }
}

#[derive(Clone)]
struct Dot;

impl Behaviour for Dot {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        game.translate(me, vec2(20.0, 0.0));
        game.canvas().screen().rect(Rect::new(0.0, 0.0, 2.0, 2.0), Color::RED);
    }
}

struct Tag(ObjectId);

impl Game for Tag {
    fn update(&mut self, game: &mut GameManager) -> Result {
        game.set_camera(Camera::at(vec2(8.0, 0.0)));
        Ok(())
    }

    fn draw(&self, game: &GameManager, canvas: &mut Canvas) {
        let at = game.world_to_screen(game.drawn_position(self.0).unwrap());
        canvas.screen().rect(square(at, 2.0), Color::GREEN);
    }
}

#[test]
fn a_frames_canvas_moves_with_the_objects_and_a_behaviours_outlasts_a_pause() {
    let tagged = |game: &mut GameManager| {
        Ok(Tag(game.spawn(Object::new().sprite(block(Color::BLUE, 4.0)).behaviour(Dot))))
    };
    let mut runner = app(Graphics::Vulkan, 64, 16).start(tagged).unwrap();
    runner.advance(Duration::from_millis(25)).unwrap();
    let picture = runner.screenshot().unwrap();
    assert_eq!(
        (at(&picture, 6, 0), FOUR_COLORS.map(|color| count(&picture, color))),
        (Color::GREEN, [4, 4, 12, 0])
    );
    runner.game_mut().set_paused(true);
    assert_eq!([(); 2].map(|()| count(&shot(&mut runner), Color::RED)), [4, 4]);
}

#[test]
fn a_clip_is_drawn_frame_by_frame_and_not_looked_at_out_of_view() {
    let mut runner = stage(Graphics::Vulkan, 8, 8);
    let game = runner.game_mut();
    let sheet = four_colors(game);
    let clip = game.add_clip(sheet, "all", Animation::new(0..4).fps(60.0)).unwrap();
    let near = game.spawn(Object::new().animation(clip));
    for i in 0..10_000 {
        game.spawn(
            Object::at(vec2(5000.0 + (i % 100) as f32 * 8.0, (i / 100) as f32 * 8.0))
                .animation(clip),
        );
    }
    for step in 1..=5 {
        assert_eq!(count(&shot(&mut runner), FOUR_COLORS[step % 4]), 16);
    }
    assert!(runner.stats().entries_tested <= 64 && runner.stats().tree.is_zero());
    runner.game_mut().stop_animation(near);
    assert_eq!([(); 2].map(|()| count(&shot(&mut runner), Color::GREEN)), [16, 16]);
}

#[test]
fn a_faulty_figure_is_left_out_with_one_warning() {
    let mut runner = painted(Graphics::Vulkan, 16, 16);
    runner.game_mut().edit_settings(|settings| settings.prepare = quadrille::PrepareMode::Inline);
    paint(&mut runner, |canvas| {
        let mut pen = canvas.screen();
        pen.circle(Vec2::NAN, 4.0, Color::WHITE);
        pen.circle(Vec2::ONE, -4.0, Color::WHITE);
        pen.line(Vec2::ZERO, Vec2::INFINITY, 1.0, Color::WHITE);
        [&[][..], &[Vec2::ONE; 5], &[Vec2::ZERO, Vec2::NAN, Vec2::ONE]]
            .into_iter()
            .for_each(|corners| pen.polygon(corners, Color::WHITE));
        pen.nine_slice(
            square(Vec2::ONE, 9.0),
            NineSlice::new(block(Color::CLEAR, 1.0), u32::MAX).scale(f32::NAN),
        );
        pen.text(Vec2::ZERO, Text::new("a").size(f32::NAN));
        pen.rect(Rect::new(0.0, 0.0, 3.0, 1.0), Color::WHITE);
    });
    let said = warnings(|| (0..3).for_each(|_| assert_eq!(ink(&shot(&mut runner)), 3.0)));
    assert_eq!(said.len(), 1, "{said:?}");
}
