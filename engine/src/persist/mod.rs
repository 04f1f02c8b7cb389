//! Keeping a simulation: snapshots, the state hash, saves and replays.

mod answers;
mod effects;
mod file;
mod hash;
#[cfg(all(feature = "app", feature = "watch", not(target_arch = "wasm32")))]
pub(crate) mod history;
mod migration;
mod registry;
mod replay;
mod save;
mod snapshot;
mod sync_test;

pub(crate) use answers::{AnswerLog, ask_outside};
#[cfg(feature = "netplay")]
pub(crate) use effects::run_effects;
pub(crate) use effects::{PendingEffect, run_pending_effects};
#[cfg(all(feature = "app", feature = "watch", not(target_arch = "wasm32")))]
pub(crate) use file::{decode, encode};
pub(crate) use hash::state_hash;
#[cfg(feature = "netplay")]
pub(crate) use hash::{ENGINE_PARTS, hash_each_part, part_names};
pub use migration::Old;
pub(crate) use registry::TypeRole;
#[cfg(feature = "devtools")]
pub(crate) use registry::inspection::{InspectedValue, inspect};
#[cfg(feature = "netplay")]
pub(crate) use replay::{MatchLog, MatchReplay, SIMULATION_RULES};
pub(crate) use replay::{
    ReplayState, poll_preloads, start_recording, start_replay, step_with_replay,
};
pub use save::SaveFormat;
#[cfg(all(test, feature = "app"))]
pub(crate) use save::publish_save_results;
pub(crate) use save::{
    SaveState, delete_save, finish_background_save, has_save, list_saves, load_data, load_world,
    make_requested_saves, request_save, revert_save, save_data, save_world, set_save_format,
    warn_of_unstorable,
};
pub use snapshot::Snapshot;
pub(crate) use snapshot::SnapshotSpares;
pub(crate) use sync_test::SyncTest;
