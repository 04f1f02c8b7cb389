//! Glyphs rasterized at the size at which they are seen, on one page of the atlas.

use cosmic_text::fontdb::{ID, Weight};
use cosmic_text::{CacheKey, CacheKeyFlags, SwashContent, SwashImage};
use etagere::{AllocId, AtlasAllocator, size2};
use rustc_hash::FxHashMap;

use crate::assets::{AtlasRegion, PAGE_SIDE, RasterizedGlyph, Shaper, TextureUpload, Textures};
use crate::base::math::{Color, Vec2, vec2};

/// The most glyphs kept from earlier frames, however small they are.
const MAX_GLYPHS: usize = 16_384;
/// Frames for which a glyph that found no room is not tried again.
const RETRY_AFTER: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GlyphKey {
    face: ID,
    glyph: u16,
    size: u16,
    subpixel: Option<u8>,
}

/// A rasterized glyph, with a transparent border of one texel.
#[derive(Clone, Copy)]
pub(crate) struct GlyphImage {
    pub(crate) region: AtlasRegion,
    /// Its top left corner, in texels from the glyph's origin.
    pub(crate) corner: Vec2,
    /// The font size that it was rasterized at.
    pub(crate) size: f32,
    /// Whether it has colours of its own, as an emoji may.
    pub(crate) colored: bool,
}

#[derive(Clone, Copy)]
enum CachedGlyph {
    Drawn(GlyphImage, AllocId),
    Blank,
    NoRoom,
}

/// Uploads travel in order with the frames, so a glyph's space can be reused as soon as the frame
/// being prepared does not need it.
#[derive(Default)]
pub(crate) struct GlyphCache {
    /// Each with the frame that last used it.
    glyphs: FxHashMap<GlyphKey, (CachedGlyph, u64)>,
    page: Option<Box<GlyphPage>>,
    frame: u64,
    evicted_in_frame: u64,
}

struct GlyphPage {
    region: AtlasRegion,
    allocator: AtlasAllocator,
}

impl GlyphCache {
    pub(crate) fn next_frame(&mut self) {
        self.frame += 1;
    }

    /// Forgets every glyph, and keeps the page.
    pub(super) fn clear(&mut self) {
        self.glyphs.clear();
        self.page.iter_mut().for_each(|page| page.allocator.clear());
    }

    /// A glyph at `size` pixels per em, or smaller if the page has no room. With `subpixel` it is
    /// hinted, and moved right by that many quarters of a pixel.
    #[inline]
    pub(crate) fn get(
        &mut self,
        shaper: &mut dyn Shaper,
        textures: &mut Textures,
        (face, glyph): (ID, u16),
        size: u16,
        subpixel: Option<u8>,
    ) -> Option<GlyphImage> {
        let mut key = GlyphKey { face, glyph, size, subpixel };
        while key.size > 0 {
            let cached = match self.glyphs.get_mut(&key) {
                Some((CachedGlyph::NoRoom, tried)) if self.frame < *tried + RETRY_AFTER => {
                    CachedGlyph::NoRoom
                }
                Some((cached @ (CachedGlyph::Drawn(..) | CachedGlyph::Blank), used)) => {
                    *used = self.frame;
                    *cached
                }
                _ => {
                    let cached =
                        self.rasterize(shaper, textures, key).unwrap_or(CachedGlyph::NoRoom);
                    self.glyphs.insert(key, (cached, self.frame));
                    cached
                }
            };
            match cached {
                CachedGlyph::Drawn(image, _) => return Some(image),
                CachedGlyph::Blank => return None,
                CachedGlyph::NoRoom => key = GlyphKey { size: key.size / 2, subpixel: None, ..key },
            }
        }
        None
    }

    fn rasterize(
        &mut self,
        shaper: &mut dyn Shaper,
        textures: &mut Textures,
        key: GlyphKey,
    ) -> Option<CachedGlyph> {
        puffin::profile_scope!("draw a glyph");
        if self.glyphs.len() >= MAX_GLYPHS {
            self.evict_unused();
        }
        if self.page.is_none() {
            let allocator = AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32));
            self.page = Some(Box::new(GlyphPage { region: textures.allocate_page()?, allocator }));
        }
        let page = self.page.as_mut()?;
        let flags = if key.subpixel.is_some() {
            CacheKeyFlags::empty()
        } else {
            CacheKeyFlags::DISABLE_HINTING
        };
        let offset = (f32::from(key.subpixel.unwrap_or(0)) / 4.0, 0.0);
        let (wanted, ..) =
            CacheKey::new(key.face, key.glyph, key.size.into(), offset, Weight::NORMAL, flags);
        let image = match shaper.rasterize(wanted, PAGE_SIDE as f32) {
            RasterizedGlyph::Image(image) => image,
            RasterizedGlyph::Blank => return Some(CachedGlyph::Blank),
            RasterizedGlyph::TooLarge => return None,
        };
        let size = [image.placement.width, image.placement.height]
            .map(|side| side.min(PAGE_SIDE) as u16 + 2);
        let (padded_size, location) = (size2(size[0].into(), size[1].into()), page.region.location);
        let allocation = page.allocator.allocate(padded_size).or_else(|| {
            self.evict_unused();
            self.page.as_mut()?.allocator.allocate(padded_size)
        })?;
        let region = AtlasRegion::new(
            location,
            [allocation.rectangle.min.x as u16, allocation.rectangle.min.y as u16],
            size,
        );
        textures.uploads.push(TextureUpload {
            region,
            texels: padded_texels(&image).into(),
            is_render_target: false,
        });
        let corner = vec2(image.placement.left as f32, -image.placement.top as f32) - 1.0;
        Some(CachedGlyph::Drawn(
            GlyphImage {
                region,
                corner,
                size: key.size.into(),
                colored: image.content == SwashContent::Color,
            },
            allocation.id,
        ))
    }

    /// Evicts the glyphs that this frame has not used, at most once a frame.
    fn evict_unused(&mut self) {
        let Some(page) = self.page.as_mut().filter(|_| self.evicted_in_frame != self.frame) else {
            return;
        };
        self.evicted_in_frame = self.frame;
        let stale = self.glyphs.extract_if(|_, &mut (_, used)| used != self.frame);
        let mut allocations: Vec<_> = stale
            .filter_map(|(_, (cached, _))| {
                if let CachedGlyph::Drawn(_, allocation) = cached { Some(allocation) } else { None }
            })
            .collect();
        // The map's order must not decide where later glyphs go.
        allocations.sort_unstable_by_key(AllocId::serialize);
        allocations.into_iter().for_each(|allocation| page.allocator.deallocate(allocation));
    }
}

fn padded_texels(image: &SwashImage) -> Vec<Color> {
    let (width, height) = (image.placement.width as usize, image.placement.height as usize);
    let mut texels = vec![Color::CLEAR; (width + 2) * (height + 2)];
    let inner = texels.chunks_mut(width + 2).skip(1).flat_map(|row| &mut row[1..=width]);
    match image.content {
        SwashContent::Mask => {
            inner.zip(&image.data).for_each(|(texel, &a)| *texel = Color::rgba(a, a, a, a))
        }
        _ => inner
            .zip(image.data.chunks_exact(4))
            .for_each(|(texel, c)| *texel = Color::rgba(c[0], c[1], c[2], c[3]).premultiplied()),
    }
    texels
}
