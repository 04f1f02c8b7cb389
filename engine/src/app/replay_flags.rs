//! `--record FILE` and `--replay FILE`, among whatever else is on a game's command line.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::base::error::{Error, Result};

#[derive(Debug, PartialEq)]
pub(super) enum ReplayMode {
    Record(PathBuf),
    Replay(PathBuf),
}

impl ReplayMode {
    pub(super) fn from_arguments(
        arguments: impl Iterator<Item = OsString>,
    ) -> Result<Option<Self>> {
        let mut arguments =
            pico_args::Arguments::from_vec(arguments.take_while(|word| word != "--").collect());
        let mut path = |flag| {
            arguments
                .opt_value_from_str(flag)
                .map_err(|cause| Error::Invalid(format!("cannot read {flag} FILE: {cause}")))
        };
        match (path("--record")?, path("--replay")?) {
            (Some(_), Some(_)) => Err(Error::Invalid("give --record or --replay, not both".into())),
            (record, replay) => Ok(record.map(Self::Record).or(replay.map(Self::Replay))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Option<ReplayMode>> {
        ReplayMode::from_arguments(line.split_whitespace().map(OsString::from))
    }

    #[test]
    fn the_flags_are_found_among_a_games_own() {
        assert_eq!(
            read("--level 3 --record a.replay -v").unwrap(),
            Some(ReplayMode::Record("a.replay".into()))
        );
        assert_eq!(
            read("cave --replay=é.replay").unwrap(),
            Some(ReplayMode::Replay("é.replay".into()))
        );
        assert_eq!(read("--records 5 -- --replay a").unwrap(), None);
    }

    #[test]
    fn a_wrong_flag_is_named() {
        assert!(read("--replay").unwrap_err().to_string().contains("--replay FILE"));
        assert!(read("--replay a --record b").unwrap_err().to_string().contains("not both"));
    }
}
