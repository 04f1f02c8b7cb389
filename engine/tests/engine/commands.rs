//! Commands, at once and from other threads.

use quadrille::prelude::*;
use quadrille::{CommandFailed, Independent};

use crate::support::run;

#[derive(Clone, Debug, PartialEq)]
struct Gold(u32);

#[derive(Clone, Debug, PartialEq)]
struct Sword;

struct Pay(ObjectId, u32);

impl Command for Pay {
    fn run(self, game: &mut Transaction<'_>) -> Result {
        let gold = game.get_mut::<Gold>(self.0).ok_or(Error::game("nobody is there"))?;
        gold.0 = gold.0.checked_sub(self.1).ok_or(Error::game("too poor"))?;
        Ok(())
    }
}

/// Makes every kind of change, and then pays.
fn trade(hero: ObjectId, shop: ObjectId, price: u32) -> impl Command {
    move |game: &mut Transaction<'_>| {
        let sword = game.remove::<Sword>(shop).unwrap();
        game.insert(hero, sword);
        game.insert(shop, Gold(price));
        game.state_mut::<Gold>().unwrap().0 += 1;
        game.set_state(Sword);
        let at = game.rng().direction();
        game.set_position(hero, at);
        game.spawn(Object::new().with(Gold(1)).child(Object::new()));
        game.destroy(shop);
        game.send(Sword);
        game.afterwards(|game| game.set_paused(true));
        Pay(hero, price).run(game)
    }
}

#[test]
fn a_group_happens_whole_or_not_at_all() {
    let mut game = GameManager::new();
    let [hero, shop] =
        [Object::new().with(Gold(10)), Object::new().with(Sword)].map(|one| game.spawn(one));
    game.set_state(Gold(0));
    let look = |game: &GameManager| {
        let purses = (
            game.get::<Gold>(hero).map(|gold| gold.0),
            game.count::<Gold>(),
            game.state::<Gold>().map(|gold| gold.0),
        );
        (
            purses,
            game.find::<Sword>().map(|found| found.0),
            game.state::<Sword>().is_some(),
            game.is_paused(),
        )
    };
    let (before, hash) = (look(&game), game.state_hash());
    assert_eq!(game.execute(trade(hero, shop, 11)).unwrap_err().to_string(), "too poor");
    run(&mut game, 1);
    assert_eq!((look(&game), game.state_hash(), game.events::<Sword>().len()), (before, hash, 0));

    game.execute(trade(hero, shop, 7)).unwrap();
    assert_eq!(look(&game), ((Some(3), 2, Some(1)), Some(hero), true, true));
    game.set_paused(false);
    run(&mut game, 1);
    assert_eq!((game.is_alive(shop), game.events::<Sword>().len()), (false, 1));
}

#[test]
fn linked_commands_see_each_other_and_single_ones_stand_alone() {
    let mut game = GameManager::new();
    let hero = game.spawn(Object::new().with(Gold(10)));
    assert!(game.execute_linked([4, 4, 4].map(|price| Pay(hero, price))).is_err());
    assert_eq!(game.get(hero), Some(&Gold(10)));
    assert_eq!(
        [4, 4, 4, 2].map(|price| game.execute(Pay(hero, price)).is_ok()),
        [true, true, false, true]
    );
    let gone = game.execute(|game: &mut Transaction<'_>| {
        game.destroy(hero);
        Pay(hero, 0).run(game)
    });
    assert_eq!(
        (gone.unwrap_err().to_string().as_str(), game.get(hero)),
        ("nobody is there", Some(&Gold(0)))
    );
}

/// Takes a tenth of what it sees. The first to be submitted is the slowest.
struct Tax(ObjectId, u64);

impl Independent for Tax {
    type Change = Pay;

    fn work_out(&self, game: &GameManager) -> Result<Pay> {
        std::thread::sleep(std::time::Duration::from_millis(if self.1 == 0 { 30 } else { 0 }));
        let gold = game.get::<Gold>(self.0).filter(|_| self.1 != 3).ok_or(Error::game("exempt"))?;
        Ok(Pay(self.0, gold.0 / 10))
    }
}

#[test]
fn submitted_commands_see_one_game_and_apply_in_order_at_the_end_of_the_step() {
    let mut game = GameManager::new();
    let hero = game.spawn(Object::new().with(Gold(105)));
    let ids: Vec<_> = (0..14).map(|number| game.submit(Tax(hero, number))).collect();
    let snapshot = game.snapshot().unwrap();
    for _ in 0..2 {
        game.restore(&snapshot).unwrap();
        assert_eq!(game.get(hero), Some(&Gold(105)));
        run(&mut game, 2);
        let failed: Vec<_> = game
            .events::<CommandFailed>()
            .iter()
            .map(|failed| (failed.command, failed.error.to_string()))
            .collect();
        let expected = [(3, "exempt"), (11, "too poor"), (12, "too poor"), (13, "too poor")];
        assert_eq!(failed, expected.map(|(place, why)| (ids[place], why.to_owned())));
        assert_eq!(game.get(hero), Some(&Gold(5)));
    }
}
