//! Copies a game into a fresh manager at random moments, and then makes the same calls on both.

use ciborium::Value;

use super::assets::TestAssets;
use super::{
    Arguments, CALLS_IN_A_GAME, Call, agents, any_call, objects, physics, play_games, validate,
    visuals,
};
use crate::assets::UntypedHandle;
use crate::base::error::FileError;
use crate::persist::{StoredObjects, decode, encode};
use crate::physics::PhysicsManager;
use crate::prelude::*;
use crate::world::World;
use crate::{Broadphase, Culling};

/// The calls that change neither the assets nor the scenes.
const GROUPS: &[&[Call]] = &[
    objects::CALLS,
    objects::CALLS,
    physics::CALLS,
    physics::CALLS,
    visuals::CALLS,
    visuals::CALLS,
    agents::CALLS,
    TIME_CALLS,
];

const TIME_CALLS: &[Call] = &[
    |g, d| g.set_paused(d.chance(0.05)),
    |g, d| g.set_time_scale(d.pick(&[1.0, 1.0, 1.0, 0.0, 0.3, 2.0])),
];

/// Takes what it needs from a game, and returns what makes a fresh manager its twin.
type Copier = fn(&mut GameManager) -> Box<dyn FnOnce(&mut GameManager)>;

fn through_snapshot(game: &mut GameManager) -> Box<dyn FnOnce(&mut GameManager)> {
    let snapshot = game.snapshot().unwrap();
    Box::new(move |twin| twin.restore(&snapshot).unwrap())
}

/// The world and its physics go through bytes. The rest, which has closures, goes through a snapshot.
fn through_stored_objects(game: &mut GameManager) -> Box<dyn FnOnce(&mut GameManager)> {
    let (rest, saved) = (through_snapshot(game), SavedObjects::of(game));
    Box::new(move |twin| {
        rest(twin);
        load_objects(twin, saved.read().unwrap()).unwrap();
    })
}

pub(super) struct SavedObjects {
    pub(super) bytes: Vec<u8>,
    assets: Vec<UntypedHandle>,
}

impl SavedObjects {
    pub(super) fn of(game: &GameManager) -> Self {
        let (bytes, assets) =
            UntypedHandle::collect_serialized(|| encode(&StoredObjects::capture(game)).unwrap());
        Self { bytes: bytes.to_vec(), assets }
    }

    pub(super) fn read(&self) -> Result<StoredObjects, FileError> {
        UntypedHandle::deserialize_with(self.assets.iter().copied().map(Some).collect(), || {
            decode(&self.bytes)
        })
    }

    /// Each field by name, but for the attachments: when dead particles are forgotten depends on memory.
    fn fields(&self) -> Vec<String> {
        let value: Value = ciborium::from_reader(&self.bytes[..]).unwrap();
        let value = *value.into_tag().unwrap().1;
        let fields = value
            .into_map()
            .unwrap()
            .into_iter()
            .filter(|(name, _)| name.as_text() != Some("attachments"));
        fields.map(|field| format!("{field:?}")).collect()
    }
}

/// Replaces the top scene's world and physics, and keeps its components.
pub(super) fn load_objects(
    game: &mut GameManager,
    objects: StoredObjects,
) -> Result<(), FileError> {
    let scene = &mut game.sim.scene;
    let old = std::mem::take(&mut scene.world);
    (scene.world.time, scene.physics) = (old.time, PhysicsManager::new());
    objects.restore(game)?.finish(game);
    let world: &mut World = &mut game.sim.scene.world;
    for slot in 0..world.slot_count() {
        world.id_in(slot).into_iter().for_each(|id| world.insert_component(id, ()));
    }
    world.components = old.components;
    game.sim.set_culling(game.host.settings.culling);
    Ok(())
}

/// A manager with any culling and broadphase, on which no result may depend.
fn any_manager(args: &mut Arguments) -> GameManager {
    let mut game = GameManager::new();
    TestAssets::new(&mut game);
    game.edit_settings(|settings| {
        (settings.culling, settings.broadphase) =
            (args.pick(Culling::ALL), args.pick(Broadphase::ALL));
    });
    game
}

pub(super) fn new_game(seed: u64) -> (GameManager, Arguments) {
    log::set_max_level(log::LevelFilter::Off);
    let mut game = GameManager::new();
    let mut args = Arguments::new(seed, &mut game);
    (args.groups, args.adds_assets) = (GROUPS, false);
    (game, args)
}

