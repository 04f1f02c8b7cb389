//! Explaining why no window can be opened.
//!
//! winit's `OsError` has no cause to match on, and its text starts with a path in winit's own
//! source. So the explanation comes from the variables by which winit chooses a display server.

use std::env;

use winit::error::{EventLoopError, OsError};

use crate::base::error::Error;

/// Whether winit uses Wayland or X11 on this system.
const HAS_DISPLAY_SERVER: bool =
    cfg!(all(unix, not(any(target_vendor = "apple", target_os = "android"))));

pub(super) fn event_loop_error(cause: EventLoopError) -> Error {
    match cause {
        EventLoopError::RecreationAttempt => {
            Error::Invalid("cannot open a window: a process can do so only once".into())
        }
        EventLoopError::Os(cause) if HAS_DISPLAY_SERVER => {
            log::info!("winit cannot start: {cause}");
            let is_set = |name: &str| env::var(name).is_ok_and(|value| !value.is_empty());
            Error::NoDisplay(no_display_reason(is_set).into())
        }
        cause => Error::NoDisplay(cause.to_string()),
    }
}

pub(super) fn window_error(cause: OsError) -> Error {
    let text = cause.to_string();
    // It reads "os error at FILE:LINE: CAUSE".
    Error::NoDisplay(text.split_once(": ").map_or(&*text, |(_, cause)| cause).into())
}

/// winit prefers Wayland, and does not fall back to X11 if that fails.
fn no_display_reason(is_set: impl Fn(&str) -> bool) -> &'static str {
    if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        "Could not find wayland compositor; unset WAYLAND_DISPLAY to use X11"
    } else if is_set("DISPLAY") {
        "Failed to open connection to X server"
    } else {
        "neither WAYLAND_DISPLAY nor WAYLAND_SOCKET nor DISPLAY is set."
    }
}

#[cfg(test)]
mod tests {
    use super::no_display_reason;

    #[test]
    fn the_reason_names_the_display_server_that_winit_tried() {
        let reason = |set: &[&str]| no_display_reason(|name| set.contains(&name));
        assert!(reason(&[]).contains("nor DISPLAY is set"));
        assert!(reason(&["DISPLAY"]).contains("X server"));
        for wayland in ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            assert!(reason(&["DISPLAY", wayland]).ends_with("unset WAYLAND_DISPLAY to use X11"));
        }
    }
}
