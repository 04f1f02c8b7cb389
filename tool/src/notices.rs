//! The licence notices of all that is built into a game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use cargo_metadata::{DependencyKind, Package};
use walkdir::{DirEntry, WalkDir};

use crate::project::Project;

pub(crate) const FILE_NAME: &str = "LICENSES.txt";

/// Each crate with its licence and its source, and then each text once, with the crates that have it.
pub(crate) fn notices(project: &Project<'_>) -> String {
    let mut text = format!(
        "{} is built with these crates, and with Rust's standard library (MIT OR Apache-2.0).\n\n",
        project.package.name
    );
    let mut licences = BTreeMap::<String, BTreeSet<&str>>::new();
    for package in dependencies(project) {
        let Package { name, version, license, repository, .. } = package;
        let source = repository.as_ref().map(|url| format!(", {url}")).unwrap_or_default();
        text +=
            &format!("{name} {version}: {}{source}\n", license.as_deref().unwrap_or("see below"));
        licence_texts(package)
            .for_each(|licence| _ = licences.entry(licence).or_default().insert(name));
    }
    for (licence, crates) in licences {
        text += &format!(
            "\n{}\nFrom {}:\n\n{licence}\n",
            "=".repeat(80),
            Vec::from_iter(crates).join(", ")
        );
    }
    text
}

/// Macros, and the dependencies of build scripts and tests, are not in the game.
fn dependencies<'a>(project: &'a Project<'_>) -> impl Iterator<Item = &'a Package> {
    let nodes = project.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let nodes: BTreeMap<_, _> = nodes.map(|node| (&node.id, node)).collect();
    let (mut found, mut waiting) = (BTreeSet::new(), vec![&project.package.id]);
    while let Some(id) = waiting.pop() {
        for dependency in nodes.get(id).into_iter().flat_map(|node| &node.deps) {
            let is_linked =
                dependency.dep_kinds.iter().any(|own| own.kind == DependencyKind::Normal)
                    && !project.metadata[&dependency.pkg]
                        .targets
                        .iter()
                        .any(|target| target.is_proc_macro());
            if is_linked && found.insert(&dependency.pkg) {
                waiting.push(&dependency.pkg);
            }
        }
    }
    project.metadata.packages.iter().filter(move |package| found.contains(&package.id))
}

/// The licences of the fonts that a crate holds are deeper in it than its own.
fn licence_texts(package: &Package) -> impl Iterator<Item = String> {
    let folder = package.manifest_path.parent().unwrap_or(&package.manifest_path);
    let is_built = |entry: &DirEntry| {
        !["target", "tests", "examples", "benches"].iter().any(|name| entry.file_name() == *name)
    };
    let entries = WalkDir::new(folder).max_depth(3).into_iter().filter_entry(is_built).flatten();
    let texts = entries.filter(is_licence).filter_map(|entry| fs::read(entry.path()).ok());
    texts.map(|bytes| String::from_utf8_lossy(&bytes).replace('\r', "").trim().to_owned())
}

fn is_licence(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let is_among_fonts = entry.path().parent().is_some_and(|folder| folder.ends_with("fonts"));
    ["licen", "unlicen", "copying", "copyright", "notice"]
        .iter()
        .any(|start| name.starts_with(start))
        && !name.ends_with(".rs")
        || is_among_fonts && name.ends_with(".txt")
}
