//! Making noises.

use crate::ai::make_noise;
use crate::api::GameManager;
use crate::base::math::Vec2;
use crate::world::ObjectId;

/// Hearing.
impl GameManager {
    /// Makes a noise that carries `radius` pixels. Each object in reach that has [`Hearing`](crate::Hearing) and is not dormant
    /// gets [`Heard`](crate::Heard), but for the source itself.
    pub fn make_noise(&mut self, position: Vec2, radius: f32, source: impl Into<Option<ObjectId>>) {
        make_noise(self, position, radius, source.into());
    }
}
