//! Mixing into memory.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};

use crate::api::GameManager;

/// A back end that mixes when it is asked to.
pub(super) struct CaptureBackend(Option<Renderer>);

impl CaptureBackend {
    const SAMPLE_RATE: u32 = 48_000;

    pub(super) fn mix_step(&mut self, samples: &mut Vec<[f32; 2]>) {
        let start = samples.len();
        samples
            .resize(start + (Self::SAMPLE_RATE / GameManager::STEPS_PER_SECOND) as usize, [0.0; 2]);
        if let Some(renderer) = &mut self.0 {
            renderer.on_start_processing();
            renderer.process(samples[start..].as_flattened_mut(), 2);
        }
    }
}

impl Backend for CaptureBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), Self::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
