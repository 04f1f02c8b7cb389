//! The end of a run, and the window's focus.

use std::cell::RefCell;
use std::rc::Rc;

use quadrille::prelude::*;
use quadrille::{ErrorKind, Graphics};

/// What a run returned, and for each call of its close hook, the step and the failure's kind.
type Ending = (Result<(), ErrorKind>, Vec<(u64, Option<ErrorKind>)>);

/// Runs five frames, with `third_step` as the third step and `hook` as the close hook's result.
fn run(third_step: fn(&mut GameManager) -> Result, hook: Result) -> Ending {
    let calls = Rc::new(RefCell::new(Vec::new()));
    let heard = Rc::clone(&calls);
    let app = App::new("Test").graphics(Graphics::Null).read_flags(false).frames(5);
    let app = app.save_place(SavePlace::Memory).on_close(move |game, failure| {
        game.save_world("autosave").unwrap();
        heard.borrow_mut().push((game.steps(), failure.map(Error::kind)));
        hook
    });
    let rules =
        move |game: &mut GameManager| if game.steps() == 3 { third_step(game) } else { Ok(()) };
    (app.run(move |_| Ok(rules)).map_err(|error| error.kind()), calls.take())
}

#[test]
fn the_close_hook_runs_once_however_the_game_ends() {
    let quit = |game: &mut GameManager| {
        game.quit();
        Ok(())
    };
    let (fail, refusal) =
        (|_: &mut GameManager| Err(Error::game("no")), || Err(Error::Invalid("no".into())));
    assert_eq!(run(|_| Ok(()), Ok(())), (Ok(()), vec![(5, None)]));
    assert_eq!(run(quit, Ok(())), (Ok(()), vec![(3, None)]));
    assert_eq!(run(quit, refusal()), (Err(ErrorKind::Invalid), vec![(3, None)]));
    assert_eq!(run(fail, refusal()), (Err(ErrorKind::Game), vec![(3, Some(ErrorKind::Game))]));
}

#[test]
fn one_step_hears_of_each_change_of_focus() {
    let focus = |input: &Input| (input.has_focus(), input.focus_lost(), input.focus_gained());
    let mut input = Input::default();
    input.press(Key::A);
    input.set_focus(true);
    assert_eq!(focus(&input), (true, false, false));
    input.set_focus(false);
    assert_eq!((focus(&input), input.released(Key::A)), ((false, true, false), true));
    input.next_step();
    assert_eq!(focus(&input), (false, false, false));
    input.set_focus(true);
    assert_eq!(focus(&input), (true, false, true));
}

#[test]
fn the_focus_and_a_request_to_close_are_stored_with_the_input() {
    let mut game = GameManager::new();
    game.set_save_place(SavePlace::Memory);
    let mut input = Input::default();
    input.set_focus(false);
    input.request_close();
    game.save("input", &input).unwrap();
    assert_eq!(game.load_save("input").unwrap(), Some(input));
}
