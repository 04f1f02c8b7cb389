//! One move of a character: casts of its shapes, and sliding along what they meet.

use super::bodies::{BodyRecord, BodySet};
use super::contacts::should_collide;
use super::queries::first_hit;
use super::seams::{SurfaceContact, mark_ghost_contacts};
use super::{Hit, Motion, Mover};
use crate::base::math::{CastHit, Convex, Rect, Vec2, WorldConvex, direction, vec2};
use crate::quadtree::Lane;
use crate::world::{ColliderId, ObjectId, ShapeRole, World};

/// The gap, in pixels, that a mover keeps. With it, the joins in a floor or a wall are never touched.
const SKIN: f32 = 0.1;
/// A shorter way than this many pixels is not gone, so that a mover that stands is quite still.
const MIN_MOVE: f32 = 0.005;
/// How far, in pixels, a mover is put into a one-way platform to fall through it.
pub(super) const DROP_THROUGH_DEPTH: f32 = 1.0;
/// An overlap of this many pixels that it cannot get out of is a crush.
const CRUSH_DEPTH: f32 = 0.5;
/// The most surfaces that one pass slides along.
const MAX_SLIDES: usize = 4;

/// What a cast ran into.
#[derive(Clone, Copy)]
struct SweepHit {
    key: u32,
    hit: Hit,
}

/// A mover on its way. The world does not change until it has arrived.
pub(super) struct CharacterSweep<'a> {
    world: &'a World,
    bodies: &'a BodySet,
    mover: &'a Mover,
    id: ObjectId,
    start: Vec2,
    pub(super) position: Vec2,
    ignored: SweepIgnore,
}

/// What a part of a move passes through.
#[derive(Clone, Copy, PartialEq)]
enum SweepIgnore {
    Nothing,
    Object(ObjectId),
    OneWays,
    Overlapped,
}

impl<'a> CharacterSweep<'a> {
    pub(super) fn new(
        world: &'a World,
        bodies: &'a BodySet,
        id: ObjectId,
        mover: &'a Mover,
    ) -> Self {
        let start = world.position(id).unwrap_or_default();
        Self { world, bodies, mover, id, start, position: start, ignored: SweepIgnore::Nothing }
    }

