//! Snapshots, saves and replays.

mod replays;
mod saves;
mod snapshots;
mod transient;
