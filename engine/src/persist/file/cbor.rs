//! Values as CBOR. It names its fields, so a type can gain one and still read what it wrote before.
//! Errors are causes alone.

use ciborium::{de, ser};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value that stays encoded until its type is known.
pub(crate) type Blob = serde_bytes::ByteBuf;

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Blob, String> {
    let mut bytes = Vec::new();
    encode_onto(&mut bytes, value).map(|()| bytes.into())
}

pub(crate) fn encode_onto(
    bytes: &mut Vec<u8>,
    value: &(impl Serialize + ?Sized),
) -> Result<(), String> {
    ciborium::into_writer(value, bytes).map_err(|error| match error {
        ser::Error::Io(cause) => cause.to_string(),
        ser::Error::Value(cause) => cause,
    })
}

pub(crate) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, String> {
    decode_next(&mut bytes)
}

/// Takes one value off the front.
pub(crate) fn decode_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| match error {
        de::Error::Io(_) => "it ends within a value".into(),
        de::Error::Syntax(_) => "it is not CBOR".into(),
        de::Error::Semantic(_, cause) => cause,
        de::Error::RecursionLimitExceeded => "its values nest past the limit of 256".into(),
    })
}
