//! The chart of `sandbox compare`.

use plotters::coord::Shift;
use plotters::prelude::*;
use quadrille::{Culling, Error, Result};

use crate::compare::{Comparison, Row};

const COLORS: [RGBColor; 3] =
    [RGBColor(0, 114, 178), RGBColor(230, 145, 0), RGBColor(130, 130, 130)];
/// A logarithmic axis has no zero, so shorter times are drawn as this many milliseconds.
const LEAST_MS: f64 = 1e-4;

/// Two panels over the sprite count: finding what is in view, and the whole frame.
pub(crate) fn svg(comparison: &Comparison) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (960, 400)).into_drawing_area();
        page.fill(&WHITE).map_err(Error::game)?;
        let (left, right) = page.split_horizontally(480);
        let Comparison { scene, rows, .. } = comparison;
        let culling = [Culling::Quadtree, Culling::Linear];
        panel(&left, &format!("{scene}: cull and tree upkeep"), rows, &culling, |row| {
            row.cull_and_tree_ms
        })?;
        panel(&right, &format!("{scene}: the whole frame"), rows, Culling::ALL, |row| {
            row.frame_ms
        })?;
        page.present().map_err(Error::game)?;
    }
    Ok(svg)
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    title: &str,
    rows: &[Row],
    modes: &[Culling],
    ms: fn(&Row) -> f64,
) -> Result {
    let point = |row: &Row| (f64::from(row.sprites.max(1)), ms(row).max(LEAST_MS));
    let line = |mode: &Culling| {
        let mut points: Vec<_> =
            rows.iter().filter(|row| row.culling == mode.to_string()).map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    };
    let span = |of: fn((f64, f64)) -> f64| {
        let values = modes.iter().flat_map(line).map(of);
        let (least, most) = values
            .fold((f64::MAX, 0.0_f64), |(least, most), value| (least.min(value), most.max(value)));
        (least / 3.5..most * 3.5).log_scale()
    };
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 22))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(62)
        .build_cartesian_2d(span(|point| point.0), span(|point| point.1))
        .map_err(Error::game)?;
    let plain = |value: &f64| format!("{}", *value as f32);
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(225, 225, 225))
        .label_style(("sans-serif", 15))
        .x_desc("sprites")
        .y_desc("milliseconds a frame")
        .x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .draw()
        .map_err(Error::game)?;
    for (mode, color) in modes.iter().zip(COLORS) {
        let stroke = color.filled().stroke_width(2);
        chart
            .draw_series(LineSeries::new(line(mode), stroke).point_size(3))
            .map_err(Error::game)?
            .label(mode.to_string())
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], stroke));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 16))
        .draw()
        .map_err(Error::game)
}
