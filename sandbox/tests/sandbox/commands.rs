//! `sandbox compare`, `view` and `load`.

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

#[test]
fn view_chooses_a_frame_a_moment_and_a_background_and_reports_a_maps_objects() {
    let folder = tempdir().unwrap();
    let run = |line: &str| succeed(folder.path(), line).stdout;
    let drawn = |line: &str| {
        (run(&format!("view {line} --screenshot b.png")), picture(folder.path().join("b.png"))).1
    };
    let (red, blue) = (Rgba([255, 0, 0, 255]), Rgba([0, 0, 255, 255]));
    RgbaImage::from_fn(4, 2, |x, _| if x < 2 { red } else { blue })
        .save(folder.path().join("a.png"))
        .unwrap();
    let sheet = r#"{"frames": {"r": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}, "b": {"frame": {"x": 2, "y": 0, "w": 2, "h": 2}}}}"#;
    let map = r##"<map width="2" height="1" tilewidth="2" tileheight="2" backgroundcolor="#00ff00">
        <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="a.png"/><tile id="0"><animation>
        <frame tileid="0" duration="100"/><frame tileid="1" duration="100"/></animation></tile></tileset>
        <layer width="2" height="1" parallaxx="0.2"><data encoding="csv">1,0</data></layer>
        <objectgroup><object name="&quot;Door&quot;" width="4" height="2"/></objectgroup></map>"##;
    [("a.json", sheet), ("a.tmx", map)]
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());

    assert_eq!(drawn("a.json"), RgbaImage::from_pixel(1, 1, red));
    assert_eq!(
        [drawn("a.json --name b"), drawn("a.json --frame 1")],
        [(); 2].map(|()| RgbaImage::from_pixel(2, 2, blue))
    );
    let ends = |picture: RgbaImage| (picture.dimensions(), picture[(0, 0)], picture[(3, 1)]);
    assert_eq!(ends(drawn("a.tmx")), ((4, 2), red, Rgba([0, 255, 0, 255])));
    assert_eq!(ends(drawn("a.tmx --time 150 --background ffffff")), ((4, 2), blue, Rgba([255; 4])));
    let report: Value = serde_json::from_slice(&run("view a.tmx --report -")).unwrap();
    assert_eq!(report["maps"][0]["objects"][0]["name"], "\"Door\"");
    assert!(text(&run("load a.tmx a.json a.png")).contains("3 files"));
}
