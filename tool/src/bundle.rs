//! `cargo quadrille bundle`.

use std::fs;
use std::path::PathBuf;

use clap::Args;

use crate::error::{Result, in_file};
use crate::notices::{self, notices};
use crate::project::{ProgramArgs, Project, ask_rustc, require_target};
use crate::release::Release;

#[derive(Args)]
pub(crate) struct BundleArgs {
    #[command(flatten)]
    program: ProgramArgs,
    /// Build for another system, for which cargo has a linker
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// The cargo profile to build with
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// The folder to write [default: in target/bundle]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: &BundleArgs) -> Result {
    let target = args.target.clone().map_or_else(|| ask_rustc(&["host-tuple"]), Ok)?;
    require_target(&target)?;
    let project = Project::open(&args.program, &target)?;
    project.check_out(args.out.as_deref())?;
    let program = project.build(|cargo| {
        cargo
            .args(["--profile", &args.profile])
            .args(args.target.iter().flat_map(|target| ["--target", target]));
    })?;
    let code = fs::read(&program.path).map_err(in_file(&program.path))?;
    let assets = Release::assets(project.folder(), &code)?;
    let (name, version) = (&program.name, project.package.version.to_string());

    let mut release = lay_out([name, &version], &target, code, assets);
    release.add(notices::FILE_NAME, notices(&project));
    let (bundles, own) =
        (project.metadata.target_directory.join("bundle"), format!("{name}-{version}-{target}"));
    release.write(
        &args.out.clone().unwrap_or(bundles.join(&own).into()),
        bundles.join(own + ".zip").into(),
    )
}

/// Cargo allows no character in a name or a version that means anything in XML.
fn lay_out([name, version]: [&str; 2], target: &str, code: Vec<u8>, assets: Release) -> Release {
    let mut release = Release::default();
    if target.contains("apple") {
        let list = include_str!("../templates/Info.plist")
            .replace("{name}", name)
            .replace("{version}", version);
        release.add(format!("{name}.app/Contents/Info.plist"), list);
        release.add_executable(format!("{name}.app/Contents/MacOS/{name}"), code);
        release.add_all(&format!("{name}.app/Contents/Resources/assets/"), assets);
    } else {
        release.add_executable(
            format!("{name}{}", if target.contains("windows") { ".exe" } else { "" }),
            code,
        );
        release.add_all("assets/", assets);
    }
    release
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_assets_where_the_engine_looks() {
        let files = |target| {
            let mut assets = Release::default();
            assets.add("a.png", "");
            Vec::from_iter(lay_out(["mine", "1.0.0"], target, Vec::new(), assets).files.into_keys())
                .join(" ")
        };
        assert_eq!(files("x86_64-pc-windows-msvc"), "assets/a.png mine.exe");
        assert_eq!(files("x86_64-unknown-linux-gnu"), "assets/a.png mine");
        assert!(
            files("aarch64-apple-darwin")
                .ends_with("mine.app/Contents/MacOS/mine mine.app/Contents/Resources/assets/a.png")
        );
    }
}
