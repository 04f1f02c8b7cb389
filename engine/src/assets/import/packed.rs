//! The JSON that Aseprite, TexturePacker and their kin write beside a packed image.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::tags::{ClipImporter, FrameTag, resolve_pivots};
use super::{ImageFile, ImportContext, parse_json};
use crate::assets::{
    FrameInfo, MAX_FRAMES, MAX_TEXTURE_SIDE, PackedRect, SheetFile, Slice, SliceKey, check_size,
};
use crate::base::error::FileError;
use crate::base::math::{Rect, Repeat, UVec2, Vec2, vec2};
use crate::platform::files::fold_name;
use crate::platform::resolve_relative;

#[derive(Deserialize)]
struct JsonSheet {
    #[serde(default)]
    frames: JsonFrames,
    /// Phaser's way with several images.
    #[serde(default)]
    textures: Vec<JsonPage>,
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    meta: JsonMeta,
}

#[derive(Deserialize)]
struct JsonPage {
    image: String,
    frames: JsonFrames,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonMeta {
    image: Option<String>,
    /// Pixi's way with several images.
    related_multi_packs: Vec<String>,
    #[serde(rename = "frameTags")]
    tags: Vec<JsonTag>,
    slices: Vec<JsonSlice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonFrame {
    #[serde(default)]
    filename: String,
    frame: JsonRect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<JsonPoint>,
    source_size: Option<JsonSize>,
    duration: Option<f32>,
    pivot: Option<JsonPoint>,
    anchor: Option<JsonPoint>,
    scale9_borders: Option<JsonRect>,
    borders: Option<JsonBorders>,
}

#[derive(Deserialize)]
struct JsonTag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    /// Aseprite writes this number as a string.
    #[serde(default)]
    repeat: serde_json::Value,
}

#[derive(Deserialize)]
struct JsonSlice {
    name: String,
    keys: Vec<JsonSliceKey>,
}

#[derive(Deserialize)]
struct JsonSliceKey {
    frame: u32,
    bounds: JsonRect,
    center: Option<JsonRect>,
    pivot: Option<JsonPoint>,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonRect {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonPoint {
    x: f32,
    y: f32,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonSize {
    w: f32,
    h: f32,
}

#[derive(Deserialize)]
struct JsonBorders {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl JsonRect {
    fn rect(self) -> Rect {
        Rect::new(self.x, self.y, self.w, self.h)
    }
}

impl JsonPoint {
    fn vec2(self) -> Vec2 {
        vec2(self.x, self.y)
    }
}

/// The array form or the hash form, in the file's order.
#[derive(Default)]
struct JsonFrames(Vec<JsonFrame>);

impl<'de> Deserialize<'de> for JsonFrames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for JsonFrames {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or a hash of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Self, A::Error> {
        while let Some(frame) = array.next_element()? {
            self.push(frame)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut hash: A) -> Result<Self, A::Error> {
        while let Some((filename, frame)) = hash.next_entry()? {
            self.push(JsonFrame { filename, ..frame })?;
        }
        self.restore_order();
        Ok(self)
    }
}

impl JsonFrames {
    /// A tool that sorts a hash's keys puts Aseprite's `hero 10` before its `hero 2`, and its tags go by place.
    fn restore_order(&mut self) {
        let parts = |frame: &JsonFrame| {
            let through = frame.filename.trim_end_matches(|letter: char| !letter.is_ascii_digit());
            let stem = through.trim_end_matches(|letter: char| letter.is_ascii_digit());
            Some((stem.to_owned(), through[stem.len()..].parse::<u32>().ok()?))
                .filter(|_| frame.duration.is_some())
        };
        let stem = |frame| parts(frame).map(|(stem, _)| stem);
        if self
            .0
            .windows(2)
            .all(|pair| stem(&pair[0]).is_some() && stem(&pair[0]) == stem(&pair[1]))
        {
            self.0.sort_by_cached_key(parts);
        }
    }

    fn push<E: serde::de::Error>(&mut self, frame: JsonFrame) -> Result<(), E> {
        self.0.push(frame);
        if self.0.len() > MAX_FRAMES { Err(E::custom(too_many_frames())) } else { Ok(()) }
    }
}

fn too_many_frames() -> String {
    format!("it has more frames than the limit of {MAX_FRAMES}")
}

/// The packs of one sheet, as they are read.
#[derive(Default)]
struct PackImporter {
    sheet: SheetFile,
    /// Packs name each other, so each is read only when it is first named.
    seen: FxHashSet<String>,
    pending: Vec<PathBuf>,
    tags: Vec<FrameTag>,
    animations: BTreeMap<String, Vec<String>>,
    has_durations: bool,
}

pub(super) fn read(
    text: &str,
    path: &Path,
    reading: &mut ImportContext<'_>,
) -> Result<SheetFile, FileError> {
    let mut packs =
        PackImporter { seen: [fold_name(path)].into_iter().collect(), ..PackImporter::default() };
    packs.add_pack(text, path, reading)?;
    while let Some(next) = packs.pending.pop() {
        reading.read_dependency(&next, |text, reading| packs.add_pack(text, &next, reading))?;
    }
    let PackImporter { mut sheet, mut tags, animations, has_durations: timed, .. } = packs;
    if sheet.rects.is_empty() {
        return Err("it has no frames".into());
    }
    tags.extend((timed && tags.is_empty() && animations.is_empty()).then(FrameTag::all_frames));
    let mut clips = ClipImporter::default();
    tags.into_iter().try_for_each(|tag| clips.add_tag(&mut sheet.info, tag))?;
    let names = sheet.info.frames.iter().enumerate().rev();
    let numbers: FxHashMap<_, _> =
        names.map(|(at, frame)| (frame.name.clone(), at as u32)).collect();
    for (name, frames) in animations.into_iter().filter(|(_, frames)| !frames.is_empty()) {
        let number = |frame| {
            numbers.get(frame).ok_or_else(|| {
                format!("its animation {name:?} names the frame {frame:?}, which it lacks")
            })
        };
        let frames = frames.iter().map(number).collect::<Result<Vec<_>, _>>()?;
        clips.add_clip(&mut sheet.info, name, frames.into_iter().copied(), Repeat::Loop)?;
    }
    resolve_pivots(&mut sheet)?;
    Ok(sheet)
}

impl PackImporter {
    fn add_pack(
        &mut self,
        text: &str,
        path: &Path,
        reading: &mut ImportContext<'_>,
    ) -> Result<(), FileError> {
        let JsonSheet { frames, mut textures, animations, meta } = parse_json(text)?;
        let first = self.sheet.rects.len() as u32;
        if !frames.0.is_empty() {
            let own_name = path.with_extension("png");
            let own_name = || own_name.file_name().unwrap_or_default().to_string_lossy().into();
            textures.push(JsonPage { image: meta.image.unwrap_or_else(own_name), frames });
        }
        for page in textures {
            let file = ImageFile { path: image_path(path, &page.image), color_key: None };
            let image = reading.add_image_file(file, "its image".into());
            page.frames.0.into_iter().try_for_each(|frame| self.add_frame(frame, image))?;
        }
        for JsonTag { name, from, to, direction, repeat } in meta.tags {
            let passes = repeat.to_string().trim_matches('"').parse().unwrap_or(0);
            let [from, to] = [from, to].map(|frame| frame.saturating_add(first));
            let (reverse, ping_pong) =
                (direction.ends_with("reverse"), direction.starts_with("pingpong"));
            self.tags.push(FrameTag { name, from, to, reverse, ping_pong, passes });
        }
        for JsonSlice { name, keys } in meta.slices {
            let key = |JsonSliceKey { frame, bounds, center, pivot }| {
                let area = bounds.rect();
                SliceKey {
                    frame: frame.saturating_add(first),
                    area,
                    center: center.map(|center| center.rect().translated(area.min)),
                    pivot: pivot.map(|pivot| area.min + pivot.vec2()),
                }
            };
            self.sheet.info.slices.push(Slice { name, keys: keys.into_iter().map(key).collect() });
        }
        for (name, frames) in animations {
            // Packs may each list all of an animation, or only their own part.
            let all = self.animations.entry(name).or_default();
            let listed: FxHashSet<_> = all.iter().cloned().collect();
            all.extend(frames.into_iter().filter(|frame| !listed.contains(frame)));
        }
        let related =
            meta.related_multi_packs.iter().rev().map(|name| resolve_relative(path, name));
        self.pending.extend(related.filter(|pack| self.seen.insert(fold_name(pack))));
        Ok(())
    }

    fn add_frame(&mut self, frame: JsonFrame, image: usize) -> Result<(), FileError> {
        let (name, number) = (frame.filename.clone(), self.sheet.rects.len() as u32);
        if number as usize == MAX_FRAMES {
            return Err(too_many_frames().into());
        }
        let cut = frame.cut().map_err(|cause| format!("its frame {name:?}: {cause}"))?;
        let whole = Rect { min: Vec2::ZERO, max: cut.size.as_vec2() };
        let within = |JsonBorders { left, top, right, bottom }| Rect {
            min: vec2(left, top),
            max: whole.max - vec2(right, bottom),
        };
        if let center @ Some(_) =
            frame.scale9_borders.map(JsonRect::rect).or(frame.borders.map(within))
        {
            let key = SliceKey { frame: number, area: whole, center, pivot: None };
            let hidden = SliceKey { frame: number + 1, area: Rect::default(), center: None, ..key };
            self.sheet.info.slices.push(Slice { name: name.clone(), keys: vec![key, hidden] });
        }
        self.has_durations |= frame.duration.is_some();
        let seconds = frame.duration.map_or(0.1, |ms| (ms / 1000.0).clamp(0.001, 1e6));
        let pivot = frame.anchor.or(frame.pivot).map(JsonPoint::vec2);
        self.sheet.info.frames.push(FrameInfo { name, seconds, pivot });
        self.sheet.rects.push((image, cut));
        Ok(())
    }
}

impl JsonFrame {
    fn cut(&self) -> Result<PackedRect, FileError> {
        let JsonRect { x, y, w, h } = self.frame;
        let offset = self.sprite_source_size.map_or(Vec2::ZERO, JsonPoint::vec2);
        let size = self.source_size.map_or(offset + vec2(w, h), |size| vec2(size.w, size.h));
        let pixels = |pair: Vec2| {
            let sound =
                pair.cmpge(Vec2::ZERO).all() && pair.max_element() <= MAX_TEXTURE_SIDE as f32;
            sound
                .then(|| pair.round().as_uvec2())
                .ok_or(format!("its numbers must be from 0 to {MAX_TEXTURE_SIDE}"))
        };
        // With inner padding, the frame's texels begin outside the picture.
        let (skipped, size) = (pixels((-offset).max(Vec2::ZERO))?, pixels(size)?);
        check_size(size, MAX_TEXTURE_SIDE)?;
        let (corner, kept) = (pixels(vec2(x, y))?, pixels(vec2(w, h))?);
        let offset = pixels(offset.max(Vec2::ZERO))?;
        let cut = PackedRect {
            size: UVec2::MAX,
            trim_offset: offset,
            trimmed_size: kept,
            position: corner,
            rotated: self.rotated,
        };
        Ok(cut.subrect(skipped, size))
    }
}

/// Aseprite may write the full path that the image had on the artist's machine. It lies beside the JSON.
fn image_path(file: &Path, reference: &str) -> PathBuf {
    let is_full = reference.starts_with(['/', '\\']) || reference.get(1..2) == Some(":");
    resolve_relative(
        file,
        reference.rsplit(['/', '\\']).next().filter(|_| is_full).unwrap_or(reference),
    )
}
