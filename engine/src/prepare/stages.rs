//! The stages that turn the world into a packet.

use std::mem::{swap, take};
use std::ops::Range;

use web_time::Instant;

use super::Culling;
use super::figures::{Cutter, Painter, axes_of};
use super::lettering::Lettering;
use super::order::SortKey;
use super::overlay::Overlay;
use super::scene::Scene;
use super::shots::{Heap, Shot};
use super::tiles::Tiler;
use crate::assets::Texture;
use crate::draw::{Art, Batch, Fit, FramePacket, Instance, Style};
use crate::math::{Color, Rect, Sorter, Vec2};
use crate::world::World;

/// What the game thread lends for the cull and the gather.
#[derive(Default)]
pub(crate) struct Lent {
    /// The scenes that are seen, from the back. All but the last stand still.
    pub(crate) worlds: Vec<World>,
    pub(crate) art: Art,
}

/// Which frame to prepare.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request {
    /// No two frames have the same.
    pub(crate) number: u64,
    /// How far through the last step to draw, from 0 to 1.
    pub(crate) alpha: f32,
    pub(crate) fit: Fit,
    pub(crate) culling: Culling,
    pub(crate) overlay: Overlay,
}

/// The stages' buffers, kept from frame to frame.
#[derive(Default)]
pub(super) struct Preparer {
    scenes: Vec<Scene>,
    tiler: Tiler,
    cutter: Cutter,
    /// All but the objects' sprites, which is made while the world is at hand.
    extras: Heap,
    earlier_extras: Heap,
    heap: Heap,
    sorter: Sorter,
    unsorted: Vec<Instance>,
    overlay: Vec<Instance>,
    /// The last frame that differed from the one before.
    made_in: u64,
}

impl Preparer {
    /// Fills `packet`, and hands the worlds to `give_back` as soon as they have been read. If nothing has
    /// changed, the packet is left to inherit the instances of the last.
    pub(super) fn prepare(
        &mut self,
        mut lent: Lent,
        request: Request,
        packet: &mut FramePacket,
        give_back: impl FnOnce(Lent),
    ) {
        puffin::profile_scope!("prepare");
        let (start, Lent { worlds, art }) = (Instant::now(), &mut lent);
        self.begin(art, request.fit, packet);
        let front = worlds.len().saturating_sub(1);
        let mut scenes = take(&mut self.scenes);
        let mut changed = scenes.len() != worlds.len() || !self.overlay.is_empty();
        self.overlay.clear();
        scenes.resize_with(worlds.len(), Scene::default);
        for (index, (world, scene)) in worlds.iter_mut().zip(&mut scenes).enumerate() {
            let request = Request {
                number: request.number << 8 | index as u64,
                alpha: if index == front { request.alpha } else { 1.0 },
                ..request
            };
            self.aim(world, art, scene, &request, packet);
            changed |= scene.read(world, art, &request, &mut packet.stats);
            self.letter(world, art, scene, &request);
            self.tile(world, art, &scene.shots, &request, packet);
            self.paint(world, art, &scene.shots, request.fit, packet);
        }
        self.scenes = scenes;
        if let Some((world, scene)) = worlds.last().zip(self.scenes.last()) {
            request.overlay.draw(world, art, request.alpha, &scene.shots[0], &mut self.overlay);
        }
        packet.uploads.append(&mut art.textures.uploads);
        let any_alone = art.textures.any_stand_alone();
        give_back(lent);
        if changed || !self.overlay.is_empty() || self.extras != self.earlier_extras {
            self.made_in = request.number;
            self.place(packet);
            self.sort();
            self.pack(packet);
            self.batch(packet, any_alone);
        }
        packet.made_in = self.made_in;
        packet.stats.prepare = start.elapsed() - packet.stats.cull;
    }

    fn begin(&mut self, art: &mut Art, fit: Fit, packet: &mut FramePacket) {
        art.glyphs.next_frame();
        (packet.target, packet.background, packet.stats) =
            (fit.target, Color::BLACK, Default::default());
        packet.views.clear();
        swap(&mut self.extras, &mut self.earlier_extras);
        self.extras.clear();
    }

    /// Makes a view of each viewport, and fills in its background.
    fn aim(
        &mut self,
        world: &World,
        art: &Art,
        scene: &mut Scene,
        request: &Request,
        packet: &mut FramePacket,
    ) {
        scene.aim(&world.stage, packet.views.len(), request);
        for shot in &scene.shots {
            let color = shot.background(&world.stage);
            packet.views.push(shot.view);
            self.extras.counts.push(0);
            if shot.index == 0
                && shot
                    .view
                    .area
                    .expanded(0.5)
                    .encloses(Rect { min: Vec2::ZERO, max: packet.target })
            {
                packet.background = color;
            } else if let Some(white) = art.textures.region(Texture::WHITE).filter(|_| color.a > 0)
            {
                self.extras.add(
                    shot,
                    SortKey::FIRST,
                    Instance::solid(white, shot.backdrop, color, Style::empty()),
                );
            }
        }
    }

