//! How the world as a whole is shown.

use super::World;
use crate::draw::Camera;
use crate::math::{Color, grown};

#[derive(Clone)]
pub(crate) struct Stage {
    camera: Camera,
    /// The camera as the present step found it.
    previous: Camera,
    warned: bool,
    pub(crate) background: Color,
    /// A bit for each layer that sorts by y. It ends after the last word in use.
    y_sorted: Vec<u64>,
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

    #[inline]
    pub(crate) fn is_y_sorted(&self, layer: i16) -> bool {
        let (word, bit) = word_and_bit(layer);
        self.y_sorted.get(word).is_some_and(|word| word & bit != 0)
    }

    pub(crate) fn forget_previous(&mut self) {
        self.previous = self.camera;
    }
}

impl World {
    pub(crate) fn set_y_sorted(&mut self, layer: i16, sorted: bool) {
        if self.stage.is_y_sorted(layer) != sorted {
            let (word, bit) = word_and_bit(layer);
            *grown(&mut self.stage.y_sorted, word, 0) ^= bit;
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

#[inline]
fn word_and_bit(layer: i16) -> (usize, u64) {
    let index = usize::from(layer.cast_unsigned());
    (index / 64, 1 << (index % 64))
}
