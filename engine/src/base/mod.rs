//! What every floor uses. Nothing here knows of games.

pub(crate) mod cloning;
pub(crate) mod closure_origin;
pub(crate) mod collections;
pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod jobs;
pub(crate) mod lazy_default;
pub(crate) mod macros;
pub(crate) mod math;
#[cfg(feature = "app")]
pub(crate) mod pending;
pub(crate) mod pool;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod type_info;
