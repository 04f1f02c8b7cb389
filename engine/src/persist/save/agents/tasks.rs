//! Writing and reading the data of the tasks that trees are running.

use std::any::Any;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ai::{Task, TaskData, Tree};
use crate::base::error::FileError;
use crate::base::hash::StableHasher;
use crate::persist::file::{Blob, encode_checked};
use crate::persist::hash::hash_value;
use crate::persist::migration::Migrator;

type ReadTask = fn(&[u8], Migrator<'_>) -> Result<Box<dyn Task>, FileError>;

/// It is kept in the task's node, so it meets only tasks of its own type.
pub(super) struct TaskCodec {
    pub(super) write: fn(&dyn Task) -> Result<Blob, FileError>,
    pub(super) read: ReadTask,
    pub(super) hash: fn(&dyn Task, &mut StableHasher),
}

impl TaskCodec {
    pub(super) fn of(codec: &dyn Any) -> &Self {
        codec.downcast_ref().expect("only `Tree::saved_task` gives a node a codec")
    }
}

fn downcast<T: Task>(task: &dyn Task) -> &T {
    (task as &dyn Any).downcast_ref().expect("a running task is a clone of its node's")
}

/// Saving.
impl Tree {
    /// As [`Self::task`], for a task whose own data a saved world holds while it runs. Its type needs no name. If a
    /// later version of the game cannot read that data, and has no [migration](crate::SaveFormat::migration) for
    /// it, the agent starts its tree afresh.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Spin { left: f32 }
    ///
    /// impl Task for Spin {
    ///     fn update(&mut self, me: ObjectId, game: &mut GameManager) -> Status {
    ///         game.rotate(me, game.dt());
    ///         self.left -= game.dt();
    ///         if self.left > 0.0 { Status::Running } else { Status::Success }
    ///     }
    /// }
    ///
    /// let dizzy = Tree::saved_task(Spin { left: 2.0 }).repeat();
    /// let format = SaveFormat::new("Deep Mine").tree("dizzy", &dizzy);
    /// ```
    pub fn saved_task<T: Task + Serialize + DeserializeOwned>(task: T) -> Self {
        let codec = TaskCodec {
            write: |task| encode_checked::<T>(downcast::<T>(task)),
            read: |bytes, migrator| Ok(Box::new(migrator.read::<T>(bytes)?)),
            hash: |task, hasher| hash_value(downcast::<T>(task), hasher),
        };
        Self::task_with::<T>(Box::new(task), TaskData::Saved(Arc::new(codec)))
    }
}
