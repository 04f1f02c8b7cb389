//! How the world as a whole is shown.

use super::World;
use crate::draw::Camera;
use crate::math::Color;

#[derive(Clone)]
pub(crate) struct Stage {
    camera: Camera,
    /// The camera as the present step found it.
    previous: Camera,
    warned: bool,
    pub(crate) background: Color,
    /// The layers that sort by y. There are seldom more than two.
    pub(crate) y_sorted: Vec<i16>,
}

impl Default for Stage {
    fn default() -> Self {
        let camera = Camera::default();
        Self {
            camera,
            previous: camera,
            warned: false,
            background: Color::BLACK,
            y_sorted: Vec::new(),
        }
    }
}

impl Stage {
    pub(crate) fn camera(&self) -> Camera {
        self.camera
    }

    /// The camera to draw with, `alpha` of the way through the present step.
    pub(crate) fn interpolated_camera(&self, alpha: f32) -> Camera {
        self.previous.towards(self.camera, alpha)
    }

    pub(crate) fn forget_previous(&mut self) {
        self.previous = self.camera;
    }
}

impl World {
    pub(crate) fn set_y_sorted(&mut self, layer: i16, sorted: bool) {
        let layers = &mut self.stage.y_sorted;
        if layers.contains(&layer) != sorted {
            layers.retain(|&other| other != layer);
            layers.extend(sorted.then_some(layer));
            self.watch.frame = None;
        }
    }

    pub(crate) fn set_camera(&mut self, camera: Camera) {
        if camera.is_sane() {
            self.stage.camera = camera;
        } else if !std::mem::replace(&mut self.stage.warned, true) {
            self.warn(format_args!(
                "refused {camera:?}: numbers must be finite, and the zoom from 1e-6 to 1e6"
            ));
        }
    }
}
