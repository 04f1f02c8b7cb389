//! A window whose device is lost, which the public API has no way to bring about.

use std::process::Command;
use std::sync::Arc;

use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;

use crate::app::runner::Runner;
use crate::app::screen::Screen;
use crate::prelude::*;
use crate::{Graphics, uvec2};

/// It is set in the copy of this test that has a display of its own.
const HAS_DISPLAY: &str = "QUADRILLE_TEST_DISPLAY";

#[test]
fn a_window_gets_a_new_swap_chain_with_its_new_device() {
    if std::env::var_os(HAS_DISPLAY).is_none() {
        let mut again = Command::new("xvfb-run");
        again.arg("-a").arg(std::env::current_exe().unwrap()).arg("a_window_gets_a_new_swap_chain");
        let output = again
            .env(HAS_DISPLAY, "1")
            .output()
            .expect("xvfb-run is needed; scripts/test installs it");
        let said =
            String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        return assert!(output.status.success() && said.contains("1 passed"), "{said}");
    }
    let event_loop = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    for graphics in [Graphics::Vulkan, Graphics::Gl] {
        #[expect(deprecated, reason = "the test has no use for a running loop")]
        let window = Arc::new(event_loop.create_window(Default::default()).unwrap());
        let size = uvec2(window.inner_size().width, window.inner_size().height);
        let screen = pollster::block_on(Screen::open(graphics, size, Some(window))).unwrap();
        let setup = |game: &mut GameManager| -> Result<Box<dyn Game>> {
            game.spawn(Object::new().sprite(Sprite::solid(Color::RED, Vec2::splat(9999.0))));
            Ok(Box::new(|_: &mut GameManager| Ok(())))
        };
        let mut runner = Runner::new(&mut App::new("Lost").0, screen, Box::new(setup)).unwrap();
        for loses_surface in [true, false] {
            (0..3).for_each(|_| runner.step().unwrap());
            runner.screen.wait_for_display(runner.game.settings()).unwrap();
            let gpu = &runner.screen.renderer.gpu;
            if loses_surface { gpu.mark_lost("as planned") } else { gpu.device.destroy() }
        }
        (0..4).for_each(|_| runner.step().unwrap());
        assert_eq!((runner.screen.device_count, runner.stats().draw_calls), (3, 1));
        assert_eq!(runner.screenshot().unwrap().pixel(9, 9), Some(Color::RED));
    }
}
