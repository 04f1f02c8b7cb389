//! The game that every player simulates: running its frames, rolling them back, and confirming them.
//!
//! It is a manager of its own, so nothing of the local game or of the player's machine can reach it. It borrows the local game's assets
//! while it runs.

use std::mem::{swap, take};
use std::sync::{Arc, OnceLock};

use super::player_input::{FIRST_STEP_FRAME, FrameInputs, MAX_PREDICTION};
use super::{MatchEnd, checksum};
use crate::api::GameManager;
use crate::audio::PlaybackKeys;
use crate::base::error::Result;
use crate::input::{Input, Seat, SeatActions};
use crate::persist::{
    MatchLog, MatchReplay, PendingEffect, SaveFormat, Snapshot, hash_each_part, part_names,
};
use crate::sim::{Rules, SceneSetup, set_up_first_scene};

/// All the frames that are not confirmed, and the one before them.
const FRAMES_KEPT: usize = MAX_PREDICTION as usize + 4;

/// The game as a step left it.
struct SteppedState {
    snapshot: Snapshot,
    /// Those of the first scene, which the snapshot lacks.
    rules: Box<dyn Rules>,
    /// It says which of the game's types are hashed, and a later step may set another.
    format: Arc<SaveFormat>,
    /// They wait until they are asked for, since most of what a rollback runs is taken back again before it is confirmed.
    hashes: OnceLock<(u64, Vec<u64>)>,
    /// If it is set, no more steps are run from here.
    end: Option<MatchEnd>,
}

impl SteppedState {
    fn capture(
        game: &GameManager,
        rules: &dyn Rules,
        format: &Arc<SaveFormat>,
        end: Option<MatchEnd>,
    ) -> Result<Arc<Self>> {
        let (snapshot, rules) = (Snapshot::take(game)?, dyn_clone::clone_box(rules));
        Ok(Arc::new(Self {
            snapshot,
            rules,
            format: Arc::clone(format),
            hashes: OnceLock::new(),
            end,
        }))
    }

    /// The state hash, and that of each part.
    fn hashes(&self) -> (u64, &[u64]) {
        let (hash, parts) =
            self.hashes.get_or_init(|| hash_each_part(self.snapshot.sim(), &self.format));
        (*hash, parts)
    }

    fn part_names(&self) -> Vec<String> {
        part_names(self.snapshot.sim(), &self.format)
    }
}

#[derive(Default)]
struct PlayedFrame {
    inputs: FrameInputs,
    /// It is `None` before the first step.
    after: Option<Arc<SteppedState>>,
    /// What its step was given, if it had one.
    step_input: Option<Input>,
    effects: Vec<PendingEffect>,
}

/// A frame that can no longer be taken back.
pub(super) struct ConfirmedFrame {
    pub(super) inputs: FrameInputs,
    pub(super) effects: Vec<PendingEffect>,
    pub(super) end: Option<MatchEnd>,
}

pub(super) struct SharedGame {
    pub(super) manager: Box<GameManager>,
    rules: Box<dyn Rules>,
    /// A copy of the manager's, which the states share.
    format: Arc<SaveFormat>,
    set_up: Box<dyn SceneSetup>,
    /// How many matches the local game has started, with this one.
    number: u64,
    players: usize,
    start: Arc<SteppedState>,
    /// By the remainder of their numbers.
    frames: Vec<PlayedFrame>,
    /// The next to be run, and the first that has never been.
    frame: i32,
    first_new_frame: i32,
    part_names: Vec<String>,
    /// It is there once the match has started.
    pub(super) log: Option<MatchLog>,
    pub(super) confirmed_steps: u64,
    pub(super) rollbacks: u64,
    pub(super) longest_rollback: u32,
    /// Since the frame's figures last took it.
    pub(super) steps_rolled_back: u32,
}

