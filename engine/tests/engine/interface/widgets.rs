//! Buttons and their kin, by mouse, touch, keys and gamepad.

use quadrille::prelude::*;
use quadrille::{Button, UiAction};

use super::{Bench, cell};

/// Rows of 300 by 40, one every 50 pixels from the top left corner.
fn rows() -> Layout {
    Layout::column().width(300.0).gap(10.0).anchor(Vec2::ZERO)
}

fn row(label: &str) -> Widget {
    Widget::new(label).layout(Layout::row().height(40.0))
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Form {
    clicks: [u32; 2],
    is_on: bool,
    share: f32,
    chosen: usize,
    tab: usize,
    /// The presses that the game has seen.
    leaked: Vec<Button>,
}

fn form(game: &mut GameManager, form: &mut Form) {
    form.leaked.extend(game.input().any_pressed());
    game.ui().layout(rows(), |ui| {
        form.clicks[0] += u32::from(ui.button(row("Go")));
        form.clicks[1] += u32::from(ui.button(row("Stop").enabled(false)));
        ui.toggle(row("On"), &mut form.is_on);
        ui.slider(row("Share"), &mut form.share);
        ui.choice(row("Size"), &["S", "M", "L"], &mut form.chosen);
        ui.tabs(&["One", "Two", "Three"], &mut form.tab);
    });
}

#[test]
fn every_device_works_every_widget_and_the_game_sees_none_of_it() {
    let expected =
        Form { clicks: [1, 0], is_on: true, share: 1.0, chosen: 1, tab: 2, leaked: Vec::new() };
    let keys = [Key::Down, Key::Right, Key::Space, Key::Q].map(Button::from);
    let pad = [PadButton::Down, PadButton::LeftStickRight, PadButton::South, PadButton::LeftBumper]
        .map(Button::from);
    for [down, right, confirm, last_tab] in [keys, pad] {
        let mut bench = Bench::new(form);
        bench.taps([confirm, down, confirm, down, confirm, down]);
        bench.taps([right; 11]);
        assert_eq!(*bench.taps([down, right, last_tab]), expected);
    }
    for gesture in [Bench::drag, Bench::swipe] {
        let mut bench = Bench::new(form);
        for at in [
            vec2(20.0, 20.0),
            vec2(20.0, 70.0),
            vec2(20.0, 120.0),
            vec2(280.0, 220.0),
            vec2(280.0, 270.0),
        ] {
            gesture(&mut bench, at, at);
        }
        assert_eq!(*gesture(&mut bench, vec2(220.0, 170.0), vec2(700.0, 400.0)), expected);
    }
}

#[test]
fn what_no_widget_takes_reaches_the_game() {
    let mut bench = Bench::new(form);
    bench.taps([Key::X, Key::Escape]);
    assert_eq!(
        bench.click(vec2(500.0, 20.0)).leaked,
        [Key::X.into(), Key::Escape.into(), MouseButton::Left.into()]
    );
}

#[test]
fn the_widgets_actions_can_be_rebound() {
    let mut bench = Bench::new(form);
    let mut controls = bench.game.ui_controls().clone();
    controls.rebind(UiAction::Confirm, Key::Space, Key::X);
    bench.game.set_ui_controls(controls);
    let seen = bench.taps([Key::Space, Key::X, Key::X]);
    assert_eq!((seen.clicks, &seen.leaked[..]), ([2, 0], &[Key::Space.into()][..]));
}

#[test]
fn the_focus_stays_on_its_widget_as_others_come_and_its_number_changes() {
    let mut bench = Bench::new(|game, (is_longer, clicks): &mut (bool, u32)| {
        game.ui().layout(rows(), |ui| {
            let others = if *is_longer { &["New", "Newer", "Old"][..] } else { &["Old"] };
            others.iter().for_each(|label| _ = ui.button(*label));
            *clicks += u32::from(ui.button(format!("Clicked {clicks} times")));
        });
    });
    bench.taps([Key::Down, Key::Enter]);
    bench.seen.0 = true;
    bench.wait(2);
    assert_eq!(bench.taps([Key::Enter, Key::Enter]).1, 3);
}

#[test]
fn a_modal_dialog_has_all_input_and_gives_the_focus_back() {
    let mut bench = Bench::new(|game, (is_open, log): &mut (bool, Vec<&str>)| {
        log.extend(game.input().any_pressed().map(|_| "game"));
        game.ui().layout(rows(), |ui| {
            log.extend(ui.button(row("First")).then_some("first"));
            *is_open |= ui.button(row("Ask"));
            log.extend(ui.cancelled().then_some("left the menu"));
            if *is_open {
                ui.modal(Layout::row().panel(), |ui| {
                    log.extend(ui.button("Yes").then_some("yes"));
                    *is_open = !ui.cancelled();
                });
            }
        });
    });
    bench.taps([Key::Down, Key::Enter, Key::Up, Key::Enter]);
    bench.click(vec2(20.0, 20.0));
    assert_eq!(*bench.tap(Key::Escape), (false, vec!["yes"]));
    assert_eq!(*bench.tap(Key::Enter), (true, vec!["yes"]));
}

#[derive(Default)]
struct Slots {
    drops: Vec<(u64, u64)>,
    clicks: u32,
}

#[test]
fn a_payload_is_dragged_or_picked_up_and_lands_only_on_a_target() {
    let mut bench = Bench::new(|game, seen: &mut Slots| {
        game.ui().layout(Layout::row().gap(10.0).anchor(Vec2::ZERO), |ui| {
            for place in 0..3 {
                let slot = Widget::from(cell(40.0, 40.0)).id(place).drag(place);
                let response = ui.slot(if place < 2 { slot.drop_target() } else { slot });
                seen.drops.extend(response.dropped.map(|from| (from, place)));
                seen.clicks += u32::from(response.clicked);
            }
        });
    });
    let [first, second, third] = [20.0, 70.0, 120.0].map(|x| vec2(x, 20.0));
    bench.taps([PadButton::West, PadButton::Right, PadButton::South]);
    bench.taps([Key::G, Key::Left, Key::Escape]);
    bench.drag(third, first);
    bench.swipe(second, first);
    bench.drag(first, third);
    let seen = bench.drag(first, vec2(400.0, 400.0));
    assert_eq!((&seen.drops[..], seen.clicks), (&[(0, 1), (2, 0), (1, 0)][..], 0));
}

#[test]
fn a_typewriter_takes_its_time_unless_it_is_hurried() {
    let show = |game: &mut GameManager, is_done: &mut bool| {
        *is_done =
            game.ui().layout(rows(), |ui| ui.typewriter("Thirty characters are in this.", 30.0));
    };
    let mut bench = Bench::new(show);
    assert!(!*bench.wait(56) && *bench.wait(2));
    assert!(*Bench::new(show).tap(Key::Enter));
}

#[test]
fn the_focus_starts_on_the_first_widget_that_is_enabled_and_can_be_moved_to_any() {
    let title = |game: &mut GameManager, focused: &mut Vec<&'static str>| {
        game.ui().layout(rows().panel(), |ui| {
            for label in ["Continue", "New game", "Quit"] {
                let has_focus = ui.slot(row(label).enabled(label != "Continue")).focused;
                focused.extend(has_focus.then_some(label));
            }
        });
    };
    let mut bench = Bench::new(title);
    assert_eq!(bench.seen, ["New game"; 3]);
    assert_eq!(bench.tap(Key::Up).last(), Some(&"Continue"));

    let pages = |game: &mut GameManager, (is_title, focused): &mut (bool, &'static str)| {
        game.ui().layout(rows().panel(), |ui| {
            for &label in if *is_title { &["Continue", "New game"][..] } else { &["Start"] } {
                if ui.slot(row(label).enabled(label != "Continue")).focused {
                    *focused = label;
                }
            }
        });
    };
    let mut bench = Bench::new(pages);
    bench.seen.0 = true;
    assert_eq!(bench.wait(2).1, "New game");

    let bare = |game: &mut GameManager, focused: &mut [bool; 2]| {
        game.ui().layout(rows(), |ui| {
            *focused = [false, true].map(|enabled| ui.slot(row("Go").enabled(enabled)).focused);
        });
    };
    let mut bench = Bench::new(bare);
    assert_eq!(bench.seen, [false, true]);
    assert_eq!(*bench.tap(Key::Up), [true, false]);
}

