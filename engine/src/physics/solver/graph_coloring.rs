//! Graph colouring: grouping contacts into batches of four that share no dynamic body, so that each
//! batch can be solved with SIMD, and the batches of one colour on any threads.

use std::ops::Range;

use wide::f32x4;

use super::SubSteps;
use super::body_states::BodyStates;
use super::contacts::{BodyPairWide, ContactBatch, ContactBatchPoint};
use super::shared_velocities::SharedVelocities;
use super::simd::map_pair;
use super::softness::Softness;
use crate::base::math::Vec2;
use crate::base::pool::WorkerPool;
use crate::physics::collision::{Contact, ContactResponse};

/// The spring of a one-point contact, as hertz and damping ratio. The first is between dynamic
/// bodies. The second is against an immovable body, and is stiffer because it bears whole piles.
const ONE_POINT_SPRINGS: [(f32, f32); 2] = [(40.0, 10.0), (60.0, 10.0)];
/// The springs of a two-point contact. A tower of boxes buckles if they are softer, and never comes
/// to rest if they are stiffer.
const TWO_POINT_SPRINGS: [(f32, f32); 2] = [(50.0, 2.0), (60.0, 10.0)];

/// The weight of one step's force in a contact's load.
const LOAD_SMOOTHING: f32 = 0.1;
/// Marks a contact that has borne something.
const FIRST_LOAD: f32 = 1e-9;

/// No body has two contacts of one colour. A contact that finds no free colour overflows into a
/// batch of its own.
const COLOR_COUNT: usize = u32::BITS as usize;
/// Marks a contact that is not solved in the present level.
const NO_LIST: u32 = u32::MAX;
/// Fewer batches of one colour are not worth handing to another thread, and nor are fewer contacts whose forces are stored.
const MIN_SHARED_BATCHES: usize = 96;
const MIN_SHARED_CONTACTS: usize = 1024;

#[derive(Default)]
pub(super) struct ContactSolver {
    pub(super) batches: Vec<ContactBatch>,
    /// The batches' points, in order: one or two each.
    pub(super) points: Vec<ContactBatchPoint>,
    /// For each point, what restitution works with. It is empty if no contact bounces.
    pub(super) bounces: Vec<f32x4>,
    /// One for each of the lists, up to the last that has contacts.
    groups: Vec<BatchGroup>,
    /// By contact.
    places: Vec<ContactPlace>,
    /// By solver index: a bit for each colour that the body's contacts use.
    body_colors: Vec<u32>,
    /// The index of each batch that has a bounce, and that of its first point.
    pub(super) bouncing: Vec<(usize, usize)>,
    /// By solver index, the last iteration in which a bounce changed the body.
    pub(super) last_bounced: Vec<u8>,
    /// The contacts of each group: two for each colour, of one point and of two, and last two for the overflow.
    lists: Vec<Vec<u32>>,
}

/// A contact's list, and its place in that.
#[derive(Clone, Copy)]
struct ContactPlace {
    list: u32,
    place: u32,
}

/// The batches of one list.
#[derive(Clone, Copy, Default)]
struct BatchGroup {
    first_batch: usize,
    first_point: usize,
    batch_count: usize,
    point_count: usize,
    /// The contacts in a batch. It is 1 for the overflow, whose batches may share bodies.
    width: usize,
}

impl BatchGroup {
    fn batches(&self) -> Range<usize> {
        self.first_batch..self.first_batch + self.batch_count
    }

    fn points(&self) -> Range<usize> {
        self.first_point..self.first_point + self.batch_count * self.point_count
    }

    /// How many batches a thread takes at a time.
    fn run_len(&self, pool: &WorkerPool) -> usize {
        if self.width == 1 {
            self.batch_count
        } else {
            pool.run_len(self.batch_count, MIN_SHARED_BATCHES)
        }
    }
}

impl ContactSolver {
    /// Takes the contacts whose solver indices `is_in_level` accepts.
    pub(super) fn prepare(
        &mut self,
        contacts: &[Contact],
        is_in_level: impl Fn([u32; 2]) -> bool,
        states: &BodyStates,
        SubSteps { level, h, .. }: SubSteps,
        dt: f32,
        pool: &WorkerPool,
    ) {
        self.color_graph(contacts, is_in_level, states);
        self.lay_out_groups();
        let softness = [ONE_POINT_SPRINGS, TWO_POINT_SPRINGS].map(|springs| {
            springs.map(|(hertz, damping)| Softness::new(hertz * f32::from(level), damping, h))
        });
        for (group, list) in
            self.groups.iter().zip(&self.lists).filter(|(_, list)| !list.is_empty())
        {
            let (len, &BatchGroup { point_count, width, .. }) = (group.run_len(pool), group);
            let batches = self.batches[group.batches()].chunks_mut(len);
            let points = self.points[group.points()].chunks_mut(len * point_count);
            pool.for_each(
                batches.zip(points).zip(list.chunks(len * width)),
                |((batches, points), list)| {
                    let each = batches.iter_mut().zip(points.chunks_exact_mut(point_count));
                    for ((batch, points), indices) in each.zip(list.chunks(width)) {
                        // An empty lane repeats the first contact with solver index 0, where it has no effect.
                        let (mut lanes, mut bodies) =
                            ([&contacts[indices[0] as usize]; 4], [[0; 4]; 2]);
                        for (lane, &index) in (0..4).zip(indices) {
                            lanes[lane] = &contacts[index as usize];
                            [bodies[0][lane], bodies[1][lane]] = lanes[lane].solver_indices;
                        }
                        *batch =
                            ContactBatch::new(lanes, bodies, states, softness[point_count - 1]);
                        for (index, point) in points.iter_mut().enumerate() {
                            *point = ContactBatchPoint::new(batch, lanes, index, states, h, dt);
                        }
                    }
                },
            );
        }
    }

