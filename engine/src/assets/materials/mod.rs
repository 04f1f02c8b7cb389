//! Material handles, and the table behind them.

#[cfg(feature = "app")]
mod wgsl;

use std::sync::Arc;

use crate::base::error::{FileError, Result};
use crate::platform::files::decode_text;

/// The draw hash has nine bits for an instance's material.
const MAX_MATERIALS: usize = 512;
const MAX_SHADER_BYTES: usize = 1 << 20;

/// A handle to a game's own fragment shader, for objects, the canvas or a whole picture.
/// See [`GameManager::load_material`](crate::GameManager::load_material).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material(pub(crate) u32);

super::storable_handle!(Material);

/// The built-in materials, in the order of `quadrille_shaders::MATERIALS`.
impl Material {
    #[cfg(feature = "app")]
    pub(crate) const PLAIN: Self = Self(0);
    #[cfg(feature = "app")]
    pub(crate) const BRIGHT: Self = Self(1);
    #[cfg(feature = "app")]
    pub(crate) const BLUR: Self = Self(2);
    #[cfg(feature = "app")]
    pub(crate) const VIGNETTE: Self = Self(3);
    #[cfg(feature = "app")]
    pub(crate) const GRADE: Self = Self(4);
    /// The index of the first material that a game loads.
    pub(crate) const FIRST_CUSTOM: usize = 5;

    /// The index that instances carry. A stale handle gives the plain material, and another game's may
    /// give any.
    #[cfg(feature = "app")]
    pub(crate) fn gpu_index(self) -> u16 {
        if (self.0 as usize) < MAX_MATERIALS { self.0 as u16 } else { 0 }
    }
}

/// A material's WGSL. With the `app` feature, it has passed validation.
pub(crate) struct MaterialSource(Arc<str>);

impl MaterialSource {
    pub(super) fn new(bytes: &[u8]) -> Result<Self, FileError> {
        if bytes.len() > MAX_SHADER_BYTES {
            return Err(FileError::too_large("the limit for a shader is 1 MiB"));
        }
        let text = decode_text(bytes);
        #[cfg(feature = "app")]
        wgsl::validate_material(&text)?;
        Ok(Self(text.into()))
    }
}

#[derive(Clone)]
pub(crate) struct MaterialData {
    /// The text of a [`MaterialSource`].
    pub(crate) source: Arc<str>,
    /// They are zero among the assets. A frame's copy has those that the simulation gives it.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only drawing reads it"))]
    pub(crate) params: [f32; 16],
}

/// The materials that a game has loaded.
#[derive(Clone, Default)]
pub(crate) struct Materials {
    /// Indexed by handle, less [`Material::FIRST_CUSTOM`].
    pub(crate) entries: Vec<MaterialData>,
}

impl Materials {
    pub(super) fn add(&mut self, source: MaterialSource) -> Result<Material, FileError> {
        let count = self.entries.len();
        if Material::FIRST_CUSTOM + count == MAX_MATERIALS {
            return Err(FileError::too_large(format!("the limit is {count} materials")));
        }
        self.entries.push(MaterialData { source: source.0, params: [0.0; 16] });
        Ok(Material((Material::FIRST_CUSTOM + count) as u32))
    }

    pub(super) fn set_source(&mut self, material: Material, source: MaterialSource) {
        if let Some(data) = self.get_mut(material) {
            data.source = source.0;
        }
    }

    /// Every material that the game has loaded.
    pub(crate) fn handles(&self) -> impl Iterator<Item = Material> {
        (Material::FIRST_CUSTOM as u32..).map(Material).take(self.entries.len())
    }

    fn get_mut(&mut self, material: Material) -> Option<&mut MaterialData> {
        self.entries.get_mut((material.0 as usize).checked_sub(Material::FIRST_CUSTOM)?)
    }
}
