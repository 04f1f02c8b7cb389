//! Where particles are and how they look, worked out from their ages, eight at a time.

use std::array::from_fn;
use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use smallvec::SmallVec;
use wide::{f32x8, i32x8};

use super::Instance;
use crate::base::collections::set_bits;
use crate::base::math::{Color, Quad, Rect, Rng, TIME_EPSILON, Vec2, snap_to_pixel, vec2};
use crate::draw::{Emitter, EmitterDef, EmitterShape};
use crate::world::{EmissionRun, TrailSegment};

/// Eight vectors: their x, and their y.
type Vec2Lanes = [f32x8; 2];

const LANES: f32x8 = f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);

/// Random shares from 0 to 1. Each byte of a hash picks eight, so that one hash serves eight particles.
static LOTS: LazyLock<[f32x8; 256]> = LazyLock::new(|| {
    let mut rng = Rng::new(0);
    from_fn(|_| f32x8::from_array(from_fn(|_| rng.unit())))
});

/// An emitter at one moment.
pub(super) struct ParticleEval {
    pub(super) emitter: Emitter,
    pub(super) time: f64,
    /// The position and the facing after its last leg, and its layer's shift.
    pub(super) pose: [Vec2; 2],
    pub(super) shift: Vec2,
    pub(super) snap: bool,
    /// A particle whose middle is outside this is left out.
    pub(super) limit: Rect,
}

impl ParticleEval {
    /// Those of a run's particles that have been born, and may not have died.
    pub(super) fn alive(&self, run: &EmissionRun) -> Range<u64> {
        let born_by = |time: f64| match time + TIME_EPSILON - run.start {
            ..0.0 => 0,
            _ if run.interval == 0.0 => run.count,
            passed => run.count.min((passed / run.interval) as u64 + 1),
        };
        born_by(self.time - f64::from(self.emitter.0.life.end))..born_by(self.time)
    }

    /// Oldest first. Each of the frames is one pixel along its longer side.
    pub(super) fn draw(
        &self,
        run: &EmissionRun,
        numbers: Range<u64>,
        mut legs: &[TrailSegment],
        frames: &[Instance],
        out: &mut Vec<Instance>,
    ) {
        let (recipe, lots) = (&*self.emitter.0, &*LOTS);
        let moved = !legs.is_empty();
        let mut poses = self.pose.map(|vector| vector.to_array().map(f32x8::splat));
        let sizes = LifeGradient::new(&recipe.sizes, |size| [size]);
        let colors =
            LifeGradient::new(&recipe.colors, |Color { r, g, b, a }| [r, g, b, a].map(f32::from));
        for first in (numbers.start & !7..numbers.end).step_by(8) {
            let hash = Rng::new(run.seed.wrapping_add(first)).bits().to_le_bytes();
            let [life, way, speed, x, y, variety, angle, spin] =
                hash.map(|byte| lots[usize::from(byte)]);
            let birth = run.start + run.interval * first as f64;
            let age =
                ((self.time - birth) as f32 - LANES * run.interval as f32).fast_max(f32x8::ZERO);
            let share = age / among(&recipe.life, life);

            if moved {
                self.find_birthplaces(birth, run.interval, &mut legs, &mut poses);
            }
            let [origin, facing] = poses;
            let [speed_left, travel, fall] = coast(age, recipe.damping);
            let velocity = rotate(
                facing,
                polar(recipe.facing + (way - 0.5) * recipe.cone, among(&recipe.speed, speed)),
            );
            let start = rotate(facing, start_of(recipe.shape, [x, y]));
            let at: Vec2Lanes = from_fn(|axis| {
                origin[axis]
                    + self.shift[axis]
                    + start[axis]
                    + velocity[axis] * travel
                    + fall * recipe.gravity[axis]
            });
            let within = |axis: usize| {
                at[axis].simd_ge(f32x8::splat(self.limit.min[axis]))
                    & at[axis].simd_le(f32x8::splat(self.limit.max[axis]))
            };
            let asked =
                (1 << (numbers.end - first).min(8)) - (1 << numbers.start.saturating_sub(first));
            let shown = asked & (share.simd_lt(f32x8::ONE) & within(0) & within(1)).to_bitmask();
            if shown == 0 {
                continue;
            }

            let size = sizes.at(share)[0] * (1.0 - variety * recipe.variety);
            let heading =
                from_fn(|axis| velocity[axis] * speed_left + travel * recipe.gravity[axis]);
            let turn =
                turn_of(recipe, heading, angle * TAU + among(&recipe.spin, spin) * age, size);
            let frame =
                (share * frames.len() as f32).fast_min(f32x8::splat(frames.len() as f32 - 1.0));
            let (frame, size, colors) =
                (frame.fast_trunc_int().to_array(), size.to_array(), packed(colors.at(share)));
            let at = if self.snap { apart(at).map(snap_to_pixel) } else { apart(at) };
            let particle = |lane: usize, shape: &dyn Fn(Quad) -> Quad| {
                let frame = frames[frame[lane] as usize];
                frame.with(shape(frame.quad).translated(at[lane]), colors[lane])
            };
            let upright = |lane: usize| {
                particle(lane, &|quad| Quad {
                    origin: quad.origin * size[lane],
                    x: quad.x * size[lane],
                    y: quad.y * size[lane],
                })
            };
            match turn.map(|(facing, length)| (apart(facing), length.to_array())) {
                None if shown == 0xff => out.extend((0..8).map(upright)),
                None => out.extend(set_bits(shown.into()).map(upright)),
                Some((facing, length)) => out.extend(set_bits(shown.into()).map(|lane| {
                    particle(lane, &|quad| {
                        quad.scaled_and_rotated(facing[lane], vec2(length[lane], size[lane]))
                    })
                })),
            }
        }
    }

