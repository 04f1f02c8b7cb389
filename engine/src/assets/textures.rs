//! Texture handles, and the table behind them.

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, AtlasAllocation, AtlasRegion, PAGE_SIDE, TextureLocation};
use super::image::check_size;
use super::{Image, PackedRect};
use crate::base::error::{Error, FileError, Result};
use crate::base::math::{Color, UVec2};

/// The longest side of a texture or a target, where the device allows as much.
pub(crate) const MAX_TEXTURE_SIDE: u32 = 16_384;

/// A handle to an image that sprites can show. It belongs to the game that made it, and once
/// unloaded it shows nothing and never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture(u32);

super::storable_handle!(Texture);

impl Texture {
    /// One white pixel, which every game has. Sized and tinted, it is a plain rectangle.
    pub const WHITE: Self = Self(0);
}

/// Premultiplied texels on their way to the GPU. With none, a texture that stands alone is dropped,
/// unless it is made to be `drawn_to`.
pub(crate) struct TextureUpload {
    pub(crate) region: AtlasRegion,
    pub(crate) texels: Vec<Color>,
    pub(crate) is_render_target: bool,
}

/// An image made ready for the table, which any thread can do.
pub(crate) struct TextureData {
    pub(crate) size: UVec2,
    /// A render target has none.
    texels: Vec<Color>,
    /// Which pixels can be seen, a bit each, for picking.
    mask: Box<[u8]>,
}

impl From<Image> for TextureData {
    fn from(image: Image) -> Self {
        let (size, mut texels) = (image.size(), image.into_pixels());
        let prepare = |eight: &mut [Color]| {
            if eight.iter().all(|texel| texel.a == u8::MAX) {
                return u8::MAX;
            }
            eight.iter_mut().rfold(0, |bits, texel| {
                *texel = texel.premultiplied();
                bits << 1 | u8::from(texel.a > 0)
            })
        };
        Self { size, mask: texels.chunks_mut(8).map(prepare).collect(), texels }
    }
}

/// A texture that has texels of its own.
struct RootTexture {
    allocation: AtlasAllocation,
    mask: Box<[u8]>,
    /// The textures that share them.
    subtextures: Vec<Texture>,
    /// It stays while the game has asked for it, or any sheet, map or font uses it.
    pinned: bool,
    ref_count: u32,
    /// Whether it has changed size, so that frames chosen before may reach beyond it.
    resized: bool,
}

impl RootTexture {
    fn size(&self) -> UVec2 {
        self.allocation.region.packed_rect().size
    }

    fn region_of(&self, cut: PackedRect) -> AtlasRegion {
        let cut = if cut.fits(self.size()) {
            cut
        } else {
            PackedRect { size: cut.size, ..PackedRect::default() }
        };
        self.allocation.region.subregion(cut, self.resized)
    }
}

/// The default has no textures at all, and stands in while the real table is lent out.
#[derive(Default)]
pub(crate) struct Textures {
    /// By handle. No handle is given out twice.
    regions: Vec<Option<AtlasRegion>>,
    sources: Vec<(Texture, PackedRect)>,
    roots: FxHashMap<Texture, RootTexture>,
    atlas: Atlas,
    pub(crate) uploads: Vec<TextureUpload>,
    /// It grows whenever a texture moves or goes.
    pub(crate) revision: u64,
    /// The longest side that the device takes.
    pub(crate) max_side: u32,
    /// The last frame that drew with this table, and so left its texels on the GPU.
    pub(crate) last_drawn: Option<u64>,
}

impl Textures {
    pub(crate) fn new() -> Self {
        let mut textures = Self { max_side: MAX_TEXTURE_SIDE, ..Self::default() };
        let white = textures.insert(Image::from_fn(1, 1, |_, _| Color::WHITE).into());
        debug_assert_eq!(white, Ok(Texture::WHITE));
        textures
    }

