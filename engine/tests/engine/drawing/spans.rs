//! Rich text and clipping, in pixels.

use quadrille::prelude::*;

use super::{DRIVERS, count, extent, paint, painted, shot};
use crate::support::four_colors;

const ORIGIN: Vec2 = vec2(20.0, 30.0);

#[test]
fn spans_are_drawn_where_their_geometry_says_and_are_revealed_in_place() {
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 400, 120);
        let game = runner.game_mut();
        let sheet = four_colors(game);
        game.set_text_style("gem", SpanStyle::new().icon(game.frames(sheet)[2], Vec2::splat(20.0)));
        let text = game.markup("H[color=#ff0000]H[/][gem]H", &[]).size(40.0).color(Color::GREEN);
        let areas: Vec<_> = game
            .text_geometry(&text)
            .clusters()
            .iter()
            .map(|own| own.area.translated(ORIGIN).expanded(1.0))
            .collect();
        let [whole, begun] = [4, 2].map(|shown| {
            let text = text.clone().reveal(shown);
            paint(&mut runner, move |canvas| canvas.screen().text(ORIGIN, text.clone()));
            shot(&mut runner)
        });
        let place = |picture, color| extent(picture, |pixel| pixel == color);
        let (red, blue) = (place(&whole, Color::hex(0xff0000)), place(&whole, Color::BLUE));
        assert!(
            areas[1].union(red) == areas[1] && areas[2].union(blue) == areas[2],
            "{red:?} {blue:?} {areas:?}"
        );
        assert!(
            blue.size().min_element() >= 19.0 && place(&whole, Color::GREEN).max.x > blue.max.x
        );
        assert_eq!((place(&begun, Color::hex(0xff0000)), count(&begun, Color::BLUE)), (red, 0));
        assert!(place(&begun, Color::GREEN).max.x < red.min.x);
    }
}

#[test]
fn an_icon_shows_no_more_than_its_frame_has_of_its_image() {
    let mut runner = painted(DRIVERS[0], 100, 100);
    let texture = super::plain(runner.game_mut(), Color::BLUE, 8, 8);
    super::plain(runner.game_mut(), Color::RED, 64, 64);
    for (frame, shown) in [
        (Frame::new(4, 4, 60, 60), 400),
        (Frame::new(8, 0, 4, 4), 0),
        (Frame::new(u32::MAX, u32::MAX, 4, 4), 0),
    ] {
        let icon = SpanStyle::new().icon(Sprite::new(texture).frame(frame), Vec2::splat(20.0));
        runner.game_mut().set_text_style("gem", icon);
        let text = runner.game().markup("[gem]", &[]).size(40.0);
        paint(&mut runner, move |canvas| canvas.screen().text(ORIGIN, text.clone()));
        let picture = shot(&mut runner);
        assert_eq!([count(&picture, Color::BLUE), count(&picture, Color::RED)], [shown, 0]);
    }
}

#[test]
fn only_the_letters_that_wobble_move() {
    let mut runner = painted(DRIVERS[0], 200, 120);
    let text =
        runner.game().markup("H[color=#ff0000][wobble=5]H", &[]).size(40.0).color(Color::GREEN);
    paint(&mut runner, move |canvas| canvas.screen().text(ORIGIN, text.clone()));
    let pictures: Vec<_> = (0..40).map(|_| shot(&mut runner)).collect();
    let travel = |color| {
        let tops: Vec<_> =
            pictures.iter().map(|own| extent(own, |pixel| pixel == color).min.y as i32).collect();
        tops.iter().max().unwrap() - tops.iter().min().unwrap()
    };
    assert!(travel(Color::GREEN) == 0 && (5..=10).contains(&travel(Color::hex(0xff0000))));
}

#[test]
fn a_clip_cuts_every_kind_of_drawing_on_the_screen_and_in_the_world() {
    let drawings: [fn(quadrille::Pen<'_>); 4] = [
        |mut pen| pen.circle(Vec2::ZERO, 90.0, Color::WHITE),
        |mut pen| pen.sprite(Vec2::ZERO, Sprite::solid(Color::WHITE, Vec2::splat(200.0))),
        |mut pen| {
            pen.polygon(&[vec2(-90.0, -90.0), vec2(300.0, 0.0), vec2(0.0, 300.0)], Color::WHITE)
        },
        |mut pen| {
            pen.text(vec2(20.0, 20.0), Text::new("█").size(200.0).centered().color(Color::WHITE))
        },
    ];
    let (outer, inner) = (Rect::new(10.0, 0.0, 90.0, 25.0), Rect::new(0.0, 15.0, 30.0, 90.0));
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 200, 200);
        runner.game_mut().set_camera(Camera::default().zoom(2.0));
        for draw in drawings {
            paint(&mut runner, move |canvas| draw(canvas.screen().clip(outer).clip(inner)));
            assert_eq!(
                extent(&shot(&mut runner), |pixel| pixel.g > 99),
                Rect::new(10.0, 15.0, 20.0, 10.0)
            );
            paint(&mut runner, move |canvas| draw(canvas.world().clip(outer).clip(inner)));
            assert_eq!(
                extent(&shot(&mut runner), |pixel| pixel.g > 99),
                Rect::new(120.0, 130.0, 40.0, 20.0)
            );
        }
    }
}
