//! Asking what the keys type, on the systems that tell. winit does not.

use winit::keyboard::KeyCode;
use winit::window::Window;

use crate::host::Devices;
use crate::input::{Key, with_keys};

macro_rules! list_keys {
    ($($key:ident $code:ident,)*) => {
        [$((Key::$key, KeyCode::$code),)*]
    };
}

pub(super) fn learn_layout(window: &Window, devices: &mut Devices) {
    let Some(label_of) = labels(window) else { return };
    for (key, code) in with_keys!(list_keys) {
        label_of(code).into_iter().for_each(|label| devices.learn_key(key, &label));
    }
}

#[cfg(target_os = "linux")]
fn labels(window: &Window) -> Option<impl Fn(KeyCode) -> Option<String>> {
    use winit::platform::scancode::PhysicalKeyExtScancode;
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::protocol::xproto::ConnectionExt;

    /// X11's key codes are the kernel's plus this.
    const FIRST_CODE: u8 = 8;
    let RawWindowHandle::Xlib(_) = window.window_handle().ok()?.as_raw() else { return None };
    let (connection, _) = x11rb::connect(None).ok()?;
    let mapping = connection.get_keyboard_mapping(FIRST_CODE, 128).ok()?.reply().ok()?;
    Some(move |code: KeyCode| {
        let symbol = mapping
            .keysyms
            .get(code.to_scancode()? as usize * usize::from(mapping.keysyms_per_keycode))?;
        // The symbols below 256 are Latin-1.
        Some(char::from(u8::try_from(*symbol).ok()?).into())
    })
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "winit tells what a key types only once it is pressed")]
fn labels(_: &Window) -> Option<impl Fn(KeyCode) -> Option<String>> {
    use winit::platform::scancode::PhysicalKeyExtScancode;

    // SAFETY: This is its signature in `winuser.h`. It takes no pointers, and gives 0 for a code that it does not know.
    #[link(name = "user32")]
    unsafe extern "system" {
        safe fn MapVirtualKeyW(code: u32, translation: u32) -> u32;
    }
    const SCAN_CODE_TO_KEY: u32 = 1;
    const KEY_TO_CHARACTER: u32 = 2;
    Some(|code: KeyCode| {
        let key = MapVirtualKeyW(code.to_scancode()?, SCAN_CODE_TO_KEY);
        // The high bits mark a dead key.
        let character = MapVirtualKeyW(key, KEY_TO_CHARACTER) & 0xffff;
        char::from_u32(character).map(String::from)
    })
}

#[cfg(target_arch = "wasm32")]
fn labels(_: &Window) -> Option<impl Fn(KeyCode) -> Option<String>> {
    Some(|code| crate::platform::page::key_label(&format!("{code:?}")))
}

#[cfg(not(any(target_os = "linux", windows, target_arch = "wasm32")))]
fn labels(_: &Window) -> Option<impl Fn(KeyCode) -> Option<String>> {
    None::<fn(KeyCode) -> Option<String>>
}
