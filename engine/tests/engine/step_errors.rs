//! Errors of the game's own code, and writes that clash with a loop.

use quadrille::prelude::*;

#[derive(Clone, Debug, PartialEq)]
struct Gold(u32);

#[derive(Clone)]
struct Faulty;

impl Behaviour for Faulty {
    fn try_late_update(&mut self, _: ObjectId, game: &mut GameManager) -> Result {
        game.load_texture("missing.png").map(drop)
    }
}

#[test]
fn an_error_of_a_behaviour_a_timer_or_a_tween_is_returned_once_the_step_has_ended() {
    let starts: [fn(&mut GameManager); 4] = [
        |game| _ = game.spawn(Object::new().behaviour(Faulty)),
        |game| {
            game.after(0.0, |game| {
                game.load_texture("missing.png")?;
                Ok(())
            });
        },
        |game| {
            _ = game.spawn(
                Object::new().tween(Tween::custom(1.0, |_, _, _| Err(Error::game("missing")))),
            )
        },
        |game| _ = game.spawn(Object::new().tween(Tween::registered("missing", 1.0))),
    ];
    for start in starts {
        let mut game = GameManager::new();
        let stone = game.spawn(Object::new().body(Body::dynamic()));
        game.after(9.0, |_| unreachable!());
        start(&mut game);
        assert!(game.try_step().unwrap_err().to_string().contains("missing"));
        assert!(game.position(stone).unwrap().y > 0.0);
    }
}

#[test]
fn an_error_waits_for_a_step_that_can_return_it() {
    let mut game = GameManager::new();
    game.after(0.0, |_| Err(Error::game("first")));
    game.after(0.0, |_| Err(Error::game("second")));
    (0..3).for_each(|_| game.step());
    assert_eq!(game.try_step().unwrap_err().to_string(), "first");
    game.try_step().unwrap();
}

#[test]
fn a_write_to_the_visited_component_by_another_way_fails_the_step_and_mints_nothing() {
    let payments: [fn(ObjectId, &mut GameManager); 5] = [
        |id, game| game.get_mut::<Gold>(id).unwrap().0 -= 1,
        |id, game| game.insert(id, Gold(9)),
        |id, game| game.get_two_mut::<Gold, u8>(id, id).unwrap().0.0 -= 1,
        |id, game| {
            game.execute(|game: &mut Transaction<'_>| {
                game.insert(id, Gold(9));
                Ok(())
            })
            .unwrap()
        },
        |_, game| game.for_each(|gold: &mut Gold, _, _| gold.0 -= 1),
    ];
    for pay in payments {
        let mut game = GameManager::new();
        let buyer = game.spawn(Object::new().with(Gold(10)).with(0_u8));
        game.for_each(|_: &mut Gold, id, game| pay(id, game));
        assert!(game.try_step().unwrap_err().to_string().contains("Gold` of object #1"));
        assert_eq!(game.get(buyer), Some(&Gold(9)));
    }
}

#[test]
fn other_objects_other_types_and_markers_can_be_changed_in_a_loop() {
    let mut game = GameManager::new();
    let ids = [(); 2].map(|()| game.spawn(Object::new().with(Gold(10)).with(Faulty)));
    game.for_each(|gold: &mut Gold, me, game| {
        gold.0 += game.get::<Gold>(me).unwrap().0 / 10;
        game.get_mut::<Gold>(ids[usize::from(me == ids[0])]).unwrap().0 += 2;
        game.for_each(|_: &mut Faulty, id, game| game.insert(id, Faulty));
    });
    game.try_step().unwrap();
    assert_eq!(ids.map(|id| game.get(id)), [Some(&Gold(13)); 2]);
}

#[test]
fn a_restore_ends_the_loop_with_no_write_back() {
    let mut game = GameManager::new();
    let ids = [(); 2].map(|()| game.spawn(Object::new().with(Gold(10))));
    let start = game.snapshot().unwrap();
    game.for_each(|gold: &mut Gold, _, game| {
        gold.0 = 0;
        assert!(game.snapshot().is_err());
        game.restore(&start).unwrap();
    });
    assert_eq!(ids.map(|id| game.get(id)), [Some(&Gold(10)); 2]);
}
