//! The JSON that Aseprite, TexturePacker and their kin write beside a packed image.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::tags::{Clips, Tag, settle_pivots};
use super::{ImageFile, Reading, json};
use crate::assets::clips::MOST_FRAMES;
use crate::assets::{Cut, FrameInfo, MAX_SIDE, SheetFile, Slice, SliceKey, check_size};
use crate::base::math::{Rect, Repeat, UVec2, Vec2, vec2};
use crate::platform::beside;
use crate::platform::files::folded;

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    frames: Frames,
    /// Phaser's way with several images.
    #[serde(default)]
    textures: Vec<Page>,
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
struct Page {
    image: String,
    frames: Frames,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    image: Option<String>,
    /// Pixi's way with several images.
    related_multi_packs: Vec<String>,
    #[serde(rename = "frameTags")]
    tags: Vec<FileTag>,
    slices: Vec<FileSlice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    #[serde(default)]
    filename: String,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Point>,
    source_size: Option<Size>,
    duration: Option<f32>,
    pivot: Option<Point>,
    anchor: Option<Point>,
    scale9_borders: Option<Area>,
    borders: Option<Borders>,
}

#[derive(Deserialize)]
struct FileTag {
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
struct FileSlice {
    name: String,
    keys: Vec<Key>,
}

#[derive(Deserialize)]
struct Key {
    frame: u32,
    bounds: Area,
    center: Option<Area>,
    pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
struct Area {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: f32,
    h: f32,
}

#[derive(Deserialize)]
struct Borders {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl Area {
    fn rect(self) -> Rect {
        Rect::new(self.x, self.y, self.w, self.h)
    }
}

impl Point {
    fn vec2(self) -> Vec2 {
        vec2(self.x, self.y)
    }
}

/// The array form or the hash form, in the file's order.
#[derive(Default)]
struct Frames(Vec<Frame>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Frames {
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
            self.push(Frame { filename, ..frame })?;
        }
        self.restore_order();
        Ok(self)
    }
}

impl Frames {
    /// A tool that sorts a hash's keys puts Aseprite's `hero 10` before its `hero 2`, and its tags go by place.
    fn restore_order(&mut self) {
        let parts = |frame: &Frame| {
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

    fn push<E: serde::de::Error>(&mut self, frame: Frame) -> Result<(), E> {
        self.0.push(frame);
        if self.0.len() > MOST_FRAMES { Err(E::custom(too_many())) } else { Ok(()) }
    }
}

fn too_many() -> String {
    format!("it has more frames than the limit of {MOST_FRAMES}")
}

/// The packs of one sheet, as they are read.
#[derive(Default)]
struct Packs {
    sheet: SheetFile,
    /// Packs name each other, so each is read only when it is first named.
    named: FxHashSet<String>,
    waiting: Vec<PathBuf>,
    tags: Vec<Tag>,
    animations: BTreeMap<String, Vec<String>>,
    timed: bool,
}

pub(super) fn read(
    text: &str,
    path: &Path,
    reading: &mut Reading<'_>,
) -> Result<SheetFile, String> {
    let mut packs = Packs { named: [folded(path)].into_iter().collect(), ..Packs::default() };
    packs.add(text, path, reading)?;
    while let Some(next) = packs.waiting.pop() {
        reading.follow(&next, |text, reading| packs.add(text, &next, reading))?;
    }
    let Packs { mut sheet, mut tags, animations, timed, .. } = packs;
    if sheet.cuts.is_empty() {
        return Err("it has no frames".into());
    }
    tags.extend((timed && tags.is_empty() && animations.is_empty()).then(Tag::all));
    let mut clips = Clips::default();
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
        clips.add(&mut sheet.info, name, frames.into_iter().copied(), Repeat::Loop)?;
    }
    settle_pivots(&mut sheet)?;
    Ok(sheet)
}

impl Packs {
    fn add(&mut self, text: &str, path: &Path, reading: &mut Reading<'_>) -> Result<(), String> {
        let File { frames, mut textures, animations, meta } = json(text)?;
        let first = self.sheet.cuts.len() as u32;
        if !frames.0.is_empty() {
            let own_name = path.with_extension("png");
            let own_name = || own_name.file_name().unwrap_or_default().to_string_lossy().into();
            textures.push(Page { image: meta.image.unwrap_or_else(own_name), frames });
        }
        for page in textures {
            let file = ImageFile { path: image_path(path, &page.image), key: None };
            let image = reading.image(file, "its image".into());
            page.frames.0.into_iter().try_for_each(|frame| self.add_frame(frame, image))?;
        }
        for FileTag { name, from, to, direction, repeat } in meta.tags {
            let passes = repeat.to_string().trim_matches('"').parse().unwrap_or(0);
            let [from, to] = [from, to].map(|frame| frame.saturating_add(first));
            let (reverse, ping_pong) =
                (direction.ends_with("reverse"), direction.starts_with("pingpong"));
            self.tags.push(Tag { name, from, to, reverse, ping_pong, passes });
        }
        for FileSlice { name, keys } in meta.slices {
            let key = |Key { frame, bounds, center, pivot }| {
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
        let related = meta.related_multi_packs.iter().rev().map(|name| beside(path, name));
        self.waiting.extend(related.filter(|pack| self.named.insert(folded(pack))));
        Ok(())
    }

    fn add_frame(&mut self, frame: Frame, image: usize) -> Result<(), String> {
        let (name, number) = (frame.filename.clone(), self.sheet.cuts.len() as u32);
        if number as usize == MOST_FRAMES {
            return Err(too_many());
        }
        let cut = frame.cut().map_err(|cause| format!("its frame {name:?}: {cause}"))?;
        let whole = Rect { min: Vec2::ZERO, max: cut.size.as_vec2() };
        let within = |Borders { left, top, right, bottom }| Rect {
            min: vec2(left, top),
            max: whole.max - vec2(right, bottom),
        };
        if let center @ Some(_) = frame.scale9_borders.map(Area::rect).or(frame.borders.map(within))
        {
            let key = SliceKey { frame: number, area: whole, center, pivot: None };
            let hidden = SliceKey { frame: number + 1, area: Rect::default(), center: None, ..key };
            self.sheet.info.slices.push(Slice { name: name.clone(), keys: vec![key, hidden] });
        }
        self.timed |= frame.duration.is_some();
        let seconds = frame.duration.map_or(0.1, |ms| (ms / 1000.0).clamp(0.001, 1e6));
        let pivot = frame.anchor.or(frame.pivot).map(Point::vec2);
        self.sheet.info.frames.push(FrameInfo { name, seconds, pivot });
        self.sheet.cuts.push((image, cut));
        Ok(())
    }
}

impl Frame {
    fn cut(&self) -> Result<Cut, String> {
        let Area { x, y, w, h } = self.frame;
        let offset = self.sprite_source_size.map_or(Vec2::ZERO, Point::vec2);
        let size = self.source_size.map_or(offset + vec2(w, h), |size| vec2(size.w, size.h));
        let pixels = |pair: Vec2| {
            let sound = pair.cmpge(Vec2::ZERO).all() && pair.max_element() <= MAX_SIDE as f32;
            sound
                .then(|| pair.round().as_uvec2())
                .ok_or(format!("its numbers must be from 0 to {MAX_SIDE}"))
        };
        // With inner padding, the frame's texels begin outside the picture.
        let (skipped, size) = (pixels((-offset).max(Vec2::ZERO))?, pixels(size)?);
        check_size(size, MAX_SIDE)?;
        let (corner, kept) = (pixels(vec2(x, y))?, pixels(vec2(w, h))?);
        let offset = pixels(offset.max(Vec2::ZERO))?;
        let cut = Cut { size: UVec2::MAX, offset, kept, corner, turned: self.rotated };
        Ok(cut.part(skipped, size))
    }
}

/// Aseprite may write the full path that the image had on the artist's machine. It lies beside the JSON.
fn image_path(file: &Path, reference: &str) -> PathBuf {
    let is_full = reference.starts_with(['/', '\\']) || reference.get(1..2) == Some(":");
    beside(file, reference.rsplit(['/', '\\']).next().filter(|_| is_full).unwrap_or(reference))
}
