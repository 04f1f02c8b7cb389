//! Wrong calls exit 2 and failed runs exit 1, each with one message that names the cause.

use std::fs;
use std::process::Command;

use tempfile::tempdir;

use crate::support::{picture, sandbox, text};

#[track_caller]
fn assert_fails(command: &mut Command, code: i32, cause: &str) {
    let output = command.output().unwrap();
    let said = text(&output.stderr);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0), "{command:?}: {said}");
    assert!(
        said.matches("error:").count() == 1 && said.contains(cause) && !said.contains("panicked"),
        "{command:?}: {said}"
    );
}

#[test]
fn a_wrong_call_exits_2() {
    let folder = tempdir().unwrap();
    for (line, cause) in [
        ("nowhere", "nowhere"),
        ("--culling octree", "quadtree, linear, none"),
        ("--frames 0", "--frames"),
        ("--sprites -5", "--sprites"),
        ("--sprites 99999999999", "--sprites"),
        ("--size 0x720", "1280x720"),
        ("--size 99999x1", "16384"),
        ("--frames 1 --frame-dt nan", "--frame-dt"),
        ("--frame-dt 0.1", "needs --frames"),
        ("--refresh 60", "needs --headless"),
        ("--gpu null --refresh 0", "--refresh"),
        ("swarm --sprites 5 --moving 6", "more than the 5 objects"),
        ("--gpu null --screenshot a.png", "needs pixels"),
        ("--size 16384x16384", "at most"),
        ("--profile -", "only the report"),
        ("--screenshot a.png --report a.png", "a file of their own"),
        ("pile-5k --moving 3", "does not apply"),
        ("--screenshot a.jpg", ".png"),
        ("compare --sprites 1,x", "--sprites"),
        ("view a.png --region 1,2,3", "four whole numbers"),
        ("view a.json --frame 1 --name a", "cannot be used with"),
        ("view a.tmx --time -1", "--time"),
        ("view a.png --screenshot a.png", "different files"),
        ("view a.png --background red", "hexadecimal"),
    ] {
        assert_fails(&mut sandbox(folder.path(), line), 2, cause);
    }
}

#[test]
fn a_bad_image_or_output_exits_1_and_leaves_files_alone() {
    let folder = tempdir().unwrap();
    let slime = include_bytes!("../../../assets/playground/slime.png");
    let files: [(_, &[u8]); 5] = [
        ("ok.png", slime),
        ("empty.png", b""),
        ("cut.png", &slime[..60]),
        ("wide.ppm", b"P6 20000 1 255\n"),
        ("old.png", b"precious"),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    for (line, cause) in [
        ("view gone.png --screenshot old.png", "\"gone.png\": there is no such file"),
        ("view empty.png --screenshot new.png", "\"empty.png\": the file is empty"),
        ("view cut.png", "\"cut.png\": the file is damaged or cut short"),
        ("view wide.ppm --screenshot new.png", "20000x1, and the limit is"),
        ("view ok.png --level a", "--level does not apply"),
        ("view ok.png --frame 1", "not a sheet"),
        ("load ok.png cut.png", "1 of 2 files"),
        ("view .", "not a file"),
        ("view ok.png", "--screenshot"),
        ("view ok.png --screenshot no/a.png", "cannot write \"no/a.png\""),
        ("--gpu null --report no/a.json", "cannot write \"no/a.json\""),
        ("--gpu null --profile .", "cannot write \".\""),
        ("--headless --screenshot no/a.png", "cannot write \"no/a.png\""),
        ("compare --out ok.png/a", "cannot write \"ok.png/a\""),
    ] {
        assert_fails(&mut sandbox(folder.path(), line), 1, cause);
    }
    assert_eq!(fs::read(folder.path().join("old.png")).unwrap(), b"precious");
    assert!(!folder.path().join("new.png").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_the_error_says_what_to_install() {
    let folder = tempdir().unwrap();
    let mut command = sandbox(folder.path(), "--headless");
    command
        .env("WGPU_BACKEND", "vulkan")
        .env("VK_ICD_FILENAMES", "none.json")
        .env("VK_DRIVER_FILES", "none.json");
    assert_fails(&mut command, 1, "apt install mesa-vulkan-drivers");
}

#[cfg(target_os = "linux")]
#[test]
fn each_version_of_opengl_draws_the_same_picture_or_is_refused_by_name() {
    let folder = tempdir().unwrap();
    let on_gl = |version: &str| {
        let line = "play platformer --headless --frames 2 --size 320x180 --screenshot shot.png";
        let mut command = sandbox(folder.path(), line);
        command.env("WGPU_BACKEND", "gl").env("MESA_GL_VERSION_OVERRIDE", version);
        command.env("MESA_GLSL_VERSION_OVERRIDE", version.replace('.', "") + "0");
        command.env("MESA_GLES_VERSION_OVERRIDE", "3.0");
        command
    };
    for version in ["3.3", "4.0", "4.1"] {
        assert_fails(&mut on_gl(version), 1, &format!("OpenGL {version}, and 4.2 is needed"));
    }
    let draw = |command: &mut Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
        picture(folder.path().join("shot.png"))
    };
    let newest = draw(&mut on_gl("4.5"));
    assert!(draw(&mut on_gl("4.2")) == newest);
    // With too old a desktop version, wgpu opens OpenGL ES.
    assert!(draw(on_gl("3.0").env_remove("MESA_GLSL_VERSION_OVERRIDE")) == newest);
}
