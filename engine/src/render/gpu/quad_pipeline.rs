//! Creating a render pipeline that draws instanced quads.

use wgpu::BindGroupLayout;

use super::Gpu;

/// Describes a pipeline that draws instanced quads.
pub(super) struct PipelineDesc<'a> {
    pub(super) source: &'a str,
    /// The vertex and the fragment entry point.
    pub(super) entry_points: [&'a str; 2],
    pub(super) groups: &'a [&'a BindGroupLayout],
    pub(super) buffers: &'a [wgpu::VertexBufferLayout<'a>],
    pub(super) format: wgpu::TextureFormat,
    /// It blends with premultiplied alpha, so a colour with zero alpha is additive.
    pub(super) blends: bool,
}

impl Gpu {
    pub(super) fn create_pipeline(
        &self,
        PipelineDesc { source, entry_points, groups, buffers, format, blends }: PipelineDesc<'_>,
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
        let target = wgpu::ColorTargetState {
            blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..format.into()
        };
        let [vertex, fragment] = entry_points.map(Some);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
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
}
