//! Adding and removing streams of chunks.

use crate::api::GameManager;
use crate::base::error::Result;
use crate::base::math::IVec2;
use crate::sim::{Stream, StreamId, Streams};
use crate::world::ObjectId;

/// Streams.
impl GameManager {
    /// Starts a stream. The nearest chunks around the activators that there are exist when it returns.
    ///
    /// # Errors
    ///
    /// If its chunks are under a pixel across, its reach is not finite, or its cap is above 4,096.
    pub fn add_stream(&mut self, stream: Stream) -> Result<StreamId> {
        Streams::add(self, stream)
    }

    /// Ends a stream, and drops its chunks and all that has walked out of them.
    pub fn remove_stream(&mut self, id: StreamId) {
        Streams::remove(self, id);
    }

    /// The object of one of a stream's chunks, if that exists.
    pub fn chunk(&self, stream: StreamId, cell: IVec2) -> Option<ObjectId> {
        self.sim.scene.streams.chunk(stream, cell).filter(|&id| self.is_alive(id))
    }

    /// How many chunks a stream has.
    pub fn chunk_count(&self, stream: StreamId) -> usize {
        self.sim.scene.streams.chunk_count(stream)
    }
}
