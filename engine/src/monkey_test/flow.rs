//! Time, scenes, input, sound, files and saves.

use super::arguments::Memory;
use super::assets::FILES;
use super::errands::without_errand;
use super::objects::any_object;
use super::scenes::{Tally, change_scene, tally};
use super::{Arguments, Call, MEANT, NestedCaller};
use crate::prelude::*;

pub(super) fn touch(input: &mut Input, d: &mut Arguments) {
    input.set_held(d.pick(&[Key::Down, Key::Right, Key::Enter]), d.flag());
    input.set_held(MouseButton::Left, d.flag());
    input.move_cursor(d.point());
    input.scroll(d.number(2.0));
    input.type_text(d.word());
    input.pad_mut(Seat::Two).move_stick(Stick::Left, d.size(1.0));
    input.pad_mut(Seat::One).squeeze(PadButton::South, d.number(1.0));
}

fn any_tween(d: &mut Arguments) -> Tween {
    let seconds = d.number(0.5);
    let tween = match d.below(10) {
        0 => Tween::move_to(d.point(), seconds),
        1 => Tween::move_by(d.point(), seconds),
        2 => Tween::rotate_by(d.number(7.0), seconds),
        3 => Tween::scale_to(d.size(2.0), seconds),
        4 => Tween::tint_to(d.color(), seconds),
        5 => Tween::fade_to(d.number(1.0), seconds),
        6 => Tween::wait(seconds).then(any_tween(d)),
        7 if !d.kit.style.is_saveable => {
            let mut caller = NestedCaller::new(d);
            Tween::custom(seconds, move |_, game, _| caller.call(game))
        }
        _ => Tween::registered(d.pick(&["call", "turn"]), seconds),
    };
    let tween =
        tween.ease(d.pick(&[Ease::Linear, Ease::Out(Curve::Back), Ease::InOut(Curve::Sine)]));
    tween.repeat(d.pick(&[Repeat::Once, Repeat::Once, Repeat::Loop, Repeat::PingPong]))
}

fn any_cue(d: &mut Arguments) -> Cue {
    let cue = Cue::new(d.of(|assets| &assets.sounds))
        .volume(d.number(1.0))
        .pitch(d.number(3.0))
        .pan(d.number(1.0));
    cue.looping(d.chance(0.2)).fade_in(d.number(1.0)).range(d.number(400.0))
}

fn start_timer(game: &mut GameManager, d: &mut Arguments) {
    let (seconds, mut caller) = (d.number(0.5), NestedCaller::new(d));
    let id = match d.below(if d.kit.style.is_saveable { 7 } else { 11 }) {
        0 | 1 => game.send_after(seconds, caller),
        2 => game.send_every(seconds.max(0.005), caller),
        3 | 4 => game.send_after_real_time(seconds, caller),
        5 => game.send_every_real_time(seconds, d.flag()),
        // It does nothing, so a game that has lost it goes the same way.
        6 => game.transient(|game| game.after(seconds, |_| {})),
        7 | 8 => game.after(seconds, move |game| caller.call(game)),
        _ => game.every(seconds, move |game| caller.call(game)),
    };
    d.keep(Some(id));
}

/// A set-up that is run again for a load has to make the same again, so it must not depend on the rest of the game.
fn is_in_saved_set_up(game: &GameManager, d: &Arguments) -> bool {
    d.kit.style.is_saveable && game.scratch.setting_up
}

fn submit(game: &mut GameManager, d: &mut Arguments) {
    let (id, position, fails) = (d.id(), d.point(), d.flag());
    if d.chance(0.3) {
        game.submit(move |_: &GameManager| {
            Ok(move |edit: &mut Transaction<'_>| {
                edit.set_position(id, position);
                if fails { Err(Error::game(MEANT)) } else { Ok(()) }
            })
        });
    }
}

/// A command that fails must leave no trace.
fn transact(game: &mut GameManager, d: &mut Arguments) {
    let (fails, count) = (d.flag(), game.object_count());
    let done = game.execute(|edit: &mut Transaction<'_>| {
        edit.spawn(any_object(d));
        edit.set_position(d.id(), d.point());
        edit.insert(d.id(), 7_u8);
        edit.destroy(d.id());
        if fails { Err(Error::game(MEANT)) } else { Ok(()) }
    });
    assert!(done.is_err() == fails && (!fails || game.object_count() == count));
}