    pub(crate) fn add(&mut self, image: Image) -> Result<Texture> {
        let made = self.insert(image.into());
        self.pin_new(
            made.map_err(|cause| format!("cannot make a texture of an image: {cause}"))
                .map_err(FileError::from),
        )
    }

    /// All of it counts as seen, for picking.
    pub(crate) fn add_target(&mut self, size: UVec2) -> Result<Texture> {
        let made = check_size(size, self.max_side).and_then(|()| {
            let mask = vec![u8::MAX; size.element_product().div_ceil(8) as usize].into();
            self.insert(TextureData { size, texels: Vec::new(), mask })
        });
        self.pin_new(
            made.map_err(|cause| format!("cannot make a render target: {cause}"))
                .map_err(FileError::from),
        )
    }

    fn pin_new(&mut self, made: Result<Texture, FileError>) -> Result<Texture> {
        let texture = made.map_err(|cause| Error::Invalid(cause.to_string()))?;
        self.set_pinned(texture, true);
        self.release(texture);
        Ok(texture)
    }

    /// Makes a texture that has one user. The error is the cause alone.
    pub(crate) fn insert(&mut self, picture: TextureData) -> Result<Texture, FileError> {
        let (size, texture) = (picture.size, Texture(self.regions.len() as u32));
        let (room, mask) = self.upload(picture)?;
        self.regions.push(Some(room.region));
        self.sources.push((texture, PackedRect::plain(UVec2::ZERO, size)));
        let parts = Vec::new();
        self.roots.insert(
            texture,
            RootTexture {
                allocation: room,
                mask,
                subtextures: parts,
                pinned: false,
                ref_count: 1,
                resized: false,
            },
        );
        Ok(texture)
    }

    /// Gives a texture other texels. The error is the cause alone.
    pub(crate) fn replace(
        &mut self,
        texture: Texture,
        picture: TextureData,
    ) -> Result<(), FileError> {
        let size = picture.size;
        let (room, mask) = self.upload(picture)?;
        let Some(old) = self.roots.remove(&texture) else { return Ok(()) };
        self.deallocate(&old.allocation);
        let whole = RootTexture {
            allocation: room,
            mask,
            resized: old.resized || old.size() != size,
            ..old
        };
        self.sources[texture.0 as usize].1 = PackedRect::plain(UVec2::ZERO, size);
        for part in whole.subtextures.iter().chain([&texture]).map(|part| part.0 as usize) {
            if self.sources[part].0 == texture && self.regions[part].is_some() {
                self.regions[part] = Some(whole.region_of(self.sources[part].1));
            }
        }
        self.roots.insert(texture, whole);
        Ok(())
    }

    #[inline]
    pub(crate) fn region(&self, texture: Texture) -> Option<&AtlasRegion> {
        self.regions.get(texture.0 as usize)?.as_ref()
    }

    /// It is zero for a texture that is gone, or another game's.
    pub(crate) fn size(&self, texture: Texture) -> UVec2 {
        self.region(texture).map_or(UVec2::ZERO, |region| region.packed_rect().size)
    }

    /// A texture that shares a living one's texels, as `reshape` makes of that one's cut. It takes
    /// the place of `old`, if there is one.
    pub(crate) fn subtexture(
        &mut self,
        from: Texture,
        old: Option<Texture>,
        reshape: impl FnOnce(PackedRect) -> PackedRect,
    ) -> Texture {
        let (image, cut) = self.sources[from.0 as usize];
        let cut = reshape(cut);
        let texture = old.unwrap_or_else(|| {
            self.regions.push(None);
            self.sources.push((image, cut));
            Texture(self.regions.len() as u32 - 1)
        });
        let before = std::mem::replace(&mut self.sources[texture.0 as usize], (image, cut));
        if let Some(whole) = self.roots.get_mut(&image) {
            whole.subtextures.extend((old.is_none() || before.0 != image).then_some(texture));
            whole.resized |= before.1.size != cut.size;
            self.regions[texture.0 as usize] = Some(whole.region_of(cut));
        }
        self.revision += u64::from(old.is_some());
        texture
    }

