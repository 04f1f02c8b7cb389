//! Text, as pixels.

use quadrille::prelude::*;
use quadrille::{Graphics, Runner};
use tempfile::tempdir;

use super::{DRIVERS, at, extent, ink, paint, painted, shot};
use crate::support::{FOUR_COLORS, assert_within, four_colors};

fn written(runner: &mut Runner, at: Vec2, text: impl Into<Text>) -> Image {
    let text = text.into();
    paint(runner, move |canvas| canvas.world().text(at, text.clone()));
    shot(runner)
}

fn inked(picture: &Image) -> Rect {
    extent(picture, |pixel| pixel.g > 100)
}

#[test]
fn text_stays_sharp_at_any_zoom() {
    for graphics in DRIVERS {
        let mut runner = painted(graphics, 256, 512);
        for zoom in [1.0, 2.7, 9.0, 33.0] {
            runner.game_mut().set_camera(Camera::at(vec2(0.13, 0.0)).zoom(zoom));
            let picture =
                written(&mut runner, Vec2::ZERO, Text::new("I").font(Font::BOLD).centered());
            let row: Vec<_> = (-128..128).map(|x| at(&picture, x, 0).g).collect();
            let soft = row.iter().filter(|level| (8..248).contains(*level)).count();
            // The stem of this letter is 385 of its em's 2,048 units wide.
            assert_within(
                row.iter().map(|&level| f32::from(level) / 255.0).sum(),
                16.0 * zoom * 385.0 / 2048.0,
                0.2 + zoom * 0.02,
            );
            assert!(soft <= 4, "{soft} soft pixels at zoom {zoom}");
        }
    }
}

#[test]
fn lines_are_aligned_and_the_ink_fills_the_measure() {
    let mut runner = painted(Graphics::Vulkan, 300, 100);
    for (align, share) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
        for string in ["HHHHH\nHH", "םםםםם\nםם"] {
            let text = Text::new(string).size(24.0).align(align);
            let (width, picture) =
                (runner.game().measure_text(&text).x, written(&mut runner, vec2(0.0, -30.0), text));
            let lower = Image::from_fn(300, 50, |x, y| picture.pixel(x, y + 50).unwrap());
            for (found, width) in [(inked(&picture), width), (inked(&lower), width * 0.4)] {
                assert_within(found.min.x, 150.0 - width * share + 2.0, 1.5);
                assert_within(found.size().x, width - 4.0, 2.0);
            }
        }
    }
}

#[test]
fn right_to_left_text_starts_on_the_right_and_no_character_is_markup() {
    let mut runner = painted(Graphics::Vulkan, 400, 60);
    // Lamed alone rises above the other letters.
    let picture = written(&mut runner, Vec2::ZERO, Text::new("לםםם").size(40.0).centered());
    let top = inked(&picture).min.y as u32;
    assert!(
        inked(&Image::from_fn(400, 2, |x, y| picture.pixel(x, top + y).unwrap())).min.x > 215.0
    );
    for string in ["<b>a</b>", "[red]a", "{0}%s\\n", "&amp;**a**"] {
        let apart: f32 = string
            .chars()
            .map(|letter| ink(&written(&mut runner, Vec2::ZERO, Text::new(letter))))
            .sum();
        assert_within(ink(&written(&mut runner, Vec2::ZERO, string)), apart, apart * 0.02);
    }
    let [bunny, missing] =
        ["🐇", "\u{10fffd}"].map(|string| written(&mut runner, Vec2::ZERO, string));
    assert!(ink(&bunny) > 10.0 && ink(&missing) > 10.0 && bunny != missing);
}

#[test]
fn any_string_draws_in_any_font() {
    let mut runner = painted(Graphics::Null, 320, 200);
    let mut rng = Rng::new(1);
    let odd: Vec<_> = "aAfi 1.\t\n\r\0\u{1c}\u{85}\u{ad}\u{301}\u{200d}\u{200f}\u{202e}\u{2067}\u{2069}\u{2029}\u{fe0f}\u{feff}שلاम्猫👩🏽🇺".chars().collect();
    let mut strings: Vec<String> = (0..400)
        .map(|length| (0..length % 24).map(|_| *rng.pick(&odd).unwrap()).collect())
        .collect();
    strings.extend(
        ["w", "word ", "\n", "7", "سلام a ", "\u{301}", "🐇"]
            .map(|unit| unit.chars().cycle().take(100_000).collect()),
    );
    let (fonts, mut drawn) =
        ([Font::DEFAULT, runner.game_mut().load_font("pixel.fnt").unwrap()], 0);
    for (index, string) in strings.into_iter().enumerate() {
        let text = Text::new(string).wrap([f32::INFINITY, 0.0, 90.0][index % 3]).centered();
        assert!(runner.game().measure_text(&text).is_finite());
        paint(&mut runner, move |canvas| {
            fonts
                .into_iter()
                .for_each(|font| canvas.world().text(Vec2::ZERO, text.clone().font(font)))
        });
        runner.step().unwrap();
        drawn += runner.stats().visible;
    }
    assert!(drawn > 4000, "{drawn}");
}

