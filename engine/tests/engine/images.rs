//! Loading image files, good and bad.

use std::io::Cursor;

use image::{ImageFormat, RgbImage, RgbaImage};
use quadrille::prelude::*;

use crate::support::listen_for_warnings;

const FORMATS: [ImageFormat; 10] = {
    use ImageFormat::*;
    [Png, Jpeg, Gif, Bmp, WebP, Tga, Tiff, Qoi, Ico, Pnm]
};

/// A file of noise, which no format can squeeze to nothing.
fn encoded(format: ImageFormat, width: u32, height: u32) -> Vec<u8> {
    let (mut rng, mut file) = (Rng::new(1), Cursor::new(Vec::new()));
    let mut shade = || rng.below(6) as u8 * 50;
    match format {
        ImageFormat::Ico => {
            RgbaImage::from_fn(width, height, |_, _| [shade(), shade(), shade(), 255].into())
                .write_to(&mut file, format)
        }
        _ => RgbImage::from_fn(width, height, |_, _| [shade(), shade(), shade()].into())
            .write_to(&mut file, format),
    }
    .unwrap();
    file.into_inner()
}

/// The size of the texture that a file gives, or the error's text.
fn load(name: &str, bytes: &[u8]) -> Result<Vec2, String> {
    listen_for_warnings();
    let (folder, mut game) = (tempfile::tempdir().unwrap(), GameManager::new());
    std::fs::write(folder.path().join(name), bytes).unwrap();
    game.set_asset_source(AssetSource::folder(folder.path()));
    let texture = game.load_texture(name).map_err(|error| error.to_string())?;
    assert_eq!(game.load_texture(name).unwrap(), texture, "the same path loads once");
    Ok(game.texture_size(texture).unwrap())
}

#[test]
fn every_format_loads_and_is_refused_when_cut_short() {
    for format in FORMATS {
        let (name, bytes) = (
            format!("été 1.{}", format.extensions_str()[0].to_uppercase()),
            encoded(format, 48, 40),
        );
        assert_eq!(load(&name, &bytes), Ok(vec2(48.0, 40.0)), "{format:?}");
        for kept in [10, bytes.len() / 2, bytes.len() * 9 / 10] {
            let error =
                load(&name, &bytes[..kept]).expect_err(&format!("{format:?} cut to {kept}"));
            assert!(error.starts_with(&format!("cannot load \"{name}\": ")), "{error}");
        }
    }
}

#[test]
fn the_content_counts_and_not_the_extension() {
    assert_eq!(load("photo.png", &encoded(ImageFormat::Jpeg, 8, 4)), Ok(vec2(8.0, 4.0)));
}

#[test]
fn a_photograph_is_turned_upright_and_may_have_data_after_its_end() {
    let jpeg = encoded(ImageFormat::Jpeg, 8, 4);
    let exif =
        b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    assert_eq!(
        load("photo.jpg", &[&jpeg[..2], exif, &jpeg[2..], b"a phone's video"].concat()),
        Ok(vec2(4.0, 8.0))
    );
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let faults: [(&str, &[u8], &str); 4] = [
        ("a.png", b"", "the file is empty"),
        ("a.txt", b"words", "it is not a PNG, JPEG"),
        (
            "a.png",
            &encoded(ImageFormat::Png, 16_385, 1),
            "it is 16385x1, and the limit is 16384 pixels a side",
        ),
        // A header alone, so the refusal cannot have waited for the pixels.
        (
            "a.ppm",
            b"P6 16000 16000 255\n",
            "it is 16000x16000, and the limit is 67108864 pixels in all",
        ),
    ];
    for (name, bytes, fault) in faults {
        let error = load(name, bytes).unwrap_err();
        assert!(error.starts_with(&format!("cannot load \"{name}\": {fault}")), "{error}");
    }
}

#[test]
fn a_missing_file_says_where_it_was_looked_for() {
    let mut game = GameManager::new();
    game.set_asset_source(AssetSource::folder("art"));
    assert_eq!(
        game.load_texture("a.png").unwrap_err().to_string(),
        r#"cannot load "a.png": there is no such file in ["art"]"#
    );
    game.set_asset_source(AssetSource::embedded(&[]));
    assert!(
        game.load_texture("a.png")
            .unwrap_err()
            .to_string()
            .contains("not among the embedded files")
    );
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = Rng::new(1);
    let mut refused = 0;
    for format in FORMATS {
        for _ in 0..40 {
            let mut bytes = encoded(format, 12, 12);
            for _ in 0..3 {
                let place = rng.below(bytes.len().min(200) as u32) as usize;
                bytes[place] = rng.bits() as u8;
            }
            refused +=
                u32::from(load(&format!("a.{}", format.extensions_str()[0]), &bytes).is_err());
        }
    }
    assert!(refused > 50, "the damage was too slight to mean much: {refused}");
}

#[test]
fn an_image_too_large_to_make_is_refused_at_once() {
    let mut size = None;
    let make = || size = Some(Image::from_fn(u32::MAX, u32::MAX, |_, _| Color::RED).size());
    assert!(crate::support::warnings(make)[0].contains("the limit is 67108864"));
    assert_eq!(size, Some(quadrille::UVec2::ZERO));
}
