//! egui, wired to the window and the GPU.

use std::sync::Arc;

use winit::event::WindowEvent;
use winit::window::Window;

use crate::base::math::UVec2;
use crate::render::gpu::{Gpu, begin_pass};

pub(super) struct EguiBackend {
    window: Arc<Window>,
    state: egui_winit::State,
    /// Created by the first draw, which knows the target's format.
    renderer: Option<egui_wgpu::Renderer>,
    meshes: Vec<egui::ClippedPrimitive>,
    /// Accumulates until the next draw, since not every frame is drawn.
    textures: egui::TexturesDelta,
    /// In egui's points.
    cursor: egui::Pos2,
}

impl EguiBackend {
    pub(super) fn new(window: Arc<Window>, gpu: &Gpu) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.visuals.window_fill = egui::Color32::from_rgba_unmultiplied(22, 26, 38, 240);
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(200);
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.interaction.selectable_labels = false;
        });
        let (scale, max_side) = (window.scale_factor() as f32, gpu.max_side() as usize);
        let state = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(max_side),
        );
        Self {
            window,
            state,
            renderer: None,
            meshes: Vec::new(),
            textures: Default::default(),
            cursor: egui::Pos2::ZERO,
        }
    }

    /// Passes an event on to egui. Returns whether it was meant for a tool window.
    pub(super) fn handle_event(&mut self, event: &WindowEvent) -> bool {
        let context = self.state.egui_ctx();
        let taken = match event {
            // egui would take Tab for itself, and with it the keyboard from the game.
            WindowEvent::KeyboardInput { .. } if !context.wants_keyboard_input() => return false,
            WindowEvent::KeyboardInput { .. } => true,
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor =
                    egui::pos2(position.x as f32, position.y as f32) / context.pixels_per_point();
                false
            }
            // egui's own answer is a frame old, which is wrong for a touchpad's jump and tap.
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } => context
                .layer_id_at(self.cursor)
                .is_some_and(|layer| layer.order != egui::Order::Background),
            _ => false,
        };
        _ = self.state.on_window_event(&self.window, event);
        taken
    }

    pub(super) fn run_ui(&mut self, windows: impl FnMut(&egui::Context)) {
        let context = self.state.egui_ctx().clone();
        let output = context.run(self.state.take_egui_input(&self.window), windows);
        self.state.handle_platform_output(&self.window, output.platform_output);
        self.textures.append(output.textures_delta);
        self.meshes = context.tessellate(output.shapes, output.pixels_per_point);
    }

    pub(super) fn draw(
        &mut self,
        gpu: &Gpu,
        target: &wgpu::TextureView,
        format: wgpu::TextureFormat,
        size: UVec2,
    ) {
        let Gpu { device, queue, .. } = gpu;
        let renderer = self
            .renderer
            .get_or_insert_with(|| egui_wgpu::Renderer::new(device, format, Default::default()));
        for (id, image) in self.textures.set.drain(..) {
            renderer.update_texture(device, queue, id, &image);
        }
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.min(UVec2::splat(gpu.max_side())).into(),
            pixels_per_point: self.state.egui_ctx().pixels_per_point(),
        };
        let mut encoder = gpu.create_encoder();
        let first = renderer.update_buffers(device, queue, &mut encoder, &self.meshes, &screen);
        renderer.render(
            &mut begin_pass(&mut encoder, target, wgpu::LoadOp::Load).forget_lifetime(),
            &self.meshes,
            &screen,
        );
        queue.submit(first.into_iter().chain([encoder.finish()]));
        self.textures.free.drain(..).for_each(|id| renderer.free_texture(&id));
    }
}
