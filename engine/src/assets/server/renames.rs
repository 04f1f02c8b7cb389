//! Following the assets that a game has renamed since a save was written.

use std::path::Path;

use crate::assets::kinds::AssetPath;
use crate::assets::server::portable_path;
use crate::platform::normalize_path;

/// The old and the new name of a file, a folder, or an asset that was named in code.
pub(crate) type Rename = (String, String);

/// A game's renames, oldest first.
#[derive(Clone, Default)]
pub(crate) struct AssetRenames(Vec<Rename>);

impl AssetRenames {
    pub(crate) fn add(&mut self, old: &str, new: &str) {
        self.0.push((old.to_owned(), new.to_owned()));
    }

    /// Those that would move `path`. For an asset that is in use now they are in the past, and its old name has
    /// been given out again, so its save must not follow them.
    pub(super) fn matching(&self, path: &AssetPath) -> Vec<Rename> {
        self.0.iter().filter(|rename| apply(rename, &mut path.clone())).cloned().collect()
    }

    /// The path after every rename but those that were `past` when it was saved.
    pub(super) fn follow(&self, path: &AssetPath, past: &[Rename]) -> AssetPath {
        let mut path = path.clone();
        for rename in self.0.iter().filter(|rename| !past.contains(rename)) {
            apply(rename, &mut path);
        }
        path
    }
}

/// Returns whether the rename is of this path.
fn apply((old, new): &Rename, path: &mut AssetPath) -> bool {
    let (name, renamed) = match path.source_mut() {
        Some(AssetSourceName::Name(name)) => {
            let renamed = (name == old).then(|| new.clone());
            (name, renamed)
        }
        Some(AssetSourceName::File(file)) => {
            let rest = Path::new(file).strip_prefix(normalize_path(old.as_ref())).ok();
            let renamed = rest.map(|rest| normalize_path(&Path::new(new).join(rest)));
            (file, renamed.as_deref().map(portable_path))
        }
        None => return false,
    };
    renamed.map(|renamed| *name = renamed).is_some()
}

/// What an asset is in the end made from.
pub(super) enum AssetSourceName<'a> {
    File(&'a mut String),
    Name(&'a mut String),
}

impl AssetPath {
    /// It is `None` for an asset that is built in or was unloaded.
    pub(super) fn source_mut(&mut self) -> Option<AssetSourceName<'_>> {
        match self {
            Self::Unloaded | Self::White | Self::Checks | Self::DefaultFont | Self::BoldFont => {
                None
            }
            Self::Named(name) => Some(AssetSourceName::Name(name)),
            Self::Image { file, .. }
            | Self::ImageIn { file, .. }
            | Self::ClipIn { file, .. }
            | Self::Sound { file, .. }
            | Self::Map { file, .. }
            | Self::Sheet(file)
            | Self::Font(file)
            | Self::Material(file) => Some(AssetSourceName::File(file)),
            Self::Frame { sheet: base, .. }
            | Self::Clip { sheet: base, .. }
            | Self::Part { image: base, .. }
            | Self::Grid { texture: base, .. }
            | Self::Described { origin: base, .. } => base.source_mut(),
        }
    }
}
