//! One move of a character: casts of its shapes, and sliding along what they meet.

use super::bodies::{Bodies, Record};
use super::contacts::may_touch;
use super::queries::first_impact;
use super::seams::{Touch, hide_seams};
use super::{Hit, Motion, Mover};
use crate::base::math::{Convex, Impact, Placed, Rect, Vec2, direction, vec2};
use crate::quadtree::Lane;
use crate::world::{ColliderId, ObjectId, Role, World};

/// The gap, in pixels, that a mover keeps. With it, the joins in a floor or a wall are never touched.
const SKIN: f32 = 0.1;
/// A shorter way than this many pixels is not gone, so that a mover that stands is quite still.
const NOWHERE: f32 = 0.005;
/// How far, in pixels, a mover is put into a one-way platform to fall through it.
pub(super) const SINK: f32 = 1.0;
/// An overlap of this many pixels that it cannot get out of is a crush.
const CRUSH: f32 = 0.5;
/// The most surfaces that one pass slides along.
const SLIDES: usize = 4;

/// What a cast ran into.
#[derive(Clone, Copy)]
struct Obstacle {
    key: u32,
    hit: Hit,
}

/// A mover on its way. The world does not change until it has arrived.
pub(super) struct Walker<'a> {
    world: &'a World,
    bodies: &'a Bodies,
    mover: &'a Mover,
    id: ObjectId,
    start: Vec2,
    pub(super) position: Vec2,
    ignored: Ignored,
}