/// Makes a call, and at times runs steps: now and then enough for bodies to fall asleep.
pub(super) fn act(game: &mut GameManager, args: &mut Arguments) {
    any_call(game, args);
    let steps = match args.below(1000) {
        0..3 => 50,
        3..150 => 1,
        _ => 0,
    };
    (0..steps).for_each(|_| game.step());
}

/// The hash, and what some queries give.
fn observe(game: &mut GameManager, args: &Arguments) -> String {
    let mut d = args.clone();
    let (id, filter) = (d.id(), physics::any_filter(&mut d));
    let of_object = (
        game.activity(id),
        game.animation(id),
        game.colliders(id),
        game.sprite(id),
        game.drawn_position(id),
    );
    let found = (
        game.objects_in_bounds(d.rect()),
        game.raycast_all(d.point(), d.point(), filter),
        game.overlapping_colliders(physics::any_area(&mut d), filter),
    );
    let counts =
        (game.physics().awake_count(), game.physics().contact_count(), game.active_count());
    format!(
        "{:?}",
        (game.state_hash(), game.contact_events(), of_object, found, counts, game.camera())
    )
}

#[track_caller]
fn assert_same_text(own: &str, other: &str) {
    if let Some(at) = own.bytes().zip(other.bytes()).position(|(a, b)| a != b) {
        let around = |text: &str| {
            String::from_utf8_lossy(
                &text.as_bytes()[at.saturating_sub(400)..text.len().min(at + 200)],
            )
            .into_owned()
        };
        panic!("the twins differ:\n{}\n{}", around(own), around(other));
    }
    assert_eq!(own.len(), other.len());
}

#[track_caller]
fn assert_stored_alike(game: &GameManager, twin: &GameManager) {
    let [own, other] = [game, twin].map(SavedObjects::of);
    if own.bytes != other.bytes {
        assert_same_text(&own.fields().concat(), &other.fields().concat());
    }
}

/// Copies between steps, or in the middle of one.
fn make_twin(game: &mut GameManager, args: &mut Arguments, copy: Copier) -> GameManager {
    let mut twin = any_manager(args);
    if args.flag() {
        copy(game)(&mut twin);
    } else {
        let mut fill = None;
        let mut save = |game: &mut GameManager| {
            fill = Some(copy(game));
            Ok(())
        };
        crate::sim::step(game, &mut save).unwrap();
        let mut load = |twin: &mut GameManager| {
            fill.take().unwrap()(twin);
            Ok(())
        };
        crate::sim::step(&mut twin, &mut load).unwrap();
    }
    validate(&mut twin);
    assert_stored_alike(game, &twin);
    twin
}

fn play_twins(seed: u64, copy: Copier) {
    let (mut game, mut args) = new_game(seed);
    let mut twin = make_twin(&mut game, &mut args, copy);
    for _ in 0..CALLS_IN_A_GAME {
        act(&mut twin, &mut args.clone());
        act(&mut game, &mut args);
        assert_same_text(&observe(&mut game, &args), &observe(&mut twin, &args));
        if args.chance(0.015) {
            assert_stored_alike(&game, &twin);
            twin = make_twin(&mut game, &mut args, copy);
        }
    }
}

#[test]
fn a_snapshot_in_a_fresh_manager_goes_on_exactly() {
    play_games(2, |seed| play_twins(seed, through_snapshot));
}

#[test]
fn saved_objects_in_a_fresh_manager_go_on_exactly() {
    play_games(6, |seed| play_twins(seed, through_stored_objects));
}

/// That is how an engine with another layout of physics loads them.
#[test]
fn without_what_physics_resumes_from_the_hash_is_the_same_and_contacts_stay_paired() {
    play_games(3, |seed| {
        let (mut game, mut args) = new_game(seed);
        // Nothing runs a step but this loop, which so sees every event.
        let mut touching = std::collections::BTreeSet::new();
        for _ in 0..CALLS_IN_A_GAME {
            any_call(&mut game, &mut args);
            if args.chance(0.03) {
                let (hash, saved) = (game.state_hash(), SavedObjects::of(&game));
                load_objects(&mut game, saved.read().unwrap().without_resume()).unwrap();
                assert_eq!(game.state_hash(), hash);
                validate(&mut game);
            }
            for _ in 0..args.pick(&[0, 0, 0, 0, 0, 1, 3]) {
                game.set_paused(false);
                game.step();
                for event in game.sim.scene.physics.events() {
                    let pair = (event.a, event.b);
                    assert!(
                        if event.began { touching.insert(pair) } else { touching.remove(&pair) },
                        "{event:?}"
                    );
                }
            }
        }
    });
}