    /// A platformer's move: first sideways, then up or down, so that it never slides down a floor.
    pub(super) fn move_platformer(
        &mut self,
        velocity: Vec2,
        dt: f32,
        was_grounded: bool,
    ) -> Motion {
        let crushed_by = self.depenetrate(velocity.y * dt);
        let (way, walking) = (velocity * dt, was_grounded && velocity.y >= 0.0);
        let mut motion = Motion {
            velocity,
            crushed_by,
            wall: self.move_horizontally(way.x, walking),
            ..Motion::default()
        };
        if walking && way.x != 0.0 {
            self.step_onto_one_way();
        }
        match way.y < 0.0 {
            true => motion.ceiling = self.move_vertically(way.y),
            false => motion.floor = self.move_vertically(way.y),
        }
        if velocity.y >= 0.0 && motion.floor.is_none() {
            let slope = direction(self.mover.max_slope);
            motion.floor = self.snap_to_floor(if walking {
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
    pub(super) fn move_top_down(&mut self, velocity: Vec2, dt: f32) -> Motion {
        let mut motion =
            Motion { velocity, crushed_by: self.depenetrate(0.0), ..Motion::default() };
        self.slide(velocity * dt, |hit| {
            motion.velocity -= hit.normal * motion.velocity.dot(hit.normal).min(0.0);
            motion.wall.get_or_insert(hit);
        });
        motion
    }

    /// Goes along with `ground`, as far as other things allow.
    pub(super) fn move_with_ground(&mut self, way: Vec2, ground: ObjectId) {
        self.ignored = SweepIgnore::Object(ground);
        self.slide(way, |_| {});
    }

    /// Goes a little way into the one-way platforms underfoot, which then no longer hold it.
    pub(super) fn drop_into_one_way(&mut self) {
        self.ignored = SweepIgnore::OneWays;
        self.advance(&mut vec2(0.0, DROP_THROUGH_DEPTH));
        self.ignored = SweepIgnore::Nothing;
    }

    /// Steps up onto a low one-way platform that it has walked into, since that has no side to meet.
    fn step_onto_one_way(&mut self) {
        let (before, feet, mut found) = (self.position, self.feet_y(), false);
        for (_, shape) in self.shapes() {
            let Rect { min, max } = shape.bounds();
            let ankles = Rect { min: min.with_y(feet - self.mover.step_height), max };
            for lane in Lane::COLLIDERS {
                self.world.index.candidates(lane, ankles, |key| {
                    found |= self.world.shapes.shape(key).def.role == ShapeRole::OneWay
                        && self.world.world_shape(key).touches(&shape);
                });
            }
        }
        if found {
            self.advance(&mut vec2(0.0, -self.mover.step_height - SKIN));
            if self.snap_to_floor(before.y - self.position.y).is_none() {
                self.position = before;
            }
        }
    }

    fn slide(&mut self, whole: Vec2, mut met: impl FnMut(Hit)) {
        let mut way = whole;
        for _ in 0..MAX_SLIDES {
            let Some(SweepHit { hit, .. }) = self.advance(&mut way) else { return };
            met(hit);
            way -= hit.normal * way.dot(hit.normal);
            // In a corner, sliding on would lead back out.
            if way.dot(whole) <= 0.0 {
                return;
            }
        }
    }

    /// Follows slopes at an even pace along x, and climbs steps. Returns the wall that stopped it.
    fn move_horizontally(&mut self, x: f32, walking: bool) -> Option<Hit> {
        let mut way = vec2(x, 0.0);
        for _ in 0..MAX_SLIDES {
            let SweepHit { hit, .. } = self.advance(&mut way)?;
            if self.is_floor(hit.normal) {
                way.y = -way.x * hit.normal.x / hit.normal.y;
            } else {
                return (!(walking && self.climb_step(way.x))).then_some(hit);
            }
        }
        None
    }

    /// Slides past what is too steep. Returns the floor or the ceiling that stopped it.
    fn move_vertically(&mut self, y: f32) -> Option<Hit> {
        let (mut way, mut leaning) = (vec2(0.0, y), 0.0);
        for _ in 0..MAX_SLIDES {
            let obstacle = self.advance(&mut way)?;
            let normal = obstacle.hit.normal;
            let stops = if y < 0.0 {
                self.is_floor(-normal)
            } else {
                self.can_stand_on(obstacle, self.feet_y())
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
    fn snap_to_floor(&mut self, depth: f32) -> Option<Hit> {
        let before = self.position;
        let floor = self
            .advance(&mut vec2(0.0, depth))
            .filter(|&obstacle| self.can_stand_on(obstacle, self.feet_y()));
        if floor.is_none() {
            self.position = before;
        }
        floor.map(|floor| floor.hit)
    }

    /// Tries going up, across by `x` and down again. Returns whether that ended on a step.
    fn climb_step(&mut self, x: f32) -> bool {
        let (before, feet) = (self.position, self.feet_y());
        self.advance(&mut vec2(0.0, -self.mover.step_height - SKIN));
        // Far enough to be over the step, however slowly it walks.
        self.advance(&mut vec2(x.abs().max(2.0 * SKIN).copysign(x), 0.0));
        let landing = self.advance(&mut vec2(0.0, before.y - self.position.y + SKIN));
        let on_step = landing.is_some_and(|step| {
            self.can_stand_on(step, feet)
                && feet - step.hit.point.y <= self.mover.step_height + SKIN
        });
        let climbed =
            on_step && (self.position.x - before.x).abs() > MIN_MOVE && self.position.y < before.y;
        if !climbed {
            self.position = before;
        }
        climbed
    }

    fn is_floor(&self, normal: Vec2) -> bool {
        normal.y <= self.mover.max_floor_normal_y()
    }

    /// A round foot meets a low edge at a slant, so there it is the surface beyond the edge that counts.
    fn can_stand_on(&self, SweepHit { key, hit }: SweepHit, feet: f32) -> bool {
        let beyond_edge = || {
            let from = hit.point + vec2(-hit.normal.x.signum() * SKIN, -1.0);
            let found = self
                .world
                .world_shape(key)
                .shape_cast(&Convex::circle(0.0).at(from, Vec2::X), vec2(0.0, 2.0));
            found.is_some_and(|found| found.fraction > 0.0 && self.is_floor(found.normal))
        };
        self.is_floor(hit.normal)
            || hit.normal.y < -0.05
                && feet - hit.point.y <= self.mover.step_height + SKIN
                && beyond_edge()
    }

    /// Goes along `way` until a skin's width from something, and leaves in `way` what remains.
    fn advance(&mut self, way: &mut Vec2) -> Option<SweepHit> {
        let (length, heading) = (way.length(), way.try_normalize()?);
        let probe = heading * (length + 2.0 * SKIN);
        let impacts = self.shapes().filter_map(|(own, shape)| {
            first_hit(self.world, &Lane::COLLIDERS, shape.bounds(), probe, |key| {
                self.cast_against(own, &shape, key, probe)
            })
            .map(|(key, impact)| (key, impact, shape.position))
        });
        let first = impacts.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
        let stop = first.map(|(key, impact, from)| {
            let short = SKIN / (-impact.normal.dot(heading)).max(0.1);
            (
                SweepHit { key, hit: Hit::new(self.world, key, impact, (from, probe)) },
                impact.fraction * probe.length() - short,
            )
        });
        let stop = stop.filter(|&(_, free)| free < length);
        let gone = stop
            .map_or(*way, |(_, free)| if free < MIN_MOVE { Vec2::ZERO } else { heading * free });
        self.position += gone;
        *way -= gone;
        stop.map(|(obstacle, _)| obstacle)
    }

    fn cast_against(
        &self,
        own: u32,
        shape: &WorldConvex<'_>,
        key: u32,
        probe: Vec2,
    ) -> Option<CastHit> {
        let one_way = self.blocking_role(own, key)? == ShapeRole::OneWay;
        let impact = self.world.world_shape(key).shape_cast(shape, probe)?;
        let heading_in = impact.normal.dot(probe) < -1e-3 * probe.length();
        let lands = impact.fraction > 0.0
            && impact.normal.y < -0.05
            && (probe.x == 0.0 || self.is_floor(impact.normal));
        let leaves = self.ignored == SweepIgnore::Overlapped && impact.fraction == 0.0;
        (heading_in && !leaves && (lands || !one_way)).then_some(impact)
    }

    /// Gets out of what it overlaps or is too near, for a move of `fall` pixels down. Returns
    /// what it cannot get out of without going into something else.
    fn depenetrate(&mut self, fall: f32) -> Option<ColliderId> {
        let mut touches = Vec::new();
        for _ in 0..MAX_SLIDES {
            let mut deepest: Option<(f32, Vec2, u32)> = None;
            for (own, shape) in self.shapes() {
                for lane in Lane::COLLIDERS {
                    self.world.index.candidates(lane, shape.bounds().expanded(SKIN), |key| {
                        touches.extend(self.overlap_with(own, &shape, key, fall))
                    });
                }
                mark_ghost_contacts(&mut touches);
                for SurfaceContact { manifold, tag, .. } in
                    touches.drain(..).filter(|touch| !touch.is_ghost)
                {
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
            self.ignored = SweepIgnore::Overlapped;
            self.slide(out * (SKIN - separation), |_| {});
            self.ignored = SweepIgnore::Nothing;
            let gained = (self.position - before).dot(normal);
            if gained < MIN_MOVE {
                return (separation <= -CRUSH_DEPTH).then(|| self.world.shapes.id(key));
            }
        }
        None
    }

    fn overlap_with(
        &self,
        own: u32,
        shape: &WorldConvex<'_>,
        key: u32,
        fall: f32,
    ) -> Option<SurfaceContact<u32>> {
        let (role, slot) = (self.blocking_role(own, key)?, self.world.shapes.id(key).object.slot());
        let manifold = self.world.world_shape(key).manifold(shape, SKIN * 0.75)?;
        let holds = if role == ShapeRole::OneWay {
            // Only if it was above before the platform's own last move.
            let rise = -self.world.recent_motion(slot).unwrap_or_default().y.min(0.0);
            self.is_floor(manifold.normal) && fall >= -rise && manifold.separation() >= -rise - SKIN
        } else {
            // The solver moves bodies and crowds out of the mover, unless it stands on them.
            let yields = role == ShapeRole::Crowd
                || self.bodies.records.get(slot).is_some_and(BodyRecord::is_dynamic);
            !yields || self.is_floor(manifold.normal) && !self.mover.top_down
        };
        holds.then_some(SurfaceContact { manifold, is_ghost: false, tag: key })
    }

    /// The role of the part under `key`, if it can stop the mover's part `own`.
    fn blocking_role(&self, own: u32, key: u32) -> Option<ShapeRole> {
        let (role, object) =
            (self.world.shapes.shape(key).def.role, self.world.shapes.id(key).object);
        let passed = self.ignored == SweepIgnore::Object(object)
            || match role {
                ShapeRole::Sensor => true,
                ShapeRole::OneWay => {
                    self.ignored == SweepIgnore::OneWays || self.mover.drops_through(object)
                }
                ShapeRole::Crowd => self.mover.strength > 0.0,
                ShapeRole::Solid => false,
            };
        (!passed && should_collide(self.world, self.bodies, own, key)).then_some(role)
    }

    /// The mover's solid parts, where it has got to.
    fn shapes(&self) -> impl Iterator<Item = (u32, WorldConvex<'a>)> {
        let (world, offset) = (self.world, self.position - self.start);
        let solid = world
            .shapes
            .keys_of(self.id.slot())
            .filter(|&key| world.shapes.shape(key).def.role != ShapeRole::Sensor);
        solid.map(move |key| {
            let placed = world.world_shape(key);
            (key, WorldConvex { position: placed.position + offset, ..placed })
        })
    }

    /// The y of its lowest point.
    pub(super) fn feet_y(&self) -> f32 {
        self.shapes().map(|(_, shape)| shape.bounds().max.y).fold(f32::MIN, f32::max)
    }
}
