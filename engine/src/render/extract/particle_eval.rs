//! Computes where particles are and how they look from their ages, eight at a time.

use std::array::from_fn;
use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use smallvec::SmallVec;
use wide::{f32x8, i32x8};

use crate::base::collections::set_bits;
use crate::base::math::{Color, Quad, Rect, Rng, TIME_EPSILON, Vec2, snap_to_pixel, vec2};
use crate::draw::{Emitter, EmitterDef, EmitterShape};
use crate::render::Instance;
use crate::world::{EmissionRun, TrailSegment};

/// Eight vectors: their x, and their y.
type Vec2Lanes = [f32x8; 2];

const LANES: f32x8 = f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

/// Random numbers from 0 to 1. Each byte of a hash picks a row, so one hash serves eight particles.
static RANDOM_TABLE: LazyLock<[f32x8; 256]> = LazyLock::new(|| {
    let mut rng = Rng::new(0);
    from_fn(|_| f32x8::from_array(from_fn(|_| rng.unit())))
});

/// An emitter at one moment.
pub(super) struct ParticleEval {
    pub(super) emitter: Emitter,
    pub(super) time: f64,
    /// The emitter's position and direction at the end of its trail.
    pub(super) placement: [Vec2; 2],
    /// The parallax offset of its layer.
    pub(super) offset: Vec2,
    pub(super) snap: bool,
    /// A particle whose centre is outside this is left out.
    pub(super) cull_bounds: Rect,
}

impl ParticleEval {
    /// The range of a run's particles that have been born and may still be alive.
    pub(super) fn live_particles(&self, run: &EmissionRun) -> Range<u64> {
        let born_by = |time: f64| match time + TIME_EPSILON - run.start {
            ..0.0 => 0,
            _ if run.interval == 0.0 => run.count,
            passed => run.count.min((passed / run.interval) as u64 + 1),
        };
        born_by(self.time - f64::from(self.emitter.0.life.end))..born_by(self.time)
    }

    /// Adds the visible ones of a run's `particles` to `out`, oldest first. Each of the `frames` is
    /// one pixel along its longer side.
    pub(super) fn add_particles(
        &self,
        run: &EmissionRun,
        particles: Range<u64>,
        mut trail: &[TrailSegment],
        frames: &[Instance],
        out: &mut Vec<Instance>,
    ) {
        let (def, random) = (&*self.emitter.0, &*RANDOM_TABLE);
        let moved = !trail.is_empty();
        let mut placements = self.placement.map(|vector| vector.to_array().map(f32x8::splat));
        let sizes = LifeGradient::new(&def.sizes, |size| [size]);
        let colors =
            LifeGradient::new(&def.colors, |Color { r, g, b, a }| [r, g, b, a].map(f32::from));
        for first in (particles.start & !7..particles.end).step_by(8) {
            let hash = Rng::new(run.seed.wrapping_add(first)).bits().to_le_bytes();
            let [life, spread, speed, x, y, variety, angle, spin] =
                hash.map(|byte| random[usize::from(byte)]);
            let birth = run.start + run.interval * first as f64;
            let age =
                ((self.time - birth) as f32 - LANES * run.interval as f32).fast_max(f32x8::ZERO);
            let t = age / lerp_range(&def.life, life);

            if moved {
                self.placements_at_birth(birth, run.interval, &mut trail, &mut placements);
            }
            let [origin, facing] = placements;
            let [speed_left, travel, fall] = integrate_drag(age, def.damping);
            let velocity = rotate(
                facing,
                polar(def.facing + (spread - 0.5) * def.cone, lerp_range(&def.speed, speed)),
            );
            let start = rotate(facing, point_in_shape(def.shape, [x, y]));
            let at: Vec2Lanes = from_fn(|axis| {
                origin[axis]
                    + self.offset[axis]
                    + start[axis]
                    + velocity[axis] * travel
                    + fall * def.gravity[axis]
            });
            let within = |axis: usize| {
                at[axis].simd_ge(f32x8::splat(self.cull_bounds.min[axis]))
                    & at[axis].simd_le(f32x8::splat(self.cull_bounds.max[axis]))
            };
            let requested = (1 << (particles.end - first).min(8))
                - (1 << particles.start.saturating_sub(first));
            let visible = requested & (t.simd_lt(f32x8::ONE) & within(0) & within(1)).to_bitmask();
            if visible == 0 {
                continue;
            }

            let size = sizes.at(t)[0] * (1.0 - variety * def.variety);
            let heading = from_fn(|axis| velocity[axis] * speed_left + travel * def.gravity[axis]);
            let orientation =
                orientations(def, heading, angle * TAU + lerp_range(&def.spin, spin) * age, size);
            let frame = (t * frames.len() as f32).fast_min(f32x8::splat(frames.len() as f32 - 1.0));
            let (frame, size, colors) =
                (frame.fast_trunc_int().to_array(), size.to_array(), to_colors(colors.at(t)));
            let at = if self.snap { to_vectors(at).map(snap_to_pixel) } else { to_vectors(at) };
            let particle = |lane: usize, shape: &dyn Fn(Quad) -> Quad| {
                let frame = frames[frame[lane] as usize];
                frame.with_quad_and_tint(shape(frame.quad).translated(at[lane]), colors[lane])
            };
            let upright = |lane: usize| {
                particle(lane, &|quad| Quad {
                    origin: quad.origin * size[lane],
                    x: quad.x * size[lane],
                    y: quad.y * size[lane],
                })
            };
            match orientation.map(|(facing, length)| (to_vectors(facing), length.to_array())) {
                None if visible == 0xff => out.extend((0..8).map(upright)),
                None => out.extend(set_bits(visible.into()).map(upright)),
                Some((facing, length)) => out.extend(set_bits(visible.into()).map(|lane| {
                    particle(lane, &|quad| {
                        quad.scaled_and_rotated(facing[lane], vec2(length[lane], size[lane]))
                    })
                })),
            }
        }
    }

