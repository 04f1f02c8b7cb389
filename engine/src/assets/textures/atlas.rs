//! Allocating space for images on the GPU.

use etagere::{AllocId, AtlasAllocator, size2};

use super::PackedRect;
use crate::base::math::UVec2;

/// The side of an atlas page: the largest texture that every WebGL2 device takes.
pub(crate) const PAGE_SIDE: u32 = 2048;
/// The most layers that every WebGL2 device allows in an array texture.
const MAX_PAGES: usize = 256;

/// The renderer reserves the ids from here up for its own textures.
pub(crate) const MAX_STANDALONE_TEXTURES: u16 = u16::MAX - 4;

/// The GPU texture that holds an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TextureLocation {
    /// A page of the atlas.
    AtlasPage(u8),
    /// A standalone texture, by id, for a render target or an image larger than a page.
    Standalone(u16),
}

/// Where a texture's texels are on the GPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AtlasRegion {
    pub(crate) location: TextureLocation,
    pub(crate) origin: [u16; 2],
    pub(crate) size: [u16; 2],
    /// The [`PackedRect`]'s `trim_offset`, `trimmed_size` and `rotated`, unless it is a plain
    /// rectangle.
    pub(crate) packing: Option<([u16; 2], [u16; 2], bool)>,
}

impl AtlasRegion {
    pub(crate) fn new(location: TextureLocation, origin: [u16; 2], size: [u16; 2]) -> Self {
        Self { location, origin, size, packing: None }
    }

    /// The region of `rect` within the image that this region holds. With `always_clip`, sprites'
    /// frames are clipped to it even if it is neither trimmed nor rotated.
    pub(super) fn subregion(&self, rect: PackedRect, always_clip: bool) -> Self {
        let to_u16s = |pair: UVec2| [pair.x as u16, pair.y as u16];
        Self {
            location: self.location,
            origin: to_u16s(to_uvec2(self.origin) + rect.position),
            size: to_u16s(rect.size),
            packing: (always_clip || !rect.is_plain()).then_some((
                to_u16s(rect.trim_offset),
                to_u16s(rect.trimmed_size),
                rect.rotated,
            )),
        }
    }

    /// Its rectangle within its page or standalone texture.
    pub(crate) fn packed_rect(&self) -> PackedRect {
        let plain = PackedRect::plain(to_uvec2(self.origin), to_uvec2(self.size));
        self.packing.map_or(plain, |(offset, trimmed_size, rotated)| PackedRect {
            trim_offset: to_uvec2(offset),
            trimmed_size: to_uvec2(trimmed_size),
            rotated,
            ..plain
        })
    }
}

fn to_uvec2(pair: [u16; 2]) -> UVec2 {
    pair.map(u32::from).into()
}

/// A region that has been allocated, and the id that frees it.
pub(super) struct AtlasAllocation {
    pub(super) region: AtlasRegion,
    id: Option<AllocId>,
}

/// The allocator of pages and standalone textures. Images need no padding, because the shader never
/// samples outside a sprite's frame.
#[derive(Default)]
pub(super) struct Atlas {
    pub(super) pages: Vec<AtlasAllocator>,
    /// How many ids have been given to standalone textures, including the freed ones.
    pub(super) standalone_count: u16,
    free_standalone_ids: Vec<u16>,
}

impl Atlas {
    /// Allocates space for an image whose sides fit in 16 bits. It is `None` if no space is left.
    pub(super) fn allocate(&mut self, size: UVec2, standalone: bool) -> Option<AtlasAllocation> {
        let allocation = |location, origin, id| AtlasAllocation {
            region: AtlasRegion::new(location, origin, [size.x as u16, size.y as u16]),
            id,
        };
        if standalone || size.max_element() > PAGE_SIDE {
            let number = self.free_standalone_ids.pop().or_else(|| {
                self.standalone_count = Some(self.standalone_count + 1)
                    .filter(|&count| count <= MAX_STANDALONE_TEXTURES)?;
                Some(self.standalone_count - 1)
            })?;
            return Some(allocation(TextureLocation::Standalone(number), [0, 0], None));
        }
        (0..MAX_PAGES).find_map(|page| {
            if page == self.pages.len() {
                self.pages.push(AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)));
            }
            let allocated = self.pages[page].allocate(size2(size.x as i32, size.y as i32))?;
            let corner = allocated.rectangle.min;
            Some(allocation(
                TextureLocation::AtlasPage(page as u8),
                [corner.x as u16, corner.y as u16],
                Some(allocated.id),
            ))
        })
    }

    pub(super) fn free(&mut self, allocation: &AtlasAllocation) {
        match allocation.region.location {
            TextureLocation::AtlasPage(page) => {
                allocation
                    .id
                    .into_iter()
                    .for_each(|id| self.pages[usize::from(page)].deallocate(id));
            }
            TextureLocation::Standalone(number) => self.free_standalone_ids.push(number),
        }
    }
}
