//! The atlas, the large images and all that is drawn to, on the GPU.

use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use super::layouts::Bound;
use crate::assets::{Home, MOST_ALONE, PAGE_SIDE, Upload};
use crate::base::math::{UVec2, uvec2};
use crate::render::{Dest, Pass};

/// Not `Srgb`: texels are blended as they are stored.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

pub(super) struct GpuTextures {
    pub(super) atlas: wgpu::Texture,
    /// By number, the scratch pictures among them.
    alone: FxHashMap<u16, Bound>,
    /// Bound for a batch that has no texture standing alone.
    placeholder: Bound,
    alone_layout: wgpu::BindGroupLayout,
    /// That of what is drawn to.
    format: TextureFormat,
}

impl GpuTextures {
    pub(super) fn new(
        gpu: &Gpu,
        alone_layout: wgpu::BindGroupLayout,
        format: TextureFormat,
    ) -> Self {
        let placeholder =
            gpu.bound(&alone_layout, &gpu.texture("placeholder", UVec2::ONE, 1, FORMAT, USAGE));
        Self {
            atlas: atlas(gpu, 1),
            alone: FxHashMap::default(),
            placeholder,
            alone_layout,
            format,
        }
    }

    /// Makes sure that the scratch picture which a pass draws to, if it does, has the size for that.
    pub(super) fn fit_scratch(&mut self, gpu: &Gpu, pass: &Pass) {
        let (Dest::Scratch(number), size) =
            (pass.dest, pass.dest.size(pass.target).min(UVec2::splat(gpu.max_side())))
        else {
            return;
        };
        if self
            .target(pass.dest)
            .is_none_or(|view| uvec2(view.texture().width(), view.texture().height()) != size)
        {
            self.add_target(gpu, MOST_ALONE + number, size);
        }
    }

    /// `None` for the frame, and for a render target that is gone.
    pub(super) fn target(&self, dest: Dest) -> Option<&wgpu::TextureView> {
        let view = &self.alone.get(&dest.alone()?)?.view;
        view.texture().usage().contains(TextureUsages::RENDER_ATTACHMENT).then_some(view)
    }

    fn add_target(&mut self, gpu: &Gpu, number: u16, size: UVec2) {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        self.alone.insert(
            number,
            gpu.bound(&self.alone_layout, &gpu.texture("target", size, 1, self.format, usage)),
        );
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
    pub(super) fn write(
        &mut self,
        gpu: &Gpu,
        Upload { region, texels, drawn_to }: Upload,
    ) -> usize {
        let [width, height] = region.size.map(u32::from);
        let (texture, layer) = match region.home {
            Home::Page(page) => (self.atlas.clone(), page.into()),
            Home::Alone(number) if texels.is_empty() => {
                self.alone.remove(&number);
                if drawn_to {
                    self.add_target(gpu, number, uvec2(width, height));
                }
                return 0;
            }
            Home::Alone(number) => {
                let texture = gpu.texture("large image", uvec2(width, height), 1, FORMAT, USAGE);
                self.alone.insert(number, gpu.bound(&self.alone_layout, &texture));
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
        &number.and_then(|number| self.alone.get(&number)).unwrap_or(&self.placeholder).group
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
