//! Pictures in memory, and their files.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::base::error::{Error, FileError, Result};
use crate::base::math::{Color, UVec2, uvec2};

/// The most pixels in one image: 8192x8192, which is 256 MiB decoded.
const MAX_PIXELS: u64 = 1 << 26;

/// A picture in memory: sRGB with straight alpha, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    pixels: Vec<Color>,
}

impl Image {
    /// An image whose pixel at each (x, y) is what `color` returns. One of more than 67,108,864 pixels is
    /// refused with a warning, and comes out empty.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let checks = Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK });
    /// assert_eq!(checks.pixel(1, 0), Some(Color::BLACK));
    /// ```
    pub fn from_fn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> Color) -> Self {
        if u64::from(width.max(1)) * u64::from(height) > MAX_PIXELS {
            log::warn!("refused an image of {width}x{height}: the limit is {MAX_PIXELS} pixels");
            return Self { size: UVec2::ZERO, pixels: Vec::new() };
        }
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { size: uvec2(width, height), pixels: places.map(|(x, y)| color(x, y)).collect() }
    }

    /// The width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The pixel at (`x`, `y`), or `None` outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.size.x && y < self.size.y)
            .then(|| self.pixels[y as usize * self.size.x as usize + x as usize])
    }

    /// All pixels, row by row from the top.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// Writes the image as a PNG file.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result {
        let (path, bytes) = (path.as_ref(), bytemuck::cast_slice(&self.pixels));
        let (UVec2 { x, y }, mut file) = (self.size, Cursor::new(Vec::new()));
        image::write_buffer_with_format(
            &mut file,
            bytes,
            x,
            y,
            image::ColorType::Rgba8,
            ImageFormat::Png,
        )
        .map_err(|cause| Error::write(path, cause))?;
        std::fs::write(path, file.into_inner()).map_err(|cause| Error::write(path, cause))
    }

    /// A clear one.
    pub(super) fn transparent(size: UVec2) -> Self {
        Self { size, pixels: bytemuck::zeroed_vec(size.x as usize * size.y as usize) }
    }

    pub(super) fn pixels_mut(&mut self) -> &mut [Color] {
        &mut self.pixels
    }

    pub(super) fn into_pixels(self) -> Vec<Color> {
        self.pixels
    }

    /// Decodes a file's bytes, turned upright if it is a photograph that says so. An image that is
    /// too large is refused from its header. The error is the cause alone.
    pub(super) fn decode(bytes: &[u8], path: &Path, max_side: u32) -> Result<Self, FileError> {
        if bytes.is_empty() {
            return Err("the file is empty".into());
        }
        // The content decides. TGA has no signature, so the extension speaks where it is silent.
        let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path));
        let format = format.ok().filter(ImageFormat::reading_enabled).ok_or(
            "it is not a PNG, JPEG, GIF, BMP, WebP, TGA, TIFF, QOI, ICO, PNM or Aseprite image",
        )?;
        let describe = |error| match error {
            ImageError::Unsupported(cause) => format!("{cause}; save it as an RGB or RGBA image"),
            cause => format!("the file is damaged or cut short ({})", cause.to_string().trim()),
        };
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format)
            .into_decoder()
            .map_err(describe)?;
        check_size(decoder.dimensions().into(), max_side)?;
        if format == ImageFormat::Jpeg && !jpeg_is_complete(bytes) {
            return Err("the file is damaged or cut short (the JPEG has no end marker)".into());
        }
        let orientation = decoder.orientation().map_err(describe)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(describe)?;
        image.apply_orientation(orientation);
        let image = image.into_rgba8();
        let (size, bytes) = (image.dimensions().into(), image.into_raw());
        Ok(Self { size, pixels: bytemuck::cast_vec(bytes.into_boxed_slice().into_vec()) })
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size.x, self.size.y)
    }
}

/// Refuses a size that cannot be a texture. The error is the cause alone.
pub(crate) fn check_size(size: UVec2, max_side: u32) -> Result<(), FileError> {
    let UVec2 { x, y } = size;
    if size.min_element() == 0 {
        Err(format!("it is {x}x{y}, which has no pixels").into())
    } else if size.max_element() > max_side {
        Err(format!(
            "it is {x}x{y}, and the limit is {max_side} pixels a side; split it or scale it down"
        )
        .into())
    } else if u64::from(x) * u64::from(y) > MAX_PIXELS {
        Err(format!(
            "it is {x}x{y}, and the limit is {MAX_PIXELS} pixels in all; split it or scale it down"
        )
        .into())
    } else {
        Ok(())
    }
}

/// Whether a JPEG reaches its end marker. The decoder would fill in what is missing and say nothing.
///
/// Segments are stepped over by their lengths, since a thumbnail has an end marker of its own, and
/// phones append other data after the real one.
fn jpeg_is_complete(mut rest: &[u8]) -> bool {
    loop {
        let skip = match *rest {
            [0xFF, 0xD9, ..] => return true,
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        let Some(after) = rest.get(skip..) else { return false };
        rest = after;
    }
}