impl SharedGame {
    /// Sets a game up with `seed`, or as `replay` says. `local` has its assets back afterwards.
    pub(super) fn new(
        local: &mut GameManager,
        set_up: Box<dyn SceneSetup>,
        (number, players): (u64, usize),
        seed: u64,
        replay: Option<MatchReplay>,
    ) -> Result<Self> {
        let mut manager = Box::new(GameManager::with_seed(seed));
        manager.host.is_match = true;
        manager.host.system_languages.clone_from(&local.host.system_languages);
        *manager.host.save_format = local.host.save_format.without_types();
        manager.sim.audio.keys = PlaybackKeys::apart(number);
        replay.into_iter().for_each(|replay| replay.play_in(&mut manager));
        swap(&mut local.assets, &mut manager.assets);
        manager.assets.translations.is_first_forced = true;
        let made =
            set_up_first_scene(&mut manager, set_up.rules_type(), |game| set_up.clone().run(game))
                .and_then(|rules| {
                    manager.sim.scene.world.index.optimize();
                    let format = Arc::new(SaveFormat::clone(&manager.host.save_format));
                    Ok((SteppedState::capture(&manager, &*rules, &format, None)?, format, rules))
                });
        manager.assets.translations.is_first_forced = false;
        swap(&mut local.assets, &mut manager.assets);
        let (start, format, rules) = made?;
        let part_names = start.part_names();
        Ok(Self {
            manager,
            rules,
            format,
            set_up,
            number,
            players,
            start,
            frames: (0..FRAMES_KEPT).map(|_| PlayedFrame::default()).collect(),
            frame: 0,
            first_new_frame: 0,
            part_names,
            log: None,
            confirmed_steps: 0,
            rollbacks: 0,
            longest_rollback: 0,
            steps_rolled_back: 0,
        })
    }

    /// Sets the game up again with the seed that the players have agreed on. Returns the effects of that.
    pub(super) fn begin(
        &mut self,
        local: &mut GameManager,
        seed: u64,
    ) -> Result<Vec<PendingEffect>> {
        let new = Self::new(local, self.set_up.clone(), (self.number, self.players), seed, None)?;
        let log = Some(MatchLog::new(local, seed)?);
        let Self { frame, first_new_frame, .. } = *self;
        *self = Self { frames: take(&mut self.frames), frame, first_new_frame, log, ..new };
        Ok(take(&mut self.manager.host.pending_effects))
    }

    pub(super) fn has_started(&self) -> bool {
        self.log.is_some()
    }

    pub(super) fn frame(&self) -> i32 {
        self.frame
    }

    pub(super) fn start_hash(&self) -> u64 {
        self.start.hashes().0
    }

    /// Runs `act` while this game has the assets, the settings and the volumes of `local`.
    pub(super) fn with_assets<R>(
        &mut self,
        local: &mut GameManager,
        act: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let host = &mut self.manager.host;
        (host.settings, host.pool) = (local.host.settings, local.host.pool.clone());
        host.mixer.copy_volumes(&local.host.mixer);
        swap(&mut local.assets, &mut self.manager.assets);
        let result = act(self);
        swap(&mut local.assets, &mut self.manager.assets);
        result
    }

    fn played(&self, frame: i32) -> &PlayedFrame {
        &self.frames[frame.rem_euclid(FRAMES_KEPT as i32) as usize]
    }

    fn present_state(&self) -> &Arc<SteppedState> {
        self.played(self.frame - 1).after.as_ref().unwrap_or(&self.start)
    }

    /// That of the game as it was before `frame`. Before the first step the players may have set up with different seeds, so
    /// there is nothing to compare.
    pub(super) fn checksum(&self, frame: i32) -> u128 {
        let hashes = self.played(frame - 1).after.as_deref().map(SteppedState::hashes);
        hashes.map_or(0, |(hash, parts)| checksum::pack(hash, parts))
    }

    pub(super) fn differing_parts(&self, own: u128, theirs: u128) -> Vec<String> {
        let parts = checksum::differing_parts(own, theirs, self.present_state().hashes().1);
        parts.filter_map(|part| self.part_names.get(part).cloned()).collect()
    }

