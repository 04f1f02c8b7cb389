//! `sandbox compare` and `sandbox view`.

use std::fs;

use image::{Rgba, RgbaImage};
use serde_json::Value;
use tempfile::tempdir;

use crate::support::{picture, succeed, text};

#[test]
fn compare_prints_a_table_and_writes_its_figures_and_chart() {
    let folder = tempdir().unwrap();
    let table = text(
        &succeed(folder.path(), "compare --sprites 0,3000 --frames 10 --rounds 1 --out a/b").stdout,
    );
    assert_eq!(table.lines().filter(|line| line.contains("quadtree")).count(), 2, "{table}");
    let read = |name| fs::read_to_string(folder.path().join("a/b").join(name)).unwrap();
    let figures: Value = serde_json::from_str(&read("compare.json")).unwrap();
    let [.., tree, linear, none] = &figures["rows"].as_array().unwrap()[..] else {
        panic!("{figures}")
    };
    assert_eq!(
        (&tree["visible"], &none["visible"], &linear["tree_ms"]),
        (&linear["visible"], &3000.into(), &0.0.into())
    );
    assert!(tree["draw_hash"] == none["draw_hash"] && tree["visible"] != none["visible"]);
    let chart = read("compare.svg");
    assert!(chart.starts_with("<svg") && chart.contains("linear") && !chart.contains("NaN"));
}

#[test]
fn view_draws_a_file_pixel_for_pixel() {
    let folder = tempdir().unwrap();
    let source = RgbaImage::from_fn(7, 5, |x, y| {
        if x == y { Rgba([0; 4]) } else { Rgba([x as u8 * 40, y as u8 * 60, 7, 255]) }
    });
    source.save(folder.path().join("a.png")).unwrap();
    succeed(folder.path(), "view a.png --screenshot b.png");
    assert_eq!(picture(folder.path().join("b.png")), source);

    succeed(folder.path(), "view a.png --screenshot b.png --region -2,1,4,2 --background ff00ff");
    let magenta = Rgba([255, 0, 255, 255]);
    let expected = RgbaImage::from_fn(4, 2, |x, y| match x.checked_sub(2) {
        Some(x) if x != y + 1 => source[(x, y + 1)],
        _ => magenta,
    });
    assert_eq!(picture(folder.path().join("b.png")), expected);
}