    /// The emitter's position and direction at eight births. Segments that ended before the last
    /// birth are dropped from `trail`.
    #[inline(never)]
    fn placements_at_birth(
        &self,
        first: f64,
        interval: f64,
        trail: &mut &[TrailSegment],
        out: &mut [Vec2Lanes; 2],
    ) {
        let placements: [_; 8] = from_fn(|lane| {
            let birth = first + interval * lane as f64;
            while trail.first().is_some_and(|segment| segment.times[1] <= birth + TIME_EPSILON) {
                *trail = &trail[1..];
            }
            trail.first().map_or(
                self.placement,
                |TrailSegment { times: [began, ended], positions: [from, to], facing, .. }| {
                    [
                        from.lerp(*to, ((birth - began) / (ended - began)).clamp(0.0, 1.0) as f32),
                        *facing,
                    ]
                },
            )
        });
        *out = from_fn(|component| {
            from_fn(|axis| {
                f32x8::from_array(placements.map(|placement| placement[component][axis]))
            })
        });
    }
}

#[inline]
fn lerp_range(range: &Range<f32>, t: f32x8) -> f32x8 {
    range.start + t * (range.end - range.start)
}

#[inline]
fn polar(angle: f32x8, length: f32x8) -> Vec2Lanes {
    let (sin, cos) = angle.sin_cos();
    [cos * length, sin * length]
}

#[inline]
fn rotate([cos, sin]: Vec2Lanes, [x, y]: Vec2Lanes) -> Vec2Lanes {
    [cos * x - sin * y, sin * x + cos * y]
}

/// After `age` seconds of drag: the fraction of speed that is left, the distance covered from a
/// speed of 1, and that from an acceleration of 1.
#[inline]
fn integrate_drag(age: f32x8, drag: f32) -> [f32x8; 3] {
    // While drag has had little effect, the closed form loses precision and a Taylor series is
    // exact enough.
    let lost = age * drag;
    let half = 0.5 - lost * (1.0 / 6.0 - lost * (1.0 / 24.0 - lost * (1.0 / 120.0)));
    let whole = 1.0 - lost * half;
    let (early, series) =
        (lost.simd_lt(f32x8::splat(0.125)), [1.0 - lost * whole, age * whole, age * age * half]);
    if early.all() {
        return series;
    }
    let left = (-lost.fast_min(f32x8::splat(40.0))).exp();
    let travel = (1.0 - left) * drag.recip();
    let closed = [left, travel, (age - travel) * drag.recip()];
    from_fn(|component| early.select(series[component], closed[component]))
}

#[inline]
fn point_in_shape(shape: EmitterShape, [x, y]: Vec2Lanes) -> Vec2Lanes {
    match shape {
        EmitterShape::Box(size) => [(x - 0.5) * size.x, (y - 0.5) * size.y],
        EmitterShape::Ring([inner, outer]) => {
            polar(x * TAU, lerp_range(&(inner * inner..outer * outer), y).sqrt())
        }
    }
}

/// Each particle's direction and length, or `None` if the emitter does not rotate them.
#[inline]
fn orientations(
    def: &EmitterDef,
    [x, y]: Vec2Lanes,
    angle: f32x8,
    size: f32x8,
) -> Option<(Vec2Lanes, f32x8)> {
    if def.streak > 0.0 {
        // One at rest points along x.
        let x = x + 1e-6;
        let speed = (x * x + y * y).sqrt().fast_max(f32x8::splat(1e-9));
        return Some(([x / speed, y / speed], size + speed * def.streak));
    }
    (def.spin != (0.0..0.0)).then(|| (polar(angle, f32x8::ONE), size))
}

#[inline]
fn to_vectors([x, y]: Vec2Lanes) -> [Vec2; 8] {
    from_fn(|lane| vec2(x.as_array()[lane], y.as_array()[lane]))
}

#[inline]
fn to_colors(channels: [f32x8; 4]) -> [Color; 8] {
    let [r, g, b, a] = channels.map(f32x8::fast_round_int);
    let colors: i32x8 = r | g << 8 | b << 16 | a << 24;
    colors.to_array().map(|color| bytemuck::cast(color.to_le_bytes()))
}

/// A value that blends through evenly spaced stops over a particle's life. It holds the first stop,
/// and the difference to each next one.
struct LifeGradient<const N: usize> {
    first: [f32x8; N],
    deltas: SmallVec<[[f32x8; N]; 8]>,
}

impl<const N: usize> LifeGradient<N> {
    fn new<T: Copy>(stops: &[T], components: impl Fn(T) -> [f32; N]) -> Self {
        let delta = |&[from, to]: &[T; 2]| {
            from_fn(|component| {
                f32x8::splat(components(to)[component] - components(from)[component])
            })
        };
        Self {
            first: components(stops[0]).map(f32x8::splat),
            deltas: stops.array_windows().map(delta).collect(),
        }
    }

    #[inline]
    fn at(&self, t: f32x8) -> [f32x8; N] {
        let mut along = t * self.deltas.len() as i32 as f32;
        self.deltas.iter().fold(self.first, |sum, delta| {
            let ramp = along.fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
            along -= f32x8::ONE;
            from_fn(|component| sum[component] + ramp * delta[component])
        })
    }
}