#[test]
fn a_bot_finds_a_widget_by_its_label_or_its_id() {
    let mut bench = Bench::new(|game, clicks: &mut [u32; 3]| {
        game.ui().layout(rows().id("shop"), |ui| {
            ui.button(row("Buy for 40"));
            clicks[0] += u32::from(ui.button(row("Buy for 5")));
            clicks[1] += u32::from(ui.button(row("Sell").id(7)));
        });
        clicks[2] += u32::from(game.ui().button(Rect::new(500.0, 0.0, 90.0, 40.0), "Pause"));
    });
    for widget in [Widget::new("Buy for 5"), Widget::default().id(7), Widget::new("Pause")] {
        let area = bench.game.widget_area(widget).unwrap();
        bench.click(area.center());
    }
    assert_eq!((bench.seen, bench.game.widget_area("Quit")), ([1; 3], None));
}

#[test]
fn a_bot_finds_only_what_a_pointer_can_reach() {
    let mut bench = Bench::new(|game, (has_dialog, clicks): &mut (bool, [u32; 2])| {
        game.ui().layout(rows(), |ui| {
            clicks[0] += u32::from(ui.button(row("Back")));
            ui.scroll(Layout::column().height(30.0), |ui| {
                ui.button(Widget::new("Half").layout(cell(100.0, 60.0)));
                ui.button(Widget::new("Hidden").layout(cell(100.0, 60.0)));
            });
            if *has_dialog {
                ui.modal(Layout::column(), |ui| clicks[1] += u32::from(ui.button("Back")));
            }
        });
    });
    let height = |game: &GameManager, label| game.widget_area(label).map(|area| area.size().y);
    assert_eq!(["Half", "Hidden"].map(|label| height(&bench.game, label)), [Some(30.0), None]);
    bench.seen.0 = true;
    bench.wait(1);
    assert_eq!(height(&bench.game, "Half"), None);
    assert_eq!(bench.click(bench.game.widget_area("Back").unwrap().center()).1, [0, 1]);
}

