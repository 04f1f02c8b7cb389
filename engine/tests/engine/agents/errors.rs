//! Errors in trees and in answers.

use quadrille::prelude::*;

use crate::support::idle;

fn oops<T>() -> Result<T> {
    Err(Error::Invalid("oops".into()))
}

fn anywhere() -> Search {
    Search::ring(Vec2::ZERO, 1.0, 1)
}

fn nearby() -> PathQuery {
    PathQuery::on_grid(Tiling::rectangular(Vec2::ONE), Vec2::ZERO, Vec2::ONE)
}

#[derive(Clone)]
struct Stumble;

impl Task for Stumble {
    fn try_update(&mut self, _: ObjectId, _: &mut GameManager) -> Result<Status> {
        oops()
    }
}

#[test]
fn an_error_fails_its_node_and_is_returned_by_the_step() {
    for (leaf, cause) in [
        (Tree::act(|_, _| oops::<()>()), "oops"),
        (Tree::job(|_, _, _| oops::<()>()), "oops"),
        (Tree::task(Stumble), "oops"),
        (Tree::try_task(|_, _| oops()), "oops"),
        (Tree::stateless_task(|_, _| oops::<Status>()), "oops"),
        (Tree::job(|_, game, _| game.search(anywhere(), |_, _| oops::<()>()).map(drop)), "oops"),
        (Tree::job(|_, game, _| game.find_path(nearby(), |_, _| oops::<()>()).map(drop)), "oops"),
        (Tree::find_path(|_, _| Some(nearby().radius(-1.0))), "cannot look for a path"),
        (Tree::search(|_, _| Some(Search::ring(Vec2::NAN, 1.0, 1))), "cannot search"),
    ] {
        let mut game = GameManager::new();
        let recover = Tree::act(|_, game| game.set_state(true));
        game.spawn(Object::new().tree(Tree::select([leaf, recover])));
        let errors: Vec<_> =
            (0..3).filter_map(|_| game.step_with(&mut idle, &Input::default()).err()).collect();
        assert!(matches!(&errors[..], [error] if error.to_string().contains(cause)), "{errors:?}");
        assert_eq!(game.state(), Some(&true));
    }
}

#[test]
fn closures_that_only_panic_or_end_in_a_conversion_compile() {
    let never = Tree::sequence([
        Tree::act(|_, _| panic!()),
        Tree::job(|_, _, _| unreachable!()),
        Tree::task(|_, _: &mut GameManager| panic!()),
    ]);
    let is_gone = Tree::task(|me, game: &mut GameManager| (!game.is_alive(me)).into());
    let mut game = GameManager::new();
    game.spawn(Object::new().tree(Tree::sequence([is_gone, never])));
    let path = game.find_path(nearby(), |_, _| panic!()).unwrap();
    let search = game.search(anywhere(), |_, _| panic!()).unwrap();
    game.cancel_path(path);
    game.cancel_search(search);
    game.step();
}
