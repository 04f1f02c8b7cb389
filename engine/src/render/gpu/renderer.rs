//! Drawing a frame packet: its light maps, and then its views.

use std::time::Duration;

use web_time::Instant;

use super::Gpu;
use super::layouts::BindGroupLayouts;
use super::lights::LightMapRenderer;
use super::pipelines::SpritePipelines;
use super::stream::StagingBuffers;
use super::textures::GpuTextures;
use crate::base::error::{Error, Result};
use crate::base::math::{Color, UVec2, Vec2, direction, vec2};
use crate::render::{FramePacket, Instance, PassTarget, PassView, ViewPass};

/// `QView` in `view.wgsl`.
type ViewUniform = [Vec2; 6];

/// What the renderer has done since these were last taken.
#[derive(Default)]
pub(crate) struct RenderStats {
    pub(crate) upload: Duration,
    pub(crate) draw: Duration,
    pub(crate) wait: Duration,
    pub(crate) upload_bytes: usize,
    pub(crate) draw_calls: usize,
}

pub(crate) struct Renderer {
    layouts: BindGroupLayouts,
    pipelines: SpritePipelines,
    /// Created by the first frame that has lighting.
    lights: Option<LightMapRenderer>,
    /// For each view, its uniform buffer, and the bind group of that with the sampler and the
    /// atlas.
    views: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    /// The views in the order in which they are drawn.
    view_order: Vec<usize>,
    instances: wgpu::Buffer,
    values: wgpu::Buffer,
    /// The frame whose data those two buffers hold.
    uploaded_frame: Option<u64>,
    textures: GpuTextures,
    staging: StagingBuffers,
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) stats: RenderStats,
    pub(crate) gpu: Gpu,
}