#[test]
fn nothing_is_hovered_once_a_finger_has_lifted_until_the_mouse_is_used() {
    let mut bench = Bench::new(|game, seen: &mut (bool, bool, u32)| {
        let tool = game.ui().mouse_only().layout(rows(), |ui| ui.slot(row("Bow")));
        assert_eq!(tool.focused, tool.hovered);
        *seen = (tool.hovered, game.input().hover().is_some(), seen.2 + u32::from(tool.clicked));
    });
    let at = vec2(20.0, 20.0);
    assert_eq!(*bench.step(|input| input.touch(1, at)), (true, true, 0));
    bench.step(|input| input.lift(1));
    assert_eq!(*bench.wait(1), (false, false, 1));
    let stored = serde_json::to_string(&bench.input).unwrap();
    assert_eq!(serde_json::from_str::<Input>(&stored).unwrap(), bench.input);
    assert_eq!(*bench.tap(MouseButton::Left), (true, true, 2));
    bench.swipe(at, at);
    assert_eq!(*bench.step(|input| input.move_cursor(at)), (true, true, 3));
}

/// A slot at the top left that can be dragged, and a panel at the top right. P opens a menu, and P or a click closes it.
/// F starts a fade.
fn shop() -> Bench<Vec<Vec2>> {
    let show = |game: &mut GameManager, drops: &mut Vec<Vec2>| {
        game.ui().panel(Rect::new(600.0, 0.0, 100.0, 100.0));
        let tower = game.ui().mouse_only().layout(rows(), |ui| {
            let tower = ui.slot(row("Tower").drag(1));
            assert!(!ui.slot(row("Other").drag(2)).dropped_outside);
            tower
        });
        drops.extend(tower.dropped_outside.then(|| game.input().hover().unwrap()));
        if game.input().pressed(Key::P) {
            game.push_overlay(|_| Ok(pause_menu));
        } else if game.input().pressed(Key::F) {
            game.fade_through(Color::BLACK, 0.2);
        }
    };
    fn pause_menu(game: &mut GameManager) -> Result {
        if game.input().pressed(Key::P) || game.input().pressed(MouseButton::Left) {
            game.pop_scene();
        }
        Ok(())
    }
    Bench::new(show)
}

