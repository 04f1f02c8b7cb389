//! Finding room for images on the GPU.

use etagere::{AtlasAllocator, size2};

use crate::math::UVec2;

/// The side of an atlas page: the largest texture that every WebGL2 device takes.
pub(crate) const PAGE_SIDE: u32 = 2048;
/// The most layers that every WebGL2 device allows in an array texture.
const MAX_PAGES: usize = 256;

/// The GPU texture that holds an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// A page of the atlas.
    Page(u8),
    /// A texture of its own, by number, for an image larger than a page.
    Alone(u16),
}

/// Where an image's texels are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub(crate) home: Home,
    pub(crate) origin: [u16; 2],
    pub(crate) size: [u16; 2],
}

/// Images lie edge to edge: the shader never samples outside a sprite's frame.
#[derive(Default)]
pub(super) struct Atlas {
    pages: Vec<AtlasAllocator>,
    /// How many textures stand alone.
    pub(super) alone: u16,
}

impl Atlas {
    /// Room for an image whose sides fit 16 bits, or `None` if there is no more.
    pub(super) fn allocate(&mut self, size: UVec2) -> Option<Region> {
        let region = |home, origin| Region { home, origin, size: [size.x as u16, size.y as u16] };
        if size.max_element() > PAGE_SIDE {
            self.alone = self.alone.checked_add(1)?;
            return Some(region(Home::Alone(self.alone - 1), [0, 0]));
        }
        (0..MAX_PAGES).find_map(|page| {
            if page == self.pages.len() {
                self.pages.push(AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)));
            }
            let corner =
                self.pages[page].allocate(size2(size.x as i32, size.y as i32))?.rectangle.min;
            Some(region(Home::Page(page as u8), [corner.x as u16, corner.y as u16]))
        })
    }
}