impl Renderer {
    /// A renderer for targets of `format`.
    pub(crate) fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let layouts = BindGroupLayouts::new(&gpu);
        let pipelines = SpritePipelines::new(&gpu, &layouts, format);
        gpu.check()?;
        Ok(Self {
            lights: None,
            views: Vec::new(),
            view_order: Vec::new(),
            uploaded_frame: None,
            instances: gpu.create_buffer("instances", 1 << 16, wgpu::BufferUsages::VERTEX),
            values: gpu.create_buffer("values", 16, wgpu::BufferUsages::VERTEX),
            textures: GpuTextures::new(&gpu, layouts.texture.clone(), format),
            staging: StagingBuffers::new(),
            stats: RenderStats::default(),
            layouts,
            pipelines,
            format,
            gpu,
        })
    }

    /// Uploads the packet's new images. Every packet must pass through here in order, even one that
    /// is not drawn.
    pub(crate) fn upload_images(&mut self, packet: &mut FramePacket) {
        if packet.uploads.is_empty() {
            return;
        }
        puffin::profile_scope!("upload images");
        let start = Instant::now();
        if self.textures.grow_atlas(&self.gpu, &packet.uploads) {
            self.views.clear();
        }
        for upload in packet.uploads.drain(..) {
            self.stats.upload_bytes += self.textures.write(&self.gpu, upload);
        }
        self.stats.upload += start.elapsed();
    }

    /// Clears `target` to the packet's background and, if `with_sprites`, draws the rest of it.
    pub(crate) fn draw(
        &mut self,
        packet: &FramePacket,
        target: &wgpu::TextureView,
        with_sprites: bool,
    ) -> Result {
        let start = Instant::now();
        {
            puffin::profile_scope!("wait for the GPU");
            self.staging.wait_for_room(&self.gpu)?;
        }
        let waited = Instant::now();
        let mut encoder = self.gpu.create_encoder();
        if with_sprites {
            puffin::profile_scope!("upload");
            self.upload_instances(packet, &mut encoder)?;
            self.upload_views(packet, &mut encoder);
        }
        let uploaded = Instant::now();
        puffin::profile_scope!("draw");
        if !(with_sprites && packet.passes.iter().any(|pass| pass.target == PassTarget::Frame)) {
            begin_pass(&mut encoder, target, clear_to(packet.background));
        }
        if with_sprites {
            self.stats.draw_calls += self.draw_lights(packet, &mut encoder) + packet.batches.len();
            self.draw_views(packet, &mut encoder, target);
        }
        self.staging.submit(&self.gpu, encoder);
        self.stats.wait += waited - start;
        self.stats.upload += uploaded - waited;
        self.stats.draw += uploaded.elapsed();
        self.gpu.check()
    }

    fn upload_instances(
        &mut self,
        packet: &FramePacket,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result {
        let (count, max_bytes) =
            (packet.instances.len() as u64, self.gpu.device.limits().max_buffer_size);
        let limit = max_bytes / size_of::<Instance>() as u64;
        if count > limit {
            return Err(Error::Gpu(format!(
                "cannot draw {count} sprites in one frame: this device takes {limit}"
            )));
        }
        if self.uploaded_frame.replace(packet.built_in_frame) == Some(packet.built_in_frame) {
            return Ok(());
        }
        // A lit batch reads values even where there are none.
        let has_values = !packet.material_values.is_empty()
            || packet.passes.iter().any(|pass| pass.lighting.is_some());
        for (buffer, bytes, needed) in [
            (
                &mut self.instances,
                bytemuck::cast_slice(&packet.instances),
                count * size_of::<Instance>() as u64,
            ),
            (
                &mut self.values,
                bytemuck::cast_slice(&packet.material_values),
                count * 16 * u64::from(has_values),
            ),
        ] {
            if needed > buffer.size() {
                *buffer = self.gpu.create_buffer(
                    "instances",
                    needed.next_power_of_two().min(max_bytes),
                    wgpu::BufferUsages::VERTEX,
                );
            }
            self.staging.write(&self.gpu, encoder, buffer, bytes);
            self.stats.upload_bytes += bytes.len();
        }
        Ok(())
    }

    fn upload_views(&mut self, packet: &FramePacket, encoder: &mut wgpu::CommandEncoder) {
        let (gpu, layouts) = (&self.gpu, &self.layouts);
        while self.views.len() < packet.passes.len() {
            let uniform = gpu.create_buffer(
                "view",
                size_of::<ViewUniform>() as u64,
                wgpu::BufferUsages::UNIFORM,
            );
            let bound = bind_view(gpu, layouts, &uniform, &self.textures.atlas);
            self.views.push((uniform, bound));
        }
        for (pass, (uniform, _)) in packet.passes.iter().zip(&self.views) {
            self.staging.write(gpu, encoder, uniform, bytemuck::bytes_of(&view_uniform(pass)));
            self.textures.resize_scratch(gpu, pass);
        }
        self.stats.upload_bytes += packet.passes.len() * size_of::<ViewUniform>();
        self.pipelines.update((gpu, layouts), packet, &mut self.staging, encoder);
        if packet.passes.iter().any(|pass| pass.lighting.is_some()) {
            let lights = self.lights.get_or_insert_with(|| LightMapRenderer::new(gpu, layouts));
            self.stats.upload_bytes +=
                lights.upload((gpu, layouts), packet, &mut self.staging, encoder);
        }
    }

    /// Returns how many draw calls it made.
    fn draw_lights(&self, packet: &FramePacket, encoder: &mut wgpu::CommandEncoder) -> usize {
        let lit = packet.passes.iter().enumerate().filter_map(|(view, pass)| {
            Some((view, pass.lighting.as_ref()?, self.lights.as_ref()?))
        });
        lit.map(|(view, lighting, lights)| {
            lights.draw(view, lighting, &self.views[view].1, encoder)
        })
        .sum()
    }

    fn draw_views(
        &mut self,
        packet: &FramePacket,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::TextureView,
    ) {
        let (dest, mut first_clear) =
            (|view: &usize| packet.passes[*view].target, Some(packet.background));
        self.view_order.clear();
        self.view_order.extend(0..packet.passes.len());
        self.view_order.sort_unstable_by_key(|view| {
            (
                if let destination @ PassTarget::Target(_) = dest(view) {
                    destination
                } else {
                    PassTarget::Frame
                },
                *view,
            )
        });
        for views in self.view_order.chunk_by(|a, b| dest(a) == dest(b)) {
            let (target, color) = match dest(&views[0]) {
                destination @ PassTarget::Target(_) => {
                    (self.textures.target(destination), Color::CLEAR)
                }
                destination => (
                    self.textures.target(destination).or(Some(frame)),
                    first_clear.take().unwrap_or(packet.margin),
                ),
            };
            let Some(target) = target else { continue };
            let pixels = UVec2::new(target.texture().width(), target.texture().height());
            let mut pass = begin_pass(encoder, target, clear_to(color));
            pass.set_vertex_buffer(0, self.instances.slice(..));
            views.iter().for_each(|&view| self.draw_view(packet, view, pixels, &mut pass));
        }
    }

    fn draw_view(
        &self,
        packet: &FramePacket,
        view: usize,
        pixels: UVec2,
        pass: &mut wgpu::RenderPass<'_>,
    ) {
        let ViewPass {
            view: PassView { area, .. },
            target: dest,
            target_size: target,
            lighting,
            ..
        } = &packet.passes[view];
        let [min, max] = [area.min, area.max]
            .map(|corner| (corner / target * pixels.as_vec2()).round().as_uvec2().min(pixels));
        pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
        pass.set_bind_group(0, &self.views[view].1, &[]);
        let map =
            self.lights.as_ref().filter(|_| lighting.is_some()).and_then(|lights| lights.map(view));
        let first_clear = packet.batches.partition_point(|batch| batch.view < view);
        for batch in packet.batches[first_clear..].iter().take_while(|batch| batch.view == view) {
            match (map.is_some() || batch.material > 0)
                .then(|| self.pipelines.for_material(batch.material))
                .flatten()
            {
                Some((pipeline, params)) => {
                    pass.set_pipeline(pipeline);
                    pass.set_vertex_buffer(1, self.values.slice(..));
                    pass.set_bind_group(2, params, &[]);
                    pass.set_bind_group(
                        3,
                        map.unwrap_or(self.textures.standalone_group(None)),
                        &[],
                    );
                }
                None => pass.set_pipeline(&self.pipelines.plain),
            }
            // A render target cannot be sampled while it is drawn to, so it appears transparent in
            // its own image.
            pass.set_bind_group(
                1,
                self.textures.standalone_group(
                    batch
                        .standalone_texture
                        .filter(|&alone| Some(alone) != dest.standalone_texture()),
                ),
                &[],
            );
            pass.draw(0..4, batch.instances.clone());
        }
    }
}

