//! The objects that follow paths, as a save holds them.

use serde::{Deserialize, Serialize};

use crate::ai::following::{FollowState, PathFollower};
use crate::ai::paths::PathOptions;
use crate::ai::{PathQuery, Ticket};
use crate::api::GameManager;
use crate::base::error::{FileError, Unstorable};
use crate::base::hash::StableHasher;
use crate::world::{ObjectId, World};

/// Oldest object first.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct StoredFollowers(Vec<StoredFollower>);

#[derive(Serialize, Deserialize)]
struct StoredFollower {
    id: ObjectId,
    options: PathOptions,
    state: FollowState,
}

fn followers(world: &World) -> impl Iterator<Item = (ObjectId, &PathFollower)> {
    world.each_with::<PathFollower>().filter_map(|id| Some((id, world.component(id)?)))
}

fn saved_followers(world: &World) -> impl Iterator<Item = (ObjectId, &PathFollower)> {
    followers(world).filter(|(_, follower)| !follower.query.is_transient)
}

impl StoredFollowers {
    /// It is `None` if the scene has none.
    pub(crate) fn capture(world: &World) -> Result<Option<Self>, FileError> {
        if let Some(cause) = Self::unstorable(world).min() {
            return Err(FileError::invalid(format!("it holds {cause}")));
        }
        let store = |(id, PathFollower { query, state }): (ObjectId, &PathFollower)| {
            StoredFollower { id, options: query.options, state: state.clone() }
        };
        let mut all: Vec<_> = saved_followers(world).map(store).collect();
        all.sort_unstable_by_key(|follower| follower.id);
        Ok((!all.is_empty()).then_some(Self(all)))
    }

    pub(crate) fn restore(self, game: &mut GameManager) -> Result<(), FileError> {
        for StoredFollower { id, options, state } in self.0 {
            if !state.is_valid() {
                return Err(FileError::damaged(format!("the path that {id} follows is faulty")));
            }
            let query = PathQuery { options, toll: None, is_transient: false };
            game.insert(id, PathFollower { query, state });
        }
        Ok(())
    }

    pub(crate) fn unstorable(world: &World) -> impl Iterator<Item = Unstorable> {
        followers(world).filter_map(|(_, follower)| follower.unstorable())
    }

    /// The jobs that wait for a follower which a save leaves out.
    pub(crate) fn lost_jobs(world: &World) -> impl Iterator<Item = Ticket> {
        followers(world).filter_map(|(_, own)| own.state.job.filter(|_| own.query.is_transient))
    }

    pub(crate) fn hash(world: &World, hasher: &mut StableHasher) {
        hasher.write_sum(world.sum_over_components(|PathFollower { query, state }, own| {
            own.write_vec2(query.options.to);
            state.hash_into(own);
            !query.is_transient
        }));
    }
}