fn use_files(game: &mut GameManager, d: &mut Arguments) {
    let choice = if d.kit.style.changes_assets { d.below(40) } else { 3 + d.below(11) };
    match choice {
        0 => game.unload(d.of(|assets| &assets.textures)),
        1 => game.unload(d.of(|assets| &assets.sheets)),
        2 if d.flag() => game.unload(d.of(|assets| &assets.sounds)),
        2 => game.unload(d.of(|assets| &assets.maps)),
        3..8 if !d.kit.style.reloads_files => {}
        3..8 => _ = game.reload(d.pick(&FILES)),
        8..12 => {
            game.preload([d.pick(&FILES)]);
            _ = game.finish_loading()
        }
        12..14 => {
            _ = game.spawn_map(Placement::new(d.of(|assets| &assets.maps)).position(d.point()))
        }
        14..24 => {
            let grid = Grid::new(d.count(9), d.count(9)).margin(d.count(3)).spacing(d.count(3));
            _ = game.add_sheet(d.of(|assets| &assets.textures), grid);
        }
        24..28 => _ = game.add_font(d.of(|assets| &assets.sheets), d.word()),
        28..32 => {
            _ = game.add_texture(Image::from_fn(d.count(9), d.count(9).max(5), |_, _| Color::RED))
        }
        _ => {
            let frames: Vec<_> = (0..d.below(3)).map(|_| (d.count(3), d.number(0.2))).collect();
            _ = game.add_clip(
                d.of(|assets| &assets.sheets),
                d.pick(&["Loop", "Once", ""]),
                Animation::timed(frames),
            );
        }
    }
}

/// Whatever could be saved must load.
fn save_and_load(game: &mut GameManager, d: &mut Arguments) {
    if !d.chance(0.2) || is_in_saved_set_up(game, d) || game.save_world("world").is_err() {
        return;
    }
    // Within a step, a load may run the rest of it.
    without_errand(game, |game| {
        if let Err(error) = game.load_world("world") {
            assert!(error.to_string().contains("is running"), "{error}");
        }
    });
}

pub(super) const CALLS: &[Call] = &[
    change_scene,
    change_scene,
    start_timer,
    start_timer,
    submit,
    transact,
    use_files,
    |g, d| {
        if d.chance(0.3) && !is_in_saved_set_up(g, d) {
            without_errand(g, GameManager::step)
        }
    },
    |g, d| {
        if d.chance(0.1) && !g.scratch.setting_up {
            g.fail(Error::game(MEANT))
        }
    },
    |g, d| match d.below(8) {
        0 => _ = g.remove_state::<Tally>(),
        1 => tally(g, 1),
        _ if g.scratch.setting_up => {}
        _ => g.state::<Memory>().into_iter().for_each(|memory| d.memory.learn(memory)),
    },
    |g, d| g.set_paused(d.chance(0.1)),
    |g, d| g.set_time_scale(d.number(3.0)),
    |g, d| {
        d.with(|id, _| {
            g.cancel_timer(id);
            assert!(!g.has_timer(id))
        })
    },
    |g, d| {
        let id = g.tween(d.id(), any_tween(d));
        d.keep(Some(id))
    },
    |g, d| {
        d.with(|id, _| {
            g.cancel_tween(id);
            assert!(!g.has_tween(id))
        })
    },
    |g, d| g.cancel_tweens(d.id()),
    |g, d| {
        g.send(d.flag());
        g.send(NestedCaller::new(d));
        g.send_to_next_scene(d.id());
        _ = (g.events::<bool>(), g.events::<ObjectId>())
    },
    |g, d| {
        let voice = match d.below(3) {
            0 => g.play(any_cue(d)),
            1 => g.play_at(any_cue(d), d.point()),
            _ => g.play_on(any_cue(d), d.id()),
        };
        d.keep(Some(voice));
    },
    |g, d| {
        d.with(|voice, d| {
            g.set_voice_volume(voice, d.number(1.0), d.number(1.0));
            g.set_voice_pitch(voice, d.number(3.0))
        })
    },
    |g, d| {
        d.with(|voice, d| {
            if d.flag() {
                g.set_voice_paused(voice, d.flag())
            } else {
                g.stop_voice(voice, d.number(1.0))
            }
        })
    },
    |g, d| {
        g.set_bus_volume(Bus::new(d.count(3) as u8), d.number(1.0), d.number(1.0));
        g.set_voice_limit(d.count(9) as usize)
    },
    |g, d| {
        g.play_music(d.flag().then(|| d.of(|assets| &assets.sounds)), d.number(1.0));
        g.set_listeners(&[d.id()])
    },
    |g, d| {
        g.set_tweak(d.word(), d.number(9.0));
        _ = g.tweak(d.word(), d.number(9.0), d.number(1.0)..=d.number(9.0))
    },
    |g, d| {
        _ = (
            g.save(d.word(), &d.number(9.0)),
            g.load_save::<f32>(d.word()),
            g.revert_save(d.word()),
        )
    },
    save_and_load,
    |g, d| {
        if d.chance(0.1)
            && let Ok(snapshot) = g.snapshot()
        {
            _ = g.restore(&snapshot)
        }
    },
    |g, d| _ = (g.rng().range(d.range(9.0)), g.rng().below(d.count(9)), g.rng().point_in(d.rect())),
    |_, d| _ = Noise::new(1).scale(d.number(90.0)).octaves(d.count(4)).at(d.point()),
];
