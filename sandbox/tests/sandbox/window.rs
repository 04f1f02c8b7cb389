//! A real window, on a virtual display, driven by keys and clicks.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use image::RgbImage;
use tempfile::tempdir;

use crate::desk::{Desk, wait_until};
use crate::endings::{puppet, said};
use crate::support::{picture, text};

const PANEL: (u32, u32) = (150, 250);
const STATS: (u32, u32) = (1215, 330);
const PROFILER: (u32, u32) = (900, 690);

#[test]
fn the_playground_answers_keys_and_clicks() {
    let mut desk = Desk::open("playground --sprites 4000", &[]);
    desk.wait_for_tool(PANEL, true);
    // The first click is on the panel's text, so only the second reaches the game.
    desk.xdotool("mousemove 150 55 click 1");
    desk.xdotool("key F1");
    desk.wait_for_tool(STATS, true);
    desk.xdotool("mousemove 640 200 click 1");
    desk.xdotool("key F2");
    desk.wait_for_tool(PROFILER, true);
    desk.xdotool("key F1 F2");
    desk.wait_for_tool(PROFILER, false);
    desk.wait_for_tool(STATS, false);
    desk.xdotool("key Escape");
    assert_eq!(desk.report()["objects"], 5000);
}

#[test]
fn a_gl_window_shows_the_same_picture_after_extreme_resizes() {
    let mut desk =
        Desk::open("playground --sprites 4000 --moving 0 --no-vsync", &[("WGPU_BACKEND", "gl")]);
    desk.wait_for_tool(PANEL, true);
    let scene = || image::imageops::crop_imm(&desk.screen(), 500, 0, 780, 720).to_image();
    let before = scene();
    for size in ["1 1", "1280 1", "300 700"] {
        desk.xdotool(&format!("windowsize --sync WINDOW {size}"));
        sleep(Duration::from_millis(300));
    }
    assert!(scene() != before);
    desk.xdotool("windowsize --sync WINDOW 1280 720");
    wait_until("the same picture", || scene() == before);
    desk.xdotool("key Escape");
    assert!(desk.report()["adapter"].as_str().unwrap().ends_with("(gl)"));
    let saved = picture(desk.folder.path().join("last.png"));
    assert!(before.enumerate_pixels().all(|(x, y, pixel)| saved[(x + 500, y)].0[..3] == pixel.0));
}

/// winit reports only a loss of focus for an unmapped window, so this needs the engine's own X11
/// connection.
#[test]
fn a_hidden_window_runs_no_frames_until_it_is_back() {
    let mut desk = Desk::open("playground --sprites 4000 --profile a.puffin", &[]);
    desk.wait_for_tool(PANEL, true);
    // Every frame adds to the capture.
    let written = || fs::metadata(desk.folder.path().join("a.puffin")).unwrap().len();
    let runs = || {
        let before = written();
        sleep(Duration::from_millis(1500));
        written() != before
    };
    desk.xdotool("windowunmap --sync WINDOW");
    wait_until("the frames stop", || !runs());
    let before = desk.ticks();
    sleep(Duration::from_secs(10));
    assert!(desk.ticks() - before < 50, "it took 5% of a core");
    desk.xdotool("windowmap --sync WINDOW");
    wait_until("the frames go on", runs);
    desk.xdotool("windowfocus --sync WINDOW key Escape");
    assert_eq!(desk.report()["objects"], 4000);
}

#[test]
fn a_dense_display_shows_the_same_view_in_more_pixels() {
    let line = "field --sprites 30000 --size 400x300 --frames 40";
    let mut desk = Desk::open(line, &[("WINIT_X11_SCALE_FACTOR", "2")]);
    let report = desk.report();
    assert_eq!(picture(desk.folder.path().join("last.png")).dimensions(), (800, 600));
    assert_eq!(
        report["draw_hash"],
        crate::support::report(desk.folder.path(), &format!("{line} --gpu null"))["draw_hash"]
    );
}

#[test]
fn the_toybox_lets_the_mouse_drag_and_drop() {
    let mut desk = Desk::open("toybox", &[]);
    desk.wait_for_tool((150, 40), true);
    let is_wood = |x, y| desk.screen()[(x, y)].0 == [0xd3, 0x9a, 0x5c];
    wait_until("the top crate", || is_wood(460, 534));
    desk.xdotool("mousemove 460 534 sleep 0.3 mousedown 1 sleep 0.5 mousemove 340 440");
    wait_until("the crate follow the cursor", || is_wood(340, 450) && !is_wood(460, 534));
    desk.xdotool("mouseup 1");
    wait_until("the crate fall", || !is_wood(340, 450));
    desk.xdotool("click 3 sleep 0.3 key Escape");
    assert!(desk.report()["bodies_in_bounds"].as_u64().unwrap() > 33);
}

