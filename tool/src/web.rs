//! `cargo quadrille web`.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use serde_json::json;

use crate::error::{Error, Result, in_file};
use crate::notices::{self, notices};
use crate::optional_parts::{Part, PartChoices};
use crate::project::{Program, ProgramArgs, Project, require_target};
use crate::release::Release;
use crate::serve::serve;

const TARGET: &str = "wasm32-unknown-unknown";
const MODULE: &str = "game_bg.wasm";

/// The profile `web`, for a workspace that has none: all is built for size, and all but the engine and the game at any cost in speed.
const WEB_PROFILE: [&str; 8] = [
    "inherits='release'",
    // This one also decides how much the linking inlines.
    "opt-level='s'",
    "lto=true",
    "codegen-units=1",
    "strip='debuginfo'",
    "package.'*'.opt-level='z'",
    "package.quadrille.opt-level='s'",
    "build-override.opt-level=0",
];

#[derive(Args)]
pub(crate) struct WebArgs {
    #[command(flatten)]
    program: ProgramArgs,
    /// The cargo profile to build with; dev is quicker, keeps the devtools and makes no zip
    #[arg(long, value_name = "NAME", default_value = "web")]
    profile: String,
    /// The folder to write [default: in target/site]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Then serve it on localhost
    #[arg(long)]
    serve: bool,
    /// The port to serve on
    #[arg(long, value_name = "N", default_value_t = 8000, requires = "serve")]
    port: u16,
}

pub(crate) fn run(args: &WebArgs) -> Result {
    require_target(TARGET)?;
    let project = Project::open(&args.program, TARGET)?;
    project.check_out(args.out.as_deref())?;
    require_wasm_bindgen(&project)?;
    let is_debug = ["dev", "test"].contains(&args.profile.as_str());
    let program = build(&project, &args.profile, is_debug)?;
    let assets = Release::assets(
        project.folder(),
        &fs::read(&program.path).map_err(in_file(&program.path))?,
    )?;

    let mut site = bind(&program.path, is_debug)?;
    site.add_all("assets/", assets);
    site.add("files.json", file_list(&site));
    site.add("loader.js", include_str!("../templates/loader.js"));
    // Cargo allows no character in a name that means anything in HTML.
    site.add(
        "index.html",
        include_str!("../templates/index.html").replace("{name}", &program.name),
    );
    site.add(notices::FILE_NAME, notices(&project));
    site.add_all("", Release::read(&project.folder().join("web"))?);

    let sites = project.metadata.target_directory.join("site");
    let folder = args.out.clone().unwrap_or(sites.join(&program.name).into());
    if is_debug {
        site.write_folder(&folder)?;
        eprintln!("Made {}", folder.display());
    } else {
        site.write(&folder, sites.join(program.name + ".zip").into())?;
    }
    if args.serve { serve(&site, args.port) } else { Ok(()) }
}

/// The program must be of just the version that the game is built with.
fn require_wasm_bindgen(project: &Project<'_>) -> Result {
    let library =
        project.metadata.packages.iter().find(|package| package.name.as_str() == "wasm-bindgen");
    let version = library.ok_or(Error::NoEngine(project.folder().into()))?.version.to_string();
    let found = Command::new("wasm-bindgen").arg("--version").output().map(|output| output.stdout);
    match String::from_utf8_lossy(&found.unwrap_or_default()).split_whitespace().nth(1)
        == Some(&version)
    {
        true => Ok(()),
        false => Err(Error::Missing {
            what: format!("wasm-bindgen {version}"),
            install: format!("cargo install wasm-bindgen-cli --version {version}"),
        }),
    }
}

fn build(project: &Project<'_>, profile: &str, is_debug: bool) -> Result<Program> {
    let choices = project.package.metadata.get("quadrille").cloned().map(serde_json::from_value);
    let mut choices: PartChoices =
        choices.transpose().map_err(Error::Settings)?.unwrap_or_default();
    choices.keep.extend(is_debug.then_some(Part::Devtools));
    let workspace = project.metadata.workspace_root.as_std_path();
    let manifest = fs::read_to_string(workspace.join("Cargo.toml")).map_err(in_file(workspace))?;
    let mut flags = vec!["-Ctarget-feature=+simd128"];
    // Code that is not optimised can overflow the usual stack of 1 MiB.
    flags.extend(is_debug.then_some("-Clink-arg=-zstack-size=8388608"));
    project.build(|cargo| {
        cargo
            .args(["--target", TARGET, "--profile", profile])
            .env("QUADRILLE_LEAVE_OUT", choices.left_out(workspace));
        cargo.args(["--config", &format!("target.{TARGET}.rustflags={flags:?}")]);
        if profile == "web" && !manifest.contains("[profile.web]") {
            cargo.args(WEB_PROFILE.map(|setting| format!("--config=profile.web.{setting}")));
        }
    })
}

/// The module and the JavaScript that it needs.
fn bind(built: &Path, is_debug: bool) -> Result<Release> {
    let folder = built.with_extension("bound");
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(in_file(&folder))?;
    }
    let mut bindgen = Command::new("wasm-bindgen");
    bindgen
        .args(["--target", "web", "--no-typescript", "--out-name", "game", "--out-dir"])
        .arg(&folder)
        .arg(built);
    bindgen.args((!is_debug).then_some("--remove-name-section"));
    if !bindgen.status().map_err(|cause| Error::NotRun("wasm-bindgen", cause))?.success() {
        return Err(Error::Failed("wasm-bindgen"));
    }
    let module = folder.join(MODULE);
    let shrink = |name| Command::new(name).arg("-Oz").arg(&module).arg("-o").arg(&module).status();
    if !is_debug {
        eprintln!("Shrinking the game with wasm-opt, which can take minutes");
    }
    // The second is what npm installs on Windows.
    if !is_debug
        && !shrink("wasm-opt")
            .or_else(|_| shrink("wasm-opt.cmd"))
            .is_ok_and(|status| status.success())
    {
        eprintln!(
            "warning: the game is larger than it need be, as wasm-opt is missing or too old. `npm install --global binaryen` installs it."
        );
    }
    Release::read(&folder)
}

/// What the loader fetches, with the sizes for its progress bar. The version keeps a browser from mixing two builds.
fn file_list(site: &Release) -> String {
    let mut version = DefaultHasher::new();
    site.files.hash(&mut version);
    let fetched =
        site.files.iter().filter(|(path, _)| *path == MODULE || path.starts_with("assets/"));
    let files: Vec<_> =
        fetched.map(|(path, bytes)| json!({ "path": path, "size": bytes.len() })).collect();
    json!({ "version": format!("{:x}", version.finish()), "files": files }).to_string()
}
