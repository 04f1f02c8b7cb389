//! What an agent does over several steps.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::GameManager;
use crate::base::cloning::AnyClone;
use crate::base::error::Result;
use crate::world::ObjectId;

/// How a node or a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Status {
    /// It goes on.
    Running,
    /// It has ended well.
    Success,
    /// It has ended badly, or could not begin.
    Failure,
}

impl From<bool> for Status {
    fn from(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

/// What the closure of a [`Tree::stateless_task`](crate::Tree::stateless_task) returns: a [`Status`], or a
/// [`Result`] of one.
pub trait IntoStatus {
    /// Converts it.
    ///
    /// # Errors
    ///
    /// If it is an error.
    fn into_status(self) -> Result<Status>;
}

impl IntoStatus for Status {
    fn into_status(self) -> Result<Status> {
        Ok(self)
    }
}

impl IntoStatus for Result<Status> {
    fn into_status(self) -> Result<Status> {
        self
    }
}

/// What an agent does over several steps, such as walking. Each run works on a clone of it. Any
/// `FnMut(ObjectId, &mut GameManager) -> Status` is one. A struct implements [`Self::update`] or [`Self::try_update`].
pub trait Task: Any + AnyClone + Send + Sync + 'static {
    /// Runs in each of the agent's steps, until it returns something other than [`Status::Running`]. By default it
    /// succeeds at once.
    fn update(&mut self, _me: ObjectId, _game: &mut GameManager) -> Status {
        Status::Success
    }

    /// Runs in place of [`Self::update`], for a task that can meet an error.
    ///
    /// # Errors
    ///
    /// An error makes the task fail, and the step returns it.
    fn try_update(&mut self, me: ObjectId, game: &mut GameManager) -> Result<Status> {
        Ok(self.update(me, game))
    }

    /// Runs if the tree turns from it before it has ended, though not if the agent is destroyed.
    fn cancel(&mut self, _me: ObjectId, _game: &mut GameManager) {}
}

dyn_clone::clone_trait_object!(Task);

// The return type is fixed, so that a closure can end in `found.into()`.
impl<F: FnMut(ObjectId, &mut GameManager) -> Status + Clone + Send + Sync + 'static> Task for F {
    fn update(&mut self, me: ObjectId, game: &mut GameManager) -> Status {
        self(me, game)
    }
}

#[derive(Clone)]
pub(super) struct FallibleTask<F>(pub(super) F);

impl<F> Task for FallibleTask<F>
where
    F: FnMut(ObjectId, &mut GameManager) -> Result<Status> + Clone + Send + Sync + 'static,
{
    fn try_update(&mut self, me: ObjectId, game: &mut GameManager) -> Result<Status> {
        self.0(me, game)
    }
}

/// What a save holds of a task that is running.
#[derive(Clone)]
pub(crate) enum TaskData {
    /// Nothing, since every run of it is the same as the one in the tree.
    None,
    /// What this codec writes. Its type belongs to `persist`.
    Saved(Arc<dyn Any + Send + Sync>),
    /// It has data that cannot be written.
    Opaque,
}

impl TaskData {
    pub(super) fn of<T>() -> Self {
        if size_of::<T>() == 0 { Self::None } else { Self::Opaque }
    }
}
