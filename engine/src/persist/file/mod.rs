//! Files that the engine writes: their envelope, their encoding, and writing them so that a crash does no harm.

mod append_log;
mod cbor;
mod envelope;

pub(crate) use append_log::AppendLog;
pub(crate) use cbor::{
    Blob, check_readable, decode, decode_next, encode, encode_checked, encode_onto,
};
pub(crate) use envelope::{
    MAX_BODY_BYTES, REPLAY, SAVE, damaged, header_overwritten, in_the_way, too_large,
};
