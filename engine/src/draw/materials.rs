//! A material as one sprite, canvas command or post effect uses it.

use serde::{Deserialize, Serialize};

use crate::assets::Material;

/// A material, with the four values that one use of it passes to the shader.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MaterialInstance {
    pub(crate) material: Material,
    pub(crate) values: [f32; 4],
}
