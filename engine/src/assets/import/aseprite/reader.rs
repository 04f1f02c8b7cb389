//! Reads the format's little-endian numbers and strings. Methods are named after the
//! specification's types.

use crate::base::error::FileError;
use crate::base::math::{UVec2, Vec2, uvec2, vec2};

/// The part of a file that is still to be read.
pub(super) struct AseReader<'a> {
    pub(super) rest: &'a [u8],
    /// The offset of `rest` in the file, for error messages.
    pub(super) offset: usize,
}

impl<'a> AseReader<'a> {
    pub(super) fn take(&mut self, count: usize) -> Result<Self, FileError> {
        let Some((taken, rest)) = self.rest.split_at_checked(count) else {
            let end = self.offset + self.rest.len();
            return Err(FileError::damaged(format!(
                "the file is damaged or cut short at byte {end}"
            )));
        };
        let taken = Self { rest: taken, offset: self.offset };
        (self.rest, self.offset) = (rest, self.offset + count);
        Ok(taken)
    }

    /// Takes a frame or a chunk. Each begins with its length, which includes those four bytes.
    pub(super) fn block(&mut self) -> Result<Self, FileError> {
        let length = self.dword()?;
        self.take(length.saturating_sub(4) as usize)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], FileError> {
        let taken = self.take(N)?.rest;
        Ok(std::array::from_fn(|index| taken[index]))
    }

    pub(super) fn byte(&mut self) -> Result<u8, FileError> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn word(&mut self) -> Result<u16, FileError> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn short(&mut self) -> Result<i32, FileError> {
        self.array().map(i16::from_le_bytes).map(i32::from)
    }

    pub(super) fn dword(&mut self) -> Result<u32, FileError> {
        self.array().map(u32::from_le_bytes)
    }

    /// Two words.
    pub(super) fn size(&mut self) -> Result<UVec2, FileError> {
        Ok(uvec2(self.word()?.into(), self.word()?.into()))
    }

    /// Two longs.
    pub(super) fn point(&mut self) -> Result<Vec2, FileError> {
        Ok(vec2(self.dword()?.cast_signed() as f32, self.dword()?.cast_signed() as f32))
    }

    pub(super) fn string(&mut self) -> Result<String, FileError> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?.rest).into_owned())
    }
}