#[test]
fn the_inspector_selects_an_object_and_destroys_it() {
    let desk = Desk::open("swarm --sprites 1 --moving 0", &[]);
    let is_there = || desk.screen()[(725, 537)].0 != [0; 3];
    let outlined =
        || desk.screen().rows().nth(537).unwrap().any(|pixel| pixel.0 == [0xff, 0xe1, 0x4d]);
    let click = |at| format!("mousemove {at} sleep 0.3 mousedown 1 sleep 0.2 mouseup 1 sleep 0.5");
    wait_until("the sprite", is_there);
    desk.xdotool("key F8");
    desk.insist("the selection's outline", &click("725 537"), outlined);
    desk.insist("the sprite go", &click("1188 568"), || !is_there());
}

#[test]
fn the_showcase_is_tuned_paused_and_left_through_its_menu() {
    let mut desk = Desk::open("showcase", &[("ALSA_CONFIG_PATH", "/dev/null")]);
    let shows = |x, y, color: [u8; 3]| desk.screen()[(x, y)].0 == color;
    let (sun, gold) = ([0xff, 0xfb, 0xf0], FOCUSED_BUTTON);
    wait_until("the sun", || shows(658, 114, sun));

    // At the slider's left end the bunny stands still, and so does the bar of its journey.
    // The minimap is in the same row, and its slimes hop on.
    desk.xdotool("key F7");
    desk.wait_for_tool((20, 640), true);
    let drag =
        "mousemove 112 693 sleep 0.5 mousedown 1 sleep 0.5 mousemove 20 693 sleep 1 mouseup 1";
    let journey = || {
        let screen = desk.screen();
        (1000..1280).filter(|&x| screen[(x, 687)].0 == [0x82, 0xc1, 0x58]).count()
    };
    desk.insist("the journey stop", drag, || {
        journey() == (sleep(Duration::from_secs(3)), journey()).1
    });

    desk.xdotool("key F7 key Escape");
    wait_until("the pause menu", || shows(530, 300, gold) && !shows(658, 114, sun));
    desk.xdotool("key Up");
    wait_until("the focus on its last button", || shows(530, 417, gold));
    desk.xdotool("key Return");
    assert_eq!(desk.report()["objects"], 0);
}

#[test]
fn the_viewer_follows_a_file_as_it_is_saved_and_says_when_it_is_broken() {
    let art = tempdir().unwrap();
    let file = art.path().join("a.png");
    let save = |color| RgbImage::from_pixel(8, 8, image::Rgb(color)).save(&file).unwrap();
    save([255, 0, 0]);
    let desk = Desk::start(&format!("view {}", file.display()), &[]);
    let shows = |y, color: [u8; 3]| desk.screen()[(900, y)].0 == color;
    wait_until("the first picture", || shows(360, [255, 0, 0]));
    fs::write(&file, "half").unwrap();
    wait_until("the complaint, over the last good picture", || {
        shows(4, [0x8c, 0x2f, 0x39]) && shows(360, [255, 0, 0])
    });
    save([0, 255, 0]);
    wait_until("the second picture", || shows(360, [0, 255, 0]) && !shows(4, [0x8c, 0x2f, 0x39]));
}

const FOCUSED_BUTTON: [u8; 3] = [0xfb, 0xbf, 0x4b];

/// From the title screen into play, through the pause menu and back, to the title screen, and into play again.
fn play_through_pause(game: &str, hud: (u32, u32), walk: &str) {
    let line = format!("play {game} --size 640x360");
    let desk = Desk::open(&line, &[("ALSA_CONFIG_PATH", "/dev/null")]);
    let shows = |(x, y), color: [u8; 3]| desk.screen()[(x, y)].0 == color;
    let focus_at = |y| wait_until(&format!("the focus at {y}"), || shows((240, y), FOCUSED_BUTTON));
    let playing = || wait_until("the HUD", || shows(hud, [0xd9, 0x52, 0x4c]));
    let view = || image::imageops::crop_imm(&desk.screen(), 0, 60, 640, 300).to_image();
    focus_at(142);
    desk.xdotool("key Return");
    playing();
    desk.xdotool("key Escape");
    focus_at(140);
    let paused = view();
    sleep(Duration::from_secs(1));
    assert!(view() == paused);
    desk.xdotool("key Return");
    playing();

    desk.xdotool("key p");
    focus_at(140);
    desk.xdotool("key Up");
    focus_at(254);
    desk.xdotool("key Return");
    focus_at(142);
    desk.xdotool("key Return");
    playing();

    // Only walking scrolls nearly all of the picture.
    let start = view();
    desk.xdotool(&format!("keydown {walk}"));
    wait_until("the view scroll", || {
        view().pixels().zip(start.pixels()).filter(|(now, then)| now != then).count() > 50_000
    });
}

#[test]
fn the_platformer_is_played_by_keys() {
    play_through_pause("platformer", (20, 20), "Right");
}

#[test]
fn the_horde_is_played_by_keys() {
    play_through_pause("horde", (34, 20), "a");
}

