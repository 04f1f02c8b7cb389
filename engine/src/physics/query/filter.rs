//! Choosing which colliders a query sees.

use serde::{Deserialize, Serialize};

use crate::base::math::Layers;
use crate::world::{ObjectId, ShapeRole, World};

/// Which colliders a query sees. The default is all but sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Filter {
    layers: Layers,
    except: Option<ObjectId>,
    sensors: bool,
}

impl Filter {
    /// Every collider but the sensors.
    pub const SOLID: Self = Self { layers: Layers::ALL, except: None, sensors: false };

    /// Every collider but the sensors and those of one object, which is usually the one that asks.
    pub const fn except(object: ObjectId) -> Self {
        Self { except: Some(object), ..Self::SOLID }
    }

    /// Sees only colliders that are in one of `layers`.
    pub const fn layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Sees sensors too.
    pub const fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    /// The layers that it sees, the object that it leaves out, and whether it sees sensors.
    pub(crate) fn parts(self) -> (Layers, Option<ObjectId>, bool) {
        (self.layers, self.except, self.sensors)
    }

    #[inline]
    pub(super) fn accepts(&self, world: &World, key: u32) -> bool {
        let def = &world.shapes.shape(key).def;
        def.layers.intersects(self.layers)
            && (self.sensors || def.role != ShapeRole::Sensor)
            && self.except != Some(world.shapes.id(key).object)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::SOLID
    }
}