    /// The image whose texels a living texture shows, and which of them.
    pub(crate) fn source(&self, texture: Texture) -> Option<(Texture, PackedRect)> {
        self.region(texture).map(|_| self.sources[texture.0 as usize])
    }

    /// Ends a texture that [`Self::share`] made.
    pub(crate) fn remove_subtexture(&mut self, part: Texture) {
        self.regions[part.0 as usize] = None;
        self.revision += 1;
    }

    pub(crate) fn retain(&mut self, texture: Texture) {
        self.roots.entry(texture).and_modify(|whole| whole.ref_count += 1);
    }

    pub(crate) fn release(&mut self, texture: Texture) {
        self.roots.entry(texture).and_modify(|whole| whole.ref_count -= 1);
        self.drop_if_unused(texture);
    }

    pub(crate) fn set_pinned(&mut self, texture: Texture, asked_for: bool) {
        self.roots.entry(texture).and_modify(|whole| whole.pinned = asked_for);
        self.drop_if_unused(texture);
    }

    /// Whether the texel is not wholly clear.
    pub(crate) fn is_texel_visible(&self, texture: Texture, texel: UVec2) -> bool {
        let bit = || {
            self.region(texture)?;
            let (image, cut) = self.sources[texture.0 as usize];
            let (whole, at) = (self.roots.get(&image)?, cut.subrect(texel, UVec2::ONE));
            let bit = at.position.y as usize * whole.size().x as usize + at.position.x as usize;
            Some(at.trimmed_size == UVec2::ONE && whole.mask.get(bit / 8)? >> (bit % 8) & 1 == 1)
        };
        bit() == Some(true)
    }

    /// A whole page of the atlas, for its taker to fill and refill.
    pub(crate) fn allocate_page(&mut self) -> Option<AtlasRegion> {
        self.atlas.allocate(UVec2::splat(PAGE_SIDE), false).map(|room| room.region)
    }

    /// Whether any texture is outside the atlas.
    pub(crate) fn has_standalone(&self) -> bool {
        self.atlas.standalone_count > 0
    }

    pub(crate) fn page_count(&self) -> usize {
        self.atlas.pages.len()
    }

    /// The sizes of the images that are held.
    pub(crate) fn image_sizes(&self) -> impl Iterator<Item = UVec2> {
        self.roots.values().map(RootTexture::size)
    }

    fn upload(&mut self, picture: TextureData) -> Result<(AtlasAllocation, Box<[u8]>), FileError> {
        check_size(picture.size, self.max_side)?;
        let drawn_to = picture.texels.is_empty();
        let room = self
            .atlas
            .allocate(picture.size, drawn_to)
            .ok_or("the atlas is full; unload some images, or use smaller ones")?;
        self.uploads.push(TextureUpload {
            region: room.region,
            texels: picture.texels,
            is_render_target: drawn_to,
        });
        Ok((room, picture.mask))
    }

    fn drop_if_unused(&mut self, texture: Texture) {
        if self.roots.get(&texture).is_some_and(|whole| whole.ref_count == 0 && !whole.pinned)
            && let Some(whole) = self.roots.remove(&texture)
        {
            self.deallocate(&whole.allocation);
            for part in whole.subtextures.into_iter().chain([texture]).map(|part| part.0 as usize) {
                self.regions[part].take_if(|_| self.sources[part].0 == texture);
            }
        }
    }

    /// The room can be used again at once: uploads travel in order with the frames, so those that
    /// show the old texels are drawn before new ones arrive.
    fn deallocate(&mut self, room: &AtlasAllocation) {
        let region = room.region;
        self.uploads.retain(|TextureUpload { region: other, .. }| {
            (other.location, other.origin) != (region.location, region.origin)
        });
        if let TextureLocation::Standalone(_) = region.location {
            self.uploads.push(TextureUpload {
                region,
                texels: Vec::new(),
                is_render_target: false,
            });
        }
        self.atlas.free(room);
        self.revision += 1;
    }
}