/// What a part of a move passes through.
#[derive(Clone, Copy, PartialEq)]
enum Ignored {
    Nothing,
    Object(ObjectId),
    OneWays,
    Overlapped,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        world: &'a World,
        bodies: &'a Bodies,
        id: ObjectId,
        mover: &'a Mover,
    ) -> Self {
        let start = world.position(id).unwrap_or_default();
        Self { world, bodies, mover, id, start, position: start, ignored: Ignored::Nothing }
    }

    /// A platformer's move: first sideways, then up or down, so that it never slides down a floor.
    pub(super) fn walk(&mut self, velocity: Vec2, dt: f32, was_grounded: bool) -> Motion {
        let crushed_by = self.work_free(velocity.y * dt);
        let (way, walking) = (velocity * dt, was_grounded && velocity.y >= 0.0);
        let mut motion = Motion {
            velocity,
            crushed_by,
            wall: self.go_sideways(way.x, walking),
            ..Motion::default()
        };
        if walking && way.x != 0.0 {
            self.mount_one_way();
        }
        match way.y < 0.0 {
            true => motion.ceiling = self.go_vertically(way.y),
            false => motion.floor = self.go_vertically(way.y),
        }
        if velocity.y >= 0.0 && motion.floor.is_none() {
            let slope = direction(self.mover.max_slope);
            motion.floor = self.settle(if walking {
                self.mover.floor_snap.max(way.x.abs() * slope.y / slope.x) + SKIN
            } else {
                SKIN
            });
        }
        motion.velocity *= vec2(
            f32::from(!motion.on_wall()),
            f32::from(!(motion.on_floor() || motion.on_ceiling())),
        );
        motion
    }

    /// A move seen from above.
    pub(super) fn glide(&mut self, velocity: Vec2, dt: f32) -> Motion {
        let mut motion = Motion { velocity, crushed_by: self.work_free(0.0), ..Motion::default() };
        self.slide(velocity * dt, |hit| {
            motion.velocity -= hit.normal * motion.velocity.dot(hit.normal).min(0.0);
            motion.wall.get_or_insert(hit);
        });
        motion
    }

    /// Goes along with `ground`, as far as other things allow.
    pub(super) fn carry(&mut self, way: Vec2, ground: ObjectId) {
        self.ignored = Ignored::Object(ground);
        self.slide(way, |_| {});
    }

    /// Goes a little way into the one-way platforms underfoot, which then no longer hold it.
    pub(super) fn sink(&mut self) {
        self.ignored = Ignored::OneWays;
        self.advance(&mut vec2(0.0, SINK));
        self.ignored = Ignored::Nothing;
    }

    /// Steps up onto a low one-way platform that it has walked into, since that has no side to meet.
    fn mount_one_way(&mut self) {
        let (before, feet, mut found) = (self.position, self.feet(), false);
        for (_, shape) in self.shapes() {
            let Rect { min, max } = shape.bounds();
            let ankles = Rect { min: min.with_y(feet - self.mover.step_height), max };
            for lane in Lane::COLLIDERS {
                self.world.index.candidates(lane, ankles, |key| {
                    found |= self.world.parts.part(key).traits.role == Role::OneWay
                        && self.world.placed_part(key).touches(&shape);
                });
            }
        }
        if found {
            self.advance(&mut vec2(0.0, -self.mover.step_height - SKIN));
            if self.settle(before.y - self.position.y).is_none() {
                self.position = before;
            }
        }
    }

    fn slide(&mut self, whole: Vec2, mut met: impl FnMut(Hit)) {
        let mut way = whole;
        for _ in 0..SLIDES {
            let Some(Obstacle { hit, .. }) = self.advance(&mut way) else { return };
            met(hit);
            way -= hit.normal * way.dot(hit.normal);
            // In a corner, sliding on would lead back out.
            if way.dot(whole) <= 0.0 {
                return;
            }
        }
    }

    /// Follows slopes at an even pace along x, and climbs steps. Returns the wall that stopped it.
    fn go_sideways(&mut self, x: f32, walking: bool) -> Option<Hit> {
        let mut way = vec2(x, 0.0);
        for _ in 0..SLIDES {
            let Obstacle { hit, .. } = self.advance(&mut way)?;
            if self.is_floor(hit.normal) {
                way.y = -way.x * hit.normal.x / hit.normal.y;
            } else {
                return (!(walking && self.climb_step(way.x))).then_some(hit);
            }
        }
        None
    }

    /// Slides past what is too steep. Returns the floor or the ceiling that stopped it.
    fn go_vertically(&mut self, y: f32) -> Option<Hit> {
        let (mut way, mut leaning) = (vec2(0.0, y), 0.0);
        for _ in 0..SLIDES {
            let obstacle = self.advance(&mut way)?;
            let normal = obstacle.hit.normal;
            let stops = if y < 0.0 {
                self.is_floor(-normal)
            } else {
                self.can_stand_on(obstacle, self.feet())
            };
            // Wedged between two steep sides, it stands as well.
            if stops || normal.x * leaning < 0.0 {
                return Some(obstacle.hit);
            }
            way -= normal * way.dot(normal);
            leaning = normal.x;
        }
        None
    }

    /// Goes down to a floor, if there is one within `depth`.
    fn settle(&mut self, depth: f32) -> Option<Hit> {
        let before = self.position;
        let floor = self
            .advance(&mut vec2(0.0, depth))
            .filter(|&obstacle| self.can_stand_on(obstacle, self.feet()));
        if floor.is_none() {
            self.position = before;
        }
        floor.map(|floor| floor.hit)
    }

    /// Tries going up, across by `x` and down again. Returns whether that ended on a step.
    fn climb_step(&mut self, x: f32) -> bool {
        let (before, feet) = (self.position, self.feet());
        self.advance(&mut vec2(0.0, -self.mover.step_height - SKIN));
        // Far enough to be over the step, however slowly it walks.
        self.advance(&mut vec2(x.abs().max(2.0 * SKIN).copysign(x), 0.0));
        let landing = self.advance(&mut vec2(0.0, before.y - self.position.y + SKIN));
        let on_step = landing.is_some_and(|step| {
            self.can_stand_on(step, feet)
                && feet - step.hit.point.y <= self.mover.step_height + SKIN
        });
        let climbed =
            on_step && (self.position.x - before.x).abs() > NOWHERE && self.position.y < before.y;
        if !climbed {
            self.position = before;
        }
        climbed
    }

    fn is_floor(&self, normal: Vec2) -> bool {
        normal.y <= self.mover.floor_limit()
    }

    /// A round foot meets a low edge at a slant, so there it is the surface beyond the edge that counts.
    fn can_stand_on(&self, Obstacle { key, hit }: Obstacle, feet: f32) -> bool {
        let beyond_edge = || {
            let from = hit.point + vec2(-hit.normal.x.signum() * SKIN, -1.0);
            let found = self
                .world
                .placed_part(key)
                .hit_by(&Convex::circle(0.0).at(from, Vec2::X), vec2(0.0, 2.0));
            found.is_some_and(|found| found.fraction > 0.0 && self.is_floor(found.normal))
        };
        self.is_floor(hit.normal)
            || hit.normal.y < -0.05
                && feet - hit.point.y <= self.mover.step_height + SKIN
                && beyond_edge()
    }

    /// Goes along `way` until a skin's width from something, and leaves in `way` what remains.
    fn advance(&mut self, way: &mut Vec2) -> Option<Obstacle> {
        let (length, heading) = (way.length(), way.try_normalize()?);
        let probe = heading * (length + 2.0 * SKIN);
        let impacts = self.shapes().filter_map(|(own, shape)| {
            first_impact(self.world, &Lane::COLLIDERS, shape.bounds(), probe, |key| {
                self.impact(own, &shape, key, probe)
            })
            .map(|(key, impact)| (key, impact, shape.position))
        });
        let first = impacts.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
        let stop = first.map(|(key, impact, from)| {
            let short = SKIN / (-impact.normal.dot(heading)).max(0.1);
            (
                Obstacle { key, hit: Hit::new(self.world, key, impact, (from, probe)) },
                impact.fraction * probe.length() - short,
            )
        });
        let stop = stop.filter(|&(_, free)| free < length);
        let gone =
            stop.map_or(*way, |(_, free)| if free < NOWHERE { Vec2::ZERO } else { heading * free });
        self.position += gone;
        *way -= gone;
        stop.map(|(obstacle, _)| obstacle)
    }

    fn impact(&self, own: u32, shape: &Placed<'_>, key: u32, probe: Vec2) -> Option<Impact> {
        let one_way = self.solidity(own, key)? == Role::OneWay;
        let impact = self.world.placed_part(key).hit_by(shape, probe)?;
        let heading_in = impact.normal.dot(probe) < -1e-3 * probe.length();
        let lands = impact.fraction > 0.0
            && impact.normal.y < -0.05
            && (probe.x == 0.0 || self.is_floor(impact.normal));
        let leaves = self.ignored == Ignored::Overlapped && impact.fraction == 0.0;
        (heading_in && !leaves && (lands || !one_way)).then_some(impact)
    }

    /// Gets out of what it overlaps or is too near, for a move of `fall` pixels down. Returns
    /// what it cannot get out of without going into something else.
    fn work_free(&mut self, fall: f32) -> Option<ColliderId> {
        let mut touches = Vec::new();
        for _ in 0..SLIDES {
            let mut deepest: Option<(f32, Vec2, u32)> = None;
            for (own, shape) in self.shapes() {
                for lane in Lane::COLLIDERS {
                    self.world.index.candidates(lane, shape.bounds().expanded(SKIN), |key| {
                        touches.extend(self.touch(own, &shape, key, fall))
                    });
                }
                hide_seams(&mut touches);
                for Touch { manifold, tag, .. } in touches.drain(..).filter(|touch| !touch.hidden) {
                    if manifold.separation()
                        < deepest.map_or(SKIN * 0.5, |(separation, ..)| separation)
                    {
                        deepest = Some((manifold.separation(), manifold.normal, tag));
                    }
                }
            }
            let (separation, normal, key) = deepest?;
            // Straight up out of a floor, so as not to creep down it.
            let out = if self.is_floor(normal) && !self.mover.top_down {
                vec2(0.0, normal.y.recip())
            } else {
                normal
            };
            let before = self.position;
            self.ignored = Ignored::Overlapped;
            self.slide(out * (SKIN - separation), |_| {});
            self.ignored = Ignored::Nothing;
            let gained = (self.position - before).dot(normal);
            if gained < NOWHERE {
                return (separation <= -CRUSH).then(|| self.world.parts.id(key));
            }
        }
        None
    }

    fn touch(&self, own: u32, shape: &Placed<'_>, key: u32, fall: f32) -> Option<Touch<u32>> {
        let (role, slot) = (self.solidity(own, key)?, self.world.parts.id(key).object.slot());
        let manifold = self.world.placed_part(key).manifold(shape, SKIN * 0.75)?;
        let holds = if role == Role::OneWay {
            // Only if it was above before the platform's own last move.
            let rise = -self.world.recent_motion(slot).unwrap_or_default().y.min(0.0);
            self.is_floor(manifold.normal) && fall >= -rise && manifold.separation() >= -rise - SKIN
        } else {
            // The solver moves bodies and crowds out of the mover, unless it stands on them.
            let yields = role == Role::Crowd
                || self.bodies.records.get(slot).is_some_and(Record::is_dynamic);
            !yields || self.is_floor(manifold.normal) && !self.mover.top_down
        };
        holds.then_some(Touch { manifold, hidden: false, tag: key })
    }

    /// The role of the part under `key`, if it can stop the mover's part `own`.
    fn solidity(&self, own: u32, key: u32) -> Option<Role> {
        let (role, object) =
            (self.world.parts.part(key).traits.role, self.world.parts.id(key).object);
        let passed = self.ignored == Ignored::Object(object)
            || match role {
                Role::Sensor => true,
                Role::OneWay => {
                    self.ignored == Ignored::OneWays || self.mover.drops_through(object)
                }
                Role::Crowd => self.mover.strength > 0.0,
                Role::Solid => false,
            };
        (!passed && may_touch(self.world, self.bodies, own, key)).then_some(role)
    }

    /// The mover's solid parts, where it has got to.
    fn shapes(&self) -> impl Iterator<Item = (u32, Placed<'a>)> {
        let (world, offset) = (self.world, self.position - self.start);
        let solid = world
            .parts
            .keys_of(self.id.slot())
            .filter(|&key| world.parts.part(key).traits.role != Role::Sensor);
        solid.map(move |key| {
            let placed = world.placed_part(key);
            (key, Placed { position: placed.position + offset, ..placed })
        })
    }

    /// The y of its lowest point.
    pub(super) fn feet(&self) -> f32 {
        self.shapes().map(|(_, shape)| shape.bounds().max.y).fold(f32::MIN, f32::max)
    }
}
