//! Set-ups, rules, and changes of scene.

use serde::{Deserialize, Serialize};

use super::agents::{self, JobDone};
use super::arguments::{Arguments, Memory};
use super::errands::{Place, run_errand};
use super::nested::{NestedCaller, call_rarely};
use super::{MEANT, any_call, assert_expected, objects};
use crate::prelude::*;
use crate::{ChunkEvent, CommandFailed, PathEnded, PathFound, SceneFailed, SearchDone};

/// A running sum of what the rules have read, so that a lost event or press shows in every later hash.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally(u64);

pub(super) fn tally(game: &mut GameManager, number: u64) {
    let Tally(sum) = game.state().copied().unwrap_or_default();
    game.set_state(Tally(sum.wrapping_mul(31).wrapping_add(number)));
}

/// How many events of each type there are to read.
pub(super) fn event_counts(game: &GameManager) -> [usize; 15] {
    [
        game.events::<NestedCaller>().len(),
        game.events::<bool>().len(),
        game.events::<ObjectId>().len(),
        game.events::<TweenEnded>().len(),
        game.events::<AnimationEnded>().len() + 1000 * game.events::<AnimationEvent>().len(),
        game.events::<ChunkEvent>().len(),
        game.events::<LevelUpdated>().len(),
        game.events::<CommandFailed>().len(),
        game.events::<SceneFailed>().len(),
        game.events::<Heard>().len(),
        game.events::<SightEvent>().len(),
        game.events::<PathFound>().len(),
        game.events::<PathEnded>().len(),
        game.events::<SearchDone>().len(),
        game.contact_events().len(),
    ]
}

fn react(game: &mut GameManager) {
    event_counts(game).into_iter().for_each(|count| tally(game, count as u64));
    let input = game.input();
    let keys = [input.pressed(Key::Down), input.held(Key::Right), input.released(Key::Enter)];
    keys.into_iter().for_each(|key| tally(game, key.into()));
    for JobDone(ticket) in game.events() {
        game.finish_job(ticket, true);
    }
    // A quick timer sends many in a step, and each call may start another timer.
    for mut caller in game.events::<NestedCaller>().into_iter().take(2) {
        caller.memory.rng = Rng::new(game.rng().bits());
        if game.rng().chance(0.3) {
            caller.call(game);
        }
    }
}

/// Each kind of scene has rules of its own, which show in the hash.
pub(super) fn rules<const KIND: u64>(game: &mut GameManager) -> Result {
    tally(game, KIND);
    react(game);
    run_errand(game, Place::Rules);
    Ok(())
}

impl Game for NestedCaller {
    fn update(&mut self, game: &mut GameManager) -> Result {
        react(game);
        self.call(game);
        run_errand(game, Place::SavedRules);
        Ok(())
    }
}

/// Makes what only a set-up can give a saved game: timers, tweens and trees with closures, spawners and streams.
fn furnish(game: &mut GameManager, kind: u64) -> Arguments {
    let memory = Memory::new(game.rng().bits() ^ kind, game.spawn(Object::new()));
    let mut d = Arguments::new(memory, game);
    game.set_activator(d.id(), Activator::new(120.0, 200.0));
    game.every(0.011, |game| run_errand(game, Place::Timer));
    for _ in 0..d.below(12) {
        objects::spawn(game, &mut d);
        let (id, seconds) = (d.id(), d.number(1.0).max(0.02));
        match d.below(8) {
            0 => d.keep(Some(game.after(seconds, move |game| tally(game, kind)))),
            1 => d.keep(Some(game.every(seconds, move |game| call_rarely(id, game)))),
            2 => {
                let tween = Tween::custom(seconds, |id, game, _| call_rarely(id, game));
                let repeat = d.pick(&[Repeat::Once, Repeat::PingPong]);
                d.keep(Some(game.tween(id, tween.repeat(repeat))));
            }
            3 => game.set_tree(id, agents::any_tree(&mut d, 0)),
            4 => agents::add_spawner(game, &mut d),
            5 => agents::add_stream(game, &mut d),
            _ => any_call(game, &mut d),
        }
    }
    // Later calls learn its ids from this.
    game.set_state(d.fork());
    run_errand(game, Place::SetUp);
    d
}

pub(super) fn first(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    furnish(game, 0);
    // One of its random calls may be refused. A game whose first set-up failed would not run, and its saves would not load.
    game.scratch.failure.take().iter().for_each(assert_expected);
    Ok(rules::<0>)
}

pub(super) fn cave(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    furnish(game, 1);
    Ok(rules::<1>)
}

pub(super) fn tower(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    furnish(game, 2);
    Ok(rules::<2>)
}

/// Its rules are saved too.
pub(super) fn camp(game: &mut GameManager) -> Result<NestedCaller> {
    Ok(NestedCaller::new(&mut furnish(game, 3)))
}

/// It fails once it has made a whole scene.
pub(super) fn ruin(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    furnish(game, 4);
    Err(Error::game(MEANT)).map(|()| rules::<4>)
}

fn begin<G: Game + Clone + Send + Sync + 'static>(
    game: &mut GameManager,
    d: &mut Arguments,
    set_up: impl FnOnce(&mut GameManager) -> Result<G> + Clone + Send + Sync + 'static,
) {
    match d.below(12) {
        0 | 1 => game.push_scene(set_up),
        2 | 3 => game.try_push_scene(set_up),
        4 | 5 => game.push_overlay(set_up),
        6 | 7 => game.try_push_overlay(set_up),
        8 => game.replace_scene(set_up),
        9 => game.try_replace_scene(set_up),
        10 => game.reset_scenes(set_up),
        _ => game.try_reset_scenes(set_up),
    }
}

pub(super) fn change_scene(game: &mut GameManager, d: &mut Arguments) {
    match d.below(20) {
        0 => begin(game, d, cave),
        1 => begin(game, d, tower),
        2 => begin(game, d, camp),
        3 => begin(game, d, ruin),
        4 => {
            // Only its rules have a name.
            let caller = NestedCaller::new(d);
            begin(game, d, move |_| Ok(caller));
        }
        5 if !d.kit.style.is_saveable => game.push_overlay(|_| Ok(rules::<5>)),
        6..10 => game.fade_through(d.color(), d.number(0.1).min(0.1)),
        10.. if game.scene_count() > 1 => game.pop_scene(),
        _ => {}
    }
}