    /// Makes an instance and a sort key of each glyph of the objects' texts, for each view that it is in.
    fn letter(&mut self, world: &World, art: &mut Art, scene: &mut Scene, request: &Request) {
        for (slot, key) in scene.gatherer.texts.drain(..) {
            let Some((label, shown)) = world.label(slot).zip(world.shown(slot, request.alpha))
            else {
                continue;
            };
            let axes = axes_of(world.drawn_pose(slot, request.alpha), world.stage.pixel_snap);
            for shot in scene.shots.iter().filter(|shot| shot.viewport.shows(key.layer())) {
                let axes = axes.translated(world.stage.shift(key.layer(), &shot.view.camera));
                Lettering {
                    typeset: &label.typeset,
                    axes,
                    color: shown.sprite.tint,
                    style: Style::empty(),
                    key,
                }
                .draw(shot, art, &mut self.extras);
            }
        }
    }

    /// Does the same for the tiles of the chunks that are in view.
    fn tile(
        &mut self,
        world: &World,
        art: &Art,
        shots: &[Shot],
        request: &Request,
        packet: &mut FramePacket,
    ) {
        for shot in shots.iter().filter(|_| world.has_tilemaps()) {
            puffin::profile_scope!("tiles");
            let when = (request.alpha, request.culling);
            packet.stats.entries_tested +=
                self.tiler.draw((world, &art.textures), shot, when, &mut self.extras);
        }
    }

    /// Does the same for the canvases. What they have on the screen gets a view of its own.
    fn paint(
        &mut self,
        world: &mut World,
        art: &mut Art,
        shots: &[Shot],
        fit: Fit,
        packet: &mut FramePacket,
    ) {
        let stage = &world.stage;
        if stage.canvases.iter().all(|canvas| canvas.marks.is_empty()) {
            return;
        }
        puffin::profile_scope!("canvas");
        let (screen, mut fault) = (Shot::of_screen(packet.views.len(), fit), None);
        packet.views.push(screen.view);
        self.extras.counts.push(0);
        for (shot, on_screen) in shots.iter().map(|shot| (shot, false)).chain([(&screen, true)]) {
            let mut painter = Painter {
                shot,
                stage: (!on_screen).then_some(stage),
                snap: stage.pixel_snap,
                serial: world.objects_made() + 1,
                art,
                heap: &mut self.extras,
                cutter: &mut self.cutter,
            };
            for canvas in &stage.canvases {
                for mark in canvas.marks.iter().filter(|mark| mark.on_screen == on_screen) {
                    fault = fault.or(painter.paint(mark, canvas).err());
                }
            }
        }
        if let Some(fault) = fault {
            world.warn_once(format_args!("left something on the canvas out: {fault}"));
        }
    }

    /// Puts the sprites in the heap, ahead of the rest, since they are most often in order as they come.
    fn place(&mut self, packet: &mut FramePacket) {
        puffin::profile_scope!("place");
        let Self { heap, extras, scenes, .. } = self;
        heap.instances = take(&mut packet.instances);
        heap.clear();
        heap.counts.extend(&extras.counts);
        scenes.iter().for_each(|scene| scene.place_sprites(heap));
        heap.keys.extend(&extras.keys);
        heap.instances.extend(&extras.instances);
    }

    fn sort(&mut self) {
        puffin::profile_scope!("sort");
        let keys = &self.heap.keys;
        self.sorter.start(keys.len());
        self.sorter.sort_by(|i| keys[i].serial);
        self.sorter.sort_by(|i| keys[i].level);
    }

    /// Puts the instances in drawing order, with the overlay last.
    fn pack(&mut self, packet: &mut FramePacket) {
        puffin::profile_scope!("pack");
        packet.instances = take(&mut self.heap.instances);
        self.sorter.arrange(&mut packet.instances, &mut self.unsorted);
        packet.sprites = packet.instances.len();
        packet.instances.extend(&self.overlay);
    }

    /// Starts a draw call for each view, and where one texture that stands alone follows another.
    fn batch(&self, packet: &mut FramePacket, any_alone: bool) {
        puffin::profile_scope!("batch");
        packet.batches.clear();
        let overlay = self
            .scenes
            .last()
            .map(|front| (front.shots[0].index, (packet.instances.len() - packet.sprites) as u32));
        let mut end = 0;
        for (view, count) in self
            .heap
            .counts
            .iter()
            .copied()
            .enumerate()
            .chain(overlay)
            .filter(|&(_, count)| count > 0)
        {
            let run = end..end + count;
            end = run.end;
            if packet.batches.last().is_none_or(|last| last.view != view) {
                packet.batches.push(Batch { instances: run.start..run.start, alone: None, view });
            }
            extend_batches(
                &mut packet.batches,
                run,
                if any_alone { &packet.instances } else { &[] },
            );
        }
    }
}

/// Adds `run` to the last batch, splitting it where `instances` need that.
fn extend_batches(batches: &mut Vec<Batch>, run: Range<u32>, instances: &[Instance]) {
    let Some(mut last) = batches.pop() else { return };
    for (instance, index) in instances.iter().skip(run.start as usize).zip(run.clone()) {
        let Some(needed) = instance.alone() else { continue };
        if last.alone.is_some_and(|bound| bound != needed) {
            batches.push(Batch { instances: last.instances.start..index, ..last });
            last.instances.start = index;
        }
        last.alone = Some(needed);
    }
    batches.push(Batch { instances: last.instances.start..run.end, ..last });
}
