//! Finding room for images on the GPU.

use etagere::{AllocId, AtlasAllocator, size2};

use super::PackedRect;
use crate::base::math::UVec2;

/// The side of an atlas page: the largest texture that every WebGL2 device takes.
pub(crate) const PAGE_SIDE: u32 = 2048;
/// The most layers that every WebGL2 device allows in an array texture.
const MAX_PAGES: usize = 256;

/// The numbers from here up are the renderer's own.
pub(crate) const MAX_STANDALONE_TEXTURES: u16 = u16::MAX - 4;

/// The GPU texture that holds an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureLocation {
    /// A page of the atlas.
    AtlasPage(u8),
    /// A texture of its own, by number, for a render target or an image larger than a page.
    Standalone(u16),
}

/// Where a texture's texels are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AtlasRegion {
    pub(crate) location: TextureLocation,
    pub(crate) origin: [u16; 2],
    pub(crate) size: [u16; 2],
    /// For one that is not simply the rectangle above: a [`Cut`]'s `offset`, `kept` and `turned`.
    pub(crate) packing: Option<([u16; 2], [u16; 2], bool)>,
}

impl AtlasRegion {
    pub(crate) fn new(home: TextureLocation, origin: [u16; 2], size: [u16; 2]) -> Self {
        Self { location: home, origin, size, packing: None }
    }

    /// The region of `cut` in the image that this one holds. A `guarded` one checks the frames that
    /// are drawn from it against its edges, as a trimmed or a turned one does.
    pub(super) fn subregion(&self, cut: PackedRect, guarded: bool) -> Self {
        let narrow = |pair: UVec2| [pair.x as u16, pair.y as u16];
        Self {
            location: self.location,
            origin: narrow(to_uvec2(self.origin) + cut.position),
            size: narrow(cut.size),
            packing: (guarded || !cut.is_plain()).then_some((
                narrow(cut.trim_offset),
                narrow(cut.trimmed_size),
                cut.rotated,
            )),
        }
    }

    /// Where it lies in its home.
    pub(crate) fn packed_rect(&self) -> PackedRect {
        let plain = PackedRect::plain(to_uvec2(self.origin), to_uvec2(self.size));
        self.packing.map_or(plain, |(offset, kept, turned)| PackedRect {
            trim_offset: to_uvec2(offset),
            trimmed_size: to_uvec2(kept),
            rotated: turned,
            ..plain
        })
    }
}

fn to_uvec2(pair: [u16; 2]) -> UVec2 {
    pair.map(u32::from).into()
}

/// A region that has been given out.
pub(super) struct AtlasAllocation {
    pub(super) region: AtlasRegion,
    id: Option<AllocId>,
}

/// Images lie edge to edge: the shader never samples outside a sprite's frame.
#[derive(Default)]
pub(super) struct Atlas {
    pub(super) pages: Vec<AtlasAllocator>,
    /// How many numbers have gone to textures that stand alone, and those that have come back.
    pub(super) standalone_count: u16,
    free_standalone_ids: Vec<u16>,
}

impl Atlas {
    /// Room for an image whose sides fit 16 bits, or `None` if there is no more.
    pub(super) fn allocate(&mut self, size: UVec2, alone: bool) -> Option<AtlasAllocation> {
        let room = |home, origin, id| AtlasAllocation {
            region: AtlasRegion::new(home, origin, [size.x as u16, size.y as u16]),
            id,
        };
        if alone || size.max_element() > PAGE_SIDE {
            let number = self.free_standalone_ids.pop().or_else(|| {
                self.standalone_count = Some(self.standalone_count + 1)
                    .filter(|&count| count <= MAX_STANDALONE_TEXTURES)?;
                Some(self.standalone_count - 1)
            })?;
            return Some(room(TextureLocation::Standalone(number), [0, 0], None));
        }
        (0..MAX_PAGES).find_map(|page| {
            if page == self.pages.len() {
                self.pages.push(AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)));
            }
            let found = self.pages[page].allocate(size2(size.x as i32, size.y as i32))?;
            let corner = found.rectangle.min;
            Some(room(
                TextureLocation::AtlasPage(page as u8),
                [corner.x as u16, corner.y as u16],
                Some(found.id),
            ))
        })
    }

    pub(super) fn free(&mut self, room: &AtlasAllocation) {
        match room.region.location {
            TextureLocation::AtlasPage(page) => {
                room.id.into_iter().for_each(|id| self.pages[usize::from(page)].deallocate(id));
            }
            TextureLocation::Standalone(number) => self.free_standalone_ids.push(number),
        }
    }
}
