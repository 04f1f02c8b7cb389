//! From post effects to views. Each draws the picture so far as one sprite, through a material.

use super::order::SortKey;
use super::shots::{Heap, Shot};
use super::{Dest, FramePacket, Instance};
use crate::assets::{Home, Material, Region};
use crate::base::math::{Color, Quad, Vec2};
use crate::draw::{Effect, Fit, Grade, Process, Shading, Style};

const SMALL: [Dest; 2] = [Dest::Scratch(2), Dest::Scratch(3)];

pub(super) struct Darkroom<'a> {
    pub(super) fit: Fit,
    pub(super) time: f32,
    pub(super) packet: &'a mut FramePacket,
    pub(super) heap: &'a mut Heap,
}

impl Darkroom<'_> {
    pub(super) fn apply(&mut self, Effect(process): Effect) {
        let source = self.set_picture_aside();
        let through = |material, values| Some(Shading { material, values });
        match process {
            Process::Bloom { threshold, strength, radius } => {
                let reach = radius * self.fit.scale / 4.0;
                self.copy(
                    source,
                    SMALL[0],
                    through(Material::BRIGHT, [threshold; 4]),
                    Color::WHITE,
                    Style::LINEAR,
                );
                self.copy(
                    SMALL[0],
                    SMALL[1],
                    through(Material::BLUR, [reach, 0.0, 1.0, 0.0]),
                    Color::WHITE,
                    Style::LINEAR,
                );
                self.copy(
                    SMALL[1],
                    SMALL[0],
                    through(Material::BLUR, [0.0, reach, strength, 0.0]),
                    Color::WHITE,
                    Style::LINEAR,
                );
                self.copy(source, Dest::Frame, None, Color::WHITE, Style::empty());
                self.copy(
                    SMALL[0],
                    Dest::Frame,
                    None,
                    Color::WHITE,
                    Style::LINEAR | Style::ADDITIVE,
                );
            }
            Process::Vignette { color, start } => self.copy(
                source,
                Dest::Frame,
                through(Material::VIGNETTE, [start.min(0.999); 4]),
                color,
                Style::empty(),
            ),
            Process::Grade(Grade { tint, brightness, contrast, saturation }) => {
                let shading = through(Material::GRADE, [brightness, contrast, saturation, 0.0]);
                self.copy(source, Dest::Frame, shading, tint.with_alpha(1.0), Style::empty());
            }
            Process::Custom(shading) => {
                self.copy(source, Dest::Frame, Some(shading), Color::WHITE, Style::LINEAR)
            }
        }
    }

    /// Sends the views that were to make the frame to the scratch picture that they do not read.
    fn set_picture_aside(&mut self) -> Dest {
        let passes = &mut self.packet.passes;
        let last = passes
            .iter()
            .rev()
            .map(|pass| pass.dest)
            .find(|dest| matches!(dest, Dest::Scratch(0 | 1)));
        let scratch = Dest::Scratch(u16::from(last == Some(Dest::Scratch(0))));
        passes
            .iter_mut()
            .filter(|pass| pass.dest == Dest::Frame)
            .for_each(|pass| pass.dest = scratch);
        scratch
    }

    fn copy(
        &mut self,
        source: Dest,
        dest: Dest,
        shading: Option<Shading>,
        tint: Color,
        style: Style,
    ) {
        let screen = Shot::of_screen(self.packet.passes.len(), self.fit);
        screen.enter(dest, self.time, self.packet, self.heap);
        let (area, scale) =
            (screen.view.area, source.size(self.fit.target).as_vec2() / self.fit.target);
        let [min, max] = [area.min, area.max].map(|corner| (corner * scale).round());
        let [origin, size] = [min, (max - min).max(Vec2::ONE)]
            .map(|pair| pair.to_array().map(|texels| texels as u16));
        let region = Region::new(Home::Alone(source.alone().unwrap_or_default()), origin, size);
        let instance = Instance::of_frame(
            &region,
            [0, 0, size[0], size[1]],
            Quad::upright(Vec2::ZERO, self.fit.size),
            tint,
            style,
        );
        self.heap.shaded(shading, |heap| heap.add(&screen, SortKey::FIRST, instance));
    }
}