    /// Runs `work` on each batch with its bodies' velocities, one group after another.
    #[inline(always)]
    #[expect(unsafe_code, reason = "see `SharedVelocities`")]
    pub(super) fn for_each_batch(
        &mut self,
        velocities: &mut [f32x4],
        pool: &WorkerPool,
        work: impl Fn(&ContactBatch, &mut [ContactBatchPoint], &mut BodyPairWide) + Sync,
    ) {
        let rows = SharedVelocities::new(velocities);
        for group in self.groups.iter().filter(|group| group.batch_count > 0) {
            let (len, point_count) = (group.run_len(pool), group.point_count);
            let points = self.points[group.points()].chunks_mut(len * point_count);
            pool.for_each(
                self.batches[group.batches()].chunks(len).zip(points),
                |(batches, points)| {
                    for (batch, points) in batches.iter().zip(points.chunks_exact_mut(point_count))
                    {
                        // SAFETY: Only the rows of movable bodies are written. No other batch of the group has one of this batch's, by
                        // `color_graph`, unless it is the overflow, which is a single run and so on one thread.
                        let mut own = BodyPairWide::gather_with(&batch.bodies, |body| unsafe {
                            rows.get(body)
                        });
                        work(batch, points, &mut own);
                        // SAFETY: As above.
                        own.scatter(batch, |body, row| unsafe { rows.set(body, row) });
                    }
                },
            );
        }
    }

    /// Copies the results back to the contacts, for warm starting and events.
    pub(super) fn store_forces(
        &self,
        contacts: &mut [Contact],
        h: f32,
        dt: f32,
        pool: &WorkerPool,
    ) {
        let (per_second, load_per_impulse) = (h.recip(), LOAD_SMOOTHING / dt);
        let len = pool.run_len(contacts.len(), MIN_SHARED_CONTACTS);
        pool.for_each(
            contacts.chunks_mut(len).zip(self.places.chunks(len)),
            |(contacts, places)| {
                for (contact, &ContactPlace { list, place }) in contacts.iter_mut().zip(places) {
                    let Some(group) = self.groups.get(list as usize) else { continue };
                    let (batch, lane) =
                        if group.width == 1 { (place, 0) } else { (place / 4, place as usize % 4) };
                    let points =
                        &self.points[group.first_point + batch as usize * group.point_count..];
                    for (force, point) in
                        contact.forces.iter_mut().zip(&points[..group.point_count])
                    {
                        let own = |lanes: &f32x4| lanes.as_array()[lane];
                        *force = Vec2::new(own(&point.normal_impulse), own(&point.tangent_impulse))
                            * per_second;
                        contact.total_impulse += own(&point.total_impulse);
                    }
                    let added = contact.total_impulse * load_per_impulse;
                    // The blow with which a contact begins is no load.
                    contact.load = if contact.load > 0.0 {
                        contact.load * (1.0 - LOAD_SMOOTHING) + added
                    } else {
                        added.min(FIRST_LOAD)
                    };
                }
            },
        );
    }

    fn color_graph(
        &mut self,
        contacts: &[Contact],
        is_in_level: impl Fn([u32; 2]) -> bool,
        states: &BodyStates,
    ) {
        self.body_colors.clear();
        self.body_colors.resize(states.bodies.len(), 0);
        self.lists.resize_with(2 * (COLOR_COUNT + 1), Vec::new);
        self.lists.iter_mut().for_each(Vec::clear);
        self.places.clear();
        self.places.extend(contacts.iter().zip(0..).map(|(contact, index)| {
            if contact.response != ContactResponse::Solve || !is_in_level(contact.solver_indices) {
                return ContactPlace { list: NO_LIST, place: 0 };
            }
            // A contact never changes an immovable body, so any number of one colour may share one.
            let [a, b] = map_pair(contact.solver_indices, |body| {
                if states.bodies[body as usize].is_movable() { body as usize } else { 0 }
            });
            let color = (self.body_colors[a] | self.body_colors[b]).trailing_ones();
            self.body_colors[a] |= 1_u32.unbounded_shl(color);
            self.body_colors[b] |= 1_u32.unbounded_shl(color);
            self.body_colors[0] = 0;
            let list = 2 * color + contact.manifold.points().len() as u32 - 1;
            self.lists[list as usize].push(index);
            ContactPlace { list, place: self.lists[list as usize].len() as u32 - 1 }
        }));
    }

    /// Gives each list its part of the batches and of the points, which are yet to be filled in.
    fn lay_out_groups(&mut self) {
        let used = self.lists.iter().rposition(|list| !list.is_empty()).map_or(0, |last| last + 1);
        let mut last = BatchGroup::default();
        self.groups.clear();
        self.groups.extend(self.lists[..used].iter().enumerate().map(|(index, list)| {
            let width = if index / 2 == COLOR_COUNT { 1 } else { 4 };
            last = BatchGroup {
                first_batch: last.batches().end,
                first_point: last.points().end,
                batch_count: list.len().div_ceil(width),
                point_count: 1 + index % 2,
                width,
            };
            last
        }));
        self.batches.resize_with(last.batches().end, ContactBatch::default);
        self.points.resize_with(last.points().end, ContactBatchPoint::default);
    }
}
