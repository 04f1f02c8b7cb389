//! What belongs to the player and the machine, and not to the game's course.

mod actions;
mod devices;
mod display;
mod frame_stats;
mod settings;
mod tweaks;

pub(crate) use actions::PlayerActions;
pub(crate) use devices::Devices;
#[cfg(feature = "gamepad")]
pub(crate) use devices::Rumble;
pub use display::CursorShape;
pub(crate) use display::Display;
pub use frame_stats::FrameStats;
pub use settings::Settings;
use tweaks::Tweaks;

#[cfg(feature = "watch")]
use crate::assets::server::FileWatcher;
use crate::audio::MixerState;
use crate::base::lazy_default::LazyDefault;
use crate::base::pool::WorkerPool;
use crate::persist::{
    AnswerLog, PendingEffect, ReplayState, SaveFormat, SaveState, SnapshotSpares, SyncTest,
};
use crate::platform::SaveStore;
use crate::ui_state::UiControls;

/// Restoring a snapshot or loading a save never changes any of this.
#[derive(Default)]
pub(crate) struct Host {
    pub(crate) settings: Settings,
    pub(crate) tweaks: Tweaks,
    pub(crate) display: Display,
    pub(crate) devices: Devices,
    pub(crate) ui_controls: UiControls,
    pub(crate) actions: PlayerActions,
    /// Those that the player reads, from the best, as `App` has learnt them.
    pub(crate) system_languages: Vec<String>,
    pub(crate) mixer: MixerState,
    pub(crate) save_store: SaveStore,
    /// The default has the code to write and read each of the engine's types.
    pub(crate) save_format: LazyDefault<SaveFormat>,
    /// Whether it has been set since an online match last copied it.
    pub(crate) is_save_format_new: bool,
    pub(crate) saves: SaveState,
    pub(crate) replay: ReplayState,
    pub(crate) answers: AnswerLog,
    pub(crate) sync_test: Option<SyncTest>,
    /// Whether this manager runs an online match for another. Any of its steps may then be taken back.
    pub(crate) is_match: bool,
    /// What waits until the present step is confirmed.
    pub(crate) pending_effects: Vec<PendingEffect>,
    pub(crate) snapshot_spares: SnapshotSpares,
    pub(crate) pool: WorkerPool,
    #[cfg(feature = "watch")]
    pub(crate) watcher: Option<FileWatcher>,
    pub(crate) quitting: bool,
}
