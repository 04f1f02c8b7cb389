//! What is playing, in saves. These tests run with and without the `audio` feature.

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::files::Folder;
use crate::support::run;

/// Silence, at 6,000 frames a second.
fn wav(seconds: f32) -> Vec<u8> {
    let bytes = (seconds * 6000.0) as u32 * 2;
    let format = [16, 1 | 1 << 16, 6000, 12_000, 2 | 16 << 16].map(u32::to_le_bytes).concat();
    let (whole, data) = ((bytes + 36).to_le_bytes(), vec![0; bytes as usize]);
    [b"RIFF", &whole[..], b"WAVEfmt ", &format, b"data", &bytes.to_le_bytes(), &data].concat()
}

fn start(folder: &Folder) -> GameManager {
    let mut game = folder.game();
    game.set_save_place(SavePlace::Folder(folder.path().join("saves")));
    game
}

fn steps_left(game: &mut GameManager, voice: Voice) -> usize {
    (0..1000).take_while(|_| (game.is_playing(voice), game.step()).0).count()
}

#[test]
fn every_build_finds_the_same_lengths_and_the_same_errors() {
    let folder = Folder::empty();
    for (name, bytes) in [
        ("a.wav", &wav(1.0)[..]),
        ("a.ogg", include_bytes!("../../data/tone.ogg")),
        ("a.mp3", include_bytes!("../../data/tone.mp3")),
    ] {
        folder.put(name, bytes).put("cut", &bytes[..bytes.len() / 2]).put("noise", [7; 99]);
        let mut game = folder.game();
        for sound in [game.load_sound(name).unwrap(), game.load_music(name).unwrap()] {
            let voice = game.play(sound);
            assert_eq!(
                (game.sound_length(sound), steps_left(&mut game, voice)),
                (Some(1.0), 60),
                "{name}"
            );
        }
        let failures = [game.load_sound("cut"), game.load_music("cut"), game.load_sound("noise")];
        let kinds = [ErrorKind::Damaged, ErrorKind::Damaged, ErrorKind::Unsupported];
        assert_eq!(failures.map(|failure| failure.unwrap_err().kind()), kinds, "{name}");
    }
}

#[test]
fn sounds_go_on_from_where_they_were_and_those_of_the_abandoned_run_stop() {
    let folder = Folder::empty();
    folder.put("a.wav", wav(1.0)).put("b.wav", wav(2.0));
    let mut game = start(&folder);
    let (short, long) = (game.load_sound("a.wav").unwrap(), game.load_music("b.wav").unwrap());
    let bell = game.spawn(Object::at(vec2(50.0, 0.0)));
    game.play_music(long, 1.0);
    let voices = [
        game.play(Cue::new(short).pitch(0.7)),
        game.play(short),
        game.play_at(short, vec2(1e5, 0.0)),
        game.play_on(Cue::new(long).looping(true), bell),
    ];
    run(&mut game, 10);
    game.set_voice_paused(voices[1], true);
    game.stop_voice(voices[3], 0.5);
    run(&mut game, 10);
    game.save_world("slot").unwrap();

    let mut loaded = start(&folder);
    let long_again = loaded.load_music("b.wav").unwrap();
    (0..9).for_each(|_| _ = loaded.play(long_again));
    run(&mut loaded, 3);
    assert!(loaded.load_world("slot").unwrap());
    loaded.play_music(long_again, 0.0);
    for _ in 0..90 {
        [&mut game, &mut loaded].into_iter().for_each(GameManager::step);
        let describe = |game: &GameManager| {
            (voices.map(|voice| game.is_playing(voice)), game.voices_heard(), game.state_hash())
        };
        assert_eq!(describe(&loaded), describe(&game));
    }
    assert_eq!(voices.map(|voice| loaded.is_playing(voice)), [false, true, false, false]);
    assert_eq!(loaded.voices_heard(), 1);
    loaded.set_voice_pitch(voices[1], 2.0);
    assert_ne!(loaded.state_hash(), game.state_hash());
}

#[test]
fn a_voice_lasts_as_long_as_its_patched_sound_and_one_that_had_ended_stays_so() {
    let folder = Folder::empty();
    folder.put("a.wav", wav(1.0));
    let mut game = start(&folder);
    let sound = game.load_sound("a.wav").unwrap();
    let ended = game.play(sound);
    run(&mut game, 32);
    let halfway = game.play(sound);
    run(&mut game, 30);
    game.save_world("slot").unwrap();

    for (seconds, steps) in [(Some(2.0), 90), (Some(0.25), 0), (None, 30)] {
        match seconds {
            Some(seconds) => _ = folder.put("a.wav", wav(seconds)),
            None => std::fs::remove_file(folder.path().join("a.wav")).unwrap(),
        }
        let mut loaded = start(&folder);
        assert!(loaded.load_world("slot").unwrap());
        assert_eq!((loaded.is_playing(ended), steps_left(&mut loaded, halfway)), (false, steps));
    }
}