    /// Where the emitter was, and how it faced, at eight births. The legs before the last are dropped.
    #[inline(never)]
    fn find_birthplaces(
        &self,
        first: f64,
        interval: f64,
        legs: &mut &[TrailSegment],
        out: &mut [Vec2Lanes; 2],
    ) {
        let poses: [_; 8] = from_fn(|lane| {
            let birth = first + interval * lane as f64;
            while legs.first().is_some_and(|leg| leg.times[1] <= birth + TIME_EPSILON) {
                *legs = &legs[1..];
            }
            legs.first().map_or(
                self.pose,
                |TrailSegment { times: [began, ended], positions: [from, to], facing, .. }| {
                    [
                        from.lerp(*to, ((birth - began) / (ended - began)).clamp(0.0, 1.0) as f32),
                        *facing,
                    ]
                },
            )
        });
        *out =
            from_fn(|part| from_fn(|axis| f32x8::from_array(poses.map(|pose| pose[part][axis]))));
    }
}

#[inline]
fn among(range: &Range<f32>, share: f32x8) -> f32x8 {
    range.start + share * (range.end - range.start)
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

/// Against drag: the share of its speed that is left, and how far a speed of 1 and an acceleration of 1 have taken it.
#[inline]
fn coast(age: f32x8, drag: f32) -> [f32x8; 3] {
    // The closed form cancels where drag has had little effect, and there a series is exact enough.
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
    from_fn(|part| early.select(series[part], closed[part]))
}

#[inline]
fn start_of(nozzle: EmitterShape, [x, y]: Vec2Lanes) -> Vec2Lanes {
    match nozzle {
        EmitterShape::Box(size) => [(x - 0.5) * size.x, (y - 0.5) * size.y],
        EmitterShape::Ring([inner, outer]) => {
            polar(x * TAU, among(&(inner * inner..outer * outer), y).sqrt())
        }
    }
}

/// The way each points and its length, unless all are upright.
#[inline]
fn turn_of(
    recipe: &EmitterDef,
    [x, y]: Vec2Lanes,
    spun: f32x8,
    size: f32x8,
) -> Option<(Vec2Lanes, f32x8)> {
    if recipe.streak > 0.0 {
        // One at rest points along x.
        let x = x + 1e-6;
        let speed = (x * x + y * y).sqrt().fast_max(f32x8::splat(1e-9));
        return Some(([x / speed, y / speed], size + speed * recipe.streak));
    }
    (recipe.spin != (0.0..0.0)).then(|| (polar(spun, f32x8::ONE), size))
}

#[inline]
fn apart([x, y]: Vec2Lanes) -> [Vec2; 8] {
    from_fn(|lane| vec2(x.as_array()[lane], y.as_array()[lane]))
}

#[inline]
fn packed(channels: [f32x8; 4]) -> [Color; 8] {
    let [r, g, b, a] = channels.map(f32x8::fast_round_int);
    let colors: i32x8 = r | g << 8 | b << 16 | a << 24;
    colors.to_array().map(|color| bytemuck::cast(color.to_le_bytes()))
}

/// What blends evenly through its stops over a life: the first, and the rise to each of the others.
struct LifeGradient<const N: usize> {
    first: [f32x8; N],
    rises: SmallVec<[[f32x8; N]; 8]>,
}

impl<const N: usize> LifeGradient<N> {
    fn new<T: Copy>(stops: &[T], parts: impl Fn(T) -> [f32; N]) -> Self {
        let rise = |&[from, to]: &[T; 2]| {
            from_fn(|part| f32x8::splat(parts(to)[part] - parts(from)[part]))
        };
        Self {
            first: parts(stops[0]).map(f32x8::splat),
            rises: stops.array_windows().map(rise).collect(),
        }
    }

    #[inline]
    fn at(&self, share: f32x8) -> [f32x8; N] {
        let mut along = share * self.rises.len() as i32 as f32;
        self.rises.iter().fold(self.first, |sum, rise| {
            let ramp = along.fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
            along -= f32x8::ONE;
            from_fn(|part| sum[part] + ramp * rise[part])
        })
    }
}
