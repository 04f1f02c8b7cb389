//! The GPU's textures: the atlas, standalone images and render targets.

use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use super::bind_groups::BoundTexture;
use crate::assets::{MAX_STANDALONE_TEXTURES, PAGE_SIDE, TextureLocation, TextureUpload};
use crate::base::math::{UVec2, uvec2};
use crate::render::{PassTarget, ViewPass};

/// Not `Srgb`: texels are blended as they are stored.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

pub(super) struct GpuTextures {
    pub(super) atlas: wgpu::Texture,
    /// The textures outside the atlas, by number: large images, render targets and scratch targets.
    standalone: FxHashMap<u16, BoundTexture>,
    /// Bound for a batch that uses no standalone texture.
    placeholder: BoundTexture,
    standalone_layout: wgpu::BindGroupLayout,
    /// The format of render targets.
    format: TextureFormat,
}

impl GpuTextures {
    pub(super) fn new(
        gpu: &Gpu,
        alone_layout: wgpu::BindGroupLayout,
        format: TextureFormat,
    ) -> Self {
        let placeholder = gpu.bind_texture(
            &alone_layout,
            &gpu.create_texture("placeholder", UVec2::ONE, 1, FORMAT, USAGE),
        );
        Self {
            atlas: create_atlas(gpu, 1),
            standalone: FxHashMap::default(),
            placeholder,
            standalone_layout: alone_layout,
            format,
        }
    }

    /// If `pass` draws to a scratch target, creates or resizes that target.
    pub(super) fn resize_scratch(&mut self, gpu: &Gpu, pass: &ViewPass) {
        let (PassTarget::Scratch(number), size) =
            (pass.target, pass.target.size(pass.target_size).min(UVec2::splat(gpu.max_side())))
        else {
            return;
        };
        if self
            .target(pass.target)
            .is_none_or(|view| uvec2(view.texture().width(), view.texture().height()) != size)
        {
            self.add_target(gpu, MAX_STANDALONE_TEXTURES + number, size);
        }
    }

    /// `None` for the frame, and for a render target that is gone.
    pub(super) fn target(&self, dest: PassTarget) -> Option<&wgpu::TextureView> {
        let view = &self.standalone.get(&dest.standalone_texture()?)?.view;
        view.texture().usage().contains(TextureUsages::RENDER_ATTACHMENT).then_some(view)
    }

    fn add_target(&mut self, gpu: &Gpu, number: u16, size: UVec2) {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        self.standalone.insert(
            number,
            gpu.bind_texture(
                &self.standalone_layout,
                &gpu.create_texture("target", size, 1, self.format, usage),
            ),
        );
    }

    /// Makes room for the pages that `uploads` name. Returns whether the atlas was replaced.
    pub(super) fn grow_atlas(&mut self, gpu: &Gpu, uploads: &[TextureUpload]) -> bool {
        let pages = uploads.iter().map(|upload| match upload.region.location {
            TextureLocation::AtlasPage(page) => u32::from(page) + 1,
            TextureLocation::Standalone(_) => 0,
        });
        let (had, needed) = (self.atlas.depth_or_array_layers(), pages.max().unwrap_or(0));
        if needed <= had {
            return false;
        }
        let (larger, mut encoder) = (create_atlas(gpu, needed), gpu.create_encoder());
        let page = wgpu::Extent3d { depth_or_array_layers: 1, ..larger.size() };
        // GL copies one layer at a time.
        for layer in 0..had {
            encoder.copy_texture_to_texture(
                texel_at(&self.atlas, [0, 0], layer),
                texel_at(&larger, [0, 0], layer),
                page,
            );
        }
        // Submitted now, or the writes that follow would run first and be copied over.
        gpu.queue.submit([encoder.finish()]);
        self.atlas = larger;
        true
    }

    /// Returns the bytes written.
    pub(super) fn write(
        &mut self,
        gpu: &Gpu,
        TextureUpload { region, texels, is_render_target: drawn_to }: TextureUpload,
    ) -> usize {
        let [width, height] = region.size.map(u32::from);
        let (texture, layer) = match region.location {
            TextureLocation::AtlasPage(page) => (self.atlas.clone(), page.into()),
            TextureLocation::Standalone(number) if texels.is_empty() => {
                self.standalone.remove(&number);
                if drawn_to {
                    self.add_target(gpu, number, uvec2(width, height));
                }
                return 0;
            }
            TextureLocation::Standalone(number) => {
                let texture =
                    gpu.create_texture("large image", uvec2(width, height), 1, FORMAT, USAGE);
                self.standalone.insert(number, gpu.bind_texture(&self.standalone_layout, &texture));
                (texture, 0)
            }
        };
        let bytes = bytemuck::cast_slice(&texels[..]);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        gpu.queue.write_texture(texel_at(&texture, region.origin, layer), bytes, layout, size);
        bytes.len()
    }

    pub(super) fn standalone_group(&self, number: Option<u16>) -> &wgpu::BindGroup {
        &number.and_then(|number| self.standalone.get(&number)).unwrap_or(&self.placeholder).group
    }
}

/// GL treats one layer as a plain texture and six as a cube map, so the count is a power of two
/// from 2.
fn create_atlas(gpu: &Gpu, pages: u32) -> wgpu::Texture {
    let layers = pages.next_power_of_two().max(2);
    gpu.create_texture(
        "atlas",
        UVec2::splat(PAGE_SIDE),
        layers,
        FORMAT,
        USAGE | TextureUsages::COPY_SRC,
    )
}

fn texel_at(
    texture: &wgpu::Texture,
    [x, y]: [u16; 2],
    layer: u32,
) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: x.into(), y: y.into(), z: layer },
        ..texture.as_image_copy()
    }
}