/// A pass that draws to `target` alone.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}

fn clear_to(color: Color) -> wgpu::LoadOp<wgpu::Color> {
    let [r, g, b, a] = bytemuck::cast::<_, [u8; 4]>(color.premultiplied())
        .map(|channel| f64::from(channel) / 255.0);
    wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
}

fn view_uniform(&ViewPass { view, target_size: target, time, .. }: &ViewPass) -> ViewUniform {
    // Clip space is two units across, and its y points up.
    let to_clip = vec2(2.0, -2.0) / target;
    let (x_axis, middle) = (
        direction(-view.camera.rotation) * view.scale,
        (view.area.center() - target / 2.0) * to_clip,
    );
    [
        // Rounded to the same grid as tile corners, so that the shader's arithmetic with them is
        // exact.
        (view.camera.center / view.snap_unit()).round() * view.snap_unit(),
        x_axis * to_clip,
        x_axis.perp() * to_clip,
        middle,
        view.area.size() / target,
        vec2(view.scale, time),
    ]
}

fn bind_view(
    gpu: &Gpu,
    layouts: &BindGroupLayouts,
    view: &wgpu::Buffer,
    atlas: &wgpu::Texture,
) -> wgpu::BindGroup {
    let linear = wgpu::FilterMode::Linear;
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: linear,
        min_filter: linear,
        ..Default::default()
    });
    let atlas = atlas.create_view(&Default::default());
    gpu.create_bind_group(
        &layouts.view,
        [
            view.as_entire_binding(),
            wgpu::BindingResource::Sampler(&sampler),
            wgpu::BindingResource::TextureView(&atlas),
        ],
    )
}
