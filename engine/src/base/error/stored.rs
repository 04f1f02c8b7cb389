//! The serde form of an error that an event holds: its kind and its text.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Error, ErrorKind};

#[derive(Serialize, Deserialize)]
struct StoredError {
    kind: ErrorKind,
    message: String,
}

pub(crate) fn serialize<S: Serializer>(
    error: &Arc<Error>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    StoredError { kind: error.kind(), message: error.to_string() }.serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Arc<Error>, D::Error> {
    let StoredError { kind, message } = StoredError::deserialize(deserializer)?;
    Ok(Arc::new(Error::Saved { kind, message }))
}
