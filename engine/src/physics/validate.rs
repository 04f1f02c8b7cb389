//! The invariants of bodies and joints, for tests.

use super::dynamics::SleepState;
use super::manager::PhysicsManager;

impl PhysicsManager {
    /// Panics unless every invariant holds.
    pub(crate) fn validate(&self) {
        let (records, awake) = (&self.bodies.records, &self.bodies.awake);
        for (&slot, index) in awake.iter().zip(0..) {
            assert!(records[slot].state == SleepState::Awake(index));
        }
        for record in records.slots().iter().map(|&slot| &records[slot]) {
            assert!(
                record.body.velocity.is_finite() && record.body.spin.is_finite(),
                "{:?}",
                record.body
            );
            assert!(record.mass.mass > 0.0);
            if let SleepState::Awake(index) = record.state {
                assert_eq!(awake[index as usize], record.id.slot());
            }
            assert!(
                record
                    .joints
                    .iter()
                    .all(|edge| self.joints.records()[&edge.id].objects.contains(&record.id))
            );
        }
        for (id, joint) in self.joints.records().iter() {
            assert!(
                joint
                    .objects
                    .iter()
                    .all(|end| records[end.slot()].joints.iter().any(|edge| edge.id == *id))
            );
        }
        for event in self.events() {
            assert!(event.point.is_finite() && event.normal.is_finite(), "{event:?}");
        }
    }
}
