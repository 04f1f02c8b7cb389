//! Fading out and in around a change of scene.

use serde::{Deserialize, Serialize};

use crate::api::GameManager;
use crate::base::error::InvalidValue;
use crate::base::math::Color;
use crate::input::{Input, SkippedInput};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ScreenFade {
    color: Color,
    /// How much of the screen it hides: as the step began, and now.
    opacity: [f32; 2],
    /// What each step adds to that. It is negative while the screen clears.
    rate: f32,
    /// It is set from the start until the game goes on.
    skipped: Option<SkippedInput>,
}

impl ScreenFade {
    /// `input` is the last that the game has seen.
    pub(crate) fn start(
        &mut self,
        color: Color,
        seconds: f32,
        input: &Input,
    ) -> Result<(), InvalidValue> {
        if !(0.0..=60.0).contains(&seconds) {
            return Err(InvalidValue("it must take from 0 to 60 seconds"));
        }
        let steps = (seconds * GameManager::STEPS_PER_SECOND as f32).round().max(1.0);
        (self.color, self.rate) = (color, steps.recip());
        self.skipped.get_or_insert_with(|| SkippedInput::begin(input));
        Ok(())
    }

    pub(crate) fn is_active(&self) -> bool {
        self.opacity[1] > 0.0 || self.rate > 0.0
    }

    pub(crate) fn is_clearing(&self) -> bool {
        self.is_active() && self.rate < 0.0
    }

    /// How far it has got, and how fast it goes.
    pub(crate) fn progress(&self) -> ([f32; 2], f32) {
        (self.opacity, self.rate)
    }

    /// Whether it is one that ends.
    pub(crate) fn is_valid(&self) -> bool {
        self.opacity.iter().all(|opacity| (0.0..=1.0).contains(opacity))
            && (!self.is_active() || (1e-4..=1.0).contains(&self.rate.abs()))
    }

    /// What lies over the screen, `alpha` of the way through the last step.
    #[cfg(feature = "app")]
    pub(crate) fn color_at(&self, alpha: f32) -> Color {
        let Self { color, opacity: [before, now], .. } = *self;
        color.with_alpha(f32::from(color.a) / 255.0 * (before + (now - before) * alpha))
    }

    /// Advances by one step. Returns whether the game must stand still in it. When the game goes on,
    /// `input` gains the presses and releases that it has missed.
    pub(crate) fn step(&mut self, input: &mut Input) -> bool {
        if self.opacity[1] == 1.0 {
            self.rate = -self.rate.abs();
        }
        // Slightly more, so that the steps come out whole.
        self.opacity = [self.opacity[1], (self.opacity[1] + self.rate * 1.0001).clamp(0.0, 1.0)];
        let stands_still = self.rate > 0.0;
        if stands_still {
            self.skipped.iter_mut().for_each(|skipped| skipped.skip(input));
        } else if let Some(skipped) = self.skipped.take() {
            skipped.catch_up(input);
        }
        stands_still
    }
}
