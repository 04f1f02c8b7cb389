//! The witch's four weapons. Each casts itself, and grows with its rank.

use std::f32::consts::TAU;

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::art::{Art, FLYING};
use super::monsters::{MONSTERS, strike};
use super::upgrades::{Ranks, Upgrade};

/// Pixels and seconds.
const RANGE: f32 = 170.0;
const BOLT_SPEED: f32 = 230.0;
const NOVA_TIME: f32 = 0.45;
const ORBIT: f32 = 38.0;
const FROST: Color = Color::hex(0xc6f3ec);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Wand {
    /// In seconds: of the bolts, the nova and the meteors.
    charges: [f32; 3],
    stars: Vec<ObjectId>,
}

impl Wand {
    pub(super) fn update(
        &mut self,
        game: &mut GameManager,
        art: &Art,
        witch: ObjectId,
        ranks: Ranks,
    ) {
        let Some(at) = game.position(witch) else { return };
        let power = 1.0 + 0.3 * ranks.of(Upgrade::Power) as f32;
        let spell = |kind, damage: f32| Spell { kind, damage: damage * power };
        let gained = game.dt() * (1.0 + 0.2 * ranks.of(Upgrade::Haste) as f32);
        self.charges = self.charges.map(|charge| charge + gained);
        let mut ready =
            |n: usize, wait| self.charges[n] >= wait && std::mem::take(&mut self.charges[n]) > 0.0;

        if let Some(nearest) = game.nearest(at, RANGE, MONSTERS)
            && ready(0, 0.55)
        {
            let count = ranks.of(Upgrade::Bolts) + 1;
            for n in 0..count {
                let angle =
                    angle_of(nearest.point - at) + (n as f32 - (count - 1) as f32 / 2.0) * 0.16;
                let bolt = Object::at(at).rotation(angle).animation(art.bolt).layer(FLYING);
                game.spawn(bolt.lifetime(1.0).with(spell(Kind::Bolt { pierce: 1 + count }, 11.0)));
            }
            game.play(Cue::new(art.zap).volume(0.35));
        }
        if ranks.of(Upgrade::Nova) > 0 && ready(1, 2.2) {
            let nova = Kind::Nova { age: 0.0, reach: 42.0 + 14.0 * ranks.of(Upgrade::Nova) as f32 };
            game.spawn(Object::at(at).lifetime(NOVA_TIME).with(spell(nova, 16.0)));
            game.play(art.whoosh);
        }
        let meteors = ranks.of(Upgrade::Meteors);
        if meteors > 0 && ready(2, 2.2 / meteors as f32) {
            let aim = at + game.rng().direction() * game.rng().range(50.0..RANGE);
            let target = game.nearest(aim, RANGE, MONSTERS).map_or(aim, |hit| hit.point);
            let blast = Object::at(target).animation(art.blast).layer(FLYING).lifetime(0.33);
            game.spawn(blast.with(spell(Kind::Blast, 26.0)));
            game.play_at(Cue::new(art.boom).volume(0.6), target);
        }
        let stars = 2 * ranks.of(Upgrade::Stars) as usize;
        self.stars
            .resize_with(stars, || game.spawn(Object::at(at).animation(art.star).layer(FLYING)));
        for (n, &star) in self.stars.iter().enumerate() {
            let spot = at + direction(game.time() * 3.2 + TAU * n as f32 / stars as f32) * ORBIT;
            game.set_position(star, spot);
            strike(game, art, Circle::new(spot, 8.0), 9.0 * power);
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Kind {
    /// It ends once it has hit so many.
    Bolt {
        pierce: u32,
    },
    Nova {
        age: f32,
        reach: f32,
    },
    Blast,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Spell {
    kind: Kind,
    damage: f32,
}

impl Spell {
    pub(super) fn update(&mut self, me: ObjectId, game: &mut GameManager, art: &Art) {
        let Some(pose) = game.transform(me) else { return };
        let around = |radius| Circle::new(pose.position, radius);
        match &mut self.kind {
            Kind::Bolt { pierce } => {
                game.translate(me, direction(pose.rotation) * BOLT_SPEED * game.dt());
                *pierce = pierce.saturating_sub(strike(game, art, around(4.0), self.damage));
                if *pierce == 0 {
                    game.destroy(me);
                }
            }
            Kind::Nova { age, reach } => {
                *age += game.dt() / NOVA_TIME;
                let (at, radius, fresh) = (pose.position, *reach * *age, 1.0 - *age);
                strike(game, art, around(radius), self.damage);
                let mut pen = game.canvas().world().layer(FLYING);
                pen.circle(at, radius, FROST.with_alpha(0.4 * fresh));
                pen.outline(3.0).circle(at, radius, FROST.with_alpha(3.0 * fresh));
            }
            Kind::Blast => _ = strike(game, art, around(28.0), self.damage),
        }
    }
}
