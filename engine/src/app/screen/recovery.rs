//! Opening the graphics device again after it has been lost, as when a driver is updated or resets.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::{Screen, ScreenTarget};
use crate::base::error::{Error, Result};
use crate::base::pending::Pending;

/// For how long a window's driver may take to come back, and how often it is asked.
const PATIENCE: Duration = Duration::from_secs(15);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// More losses than this, each within [`PATIENCE`] of the last, are taken to be caused by what the game draws.
const MAX_LOSSES_IN_A_ROW: u32 = 3;

#[derive(Default)]
pub(super) struct Recovery {
    attempt: Option<Pending<Result<Screen>>>,
    next_try: Option<Instant>,
    last_loss: Option<Instant>,
    losses_in_a_row: u32,
}

impl Screen {
    pub(in crate::app) fn is_lost(&self) -> bool {
        #[cfg(target_arch = "wasm32")]
        if self.renderer.gpu.is_gl()
            && let Some(canvas) =
                self.window.as_deref().and_then(winit::platform::web::WindowExtWebSys::canvas)
            && crate::platform::page::has_lost_webgl(&canvas)
        {
            self.renderer.gpu.mark_lost("the browser took the WebGL context away");
        }
        self.renderer.gpu.is_lost()
    }

    /// Goes on with replacing a lost device, and returns whether that is done.
    pub(in crate::app) fn reopen(&mut self) -> Result<bool> {
        let (now, recovery) = (Instant::now(), &mut self.recovery);
        let loss = self.renderer.gpu.check().err().map(|loss| loss.to_string()).unwrap_or_default();
        if !matches!(self.target, ScreenTarget::Lost) {
            log::warn!("{loss}; opening it again");
            // A window can have only one swap chain.
            self.target = ScreenTarget::Lost;
            let is_repeat =
                recovery.last_loss.replace(now).is_some_and(|last| now - last < PATIENCE);
            recovery.losses_in_a_row = if is_repeat { recovery.losses_in_a_row + 1 } else { 1 };
        }
        if recovery.losses_in_a_row > MAX_LOSSES_IN_A_ROW {
            return Err(Error::Gpu(format!("{loss}, time after time")));
        }
        if recovery.attempt.is_none() && recovery.next_try.is_none_or(|next| now >= next) {
            let opening =
                Self::open(self.graphics, self.size, self.window.as_ref().map(Arc::clone));
            recovery.attempt = Some(Pending::new(opening));
        }
        let Some(opened) = recovery.attempt.as_mut().and_then(Pending::poll) else {
            return Ok(false);
        };
        (recovery.attempt, recovery.next_try) = (None, None);
        match opened {
            Ok(Self { target, renderer, .. }) => {
                (self.target, self.renderer) = (target, renderer);
                self.device_count += 1;
                Ok(true)
            }
            Err(_)
                if self.window.is_some()
                    && recovery.last_loss.is_some_and(|lost| now - lost < PATIENCE) =>
            {
                recovery.next_try = Some(now + RETRY_INTERVAL);
                Ok(false)
            }
            Err(cause) => {
                Err(Error::Gpu(format!("{loss}, and it cannot be opened again: {cause}")))
            }
        }
    }
}
