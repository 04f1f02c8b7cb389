//! Why a description that the game gave is rejected.

/// What is wrong with a value, such as a sprite or a joint. The text is a clause about "it", which the
/// caller puts after the value's name in a warning or an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct InvalidValue(pub(crate) &'static str);

impl InvalidValue {
    /// Fails with `reason` unless `is_valid`.
    #[inline]
    pub(crate) fn unless(is_valid: bool, reason: &'static str) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(Self(reason)) }
    }
}
