//! The atlas and the large images, on the GPU.

use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use crate::assets::{Home, PAGE_SIDE, Upload};
use crate::math::{UVec2, grown, uvec2};

/// Not `Srgb`: texels are blended as they are stored.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

pub(super) struct GpuTextures {
    pub(super) atlas: wgpu::Texture,
    /// By number.
    alone: Vec<Option<wgpu::BindGroup>>,
    /// Bound for a batch that has no texture standing alone.
    placeholder: wgpu::BindGroup,
    alone_layout: wgpu::BindGroupLayout,
}

impl GpuTextures {
    pub(super) fn new(gpu: &Gpu, alone_layout: wgpu::BindGroupLayout) -> Self {
        let placeholder =
            bind(gpu, &alone_layout, &gpu.texture("placeholder", UVec2::ONE, 1, FORMAT, USAGE));
        Self { atlas: atlas(gpu, 1), alone: Vec::new(), placeholder, alone_layout }
    }

    /// Makes room for the pages that `uploads` name. Returns whether the atlas was replaced.
    pub(super) fn grow_for(&mut self, gpu: &Gpu, uploads: &[Upload]) -> bool {
        let pages = uploads.iter().map(|upload| match upload.region.home {
            Home::Page(page) => u32::from(page) + 1,
            Home::Alone(_) => 0,
        });
        let (had, needed) = (self.atlas.depth_or_array_layers(), pages.max().unwrap_or(0));
        if needed <= had {
            return false;
        }
        let (larger, mut encoder) = (atlas(gpu, needed), gpu.encoder());
        let page = wgpu::Extent3d { depth_or_array_layers: 1, ..larger.size() };
        // GL copies one layer at a time.
        for layer in 0..had {
            encoder.copy_texture_to_texture(
                at(&self.atlas, [0, 0], layer),
                at(&larger, [0, 0], layer),
                page,
            );
        }
        // Submitted now, or the writes that follow would run first and be copied over.
        gpu.queue.submit([encoder.finish()]);
        self.atlas = larger;
        true
    }

    /// Returns the bytes written.
    pub(super) fn write(&mut self, gpu: &Gpu, Upload { region, texels }: Upload) -> usize {
        let [width, height] = region.size.map(u32::from);
        let (texture, layer) = match region.home {
            Home::Page(page) => (self.atlas.clone(), page.into()),
            Home::Alone(number) => {
                let bound = grown(&mut self.alone, number.into(), None);
                if texels.is_empty() {
                    *bound = None;
                    return 0;
                }
                let texture = gpu.texture("large image", uvec2(width, height), 1, FORMAT, USAGE);
                *bound = Some(bind(gpu, &self.alone_layout, &texture));
                (texture, 0)
            }
        };
        let bytes = bytemuck::cast_slice(&texels);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        gpu.queue.write_texture(at(&texture, region.origin, layer), bytes, layout, size);
        bytes.len()
    }

    pub(super) fn alone(&self, number: Option<u16>) -> &wgpu::BindGroup {
        number
            .and_then(|number| self.alone.get(usize::from(number))?.as_ref())
            .unwrap_or(&self.placeholder)
    }
}

/// GL takes one layer for a plain texture and six for a cube, so there are 2, 4, 8 and so on.
fn atlas(gpu: &Gpu, pages: u32) -> wgpu::Texture {
    let layers = pages.next_power_of_two().max(2);
    gpu.texture("atlas", UVec2::splat(PAGE_SIDE), layers, FORMAT, USAGE | TextureUsages::COPY_SRC)
}

fn at(texture: &wgpu::Texture, [x, y]: [u16; 2], layer: u32) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: x.into(), y: y.into(), z: layer },
        ..texture.as_image_copy()
    }
}

fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, texture: &wgpu::Texture) -> wgpu::BindGroup {
    let view = texture.create_view(&Default::default());
    let entries =
        &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("large image"),
        layout,
        entries,
    })
}
