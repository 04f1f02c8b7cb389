//! Post effects and colour grading, as a game describes them.

use serde::{Deserialize, Serialize};

use super::MaterialInstance;
use crate::assets::Material;
use crate::base::macros::setters;
use crate::base::math::{Color, is_in_range};

/// Changes to a picture's colours, made in the order of the fields. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// Multiplies each channel.
    pub tint: Color,
    /// Multiplies all of them.
    pub brightness: f32,
    /// Multiplies the distance from middle grey.
    pub contrast: f32,
    /// Multiplies the distance from the grey that is as bright.
    pub saturation: f32,
}

impl Default for Grade {
    fn default() -> Self {
        Self { tint: Color::WHITE, brightness: 1.0, contrast: 1.0, saturation: 1.0 }
    }
}

impl Grade {
    setters! {
        tint: Color,
        brightness: f32,
        contrast: f32,
        saturation: f32,
    }
}

/// One effect in a chain of post effects. See
/// [`GameManager::set_effects`](crate::GameManager::set_effects).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Effect(pub(crate) EffectKind);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EffectKind {
    Bloom { threshold: f32, strength: f32, radius: f32 },
    Vignette { color: Color, start: f32 },
    Grade(Grade),
    Custom(MaterialInstance),
}

impl Effect {
    /// Adds a glow, `strength` times as bright as its source and `radius` pixels of the screen wide, around what
    /// is brighter than `threshold`, from 0 to 1.
    pub fn bloom(threshold: f32, strength: f32, radius: f32) -> Self {
        Self(EffectKind::Bloom { threshold, strength, radius })
    }

    /// Fades the corners to `color`. The fade begins at the fraction `start` of the way from the
    /// middle to a corner.
    pub fn vignette(color: Color, start: f32) -> Self {
        Self(EffectKind::Vignette { color, start })
    }

    /// Changes the colours.
    pub fn grade(grade: Grade) -> Self {
        Self(EffectKind::Grade(grade))
    }

    /// Draws the picture through a material, as if it were one sprite that had these values.
    pub fn custom(material: Material, values: [f32; 4]) -> Self {
        Self(EffectKind::Custom(MaterialInstance { material, values }))
    }

    pub(crate) fn is_valid(&self) -> bool {
        let numbers = match self.0 {
            EffectKind::Bloom { threshold, strength, radius } => [threshold, strength, radius, 0.0],
            EffectKind::Vignette { start, .. } => [start; 4],
            EffectKind::Grade(Grade { brightness, contrast, saturation, .. }) => {
                [brightness, contrast, saturation, 0.0]
            }
            EffectKind::Custom(material) => material.values,
        };
        numbers.into_iter().all(is_in_range)
    }
}
