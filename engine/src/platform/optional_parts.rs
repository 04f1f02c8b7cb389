//! The parts of the engine that a build can leave out, to make a game's download smaller.
//!
//! They are named in an environment variable, and not by cargo features, since `cargo quadrille web` works out what a game does not
//! need, and a command line cannot take a feature away from a dependency.

/// Names with commas between them.
const LEFT_OUT: &str = match option_env!("QUADRILLE_LEAVE_OUT") {
    Some(names) => names,
    None => "",
};

/// The end of a message about something that was left out.
pub(crate) const LEFT_OUT_ADVICE: &str = "this build leaves that out; name it in `keep`, under [package.metadata.quadrille] in the game's Cargo.toml";

/// Call it in a `const` block, so that the linker drops the code that it guards.
pub(crate) const fn is_built_in(part: &str) -> bool {
    !is_listed(LEFT_OUT.as_bytes(), part.as_bytes())
}

const fn is_listed(mut list: &[u8], name: &[u8]) -> bool {
    // What is still to be matched of the name, unless the present word has already differed.
    let mut wanted = Some(name);
    loop {
        (list, wanted) = match (list, wanted) {
            ([] | [b',', ..], Some([])) => return true,
            ([], _) => return false,
            ([b',', rest @ ..], _) => (rest, Some(name)),
            ([found, rest @ ..], Some([next, after @ ..])) if *found == *next => {
                (rest, Some(after))
            }
            ([_, rest @ ..], _) => (rest, None),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::is_listed;

    #[test]
    fn only_a_whole_name_counts() {
        let listed = |name: &str| is_listed(b"gif,bold-font,tiff", name.as_bytes());
        assert!(["gif", "bold-font", "tiff"].into_iter().all(listed));
        assert!(!["gi", "font", "tiffs", "gif,bold"].into_iter().any(listed));
        assert!(!is_listed(b"", b"gif"));
    }
}
