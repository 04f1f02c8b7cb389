//! Material handles, and the table behind them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::{Error, InvalidValue, Result};
use crate::base::math::is_in_range;
use crate::platform::AssetSource;

/// An instance has nine bits for its material's number.
const MAX_MATERIALS: usize = 512;
const MAX_SHADER_BYTES: usize = 1 << 20;

/// A handle to a game's own fragment shader, for objects, the canvas or a whole picture.
/// See [`GameManager::load_material`](crate::GameManager::load_material).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material(pub(crate) u32);

super::storable_handle!(Material);

/// The engine's own, in the order of `quadrille_shaders::MATERIALS`.
impl Material {
    pub(crate) const PLAIN: Self = Self(0);
    pub(crate) const BRIGHT: Self = Self(1);
    pub(crate) const BLUR: Self = Self(2);
    pub(crate) const VIGNETTE: Self = Self(3);
    pub(crate) const GRADE: Self = Self(4);
    /// The number of a game's first.
    pub(crate) const FIRST_CUSTOM: usize = 5;

    /// Another game's counts as none, or as one of this game's.
    pub(crate) fn gpu_index(self) -> u16 {
        if (self.0 as usize) < MAX_MATERIALS { self.0 as u16 } else { 0 }
    }
}

#[derive(Clone)]
pub(crate) struct MaterialData {
    /// It has been checked.
    pub(crate) source: Arc<str>,
    pub(crate) params: [f32; 16],
}

/// A game's own.
#[derive(Default)]
pub(crate) struct Materials {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) programs: Vec<MaterialData>,
}

impl Materials {
    pub(crate) fn load(&mut self, source: &AssetSource, path: &Path) -> Result<Material> {
        let place = match self.paths.iter().position(|known| known == path) {
            Some(known) => known,
            None if Material::FIRST_CUSTOM + self.paths.len() == MAX_MATERIALS => {
                return Err(Error::load(
                    path,
                    format!("the limit is {} materials", self.paths.len()),
                ));
            }
            None => {
                self.programs.push(MaterialData { source: read(source, path)?, params: [0.0; 16] });
                self.paths.push(path.to_owned());
                self.paths.len() - 1
            }
        };
        Ok(Material((Material::FIRST_CUSTOM + place) as u32))
    }

    /// If it fails, the last good version stays.
    pub(crate) fn reload(&mut self, source: &AssetSource, path: &Path) -> Result {
        if let Some(place) = self.paths.iter().position(|known| known == path) {
            self.programs[place].source = read(source, path)?;
        }
        Ok(())
    }

    pub(crate) fn set_params(
        &mut self,
        material: Material,
        params: &[f32],
    ) -> Result<(), InvalidValue> {
        if params.len() > 16 || !params.iter().copied().all(is_in_range) {
            return Err(InvalidValue("it takes up to 16 finite numbers"));
        }
        if let Some(place) = self.index_of(material) {
            self.programs[place].params =
                std::array::from_fn(|n| params.get(n).copied().unwrap_or(0.0));
        }
        Ok(())
    }

    /// Its index in the two lists.
    pub(crate) fn index_of(&self, material: Material) -> Option<usize> {
        (material.0 as usize)
            .checked_sub(Material::FIRST_CUSTOM)
            .filter(|&place| place < self.paths.len())
    }
}

fn read(source: &AssetSource, path: &Path) -> Result<Arc<str>> {
    let bytes = source.read(path)?;
    if bytes.len() > MAX_SHADER_BYTES {
        return Err(Error::load(path, "the limit for a shader is 1 MiB"));
    }
    let text = crate::platform::files::decode_text(&bytes);
    #[cfg(feature = "app")]
    super::wgsl::validate_material(&text).map_err(|cause| Error::load(path, cause))?;
    Ok(text.into())
}
