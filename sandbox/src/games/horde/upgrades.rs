//! What a new level can bring, and the menu that offers it.

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::art::Art;
use crate::games::menus::{SCREEN, dim};
use crate::palette::{INK, PAPER};

const TOP_RANK: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Upgrade {
    Bolts,
    Stars,
    Nova,
    Meteors,
    Power,
    Haste,
    Boots,
    Supper,
}

const SPELLS: [Upgrade; 3] = [Upgrade::Stars, Upgrade::Nova, Upgrade::Meteors];

/// In the order of [`Upgrade`], each with its icon, name and promise.
const CARDS: [(Upgrade, &str, &str, &str); 8] = [
    (Upgrade::Bolts, "bolt", "Moon bolts", "Adds a bolt, and all pierce deeper"),
    (Upgrade::Stars, "star", "Stars", "Adds two stars that circle you"),
    (Upgrade::Nova, "ring", "Frost ring", "Strikes all around you, ever wider"),
    (Upgrade::Meteors, "meteor", "Meteors", "Fire falls on the horde, ever faster"),
    (Upgrade::Power, "flask", "Strong brew", "Every spell hurts more"),
    (Upgrade::Haste, "hourglass", "Haste", "Spells are cast sooner"),
    (Upgrade::Boots, "boot", "Boots", "Walk faster, and gather from afar"),
    (Upgrade::Supper, "heart", "Supper", "Heals all of your wounds"),
];

/// How often each upgrade has been taken.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Ranks([u32; CARDS.len()]);

impl Ranks {
    pub(super) fn of(self, upgrade: Upgrade) -> u32 {
        self.0[upgrade as usize]
    }

    /// Supper has no rank, so there is always something to offer.
    pub(super) fn raise(&mut self, upgrade: Upgrade) {
        self.0[upgrade as usize] += u32::from(upgrade != Upgrade::Supper);
    }
}

/// What was last on offer, from the top, and the ranks that she had then.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Offer {
    pub(super) hand: Vec<Upgrade>,
    ranks: Ranks,
}

/// Stops the game for a choice of three, which comes back to it as an event.
pub(super) fn offer(game: &mut GameManager, art: &Art, ranks: Ranks) {
    let mut deck = CARDS.map(|card| card.0).to_vec();
    deck.retain(|&upgrade| ranks.of(upgrade) < TOP_RANK);
    let mut hand = Vec::new();
    while hand.len() < 3 && !deck.is_empty() {
        // The first card is a spell that she lacks, while there is one.
        let lacked = deck
            .iter()
            .position(|&card| hand.is_empty() && SPELLS.contains(&card) && ranks.of(card) == 0);
        let drawn = lacked.unwrap_or_else(|| game.rng().below(deck.len() as u32) as usize);
        hand.push(deck.remove(drawn));
    }
    game.set_state(Offer { hand, ranks });
    game.play(art.fanfare);
    game.push_overlay(menu);
}

/// The game cannot go on without the choice, so the save format names this overlay.
pub(super) fn menu(game: &mut GameManager) -> Result<impl Game + Clone + use<>> {
    dim(game);
    Ok(show_offer)
}

fn show_offer(game: &mut GameManager) -> Result {
    let (Art { menus, sheet, .. }, skin) = (Art::of(game), game.skin().row(vec2(190.0, 28.0)));
    let Offer { hand, ranks } = game.state().cloned().unwrap_or_default();
    menus.banner(game, 36.0, 2.0, "Level up!");
    let rows = game.ui().skin(skin).rows(vec2(SCREEN.x / 2.0, 104.0), hand.len());
    for (n, (row, upgrade)) in rows.zip(hand).enumerate() {
        if game.ui().button(row, "") {
            game.send_to_next_scene(upgrade);
            game.pop_scene();
        }
        let (_, icon, name, promise) = CARDS[upgrade as usize];
        let words = match (upgrade, ranks.of(upgrade)) {
            (Upgrade::Supper, _) => format!("{name}\n{promise}"),
            (Upgrade::Bolts, rank) => format!("{name} {}\n{promise}", rank + 2),
            (_, rank) => format!("{name} {}\n{promise}", rank + 1),
        };
        let (icon, color) =
            (game.frame(sheet, icon)?, if game.ui().focused() == n { INK } else { PAPER });
        let mut pen = game.canvas().screen().layer(skin.layer);
        pen.sprite(row.min + vec2(15.0, 14.0), icon);
        pen.text(row.min + vec2(29.0, 2.0), menus.text(words).color(color).shadow(Color::CLEAR));
    }
    Ok(())
}
