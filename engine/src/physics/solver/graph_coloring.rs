//! Graph colouring: grouping contacts into batches of four that share no dynamic body, so that each
//! batch can be solved with SIMD.

use wide::f32x4;

use super::SubSteps;
use super::body_states::BodyStates;
use super::contacts::{ContactBatch, ContactBatchPoint};
use super::softness::Softness;
use crate::base::math::Vec2;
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
/// Marks an empty lane of a batch.
const NO_CONTACT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct ContactSolver {
    pub(super) batches: Vec<ContactBatch>,
    /// The batches' points, in order: one or two each.
    pub(super) points: Vec<ContactBatchPoint>,
    /// For each point, what restitution works with. It is empty if no contact bounces.
    pub(super) bounces: Vec<f32x4>,
    /// For each batch, the index of the contact in each lane.
    contact_indices: Vec<[u32; 4]>,
    /// By solver index: a bit for each colour that the body's contacts use.
    body_colors: Vec<u32>,
    /// The index of each batch that has a bounce, and that of its first point.
    pub(super) bouncing: Vec<(usize, usize)>,
    /// By solver index, the last iteration in which a bounce changed the body.
    pub(super) last_bounced: Vec<u8>,
    /// Two lists of contacts for each colour, of one point and of two, and last the overflow.
    groups: Vec<Vec<u32>>,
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
    ) {
        self.color_graph(contacts, is_in_level, states.bodies.len());
        self.contact_indices.clear();
        for (index, group) in self.groups.iter().enumerate() {
            let chunks = group.chunks(if index == 2 * COLOR_COUNT { 1 } else { 4 });
            self.contact_indices.extend(chunks.map(|lanes| {
                std::array::from_fn(|lane| lanes.get(lane).copied().unwrap_or(NO_CONTACT))
            }));
        }
        self.batches.clear();
        self.points.clear();
        let softness = [ONE_POINT_SPRINGS, TWO_POINT_SPRINGS].map(|springs| {
            springs.map(|(hertz, damping)| Softness::new(hertz * f32::from(level), damping, h))
        });
        for indices in &self.contact_indices {
            // An empty lane repeats the first contact with solver index 0, where it has no effect.
            let (mut lanes, mut bodies) = ([&contacts[indices[0] as usize]; 4], [[0; 4]; 2]);
            for (lane, &contact_index) in indices.iter().enumerate() {
                if let Some(contact) = contacts.get(contact_index as usize) {
                    (lanes[lane], [bodies[0][lane], bodies[1][lane]]) =
                        (contact, contact.solver_indices);
                }
            }
            let batch = ContactBatch::new(
                lanes,
                bodies,
                states,
                softness[lanes[0].manifold.points().len() - 1],
            );
            for point in 0..batch.point_count {
                self.points.push(ContactBatchPoint::new(&batch, lanes, point, states, h, dt));
            }
            self.batches.push(batch);
        }
    }

    /// Copies the results back to the contacts, for warm starting and events.
    pub(super) fn store_forces(&self, contacts: &mut [Contact], h: f32, dt: f32) {
        let (mut points, per_second, load_per_impulse) =
            (self.points.iter(), h.recip(), LOAD_SMOOTHING / dt);
        for (batch, indices) in self.batches.iter().zip(&self.contact_indices) {
            for (index, point) in points.by_ref().take(batch.point_count).enumerate() {
                let [normal, tangent, total] = [
                    point.normal_impulse * per_second,
                    point.tangent_impulse * per_second,
                    point.total_impulse,
                ]
                .map(f32x4::to_array);
                for (lane, &contact_index) in indices.iter().enumerate() {
                    let Some(contact) = contacts.get_mut(contact_index as usize) else { break };
                    contact.forces[index] = Vec2::new(normal[lane], tangent[lane]);
                    contact.total_impulse += total[lane];
                    if index + 1 == batch.point_count {
                        let added = contact.total_impulse * load_per_impulse;
                        // The blow with which a contact begins is no load.
                        contact.load = if contact.load > 0.0 {
                            contact.load * (1.0 - LOAD_SMOOTHING) + added
                        } else {
                            added.min(FIRST_LOAD)
                        };
                    }
                }
            }
        }
    }

    fn color_graph(
        &mut self,
        contacts: &[Contact],
        is_in_level: impl Fn([u32; 2]) -> bool,
        body_count: usize,
    ) {
        self.body_colors.clear();
        self.body_colors.resize(body_count, 0);
        self.groups.resize_with(2 * COLOR_COUNT + 1, Vec::new);
        self.groups.iter_mut().for_each(Vec::clear);
        for (contact, index) in contacts.iter().zip(0..).filter(|(contact, _)| {
            contact.response == ContactResponse::Solve && is_in_level(contact.solver_indices)
        }) {
            // A contact never changes an immovable body, so any number in a batch may share one.
            let [a, b] = [0, 1].map(|side| {
                if contact.dynamic[side] { contact.solver_indices[side] as usize } else { 0 }
            });
            let color = (self.body_colors[a] | self.body_colors[b]).trailing_ones();
            self.body_colors[a] |= 1_u32.unbounded_shl(color);
            self.body_colors[b] |= 1_u32.unbounded_shl(color);
            self.body_colors[0] = 0;
            self.groups
                [(2 * color as usize + contact.manifold.points().len() - 1).min(2 * COLOR_COUNT)]
            .push(index);
        }
    }
}
