//! Files that the engine writes: their envelope, their encoding, and writing them so that a crash does no harm.

mod cbor;
mod envelope;
mod journal;

pub(crate) use cbor::{Blob, decode, decode_next, encode, encode_onto};
pub(crate) use envelope::{Flaw, MAX_BODY_BYTES, REPLAY, SAVE};
pub(crate) use journal::AppendLog;
