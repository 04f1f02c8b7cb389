//! Sorting contacts into fours that share no dynamic body, so that each four is solved at once.

use wide::f32x4;

use super::contacts::{ContactBatch, ContactBatchPoint};
use super::{BodyStates, Softness};
use crate::base::math::Vec2;
use crate::physics::contacts::{Contact, ContactResponse};

/// Springs, in hertz and as a damping ratio: of a contact, and of one with something immovable, which
/// has to bear whole piles.
const ONE_POINT_SPRINGS: [(f32, f32); 2] = [(40.0, 10.0), (60.0, 10.0)];
/// The same for contacts of two points. A tower of boxes buckles like a column if they are softer, and
/// never comes to rest if they are stiffer.
const TWO_POINT_SPRINGS: [(f32, f32); 2] = [(50.0, 2.0), (60.0, 10.0)];

/// No body has two contacts of one colour. One that has more contacts than there are colours
/// gets a batch for each of the rest.
const COLOR_COUNT: usize = u32::BITS as usize;
/// In a batch that is not full.
const NO_CONTACT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct ContactSolver {
    pub(super) batches: Vec<ContactBatch>,
    /// The batches' points, in order: one or two each.
    pub(super) points: Vec<ContactBatchPoint>,
    /// Beside `batches`.
    contact_indices: Vec<[u32; 4]>,
    /// By body: the colours that its contacts have taken.
    body_colors: Vec<u32>,
    /// The contacts of each colour, with those of two points apart from those of one; then the rest.
    groups: Vec<Vec<u32>>,
}

impl ContactSolver {
    pub(super) fn prepare(
        &mut self,
        contacts: &[Contact],
        motions: &BodyStates,
        h: f32,
        stiffness: f32,
    ) {
        self.color_graph(contacts, motions.bodies.len());
        self.contact_indices.clear();
        for (index, group) in self.groups.iter().enumerate() {
            let fours = group.chunks(if index == 2 * COLOR_COUNT { 1 } else { 4 });
            self.contact_indices.extend(fours.map(|four| {
                std::array::from_fn(|lane| four.get(lane).copied().unwrap_or(NO_CONTACT))
            }));
        }
        self.batches.clear();
        self.points.clear();
        let softness = [ONE_POINT_SPRINGS, TWO_POINT_SPRINGS].map(|springs| {
            springs.map(|(hertz, damping)| Softness::new(hertz * stiffness, damping, h))
        });
        for members in &self.contact_indices {
            // An empty lane copies the first, but between no bodies, where it can do nothing.
            let (mut four, mut bodies) = ([&contacts[members[0] as usize]; 4], [[0; 4]; 2]);
            for (lane, &member) in members.iter().enumerate() {
                if let Some(contact) = contacts.get(member as usize) {
                    (four[lane], [bodies[0][lane], bodies[1][lane]]) =
                        (contact, contact.solver_indices);
                }
            }
            let batch = ContactBatch::new(
                four,
                bodies,
                motions,
                softness[four[0].manifold.points().len() - 1],
            );
            for point in 0..batch.point_count {
                self.points.push(ContactBatchPoint::new(&batch, four, point, motions));
            }
            self.batches.push(batch);
        }
    }

    /// Hands the impulses back to the contacts.
    pub(super) fn store_impulses(&self, contacts: &mut [Contact]) {
        let mut points = self.points.iter();
        for (batch, members) in self.batches.iter().zip(&self.contact_indices) {
            for (index, point) in points.by_ref().take(batch.point_count).enumerate() {
                let [normal, tangent, total] =
                    [point.normal_impulse, point.tangent_impulse, point.total_impulse]
                        .map(f32x4::to_array);
                for (lane, &member) in members.iter().enumerate() {
                    let Some(contact) = contacts.get_mut(member as usize) else { break };
                    contact.impulses[index] = Vec2::new(normal[lane], tangent[lane]);
                    contact.total_impulse += total[lane];
                }
            }
        }
    }

    fn color_graph(&mut self, contacts: &[Contact], bodies: usize) {
        self.body_colors.clear();
        self.body_colors.resize(bodies, 0);
        self.groups.resize_with(2 * COLOR_COUNT + 1, Vec::new);
        self.groups.iter_mut().for_each(Vec::clear);
        for (contact, index) in contacts
            .iter()
            .zip(0..)
            .filter(|(contact, _)| contact.response == ContactResponse::Solve)
        {
            // Contacts change nothing of an immovable body, so any number may share it.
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