#[test]
fn rewind_holds_a_game_and_a_recording_made_meanwhile_still_replays() {
    let mut desk = Desk::open("playground --sprites 4000 --record run", &[]);
    desk.wait_for_tool(PANEL, true);
    desk.xdotool("key F9");
    let mut last = desk.screen();
    let room = |screen: &RgbImage| image::imageops::crop_imm(screen, 300, 120, 900, 580).to_image();
    let mut differs = || room(&std::mem::replace(&mut last, desk.screen())) != room(&last);
    wait_until("motion", &mut differs);
    desk.xdotool("key F10");
    wait_until("a standstill", || (0..3).all(|_| !differs()));
    desk.insist("the past", "key F11", &mut differs);
    desk.xdotool("key F10");
    desk.xdotool("key Escape");
    let (played, folder) = (desk.report(), desk.folder.path());
    let replayed =
        crate::support::report(folder, "playground --sprites 4000 --replay run --gpu null");
    assert_eq!(played["state_hash"], replayed["state_hash"]);
}

#[test]
fn what_is_clicked_and_typed_in_a_tool_window_never_reaches_the_game() {
    let desk = puppet("tweak");
    desk.wait_for_tool((20, 670), true);
    let click = "mousemove 192 693 sleep 0.5 mousedown 1 sleep 0.3 mouseup 1 sleep 1";
    desk.xdotool(&format!("{click} key 7 sleep 1 key Return"));
    wait_until("the tweak change", || said(&desk).contains("pace 7"));
    desk.insist("the game's own key", "key x sleep 0.5", || said(&desk).contains("typed x"));
    let heard = said(&desk);
    assert!(
        !["typed 7", "Digit7", "Mouse", "Enter"].iter().any(|word| heard.contains(word)),
        "{heard}"
    );
}

#[test]
fn the_function_keys_are_the_games_unless_the_tools_are_asked_for() {
    let desk = puppet("release");
    for key in ["F1", "F10"] {
        let heard = format!("pressed Key({key})");
        desk.insist("the game to get the key", &format!("key {key} sleep 0.3"), || {
            said(&desk).contains(&heard)
        });
    }
    assert_eq!(desk.screen()[(1215, 100)].0, [0, 255, 0]);

    let desk = puppet("release --devtools");
    desk.xdotool("key F1");
    wait_until("the statistics", || desk.screen()[(1215, 100)].0 != [0, 255, 0]);
    assert!(!said(&desk).contains("F1"), "{}", said(&desk));
}

#[test]
fn a_running_game_changes_its_window_and_grabs_the_mouse() {
    let desk = puppet("window");
    desk.xdotool("key space");
    wait_until("the new size", || desk.xdotool("getwindowgeometry WINDOW").contains("700x500"));
    assert_eq!(desk.xdotool("getwindowname WINDOW"), "Quadrille's <b>new</b> title");
    let icon = desk.run("xprop", "-id WINDOW -notype 32c _NET_WM_ICON");
    assert!(text(&icon).contains(&format!("16, 16, {}", 0xffff_0000_u32)), "{}", text(&icon));
    desk.insist("the game to know its size", "key s sleep 0.3", || {
        said(&desk).contains("size [700, 500]")
    });

    let cursor_is_outside = || desk.xdotool("getmouselocation").starts_with("x:1000 ");
    desk.xdotool("mousemove 100 100 key g");
    desk.insist("the cursor to stay in", "mousemove 1000 100", || !cursor_is_outside());
    desk.insist("motion at the edge", "mousemove_relative 20 0 sleep 0.2", || {
        said(&desk).contains("moved right")
    });
    desk.xdotool("key g");
    desk.insist("the cursor to leave", "mousemove 1000 100", cursor_is_outside);
}

#[test]
fn a_form_is_typed_in_pasted_to_dragged_on_and_rebound() {
    let desk = puppet("form");
    let does = |line: &str, words: &str| {
        desk.xdotool(line);
        wait_until(words, || said(&desk).contains(words));
    };
    // This layout has an é. On one without, xdotool maps a spare key for a moment, which a busy game can miss.
    desk.run("setxkbmap", "ca");
    does("key w space A eacute", "field <w Aé>");
    desk.xdotool("key ctrl+a sleep 0.3 key ctrl+c");
    wait_until("the copy", || desk.run("xclip", "-selection clipboard -out") == "w Aé".as_bytes());
    let clipping = desk.folder.path().join("clipping");
    fs::write(&clipping, "שלום 日本\n").unwrap();
    let _owner =
        desk.keep_running("xclip", &format!("-selection clipboard -quiet {}", clipping.display()));
    wait_until("the clipboard", || desk.run("xclip", "-selection clipboard -out").ends_with(b"\n"));
    does("key ctrl+v", "field <שלום 日本>");
    assert!(!said(&desk).contains("typed") && !said(&desk).contains("Space"), "{}", said(&desk));

    let drag =
        "mousemove 70 70 sleep 0.5 mousedown 1 sleep 0.5 mousemove 180 70 sleep 0.5 mouseup 1";
    desk.insist("the drop", drag, || said(&desk).contains("dropped 0 on 1"));
    does("key Down sleep 0.5 key space sleep 0.5 key space", "bound [Key(Space)]");
}
