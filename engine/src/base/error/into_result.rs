//! What a game's callbacks may return.

use super::Result;

/// What a timer, a custom tween or another callback returns: nothing, or a [`Result`] whose error becomes that of
/// the step.
pub trait IntoResult {
    /// Converts it.
    ///
    /// # Errors
    ///
    /// If it is an error.
    fn into_result(self) -> Result;
}

impl IntoResult for () {
    fn into_result(self) -> Result {
        Ok(())
    }
}

impl IntoResult for Result {
    fn into_result(self) -> Result {
        self
    }
}

/// A closure that only panics has this type.
impl IntoResult for Never {
    fn into_result(self) -> Result {
        self
    }
}

/// The type `!`, which stable Rust can name only as what a function returns.
pub(crate) type Never = <fn() -> ! as never::Returns>::Output;

mod never {
    pub trait Returns {
        type Output;
    }

    impl<T> Returns for fn() -> T {
        type Output = T;
    }
}