#[test]
fn a_size_that_sweeps_for_10_000_frames_stays_in_one_page_and_a_huge_one_still_draws() {
    let sweep = |runner: &mut Runner, size: f32| {
        paint(runner, move |canvas| {
            canvas
                .world()
                .text(Vec2::ZERO, Text::new("Sweep 0123").size(size).wrap(900.0).centered())
        });
        runner.step().unwrap();
        runner.stats().upload_bytes
    };
    let mut runner = painted(Graphics::Null, 1280, 720);
    let uploaded: usize =
        (0..10_000).map(|frame| sweep(&mut runner, 20.0 + frame as f32 / 500.0)).sum();
    assert!(uploaded < 8 << 20, "{uploaded}");
    assert!(runner.game().atlas_stats().pages <= 2, "{:?}", runner.game().atlas_stats());

    // This turns the page over many times, and what is drawn afterwards must not suffer.
    let mut runner = painted(Graphics::Vulkan, 640, 360);
    let before = written(&mut runner, Vec2::ZERO, "Sweep");
    for (letter, size) in ('A'..='Z').zip([1100.0, 800.0, 600.0].into_iter().cycle()) {
        let picture = written(
            &mut runner,
            Vec2::ZERO,
            Text::new(format!("{letter}█{letter}")).size(size).centered(),
        );
        assert_eq!(at(&picture, 0, 0), Color::WHITE);
    }
    assert!(written(&mut runner, Vec2::ZERO, "Sweep") == before);
}

#[test]
fn more_glyphs_than_the_page_holds_are_all_drawn_in_one_call() {
    let mut runner = painted(Graphics::Null, 64, 64);
    paint(&mut runner, |canvas| {
        ('A'..='Z').for_each(|letter| {
            canvas.world().text(Vec2::ZERO, Text::new(letter).size(1000.0).centered())
        })
    });
    runner.step().unwrap();
    runner.drain().unwrap();
    let first = runner.stats();
    runner.step().unwrap();
    runner.drain().unwrap();
    assert_eq!(
        [first, runner.stats()].map(|stats| (stats.visible, stats.draw_calls)),
        [(26, 1); 2]
    );
    assert!(runner.stats().upload_bytes < 2000);
}

#[test]
fn a_bitmap_font_is_drawn_pixel_for_pixel_over_its_shadow_and_outline() {
    let mut runner = painted(Graphics::Vulkan, 40, 40);
    let sheet = four_colors(runner.game_mut());
    let text = Text::new("abc\nd")
        .font(runner.game_mut().add_font(sheet, "abcd").unwrap())
        .size(8.0)
        .shadow(Color::rgb(9, 9, 9));
    let picture = written(&mut runner, vec2(-12.0, -8.0), text.clone());
    let corners = [(8.0, 12.0), (16.0, 12.0), (24.0, 12.0), (8.0, 20.0)];
    assert_eq!(
        FOUR_COLORS.map(|color| extent(&picture, |pixel| pixel == color)),
        corners.map(|(x, y)| Rect::new(x, y, 8.0, 8.0))
    );
    assert_eq!(extent(&picture, |pixel| pixel == Color::rgb(9, 9, 9)).max, vec2(18.0, 30.0));
    let rim = Color::rgb(1, 2, 3);
    let picture = written(&mut runner, vec2(-12.0, -8.0), text.outline(rim));
    let around = extent(&picture, |pixel| pixel == rim);
    assert_eq!((around.min.x, around.max), (6.0, vec2(18.0, 30.0)));
}

#[test]
fn a_font_with_bytes_changed_loads_or_is_refused_and_never_panics() {
    let (folder, mut rng, mut loaded) = (tempdir().unwrap(), Rng::new(1), 0);
    for case in 0..60 {
        let (mut runner, mut bytes) =
            (painted(Graphics::Null, 320, 200), dejavu::sans_mono::oblique().to_vec());
        let (changes, reach) = [(4, 400), (3000, bytes.len() as u32), (300, 30_000)][case % 3];
        (0..changes).for_each(|_| bytes[rng.below(reach) as usize] = rng.bits() as u8);
        let path = folder.path().join("font.ttf");
        std::fs::write(&path, bytes).unwrap();
        if let Ok(font) = runner.game_mut().load_font(path) {
            let text = Text::new(('!'..='ü').collect::<String>()).font(font).wrap(300.0).centered();
            paint(&mut runner, move |canvas| canvas.world().text(Vec2::ZERO, text.clone()));
            runner.step().and_then(|()| runner.drain()).unwrap();
            loaded += 1;
        }
    }
    assert!((1..60).contains(&loaded), "{loaded}");
}
