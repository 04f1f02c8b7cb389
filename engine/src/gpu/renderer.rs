//! The sprite pass: upload, bind, draw.

use std::time::Duration;

use web_time::Instant;

use super::Gpu;
use super::stream::Stream;
use super::textures::GpuTextures;
use crate::draw::{FramePacket, Instance, View};
use crate::error::{Error, Result};
use crate::math::{UVec2, Vec2, direction, vec2};

const INSTANCE_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Uint16x4, 4 => Unorm8x4, 5 => Uint16x2
    ],
};

/// `View` in `sprite.wgsl`.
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
    pipeline: wgpu::RenderPipeline,
    /// For each view, its uniform, and that bound beside the sampler and the atlas.
    views: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    instances: wgpu::Buffer,
    /// The frame in which those were made.
    uploaded: Option<u64>,
    textures: GpuTextures,
    stream: Stream,
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) stats: RenderStats,
    pub(crate) gpu: Gpu,
}

impl Renderer {
    /// A renderer for targets of `format`.
    pub(crate) fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let pipeline = pipeline(&gpu, format);
        gpu.check()?;
        let textures = GpuTextures::new(&gpu, pipeline.get_bind_group_layout(1));
        Ok(Self {
            views: Vec::new(),
            uploaded: None,
            instances: gpu.buffer("instances", 1 << 16, wgpu::BufferUsages::VERTEX),
            stream: Stream::new(),
            stats: RenderStats::default(),
            pipeline,
            textures,
            format,
            gpu,
        })
    }

    /// Sends the packet's new images. Every packet must come here, drawn or not, in order.
    pub(crate) fn upload_images(&mut self, packet: &mut FramePacket) {
        if packet.uploads.is_empty() {
            return;
        }
        puffin::profile_scope!("upload images");
        let start = Instant::now();
        if self.textures.grow_for(&self.gpu, &packet.uploads) {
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
            self.stream.wait_for_room(&self.gpu)?;
        }
        let waited = Instant::now();
        let mut encoder = self.gpu.encoder();
        if with_sprites {
            self.upload(packet, &mut encoder)?;
        }
        let uploaded = Instant::now();
        puffin::profile_scope!("draw");
        self.record(packet, &mut encoder, target, with_sprites);
        self.stream.submit(&self.gpu, encoder);
        self.stats.wait += waited - start;
        self.stats.upload += uploaded - waited;
        self.stats.draw += uploaded.elapsed();
        self.gpu.check()
    }

    fn upload(&mut self, packet: &FramePacket, encoder: &mut wgpu::CommandEncoder) -> Result {
        puffin::profile_scope!("upload");
        let is_new = self.uploaded != Some(packet.made_in);
        let instances: &[u8] = if is_new { bytemuck::cast_slice(&packet.instances) } else { &[] };
        let needed = instances.len() as u64;
        if needed > self.instances.size() {
            let most = self.gpu.device.limits().max_buffer_size;
            if needed > most {
                let (count, limit) = (packet.instances.len(), most / INSTANCE_LAYOUT.array_stride);
                return Err(Error::Gpu(format!(
                    "cannot draw {count} sprites in one frame: this device takes {limit}"
                )));
            }
            self.instances = self.gpu.buffer(
                "instances",
                needed.next_power_of_two().min(most),
                wgpu::BufferUsages::VERTEX,
            );
        }
        self.stream.write(&self.gpu, encoder, &self.instances, instances);
        self.uploaded = Some(packet.made_in);
        while self.views.len() < packet.views.len() {
            let uniform = self.gpu.buffer(
                "view",
                size_of::<ViewUniform>() as u64,
                wgpu::BufferUsages::UNIFORM,
            );
            let bound = bind_shared(&self.gpu, &self.pipeline, &uniform, &self.textures.atlas);
            self.views.push((uniform, bound));
        }
        for (view, (uniform, _)) in packet.views.iter().zip(&self.views) {
            self.stream.write(
                &self.gpu,
                encoder,
                uniform,
                bytemuck::bytes_of(&view_uniform(view, packet.target)),
            );
        }
        self.stats.upload_bytes += instances.len() + packet.views.len() * size_of::<ViewUniform>();
        Ok(())
    }

    fn record(
        &mut self,
        packet: &FramePacket,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        with_sprites: bool,
    ) {
        let [r, g, b, a] = bytemuck::cast::<_, [u8; 4]>(packet.background.premultiplied())
            .map(|c| f64::from(c) / 255.0);
        let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        if !with_sprites {
            return;
        }
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        let pixels = UVec2::new(target.texture().width(), target.texture().height());
        for batch in &packet.batches {
            let area = packet.views[batch.view].area;
            let [min, max] = [area.min, area.max].map(|corner| {
                (corner / packet.target * pixels.as_vec2()).round().as_uvec2().min(pixels)
            });
            pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
            pass.set_bind_group(0, &self.views[batch.view].1, &[]);
            pass.set_bind_group(1, self.textures.alone(batch.alone), &[]);
            pass.draw(0..4, batch.instances.clone());
        }
        self.stats.draw_calls += packet.batches.len();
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

fn view_uniform(view: &View, target: Vec2) -> ViewUniform {
    // Clip space is two units across, and its y points up.
    let to_clip = vec2(2.0, -2.0) / target;
    let (x_axis, middle) = (
        direction(-view.camera.rotation) * view.scale,
        (view.area.center() - target / 2.0) * to_clip,
    );
    [
        // On the grain that tiles' corners are on, so that the shader's sums with them are exact.
        (view.camera.center / view.grain()).round() * view.grain(),
        x_axis * to_clip,
        x_axis.perp() * to_clip,
        middle,
        Vec2::splat(view.scale),
        Vec2::ZERO,
    ]
}

fn pipeline(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(quadrille_shaders::SPRITE.into());
    let module = &gpu
        .device
        .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("sprite.wgsl"), source });
    let target = wgpu::ColorTargetState {
        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ..format.into()
    };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sprites"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[INSTANCE_LAYOUT],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview: None,
        cache: None,
    })
}

fn bind_shared(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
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
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("view and atlas"),
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[
            wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
            wgpu::BindGroupEntry {
                binding: 2,
                resource: wgpu::BindingResource::TextureView(&atlas),
            },
        ],
    })
}
