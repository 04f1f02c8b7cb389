//! From post effects to views. Each draws the picture so far as one sprite, through a material.

use super::order::SortKey;
use super::shots::{DrawList, RenderView};
use super::{FramePacket, Instance, PassTarget};
use crate::assets::{AtlasRegion, Material, TextureLocation};
use crate::base::math::{Color, Quad, Vec2};
use crate::draw::{Effect, EffectKind, Grade, MaterialInstance, ScreenFit, SpriteFlags};

const SMALL: [PassTarget; 2] = [PassTarget::Scratch(2), PassTarget::Scratch(3)];

pub(super) struct PostChain<'a> {
    pub(super) fit: ScreenFit,
    pub(super) time: f32,
    pub(super) packet: &'a mut FramePacket,
    pub(super) heap: &'a mut DrawList,
}

impl PostChain<'_> {
    pub(super) fn apply(&mut self, Effect(process): Effect) {
        let source = self.set_picture_aside();
        let through = |material, values| Some(MaterialInstance { material, values });
        match process {
            EffectKind::Bloom { threshold, strength, radius } => {
                let reach = radius * self.fit.scale / 4.0;
                self.copy(
                    source,
                    SMALL[0],
                    through(Material::BRIGHT, [threshold; 4]),
                    Color::WHITE,
                    SpriteFlags::LINEAR,
                );
                self.copy(
                    SMALL[0],
                    SMALL[1],
                    through(Material::BLUR, [reach, 0.0, 1.0, 0.0]),
                    Color::WHITE,
                    SpriteFlags::LINEAR,
                );
                self.copy(
                    SMALL[1],
                    SMALL[0],
                    through(Material::BLUR, [0.0, reach, strength, 0.0]),
                    Color::WHITE,
                    SpriteFlags::LINEAR,
                );
                self.copy(source, PassTarget::Frame, None, Color::WHITE, SpriteFlags::empty());
                self.copy(
                    SMALL[0],
                    PassTarget::Frame,
                    None,
                    Color::WHITE,
                    SpriteFlags::LINEAR | SpriteFlags::ADDITIVE,
                );
            }
            EffectKind::Vignette { color, start } => self.copy(
                source,
                PassTarget::Frame,
                through(Material::VIGNETTE, [start.min(0.999); 4]),
                color,
                SpriteFlags::empty(),
            ),
            EffectKind::Grade(Grade { tint, brightness, contrast, saturation }) => {
                let shading = through(Material::GRADE, [brightness, contrast, saturation, 0.0]);
                self.copy(
                    source,
                    PassTarget::Frame,
                    shading,
                    tint.with_alpha(1.0),
                    SpriteFlags::empty(),
                );
            }
            EffectKind::Custom(shading) => self.copy(
                source,
                PassTarget::Frame,
                Some(shading),
                Color::WHITE,
                SpriteFlags::LINEAR,
            ),
        }
    }

    /// Sends the views that were to make the frame to the scratch picture that they do not read.
    fn set_picture_aside(&mut self) -> PassTarget {
        let passes = &mut self.packet.passes;
        let last = passes
            .iter()
            .rev()
            .map(|pass| pass.target)
            .find(|dest| matches!(dest, PassTarget::Scratch(0 | 1)));
        let scratch = PassTarget::Scratch(u16::from(last == Some(PassTarget::Scratch(0))));
        passes
            .iter_mut()
            .filter(|pass| pass.target == PassTarget::Frame)
            .for_each(|pass| pass.target = scratch);
        scratch
    }

    fn copy(
        &mut self,
        source: PassTarget,
        dest: PassTarget,
        shading: Option<MaterialInstance>,
        tint: Color,
        style: SpriteFlags,
    ) {
        let screen = RenderView::of_screen(self.packet.passes.len(), self.fit);
        screen.enter(dest, self.time, self.packet, self.heap);
        let (area, scale) =
            (screen.view.area, source.size(self.fit.target).as_vec2() / self.fit.target);
        let [min, max] = [area.min, area.max].map(|corner| (corner * scale).round());
        let [origin, size] = [min, (max - min).max(Vec2::ONE)]
            .map(|pair| pair.to_array().map(|texels| texels as u16));
        let region = AtlasRegion::new(
            TextureLocation::Standalone(source.standalone_texture().unwrap_or_default()),
            origin,
            size,
        );
        let instance = Instance::from_frame(
            &region,
            [0, 0, size[0], size[1]],
            Quad::axis_aligned(Vec2::ZERO, self.fit.size),
            tint,
            style,
        );
        self.heap.shaded(shading, |heap| heap.add(&screen, SortKey::FIRST, instance));
    }
}
