//! Fading out and in around a change of scene.

use crate::api::GameManager;
use crate::base::error::InvalidValue;
use crate::base::math::Color;

#[derive(Clone, Default)]
pub(crate) struct ScreenFade {
    color: Color,
    /// How much of the screen it hides: as the step began, and now.
    opacity: [f32; 2],
    /// What each step adds to that. It is negative while the screen clears.
    rate: f32,
}

impl ScreenFade {
    fn start(&mut self, color: Color, seconds: f32) -> Result<(), InvalidValue> {
        if !(0.0..=60.0).contains(&seconds) {
            return Err(InvalidValue("it must take from 0 to 60 seconds"));
        }
        let steps = (seconds * GameManager::STEPS_PER_SECOND as f32).round().max(1.0);
        (self.color, self.rate) = (color, steps.recip());
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.opacity[1] > 0.0 || self.rate > 0.0
    }

    /// What lies over the screen, `alpha` of the way through the last step.
    fn color_at(&self, alpha: f32) -> Color {
        let Self { color, opacity: [before, now], .. } = *self;
        color.with_alpha(f32::from(color.a) / 255.0 * (before + (now - before) * alpha))
    }

    /// Returns whether the game is to wait out this step.
    pub(crate) fn step(&mut self) -> bool {
        if self.opacity[1] == 1.0 {
            self.rate = -self.rate.abs();
        }
        // A hair more, so that the steps come out whole.
        self.opacity = [self.opacity[1], (self.opacity[1] + self.rate * 1.0001).clamp(0.0, 1.0)];
        self.rate > 0.0
    }
}

/// Fades.
impl GameManager {
    /// Fades the whole screen to `color` over `seconds`, up to 60, and then back in as long. Until it is
    /// covered the game stands still but for its sound, and so changes of scene wait.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # let mut game = GameManager::new();
    /// # let next_level = |_: &mut GameManager| Ok(|_: &mut GameManager| Ok(()));
    /// game.fade_through(Color::BLACK, 0.3);
    /// game.replace_scene(next_level);
    /// ```
    pub fn fade_through(&mut self, color: Color, seconds: f32) {
        if let Err(fault) = self.stack.fade.start(color, seconds) {
            self.world.warn_once(format_args!("refused a fade: {fault}"));
        }
    }

    /// Whether a fade hides any of the screen, or is about to.
    pub fn is_fading(&self) -> bool {
        self.stack.fade.is_active()
    }

    pub(crate) fn fade_at(&self, alpha: f32) -> Color {
        self.stack.fade.color_at(alpha)
    }
}
