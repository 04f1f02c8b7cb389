//! A failure of the save store, as a replay records it.

use serde::{Deserialize, Serialize};

use crate::base::error::{ErrorKind, FileError};

/// A game can act on an error's kind, so a replay has to give it the same one.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum RecordedError {
    /// The form in replays of format 2.
    WithKind { kind: ErrorKind, message: String },
    /// The form in replays of format 1.
    MessageOnly(String),
}

impl From<FileError> for RecordedError {
    fn from(FileError { kind, message }: FileError) -> Self {
        Self::WithKind { kind, message }
    }
}

impl From<RecordedError> for FileError {
    fn from(recorded: RecordedError) -> Self {
        match recorded {
            RecordedError::WithKind { kind, message } => Self { kind, message },
            RecordedError::MessageOnly(message) => Self { kind: ErrorKind::Other, message },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::persist::file::decode;

    #[test]
    fn an_error_that_was_recorded_as_text_alone_still_reads() {
        let mut answer = Vec::new();
        ciborium::into_writer(&Err::<(), _>("the disk is full"), &mut answer).unwrap();
        let error = decode::<Result<(), RecordedError>>(&answer).unwrap().unwrap_err();
        assert_eq!(FileError::from(error), FileError::new(ErrorKind::Other, "the disk is full"));
    }
}
