//! What a new level can bring, and the menu that offers it.

use quadrille::prelude::*;

use super::art::Art;
use crate::games::menus::{SCREEN, overlay};
use crate::palette::{INK, PAPER};

const TOP_RANK: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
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

/// Each with its icon, name and promise.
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
#[derive(Clone, Copy, Default)]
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

/// What was last on offer, from the top.
#[derive(Clone)]
pub(super) struct Offer(pub(super) Vec<Upgrade>);

/// Stops the game for a choice of three, which comes back to it as an event.
pub(super) fn offer(game: &mut GameManager, art: &Art, ranks: Ranks) -> Result {
    let mut deck: Vec<_> = CARDS.iter().filter(|card| ranks.of(card.0) < TOP_RANK).collect();
    let mut hand = Vec::new();
    while hand.len() < 3 && !deck.is_empty() {
        // The first card is a spell that she lacks, while there is one.
        let lacked = deck
            .iter()
            .position(|card| hand.is_empty() && SPELLS.contains(&card.0) && ranks.of(card.0) == 0);
        let drawn = lacked.unwrap_or_else(|| game.rng().below(deck.len() as u32) as usize);
        let &(upgrade, icon, name, promise) = deck.remove(drawn);
        let name = match (upgrade, ranks.of(upgrade)) {
            (Upgrade::Supper, _) => name.into(),
            (Upgrade::Bolts, rank) => format!("{name} {}", rank + 2),
            (_, rank) => format!("{name} {}", rank + 1),
        };
        hand.push((upgrade, game.frame(art.sheet, icon)?, format!("{name}\n{promise}")));
    }
    game.set_state(Offer(hand.iter().map(|card| card.0).collect()));
    game.play(art.fanfare);
    let (menus, skin) = (art.menus, game.skin().row(vec2(190.0, 28.0)));
    overlay(game, move |game| {
        menus.banner(game, 36.0, 2.0, "Level up!");
        let rows = game.ui().skin(skin).rows(vec2(SCREEN.x / 2.0, 104.0), hand.len());
        for (n, (row, (upgrade, icon, words))) in rows.zip(&hand).enumerate() {
            if game.ui().button(row, "") {
                game.send_to_next_scene(*upgrade);
                game.pop_scene();
            }
            let color = if game.ui().focused() == n { INK } else { PAPER };
            let mut pen = game.canvas().screen().layer(skin.layer);
            pen.sprite(row.min + vec2(15.0, 14.0), *icon);
            pen.text(
                row.min + vec2(29.0, 2.0),
                menus.text(words).color(color).shadow(Color::CLEAR),
            );
        }
    });
    Ok(())
}
