//! Fingerprints of files, by which a save sees that one has changed.

use crate::base::hash::StableHasher;

pub(crate) fn hash_bytes(bytes: &[u8], hasher: &mut StableHasher) {
    let (words, rest) = bytes.as_chunks();
    words.iter().for_each(|&word| hasher.write_u64(u64::from_le_bytes(word)));
    hasher.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
}

/// Line endings are left out, since version control changes them from one system to another.
pub(super) fn hash_text(text: &str, hasher: &mut StableHasher) {
    text.lines().for_each(|line| hash_bytes(line.as_bytes(), hasher));
}