const SLOT: Vec2 = vec2(20.0, 20.0);
const GRASS: Vec2 = vec2(500.0, 400.0);
const PANEL: Vec2 = vec2(650.0, 50.0);

#[test]
fn a_slot_hears_when_it_is_dragged_into_the_world_and_not_onto_the_interface() {
    for gesture in [Bench::drag, Bench::swipe] {
        let mut bench = shop();
        for to in [vec2(20.0, 70.0), GRASS, vec2(200.0, 20.0), PANEL, GRASS.with_x(-5.0)] {
            gesture(&mut bench, SLOT, to);
        }
        assert_eq!(bench.seen, [GRASS]);
    }
}

#[test]
fn a_drag_drops_where_it_ends_and_nowhere_if_it_is_broken_off() {
    let drops = |over: Vec2, interrupt: fn(&mut Bench<Vec<Vec2>>), to: Vec2| {
        let mut bench = shop();
        bench.step(|input| input.move_cursor(SLOT));
        bench.step(|input| input.press(MouseButton::Left));
        bench.step(|input| input.move_cursor(over));
        interrupt(&mut bench);
        bench.step(|input| {
            input.move_cursor(to);
            input.release(MouseButton::Left);
        });
        bench.wait(3).len()
    };
    assert_eq!([drops(PANEL, |_| {}, GRASS), drops(GRASS, |_| {}, PANEL)], [1, 0]);
    assert_eq!(drops(GRASS, |bench| _ = bench.tap(Key::Escape), GRASS), 0);
    assert_eq!(drops(GRASS, |bench| _ = bench.step(|input| input.set_focus(false)), GRASS), 0);
    let pause: fn(&mut Bench<_>) = |bench| {
        bench.tap(Key::P);
        bench.step(|input| input.release(MouseButton::Left));
        bench.tap(Key::P);
    };
    let click_through: fn(&mut Bench<_>) = |bench| {
        bench.tap(Key::P);
        bench.step(|input| input.release(MouseButton::Left));
        bench.step(|input| input.press(MouseButton::Left));
        bench.wait(2);
    };
    let fade: fn(&mut Bench<_>) = |bench| {
        bench.step(|input| input.press(Key::F));
        bench.step(|input| input.release(MouseButton::Left));
        bench.wait(30);
    };
    assert_eq!([pause, click_through, fade].map(|own| drops(GRASS, own, GRASS)), [0; 3]);
}

#[test]
fn a_touch_that_the_system_takes_over_is_no_drop_and_no_click() {
    let mut bench = shop();
    [SLOT, GRASS].into_iter().for_each(|at| _ = bench.step(|input| input.touch(1, at)));
    bench.input.cancel_touch(1);
    let stored = serde_json::to_string(&bench.input).unwrap();
    assert_eq!(serde_json::from_str::<Input>(&stored).unwrap(), bench.input);
    assert!(bench.wait(3).is_empty());

    let mut bench = Bench::new(|game, clicks: &mut u32| {
        *clicks += u32::from(game.ui().layout(rows(), |ui| ui.button(row("Buy"))));
    });
    bench.step(|input| input.touch(1, SLOT));
    bench.step(|input| input.cancel_touch(1));
    bench.step(|input| {
        input.touch(1, SLOT);
        input.cancel_touch(1);
    });
    assert_eq!([*bench.wait(2), *bench.swipe(SLOT, SLOT)], [0, 1]);
}
