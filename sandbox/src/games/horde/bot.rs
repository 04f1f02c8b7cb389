//! Plays with a gamepad: it backs away from what is near, and goes for gems when it can.

use quadrille::List;
use quadrille::prelude::*;

use super::CLEARING;
use super::monsters::MONSTERS;
use super::upgrades::{Offer, Upgrade};
use super::witch::{Pickup, Witch};
use crate::games::is_decided;
use crate::games::menus::tap_through;

pub(in crate::games) fn bot(game: &GameManager, input: &mut Input) {
    let Some(at) = game.find::<Witch>().and_then(|(id, _)| game.position(id)) else {
        return work_menu(game, input);
    };
    let offsets = |ids: List| ids.into_iter().filter_map(|id| Some(game.position(id)? - at));
    let near = offsets(game.overlapping(Circle::new(at, 36.0), MONSTERS));
    let away: Vec2 =
        near.map(|to| to * -900.0 / to.length_squared().max(1.0) / to.length().max(1.0)).sum();
    let gem = offsets(game.ids::<Pickup>())
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let way = away + gem.unwrap_or_default().normalize_or_zero() - at / CLEARING * 0.5;
    input.release_all();
    input.pad_mut(Seat::One).move_stick(Stick::Left, way.clamp_length_max(1.0));
}

/// Goes down to the upgrade that it likes best. In any other menu, it takes the first choice.
fn work_menu(game: &GameManager, input: &mut Input) {
    use Upgrade::*;
    let Some(Offer { hand: cards, .. }) =
        game.state().filter(|_| game.scene_count() > 1 && !is_decided(game))
    else {
        return tap_through(game, input);
    };
    let liking = |n| {
        [Boots, Supper, Meteors, Haste, Stars, Bolts, Power, Nova]
            .iter()
            .position(|own| *own == cards[n])
    };
    let best = (0..cards.len()).max_by_key(|&n| liking(n)).unwrap_or(0);
    let (beat, within) = ((game.time() * 5.0) as usize, (game.time() * 5.0).fract());
    input.release_all();
    input.set_held(PadButton::Down, within < 0.5 && (4..4 + best).contains(&beat));
    input.set_held(PadButton::South, within < 0.5 && beat >= 4 + best);
}
