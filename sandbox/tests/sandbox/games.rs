//! `sandbox play`.

use tempfile::tempdir;

use crate::support::{report, sandbox, text};

#[test]
fn the_bot_wins_the_platformer() {
    let run =
        report(tempdir().unwrap().path(), "play platformer --autoplay --gpu null --frames 20000");
    assert_eq!(run["outcome"], "won");
    assert!(run["frames"].as_u64().unwrap() < 20_000);
}

#[test]
fn the_bot_outlasts_ten_thousand_monsters() {
    let run = report(tempdir().unwrap().path(), "play horde --autoplay --gpu null --frames 20000");
    let count = |key: &str| run[key].as_u64().unwrap();
    assert_eq!(run["outcome"], "won");
    assert!((10_800..20_000).contains(&count("frames")));
    assert!(count("peak_enemies") > 10_000 && count("peak_objects") > count("peak_enemies"));
}

#[test]
fn the_bot_gets_away_with_the_jewels() {
    assert_eq!(
        report(tempdir().unwrap().path(), "play heist --autoplay --gpu null")["outcome"],
        "won"
    );
}

#[test]
fn with_no_input_no_game_is_won() {
    for game in ["platformer", "horde", "heist"] {
        let line = format!("play {game} --gpu null --frames 20000 --size 320x180");
        assert_eq!(report(tempdir().unwrap().path(), &line)["outcome"], "playing");
    }
}

#[test]
fn a_game_goes_the_same_way_in_every_mode() {
    for game in ["platformer", "horde", "heist"] {
        let [first, second] =
            ["", "--culling linear --prepare inline --broadphase brute"].map(|modes| {
                let line = format!("play {game} --autoplay --gpu null --frames 900 {modes}");
                let run = report(tempdir().unwrap().path(), &line);
                [run["state_hash"].clone(), run["draw_hash"].clone()]
            });
        assert_eq!(first, second, "{game}");
    }
}

#[test]
fn a_wrong_call_names_what_is_wrong() {
    for (line, cause) in [
        ("play", "<GAME>"),
        ("play chess", "platformer, horde"),
        ("play horde --sprites 5", "--sprites"),
        ("play horde --gpu null --screenshot a.png", "makes none"),
    ] {
        let output = sandbox(tempdir().unwrap().path(), line).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(text(&output.stderr).contains(cause), "{}", text(&output.stderr));
    }
}
