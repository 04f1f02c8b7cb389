//! The stages that turn the world into a packet.

use std::mem::take;
use std::ops::Range;

use web_time::Instant;

use super::Culling;
use super::figures::{Cutter, Painter, axes_of};
use super::gather::{Gatherer, SortKey};
use super::lettering::Lettering;
use super::overlay::Overlay;
use super::shots::{Heap, Shot};
use super::tiles::Tiler;
use crate::assets::Texture;
use crate::draw::{Art, Batch, Fit, FramePacket, Instance, Style};
use crate::math::{Color, Marks, Rect, Sorter, Vec2};
use crate::quadtree::Lane;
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
    /// The viewports of the scene in hand.
    shots: Vec<Shot>,
    marks: Marks,
    slots: Vec<u32>,
    /// One for each scene.
    gatherers: Vec<Gatherer>,
    tiler: Tiler,
    cutter: Cutter,
    heap: Heap,
    sorter: Sorter,
    unsorted: Vec<Instance>,
    overlay: Vec<Instance>,
}

impl Preparer {
    /// Fills `packet`, and hands the worlds to `give_back` as soon as they have been read.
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
        for (scene, world) in worlds.iter_mut().enumerate() {
            let request = Request {
                number: request.number << 8 | scene as u64,
                alpha: if scene == front { request.alpha } else { 1.0 },
                ..request
            };
            self.aim(world, art, &request, packet);
            self.cull(world, request.culling, packet);
            self.gather(world, art, scene, &request);
            self.tile(world, art, &request, packet);
            self.paint(world, art, request.fit, packet);
        }
        if let Some(world) = worlds.last() {
            request.overlay.draw(world, art, request.alpha, &self.shots[0], &mut self.overlay);
        }
        packet.uploads.append(&mut art.textures.uploads);
        let any_alone = art.textures.any_stand_alone();
        give_back(lent);
        self.sort();
        self.pack(packet);
        self.batch(packet, any_alone);
        packet.stats.prepare = start.elapsed() - packet.stats.cull;
    }

    fn begin(&mut self, art: &mut Art, fit: Fit, packet: &mut FramePacket) {
        art.glyphs.next_frame();
        (packet.target, packet.background, packet.stats) =
            (fit.target, Color::BLACK, Default::default());
        packet.views.clear();
        self.heap.instances = take(&mut packet.instances);
        self.heap.instances.clear();
        self.heap.keys.clear();
        self.heap.counts.clear();
    }

    /// Makes a view of each viewport, and fills in its background.
    fn aim(&mut self, world: &World, art: &Art, request: &Request, packet: &mut FramePacket) {
        self.shots.clear();
        for lens in world.stage.lenses() {
            let shot = Shot::of_lens(packet.views.len(), lens, &world.stage, request);
            let color = shot.background(&world.stage);
            packet.views.push(shot.view);
            self.heap.counts.push(0);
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
                self.heap.add(
                    &shot,
                    SortKey::FIRST,
                    Instance::solid(white, shot.backdrop, color, Style::empty()),
                );
            }
            self.shots.push(shot);
        }
    }

    /// Lists the slots that may be in any view.
    fn cull(&mut self, world: &World, culling: Culling, packet: &mut FramePacket) {
        puffin::profile_scope!("cull");
        let (start, stage) = (Instant::now(), &world.stage);
        let seen = |shot: &Shot| shot.view.seen.expanded(f32::from(stage.pixel_snap));
        self.slots.clear();
        match (culling, &self.shots[..]) {
            (Culling::None, _) => self.slots.extend(0..world.slot_count()),
            // A scan finds them in order already.
            (Culling::Linear, [only]) if stage.parallax.is_empty() => {
                packet.stats.entries_tested +=
                    world.index.candidates(Lane::Sprites, seen(only), |slot| self.slots.push(slot));
            }
            (_, shots) => {
                self.marks.cover(world.slot_count());
                for shot in shots {
                    packet.stats.entries_tested +=
                        world
                            .index
                            .candidates(Lane::Sprites, seen(shot), |slot| self.marks.mark(slot));
                    for &(layer, _) in
                        stage.parallax.iter().filter(|&&(layer, _)| shot.viewport.shows(layer))
                    {
                        let area = seen(shot).translated(-stage.shift(layer, &shot.view.camera));
                        packet.stats.entries_tested +=
                            world.parallax_candidates(layer, area, |slot| self.marks.mark(slot));
                    }
                }
                self.marks.drain_into(&mut self.slots);
            }
        }
        packet.stats.cull += start.elapsed();
    }

    /// Makes an instance and a sort key of each sprite, and each glyph, for each view that it is in.
    fn gather(&mut self, world: &mut World, art: &mut Art, scene: usize, request: &Request) {
        puffin::profile_scope!("gather");
        self.gatherers.resize_with(self.gatherers.len().max(scene + 1), Gatherer::default);
        let (gatherer, frame) = (&mut self.gatherers[scene], (request.number, request.alpha));
        match &self.shots[..] {
            [only]
                if only.index == 0
                    && world.stage.parallax.is_empty()
                    && only.viewport.shows(i16::MIN)
                    && only.viewport.shows(i16::MAX) =>
            {
                // Filling vectors that are ours alone keeps their lengths in registers.
                let (mut keys, mut instances, limit) =
                    (take(&mut self.heap.keys), take(&mut self.heap.instances), only.limit);
                gatherer.gather(world, art, &self.slots, frame, |_, key, instance| {
                    if instance.quad.bounds().touches(limit) {
                        keys.push(key);
                        instances.push(instance);
                    }
                });
                self.heap.counts[0] = keys.len() as u32;
                (self.heap.keys, self.heap.instances) = (keys, instances);
            }
            shots => gatherer.gather(world, art, &self.slots, frame, |stage, key, instance| {
                for shot in shots.iter().filter(|shot| shot.viewport.shows(key.layer())) {
                    let mut shifted = instance;
                    shifted.quad.origin += stage.shift(key.layer(), &shot.view.camera);
                    self.heap.add(shot, key, shifted);
                }
            }),
        }
        for (slot, key) in gatherer.texts.drain(..) {
            let Some((label, shown)) = world.label(slot).zip(world.shown(slot, request.alpha))
            else {
                continue;
            };
            let axes = axes_of(world.drawn_pose(slot, request.alpha), world.stage.pixel_snap);
            for shot in self.shots.iter().filter(|shot| shot.viewport.shows(key.layer())) {
                let axes = axes.translated(world.stage.shift(key.layer(), &shot.view.camera));
                Lettering {
                    typeset: &label.typeset,
                    axes,
                    color: shown.sprite.tint,
                    style: Style::empty(),
                    key,
                }
                .draw(shot, art, &mut self.heap);
            }
        }
    }

    /// Does the same for the tiles of the chunks that are in view.
    fn tile(&mut self, world: &World, art: &Art, request: &Request, packet: &mut FramePacket) {
        for shot in self.shots.iter().filter(|_| world.has_tilemaps()) {
            puffin::profile_scope!("tiles");
            let when = (request.alpha, request.culling);
            packet.stats.entries_tested +=
                self.tiler.draw((world, &art.textures), shot, when, &mut self.heap);
        }
    }

    /// Does the same for the canvases. What they have on the screen gets a view of its own.
    fn paint(&mut self, world: &mut World, art: &mut Art, fit: Fit, packet: &mut FramePacket) {
        let stage = &world.stage;
        if stage.canvases.iter().all(|canvas| canvas.marks.is_empty()) {
            return;
        }
        puffin::profile_scope!("canvas");
        let (screen, mut fault) = (Shot::of_screen(packet.views.len(), fit), None);
        packet.views.push(screen.view);
        self.heap.counts.push(0);
        for (shot, on_screen) in
            self.shots.iter().map(|shot| (shot, false)).chain([(&screen, true)])
        {
            let mut painter = Painter {
                shot,
                stage: (!on_screen).then_some(stage),
                snap: stage.pixel_snap,
                serial: world.objects_made() + 1,
                art,
                heap: &mut self.heap,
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
        packet.instances.append(&mut self.overlay);
    }

    /// Starts a draw call for each view, and where one texture that stands alone follows another.
    fn batch(&self, packet: &mut FramePacket, any_alone: bool) {
        puffin::profile_scope!("batch");
        packet.batches.clear();
        let overlay = self
            .shots
            .first()
            .map(|main| (main.index, (packet.instances.len() - packet.sprites) as u32));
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
