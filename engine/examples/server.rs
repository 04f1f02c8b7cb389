//! Hundreds of games with no window, GPU or sound, each caught up by an hour of play, on every core.
//!
//! `cargo run --release -p quadrille --no-default-features --example server`

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use quadrille::prelude::*;

const GAMES: u64 = 200;
const AN_HOUR: u32 = 3600 * GameManager::STEPS_PER_SECOND;
const MOST_CARTS: usize = 4;

#[derive(Clone)]
struct Gold(u32);

/// It shuttles between the mine and the mill.
#[derive(Clone)]
struct Cart {
    speed: f32,
}

impl Cart {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) {
        game.translate(me, Vec2::X * self.speed * game.dt());
        let at = game.position(me).unwrap_or_default();
        if at.x > 300.0 && self.speed > 0.0 || at.x < 0.0 && self.speed < 0.0 {
            self.speed = -self.speed;
            let worth = 1 + game.rng().below(9);
            game.state_mut::<Gold>().into_iter().for_each(|gold| gold.0 += worth);
        }
    }
}

/// The cart is made first, so that a purse too light has something to undo.
fn buy_a_cart(game: &mut Transaction<'_>) -> Result {
    let (price, speed) = (100 * game.count::<Cart>() as u32, game.rng().range(20.0..60.0));
    game.spawn(Object::new().with(Cart { speed }));
    let gold = game.state_mut::<Gold>().ok_or(Error::game("there is no purse"))?;
    gold.0 = gold.0.checked_sub(price).ok_or(Error::game("not enough gold"))?;
    Ok(())
}

fn set_up(seed: u64) -> GameManager {
    let mut game = GameManager::with_seed(seed);
    game.set_state(Gold(0));
    game.every(10.0, |game| {
        if game.count::<Cart>() < MOST_CARTS {
            _ = game.execute(buy_a_cart);
        }
    });
    game
}

fn rules(game: &mut GameManager) -> Result {
    game.for_each(Cart::update);
    Ok(())
}

fn catch_up(game: &mut GameManager) -> Result {
    let nobody = Input::default();
    (0..AN_HOUR).try_for_each(|_| game.step_with(&mut rules, &nobody))
}

fn main() -> Result {
    let mut games: Vec<_> = (0..GAMES).map(set_up).collect();
    let (start, threads) =
        (Instant::now(), thread::available_parallelism().map_or(1, NonZero::get));
    let waiting = Mutex::new(games.iter_mut());
    let work = || std::iter::from_fn(|| waiting.lock().ok()?.next()).try_for_each(catch_up);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a game panicked"))
    })?;
    println!(
        "{GAMES} games, an hour each, in {:.1} s on {threads} threads",
        start.elapsed().as_secs_f32()
    );
    for (seed, game) in games.iter().enumerate().take(3) {
        let gold = game.state::<Gold>().map_or(0, |gold| gold.0);
        println!(
            "game {seed}: {} carts, {gold} gold, hash {:016x}",
            game.count::<Cart>(),
            game.state_hash()
        );
    }
    Ok(())
}
