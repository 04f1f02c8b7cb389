//! The floors of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

const FLOORS: [&[&str]; 9] = [
    &["builders", "cloning", "error", "math", "testing"],
    &["assets", "input", "quadtree", "store"],
    &["draw"],
    &["gpu", "ui", "world"],
    &["audio", "library", "physics", "prepare"],
    &["game"],
    &["ai"],
    &["devtools"],
    &["app"],
];

/// Crates that only some modules may name.
const CONFINED: [(&str, &[&str]); 5] = [
    ("wgpu::", &["gpu", "devtools", "app"]),
    ("winit::", &["devtools", "app"]),
    ("egui", &["devtools"]),
    ("gilrs::", &["app"]),
    ("kira::", &["assets", "app"]),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_run_down_the_floors() {
    let mut checked = 0;
    for (floor, modules) in FLOORS.iter().enumerate() {
        for module in *modules {
            for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
                let text = fs::read_to_string(&file).unwrap();
                let code: String =
                    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
                let not_below = FLOORS[floor..]
                    .concat()
                    .into_iter()
                    .filter(|other| other != module && *other != "testing");
                let confined = CONFINED.iter().filter(|(_, users)| !users.contains(module));
                for name in not_below
                    .map(|other| format!("crate::{other}"))
                    .chain(confined.map(|(name, _)| name.to_string()))
                {
                    assert!(!code.contains(&name), "{} names {name}", file.display());
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 50, "only {checked} files were found");
}
