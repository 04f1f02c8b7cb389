//! Making sprites from a sheet's named frames and slices.

use crate::assets::server::Assets;
use crate::assets::{Sheet, SliceKey};
use crate::base::error::{Error, Result, find_named};
use crate::base::math::{Rect, Vec2};
use crate::draw::{Frame, NineSlice, Sprite};

impl Assets {
    pub(crate) fn frame_sprite(&self, sheet: Sheet, name: &str) -> Result<Sprite> {
        let frames = &self.render.sheets.info(sheet)?.frames;
        let names = frames.iter().map(|frame| frame.name.as_str());
        let index = find_named(names, name, "the sheet has no frame")?;
        let sprite = Sprite::new(self.render.sheets.frames(sheet)[index]);
        Ok(frames[index].pivot.map_or(sprite, |pivot| sprite.pivot(pivot)))
    }

    pub(crate) fn slice_sprite(&self, sheet: Sheet, name: &str) -> Result<Sprite> {
        self.first_slice_key(sheet, name).map(|(sprite, _)| sprite)
    }

    pub(crate) fn nine_slice(&self, sheet: Sheet, name: &str) -> Result<NineSlice> {
        let (sprite, SliceKey { area, center, .. }) = self.first_slice_key(sheet, name)?;
        let center = center.ok_or_else(|| {
            Error::Invalid(format!("the slice {name:?} has no centre, so it is not a nine-slice"))
        })?;
        let (near, far) = ((center.min - area.min).as_uvec2(), (area.max - center.max).as_uvec2());
        Ok(NineSlice::new(sprite, 0).borders(near.x, near.y, far.x, far.y))
    }

    /// The first key of a slice that covers any pixels, with its area clipped to its frame.
    fn first_slice_key(&self, sheet: Sheet, name: &str) -> Result<(Sprite, SliceKey)> {
        let slices = &self.render.sheets.info(sheet)?.slices;
        let names = slices.iter().map(|slice| slice.name.as_str());
        let slice = &slices[find_named(names, name, "the sheet has no slice")?];
        let visible = slice.keys.iter().find_map(|key| {
            let texture = *self.render.sheets.frames(sheet).get(key.frame as usize)?;
            let area = Rect {
                min: key.area.min.max(Vec2::ZERO),
                max: key.area.max.min(self.render.textures.try_size(texture)?.as_vec2()),
            };
            let (corner, size) = (area.min.as_uvec2(), area.size().as_uvec2());
            let sprite = Sprite::new(texture).frame(Frame::new(corner.x, corner.y, size.x, size.y));
            let sprite =
                key.pivot.map_or(sprite, |pivot| sprite.pivot((pivot - area.min) / area.size()));
            (size.min_element() > 0).then_some((sprite, SliceKey { area, ..*key }))
        });
        visible
            .ok_or_else(|| Error::Invalid(format!("the slice {name:?} has no pixel of any frame")))
    }
}