    /// Goes back to before `frame`.
    pub(super) fn roll_back(&mut self, frame: i32) -> Result {
        let steps = self.frame - frame.max(FIRST_STEP_FRAME);
        self.frame = frame;
        if steps <= 0 {
            return Ok(());
        }
        (self.rollbacks, self.longest_rollback) =
            (self.rollbacks + 1, self.longest_rollback.max(steps as u32));
        self.steps_rolled_back = self.steps_rolled_back.saturating_add(steps as u32);
        let state = Arc::clone(self.present_state());
        self.rules = state.rules.clone();
        if !Arc::ptr_eq(&self.format, &state.format) {
            self.format = Arc::clone(&state.format);
            *self.manager.host.save_format = SaveFormat::clone(&self.format);
        }
        state.snapshot.restore(&mut self.manager)
    }

    /// Runs the next frame.
    pub(super) fn play(&mut self, inputs: FrameInputs) -> Result {
        let mut played = PlayedFrame { inputs, ..PlayedFrame::default() };
        if self.frame >= FIRST_STEP_FRAME && self.has_started() {
            played.after = Some(match inputs.iter().position(|input| input.is_leaving()) {
                _ if self.present_state().end.is_some() => Arc::clone(self.present_state()),
                Some(seat) => self.capture(Some(MatchEnd::Left(Seat::ALL[seat])))?,
                None => self.step(&mut played)?,
            });
        }
        self.frames[self.frame as usize % FRAMES_KEPT] = played;
        self.frame += 1;
        self.first_new_frame = self.first_new_frame.max(self.frame);
        Ok(())
    }

    fn step(&mut self, played: &mut PlayedFrame) -> Result<Arc<SteppedState>> {
        let (mut input, before) = (Input::default(), self.played(self.frame - 1).inputs);
        let actions = |seat: usize| SeatActions {
            before: before[seat].actions(),
            now: played.inputs[seat].actions(),
        };
        input.seats = (0..self.players).map(actions).collect();
        self.manager.resolution().into_iter().for_each(|own| input.set_screen_size(own.size()));
        let end = self.run_step(&input);
        if self.frame < self.first_new_frame {
            self.manager.host.devices.rumbles = Default::default();
        }
        (played.step_input, played.effects) =
            (Some(input), take(&mut self.manager.host.pending_effects));
        self.capture(end)
    }

    fn capture(&mut self, end: Option<MatchEnd>) -> Result<Arc<SteppedState>> {
        if take(&mut self.manager.host.is_save_format_new) {
            self.format = Arc::new(SaveFormat::clone(&self.manager.host.save_format));
        }
        SteppedState::capture(&self.manager, &*self.rules, &self.format, end)
    }

    /// Returns how the step ends the match, if it does. An error may come of a wrong prediction, so it too waits to be confirmed.
    pub(super) fn run_step(&mut self, input: &Input) -> Option<MatchEnd> {
        self.manager.assets.translations.is_first_forced = true;
        let stepped = self.manager.step_with(&mut *self.rules, input);
        self.manager.assets.translations.is_first_forced = false;
        // A step that has failed leaves its requests behind.
        self.manager.host.saves.background.requested.clear();
        let has_quit = take(&mut self.manager.host.quitting);
        stepped.err().map(MatchEnd::from).or(has_quit.then_some(MatchEnd::Finished))
    }

    #[cfg(feature = "app")]
    pub(super) fn draw(&mut self, alpha: f32) {
        self.manager.sim.set_culling(self.manager.host.settings.culling);
        crate::sim::draw_rules(&mut self.manager, &*self.rules, alpha);
    }

    pub(super) fn confirm(&mut self, frame: i32) -> ConfirmedFrame {
        let played = &mut self.frames[frame as usize % FRAMES_KEPT];
        if let (Some(log), Some(input), Some(after)) =
            (&mut self.log, &played.step_input, &played.after)
        {
            let (hash, parts) = after.hashes();
            if self.part_names.len() != parts.len() {
                self.part_names = after.part_names();
            }
            log.push(input, hash, parts, &self.part_names);
            self.confirmed_steps += 1;
        }
        let end = played.after.as_ref().and_then(|after| after.end.clone());
        ConfirmedFrame { inputs: played.inputs, effects: take(&mut played.effects), end }
    }
}
