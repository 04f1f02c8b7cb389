//! Glyphs drawn at the size at which they are seen, on one page of the atlas.

use cosmic_text::fontdb::{ID, Weight};
use cosmic_text::{
    CacheKey, CacheKeyFlags, Command, FontSystem, SwashCache, SwashContent, SwashImage,
};
use etagere::{AllocId, AtlasAllocator, size2};
use rustc_hash::FxHashMap;

use crate::assets::{AtlasRegion, PAGE_SIDE, TextureUpload, Textures};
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
    quarters: Option<u8>,
}

/// A glyph's picture, with a clear texel all round it.
#[derive(Clone, Copy)]
pub(crate) struct GlyphImage {
    pub(crate) region: AtlasRegion,
    /// From the glyph's origin, in texels.
    pub(crate) corner: Vec2,
    /// The font's size that it was drawn at.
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

/// Uploads travel in order with the frames, so a place can be reused as soon as the frame that is
/// being prepared does not need it.
#[derive(Default)]
pub(crate) struct GlyphCache {
    /// Each with the frame that last used it.
    kept: FxHashMap<GlyphKey, (CachedGlyph, u64)>,
    page: Option<Box<GlyphPage>>,
    frame: u64,
    swept_in: u64,
}

struct GlyphPage {
    region: AtlasRegion,
    allocator: AtlasAllocator,
    rasterizer: SwashCache,
}

impl GlyphCache {
    pub(crate) fn next_frame(&mut self) {
        self.frame += 1;
    }

    /// A glyph at `size` pixels to the em, or smaller where there is no room. With `quarters` it is
    /// fitted to the rows of pixels, and moved right by that many quarters of one.
    #[inline]
    pub(crate) fn get(
        &mut self,
        system: &mut FontSystem,
        textures: &mut Textures,
        (face, glyph): (ID, u16),
        size: u16,
        quarters: Option<u8>,
    ) -> Option<GlyphImage> {
        let mut key = GlyphKey { face, glyph, size, quarters };
        while key.size > 0 {
            let kept = match self.kept.get_mut(&key) {
                Some((CachedGlyph::NoRoom, tried)) if self.frame < *tried + RETRY_AFTER => {
                    CachedGlyph::NoRoom
                }
                Some((kept @ (CachedGlyph::Drawn(..) | CachedGlyph::Blank), used)) => {
                    *used = self.frame;
                    *kept
                }
                _ => {
                    let kept = self.draw(system, textures, key).unwrap_or(CachedGlyph::NoRoom);
                    self.kept.insert(key, (kept, self.frame));
                    kept
                }
            };
            match kept {
                CachedGlyph::Drawn(picture, _) => return Some(picture),
                CachedGlyph::Blank => return None,
                CachedGlyph::NoRoom => key = GlyphKey { size: key.size / 2, quarters: None, ..key },
            }
        }
        None
    }

    fn draw(
        &mut self,
        system: &mut FontSystem,
        textures: &mut Textures,
        key: GlyphKey,
    ) -> Option<CachedGlyph> {
        puffin::profile_scope!("draw a glyph");
        if self.kept.len() >= MAX_GLYPHS {
            self.sweep();
        }
        if self.page.is_none() {
            let allocator = AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32));
            self.page = Some(Box::new(GlyphPage {
                region: textures.allocate_page()?,
                allocator,
                rasterizer: SwashCache::new(),
            }));
        }
        let page = self.page.as_mut()?;
        let flags = if key.quarters.is_some() {
            CacheKeyFlags::empty()
        } else {
            CacheKeyFlags::DISABLE_HINTING
        };
        let offset = (f32::from(key.quarters.unwrap_or(0)) / 4.0, 0.0);
        let (wanted, ..) =
            CacheKey::new(key.face, key.glyph, key.size.into(), offset, Weight::NORMAL, flags);
        // An outline can be any number of ems across, and its picture would be allocated unasked.
        if page
            .rasterizer
            .get_outline_commands_uncached(system, wanted)
            .is_some_and(|outline| outline.iter().any(is_off_the_page))
        {
            return None;
        }
        let Some(image) = page
            .rasterizer
            .get_image_uncached(system, wanted)
            .filter(|image| !image.data.is_empty())
        else {
            return Some(CachedGlyph::Blank);
        };
        let size = [image.placement.width, image.placement.height]
            .map(|side| side.min(PAGE_SIDE) as u16 + 2);
        let (room, home) = (size2(size[0].into(), size[1].into()), page.region.location);
        let place = page.allocator.allocate(room).or_else(|| {
            self.sweep();
            self.page.as_mut()?.allocator.allocate(room)
        })?;
        let region = AtlasRegion::new(
            home,
            [place.rectangle.min.x as u16, place.rectangle.min.y as u16],
            size,
        );
        textures.uploads.push(TextureUpload {
            region,
            texels: padded_texels(&image),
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
            place.id,
        ))
    }

    /// Drops all that this frame has not used, once a frame at most.
    fn sweep(&mut self) {
        let Some(page) = self.page.as_mut().filter(|_| self.swept_in != self.frame) else { return };
        self.swept_in = self.frame;
        let stale = self.kept.extract_if(|_, &mut (_, used)| used != self.frame);
        let mut places: Vec<_> =
            stale
                .filter_map(|(_, (kept, _))| {
                    if let CachedGlyph::Drawn(_, place) = kept { Some(place) } else { None }
                })
                .collect();
        // The map's order must not decide where later glyphs go.
        places.sort_unstable_by_key(AllocId::serialize);
        places.into_iter().for_each(|place| page.allocator.deallocate(place));
    }
}

fn is_off_the_page(command: &Command) -> bool {
    let points: &[_] = match *command {
        Command::MoveTo(a) | Command::LineTo(a) => &[a],
        Command::QuadTo(a, b) => &[a, b],
        Command::CurveTo(a, b, c) => &[a, b, c],
        Command::Close => &[],
    };
    points.iter().any(|point| point.x.abs().max(point.y.abs()) > PAGE_SIDE as f32)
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
