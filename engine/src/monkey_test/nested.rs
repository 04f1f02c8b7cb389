//! Calls that are made from within a step, by values that a save can hold.

use serde::{Deserialize, Serialize};

use super::any_call;
use super::arguments::{Arguments, Memory};
use crate::prelude::*;

/// A tree that repeats starts its task again with the same random numbers. If those spawn a body, its copies pile up in one place,
/// and each touches all the others. So past this many contacts, nested callers rest.
const MAX_CONTACTS: usize = 2000;

/// Makes a few calls. It serves as a behaviour, a task, an event and a scene's rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct NestedCaller {
    pub(super) memory: Memory,
    left: u32,
    /// How many events it has read as a behaviour. A far one reads those of several steps at once.
    heard: u32,
}

impl NestedCaller {
    pub(super) fn new(args: &mut Arguments) -> Self {
        Self { memory: args.fork(), left: 3, heard: 0 }
    }

    pub(super) fn call(&mut self, game: &mut GameManager) {
        let has_room = game.physics().contact_count() < MAX_CONTACTS;
        if self.left > 0 && self.memory.rng.chance(0.5) && !self.memory.is_empty() && has_room {
            self.left -= 1;
            let mut args = Arguments::new(self.memory.clone(), game);
            any_call(game, &mut args);
            self.memory = args.fork();
        }
    }
}

/// Now and then makes a call about an object. It is for closures, which cannot keep anything in a save.
pub(super) fn call_rarely(id: ObjectId, game: &mut GameManager) {
    if game.rng().chance(0.05) {
        let mut args = Arguments::new(Memory::new(game.rng().bits(), id), game);
        any_call(game, &mut args);
    }
}

impl Behaviour for NestedCaller {
    fn update(&mut self, _: ObjectId, game: &mut GameManager) {
        self.heard = self.heard.wrapping_add(game.events::<Self>().len() as u32);
        self.call(game);
    }

    fn late_update(&mut self, me: ObjectId, game: &mut GameManager) {
        if self.left > 0 {
            self.memory.note(me);
            self.call(game);
        }
    }
}

impl Task for NestedCaller {
    fn update(&mut self, _: ObjectId, game: &mut GameManager) -> Status {
        self.call(game);
        if self.memory.rng.chance(0.9) { Status::Running } else { (self.left == 0).into() }
    }

    fn cancel(&mut self, me: ObjectId, game: &mut GameManager) {
        call_rarely(me, game);
    }
}
