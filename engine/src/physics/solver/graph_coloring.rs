//! Graph colouring: grouping contacts into batches of four that share no dynamic body, so that each
//! batch can be solved with SIMD.

use wide::f32x4;

use super::contacts::{ContactBatch, ContactBatchPoint};
use super::integrate::BodyStates;
use super::softness::Softness;
use crate::base::math::Vec2;
use crate::physics::collision::{Contact, ContactResponse};

/// The spring of a one-point contact, as hertz and damping ratio. The first is between dynamic
/// bodies. The second is against an immovable body, and is stiffer because it bears whole piles.
const ONE_POINT_SPRINGS: [(f32, f32); 2] = [(40.0, 10.0), (60.0, 10.0)];
/// The springs of a two-point contact. A tower of boxes buckles if they are softer, and never comes
/// to rest if they are stiffer.
const TWO_POINT_SPRINGS: [(f32, f32); 2] = [(50.0, 2.0), (60.0, 10.0)];

/// No body has two contacts of one colour. A contact that finds no free colour overflows into a
/// batch of its own.
const COLOR_COUNT: usize = u32::BITS as usize;
/// Marks an empty lane of a batch.
const NO_CONTACT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct ContactSolver {
    pub(super) batches: Vec<ContactBatch>,
    /// The batches' points, in order: one or two each.
    pub(super) points: Vec<ContactBatchPoint>,
    /// For each batch, the index of the contact in each lane.
    contact_indices: Vec<[u32; 4]>,
    /// By solver index: a bit for each colour that the body's contacts use.
    body_colors: Vec<u32>,
    /// Two lists of contacts for each colour, of one point and of two, and last the overflow.
    groups: Vec<Vec<u32>>,
}

impl ContactSolver {
    pub(super) fn prepare(
        &mut self,
        contacts: &[Contact],
        states: &BodyStates,
        h: f32,
        stiffness: f32,
    ) {
        self.color_graph(contacts, states.bodies.len());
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
            springs.map(|(hertz, damping)| Softness::new(hertz * stiffness, damping, h))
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
                self.points.push(ContactBatchPoint::new(&batch, lanes, point, states));
            }
            self.batches.push(batch);
        }
    }

    /// Copies the impulses back to the contacts, for warm starting and events.
    pub(super) fn store_impulses(&self, contacts: &mut [Contact]) {
        let mut points = self.points.iter();
        for (batch, indices) in self.batches.iter().zip(&self.contact_indices) {
            for (index, point) in points.by_ref().take(batch.point_count).enumerate() {
                let [normal, tangent, total] =
                    [point.normal_impulse, point.tangent_impulse, point.total_impulse]
                        .map(f32x4::to_array);
                for (lane, &contact_index) in indices.iter().enumerate() {
                    let Some(contact) = contacts.get_mut(contact_index as usize) else { break };
                    contact.impulses[index] = Vec2::new(normal[lane], tangent[lane]);
                    contact.total_impulse += total[lane];
                }
            }
        }
    }

    fn color_graph(&mut self, contacts: &[Contact], body_count: usize) {
        self.body_colors.clear();
        self.body_colors.resize(body_count, 0);
        self.groups.resize_with(2 * COLOR_COUNT + 1, Vec::new);
        self.groups.iter_mut().for_each(Vec::clear);
        for (contact, index) in contacts
            .iter()
            .zip(0..)
            .filter(|(contact, _)| contact.response == ContactResponse::Solve)
        {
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
