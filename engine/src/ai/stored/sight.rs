//! A scene's sight, as a save holds it.

use serde::{Deserialize, Serialize};

use crate::ai::Agents;
use crate::ai::sight::{Sight, SightSchedule, SightState};
use crate::api::GameManager;
use crate::base::error::FileError;
use crate::base::hash::StableHasher;
use crate::base::math::Vec2;
use crate::world::{List, ObjectId, World};

/// No count of steps or observers that a game can reach is above this.
const MAX_COUNT: u64 = 1 << 60;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSight {
    /// How many steps the scene has run since it first had an observer.
    steps: u64,
    phase: u64,
    in_phase: u32,
    /// Who looks in each of the steps to come, in order.
    schedule: Vec<Vec<ObjectId>>,
    observers: Vec<StoredObserver>,
    looks: u32,
    rays: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredObserver {
    id: ObjectId,
    sight: Sight,
    next_look: u64,
    seen: Vec<(ObjectId, Vec2)>,
}

impl StoredSight {
    /// It is `None` if the scene has never had an observer.
    pub(crate) fn capture(agents: &Agents, world: &World) -> Option<Self> {
        let SightSchedule { due, steps, phase, in_group, looks, rays, buffers: _, spare: _ } =
            agents.sight.as_ref()?;
        let store = |id| {
            let SightState { sight, due, seen } = world.component(id)?;
            Some(StoredObserver { id, sight: *sight, next_look: *due, seen: seen.to_vec() })
        };
        let ids = List::sorted(world.each_with::<SightState>().collect());
        Some(Self {
            steps: *steps,
            phase: *phase,
            in_phase: *in_group as u32,
            schedule: due.iter().cloned().collect(),
            observers: ids.into_iter().filter_map(store).collect(),
            looks: *looks,
            rays: *rays,
        })
    }

    pub(crate) fn restore(self, game: &mut GameManager) -> Result<(), FileError> {
        let Self { steps, phase, in_phase, schedule, observers, looks, rays } = self;
        if steps.max(phase) > MAX_COUNT || !observers.iter().all(|one| one.sight.is_valid()) {
            return Err(FileError::damaged("its sight is out of range"));
        }
        for StoredObserver { id, sight, next_look, seen } in observers {
            game.insert(id, SightState { sight, due: next_look, seen: seen.into() });
        }
        game.sim.scene.agents.sight = Some(SightSchedule {
            due: schedule.into(),
            steps,
            phase,
            in_group: in_phase as usize,
            looks,
            rays,
            ..SightSchedule::default()
        });
        Ok(())
    }
}

pub(crate) fn hash_sight(agents: &Agents, world: &World, hasher: &mut StableHasher) {
    let Some(schedule) = &agents.sight else { return };
    let all = world.sum_over_components(|SightState { sight, due, seen }, own| {
        // The layers show in what is seen.
        let Sight { range, cone, facing, looks_per_second, layers: _, blocked_by: _ } = *sight;
        own.write_u64(*due);
        own.write_vec2(Vec2::new(range, cone));
        own.write_vec2(Vec2::new(facing, looks_per_second));
        for &(target, position) in seen {
            own.write_u64(target.serial());
            own.write_vec2(position);
        }
        true
    });
    for word in [all, schedule.steps, schedule.phase, schedule.in_group as u64] {
        hasher.write_u64(word);
    }
}
