//! Values as CBOR. It names its fields, so a type can gain one and still read what it wrote before.

use ciborium::{de, ser};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::FileError;

/// A value that stays encoded until its type is known.
pub(crate) type Blob = serde_bytes::ByteBuf;

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Blob, FileError> {
    let mut bytes = Vec::new();
    encode_onto(&mut bytes, value).map(|()| bytes.into())
}

pub(crate) fn encode_onto(
    bytes: &mut Vec<u8>,
    value: &(impl Serialize + ?Sized),
) -> Result<(), FileError> {
    ciborium::into_writer(value, bytes).map_err(|error| match error {
        ser::Error::Io(cause) => cause.into(),
        ser::Error::Value(cause) => FileError::invalid(cause),
    })
}

pub(crate) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, FileError> {
    decode_next(&mut bytes)
}

/// Takes one value off the front. Good CBOR that is not a `T` is a mismatch.
pub(crate) fn decode_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, FileError> {
    ciborium::from_reader(bytes).map_err(|error| match error {
        de::Error::Io(_) => FileError::damaged("it ends within a value"),
        de::Error::Syntax(_) => FileError::damaged("it is not CBOR"),
        de::Error::Semantic(_, cause) => FileError::mismatch(cause),
        de::Error::RecursionLimitExceeded => {
            FileError::too_large("its values nest past the limit of 256")
        }
    })
}
