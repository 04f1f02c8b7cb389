//! Drawing each lit view's light map.

use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use super::bind_groups::{BindGroupLayouts, BoundTexture};
use super::quad_pipeline::PipelineDesc;
use super::renderer::begin_pass;
use super::staging::StagingBuffers;
use crate::base::math::{UVec2, Vec2, uvec2};
use crate::render::{FramePacket, LightInstance, PassLighting};

/// The most precise format that WebGL2 can blend into.
const FORMAT: TextureFormat = TextureFormat::Rgb10a2Unorm;
const EDGES_PER_ROW: u32 = 1024;

pub(super) struct LightMapRenderer {
    pipeline: wgpu::RenderPipeline,
    instances: wgpu::Buffer,
    edges: BoundTexture,
    /// The light map of each view that is lit.
    maps: Vec<Option<BoundTexture>>,
}

impl LightMapRenderer {
    pub(super) fn new(gpu: &Gpu, layouts: &BindGroupLayouts) -> Self {
        let buffer = wgpu::VertexBufferLayout {
            array_stride: size_of::<LightInstance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x2],
        };
        let pipeline = gpu.create_pipeline(PipelineDesc {
            blends: true,
            source: quadrille_shaders::LIGHT,
            entry_points: ["vertex", "fragment"],
            groups: &[&layouts.view, &layouts.data_texture],
            buffers: &[buffer],
            format: FORMAT,
        });
        let instances = gpu.create_buffer("lights", 1 << 12, wgpu::BufferUsages::VERTEX);
        Self { pipeline, instances, edges: create_edge_texture(gpu, layouts, 1), maps: Vec::new() }
    }

    pub(super) fn map(&self, view: usize) -> Option<&wgpu::BindGroup> {
        Some(&self.maps.get(view)?.as_ref()?.group)
    }

    /// Returns the bytes written.
    pub(super) fn upload(
        &mut self,
        (gpu, layouts): (&Gpu, &BindGroupLayouts),
        packet: &FramePacket,
        staging: &mut StagingBuffers,
        encoder: &mut wgpu::CommandEncoder,
    ) -> usize {
        let lights: &[u8] = bytemuck::cast_slice(&packet.lights);
        if lights.len() as u64 > self.instances.size() {
            self.instances = gpu.create_buffer(
                "lights",
                lights.len().next_power_of_two() as u64,
                wgpu::BufferUsages::VERTEX,
            );
        }
        staging.write(gpu, encoder, &self.instances, lights);
        let rows = (packet.shadow_edges.len() as u32).div_ceil(EDGES_PER_ROW);
        if rows > self.edges.view.texture().height() {
            self.edges = create_edge_texture(gpu, layouts, rows.next_power_of_two());
        }
        let (full, rest) = packet.shadow_edges.split_at(
            packet.shadow_edges.len() - packet.shadow_edges.len() % EDGES_PER_ROW as usize,
        );
        self.write_edges(gpu, full, 0);
        self.write_edges(gpu, rest, full.len() as u32 / EDGES_PER_ROW);
        self.maps.resize_with(packet.passes.len(), || None);
        for (map, pass) in self.maps.iter_mut().zip(&packet.passes) {
            let size = pass
                .lighting
                .as_ref()
                .map(|lighting| lighting.size.min(UVec2::splat(gpu.max_side())));
            if map
                .as_ref()
                .map(|map| uvec2(map.view.texture().width(), map.view.texture().height()))
                != size
            {
                let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
                *map = size.map(|size| {
                    gpu.bind_texture(
                        &layouts.texture,
                        &gpu.create_texture("light map", size, 1, FORMAT, usage),
                    )
                });
            }
        }
        lights.len() + size_of_val(&packet.shadow_edges[..])
    }

    /// Draws one view's light map, and returns how many draw calls it made.
    pub(super) fn draw(
        &self,
        view: usize,
        lighting: &PassLighting,
        view_group: &wgpu::BindGroup,
        encoder: &mut wgpu::CommandEncoder,
    ) -> usize {
        let Some(map) = &self.maps[view] else { return 0 };
        let [r, g, b] = [lighting.ambient.r, lighting.ambient.g, lighting.ambient.b]
            .map(|channel| f64::from(channel) / 510.0);
        let mut pass =
            begin_pass(encoder, &map.view, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }));
        if lighting.lights.is_empty() {
            return 0;
        }
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, view_group, &[]);
        pass.set_bind_group(1, &self.edges.group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw(0..4, lighting.lights.clone());
        1
    }

    /// `edges` must be whole rows of the texture, or part of one row.
    fn write_edges(&self, gpu: &Gpu, edges: &[[Vec2; 2]], row: u32) {
        let width = EDGES_PER_ROW.min(edges.len() as u32);
        let Some(height) = (edges.len() as u32).checked_div(width) else { return };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: row, z: 0 },
                ..self.edges.view.texture().as_image_copy()
            },
            bytemuck::cast_slice(edges),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 16), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

fn create_edge_texture(gpu: &Gpu, layouts: &BindGroupLayouts, rows: u32) -> BoundTexture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu.bind_texture(
        &layouts.data_texture,
        &gpu.create_texture(
            "edges",
            uvec2(EDGES_PER_ROW, rows),
            1,
            TextureFormat::Rgba32Float,
            usage,
        ),
    )
}
