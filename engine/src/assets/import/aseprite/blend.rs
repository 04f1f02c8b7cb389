//! Aseprite's blend modes. They are those of the W3C's Compositing and Blending, and three more, in
//! whole numbers that round as Aseprite's do.

use crate::base::math::Color;

/// A layer's blend mode. Its function takes the backdrop and the source, and gives the blended
/// colour before alpha is applied. A separable one works on each channel alone.
#[derive(Clone, Copy)]
pub(super) enum AseBlendMode {
    Normal,
    Separable(fn(i32, i32) -> i32),
    NonSeparable(fn(Rgb, Rgb) -> Rgb),
}

/// Channels from 0 to 1.
type Rgb = [f64; 3];

impl AseBlendMode {
    pub(super) fn from_id(number: u16) -> Option<Self> {
        use AseBlendMode::{NonSeparable, Separable};
        Some(match number {
            0 => Self::Normal,
            1 => Separable(multiply),
            2 => Separable(screen),
            3 => Separable(|below, above| hard_light(above, below)),
            4 => Separable(i32::min),
            5 => Separable(i32::max),
            6 => Separable(|below, above| divide(below, 255 - above)),
            7 => Separable(|below, above| 255 - divide(255 - below, above)),
            8 => Separable(hard_light),
            9 => Separable(soft_light),
            10 => Separable(|below, above| (below - above).abs()),
            11 => Separable(|below, above| below + above - 2 * multiply(below, above)),
            12 => NonSeparable(|below, above| {
                with_luminosity(with_saturation(above, saturation(below)), luminosity(below))
            }),
            13 => NonSeparable(|below, above| {
                with_luminosity(with_saturation(below, saturation(above)), luminosity(below))
            }),
            14 => NonSeparable(|below, above| with_luminosity(above, luminosity(below))),
            15 => NonSeparable(|below, above| with_luminosity(below, luminosity(above))),
            16 => Separable(|below, above| (below + above).min(255)),
            17 => Separable(|below, above| (below - above).max(0)),
            18 => Separable(divide),
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn blend(self, backdrop: Color, source: Color, opacity: u8) -> Color {
        let (source_alpha, backdrop_alpha) =
            (multiply(source.a.into(), opacity.into()), i32::from(backdrop.a));
        let (below, above) = (channels(backdrop), channels(source));
        let alpha = source_alpha + backdrop_alpha - multiply(source_alpha, backdrop_alpha);
        let composite = |color: [i32; 3]| {
            zip_channels(below, color, |from, to| from + (to - from) * source_alpha / alpha)
        };
        let mixed = match self {
            _ if backdrop_alpha == 0 => return Color { a: source_alpha as u8, ..source },
            Self::Normal if source_alpha == 255 => return source,
            Self::Normal => None,
            Self::Separable(mix) => Some(zip_channels(below, above, mix)),
            Self::NonSeparable(mix) => {
                let [below, above] =
                    [below, above].map(|color| color.map(|c| f64::from(c) / 255.0));
                Some(mix(below, above).map(|channel| (channel * 255.0) as i32))
            }
        };
        // The blended colour is weighted by the backdrop's alpha, and then again by the product of
        // both alphas.
        let [r, g, b] = mixed.map(composite).map_or(composite(above), |blended| {
            [backdrop_alpha, multiply(backdrop_alpha, source_alpha)].into_iter().fold(
                composite(above),
                |color, fraction| {
                    zip_channels(color, blended, |from, to| from + multiply(to - from, fraction))
                },
            )
        });
        Color::rgba(r as u8, g as u8, b as u8, alpha as u8)
    }
}

fn channels(color: Color) -> [i32; 3] {
    [color.r, color.g, color.b].map(i32::from)
}

fn zip_channels(a: [i32; 3], b: [i32; 3], combine: impl Fn(i32, i32) -> i32) -> [i32; 3] {
    std::array::from_fn(|channel| combine(a[channel], b[channel]))
}

/// The product, where 255 stands for 1.
pub(super) fn multiply(a: i32, b: i32) -> i32 {
    (a * b + 127).div_euclid(255)
}

/// The quotient, where 255 stands for 1, clamped to 255.
fn divide(a: i32, b: i32) -> i32 {
    if a >= b { 255 * a.signum() } else { (a * 255 + b / 2) / b }
}

fn screen(below: i32, above: i32) -> i32 {
    below + above - multiply(below, above)
}

fn hard_light(below: i32, above: i32) -> i32 {
    if above < 128 { multiply(below, 2 * above) } else { screen(below, 2 * above - 255) }
}

fn soft_light(below: i32, above: i32) -> i32 {
    let (below, strength) = (f64::from(below) / 255.0, f64::from(above) / 127.5 - 1.0);
    let lightest =
        if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    let range = if strength <= 0.0 { below * (1.0 - below) } else { lightest - below };
    ((below + strength * range) * 255.0).round() as i32
}

fn luminosity([r, g, b]: Rgb) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn min_max([r, g, b]: Rgb) -> [f64; 2] {
    [r.min(g).min(b), r.max(g).max(b)]
}

fn saturation(color: Rgb) -> f64 {
    let [min, max] = min_max(color);
    max - min
}

/// The colour with another luminosity, drawn towards grey as far as it takes to stay in range.
fn with_luminosity(color: Rgb, target: f64) -> Rgb {
    let color = color.map(|channel| channel + target - luminosity(color));
    let [min, max] = min_max(color);
    let below = if min < 0.0 { target / (target - min) } else { 1.0 };
    let above = if max > 1.0 { (1.0 - target) / (max - target) } else { 1.0 };
    color.map(|channel| target + (channel - target) * below * above)
}

/// The colour with another saturation. Where channels are equal, Aseprite can take one channel for
/// both the least and the middle one, and so leaves another as it was. Art is made to look right with that.
fn with_saturation(mut color: Rgb, target: f64) -> Rgb {
    let lesser = |a: usize, b: usize| if color[a] < color[b] { a } else { b };
    let greater = |a: usize, b: usize| if color[a] > color[b] { a } else { b };
    let (min, max) = (lesser(0, lesser(1, 2)), greater(0, greater(1, 2)));
    let middle = match (color[0] > color[1], color[1] > color[2]) {
        (true, true) => 1,
        (true, false) => {
            if color[0] > color[2] {
                2
            } else {
                0
            }
        }
        (false, true) => {
            if color[2] > color[0] {
                2
            } else {
                0
            }
        }
        (false, false) => 1,
    };
    let spread = color[max] - color[min];
    color[middle] = if spread > 0.0 { (color[middle] - color[min]) * target / spread } else { 0.0 };
    color[max] = if spread > 0.0 { target } else { 0.0 };
    color[min] = 0.0;
    color
}
