//! Values as CBOR. It names its fields, so a type can gain one and still read what it wrote before.
//!
//! The mapping from serde is the engine's own, and `docs/formats.md` specifies it. That of the CBOR crates
//! writes `None`, `()` and `Some(None)` alike, and writes values that it then refuses to read.

mod format_1_tags;
mod nesting;
mod reader;
mod writer;

use std::any::type_name;
use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Serialize, de, ser};

use crate::base::error::FileError;
use reader::CborReader;
use writer::CborWriter;

/// Stands before the contents of a `Some`.
const SOME_TAG: u64 = 7;
/// Stands before each whole value of format 2. So a blob says how it is to be read, wherever it is kept.
const FORMAT_2_TAG: u64 = 8;
/// The first byte of a four-byte float. The bits of an `f32` NaN can change on a trip through `f64`, so they
/// are copied as they are.
const F32_PREFIX: u8 = 0xfa;

/// A value that stays encoded until its type is known.
pub(crate) type Blob = serde_bytes::ByteBuf;

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Blob, FileError> {
    let mut bytes = Vec::new();
    encode_onto(&mut bytes, value).map(|()| bytes.into())
}

/// As [`encode`], but it also fails unless the bytes decode as a `T`. A type's `Deserialize` may refuse
/// what its `Serialize` writes.
pub(crate) fn encode_checked<T: DeserializeOwned>(
    value: &impl Serialize,
) -> Result<Blob, FileError> {
    let blob = encode(value)?;
    check_readable::<T>(&blob).map(|()| blob)
}

pub(crate) fn check_readable<T: DeserializeOwned>(bytes: &[u8]) -> Result<(), FileError> {
    match decode::<T>(bytes) {
        Ok(_) => Ok(()),
        Err(cause) => Err(FileError::invalid(format!(
            "a {} cannot read what it writes: {cause}",
            type_name::<T>()
        ))),
    }
}

pub(crate) fn encode_onto(
    bytes: &mut Vec<u8>,
    value: &(impl Serialize + ?Sized),
) -> Result<(), FileError> {
    value.serialize(&mut CborWriter::begin(bytes))
}

pub(crate) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, FileError> {
    decode_next(&mut bytes)
}

/// Takes one value off the front. Good CBOR that is not a `T` is a mismatch.
pub(crate) fn decode_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, FileError> {
    let mut reader = CborReader::begin(bytes)?;
    let value = T::deserialize(&mut reader)?;
    *bytes = reader.rest();
    Ok(value)
}

impl ser::Error for FileError {
    fn custom<T: Display>(message: T) -> Self {
        Self::invalid(message)
    }
}

impl de::Error for FileError {
    fn custom<T: Display>(message: T) -> Self {
        Self::mismatch(message)
    }
}
