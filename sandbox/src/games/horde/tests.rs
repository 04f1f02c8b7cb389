use quadrille::prelude::*;

use super::monsters::Monster;
use super::title;
use super::upgrades::Offer;
use super::witch::{Pickup, Witch};
use crate::games::menus::{Outcome, tap_through};
use crate::games::testing::Table;

fn witch(game: &GameManager) -> &Witch {
    game.find().unwrap().1
}

#[test]
fn a_witch_who_stands_still_is_overrun_and_can_start_again() {
    let mut table = Table::start(title);
    while table.outcome() == Outcome::Playing {
        tap_through(&table.game, &mut table.input);
        table.run(1);
    }
    assert_eq!(table.outcome(), Outcome::Lost);
    table.input.release_all();
    table.run(60);
    table.tap(PadButton::South);
    assert_eq!((table.outcome(), witch(&table.game).health), (Outcome::Playing, 1.0));
    assert!(table.game.count::<Monster>() < 40);
}

#[test]
fn gems_bring_a_choice_that_stops_the_night_and_is_taken_once() {
    let mut table = Table::start(title);
    for _ in 0..6 {
        table.game.spawn(Object::at(vec2(20.0, 0.0)).with(Pickup::Gem));
    }
    table.run_until(30, |game| game.scene_count() == 2);
    table.run(600);
    table.tap(PadButton::Down);
    table.tap(PadButton::South);
    table.run(10);
    assert!(table.game.time() < 1.0);
    let witch = witch(&table.game);
    assert!(witch.level == 2 && witch.progress() > 0.0 && witch.progress() < 0.2);
}

#[test]
fn spells_cast_themselves_and_leave_numbers_and_gems() {
    let mut table = Table::start(title);
    table.run_until(1200, |game| game.count::<Pickup>() > 0);
    let mut near =
        table.game.objects_in_bounds(table.game.camera_bounds().expanded(200.0)).into_iter();
    assert!(near.any(|id| table.game.text(id).is_some_and(|text| text.string == "11")));
}

#[test]
fn an_offer_and_its_answer_outlast_a_save_at_every_step() {
    let mut table = Table::start(title);
    for _ in 0..6 {
        table.game.spawn(Object::at(vec2(20.0, 0.0)).with(Pickup::Gem));
    }
    table.run_until(30, |game| game.state::<Offer>().is_some());
    let second = table.game.state::<Offer>().unwrap().hand[1];
    let (down, south) = (Some(PadButton::Down), Some(PadButton::South));
    for button in [None, None, down, None, south, None, None] {
        table.reload();
        table.input.release_all();
        button.into_iter().for_each(|button| table.input.press(button));
        table.run(1);
    }
    let witch = witch(&table.game);
    assert_eq!((witch.level, witch.ranks.of(second)), (2, 1));
}
