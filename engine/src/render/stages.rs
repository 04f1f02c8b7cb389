//! The stages that turn the world into a packet.

use std::mem::{swap, take};

use web_time::Instant;

use super::batches::batch;
use super::effects::PostChain;
use super::figures::{CanvasExtractor, Triangulator, axes_of};
use super::lettering::GlyphQuads;
use super::lights::LightExtractor;
use super::order::SortKey;
use super::overlay::DebugOverlay;
use super::particles::ParticleBatches;
use super::scene::SceneExtractor;
use super::shots::{DrawList, RenderView};
use super::tiles::TileExtractor;
use super::{Culling, FramePacket, Instance, PassTarget, RenderAssets};
use crate::assets::{Texture, TextureLocation};
use crate::base::collections::RadixSorter;
use crate::base::math::{Color, Rect, Vec2};
use crate::draw::{ScreenFit, SpriteFlags};
use crate::world::World;

/// What the game thread lends for the cull and the gather.
#[derive(Default)]
pub(crate) struct FrameSource {
    /// The scenes that are seen, from the back. All but the last stand still.
    pub(crate) worlds: Vec<World>,
    pub(crate) assets: RenderAssets,
}

/// Which frame to prepare.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameRequest {
    /// No two frames have the same.
    pub(crate) number: u64,
    /// How far through the last step to draw, from 0 to 1.
    pub(crate) alpha: f32,
    pub(crate) fit: ScreenFit,
    pub(crate) culling: Culling,
    pub(crate) overlay: DebugOverlay,
    /// What lies over all of the screen.
    pub(crate) fade: Color,
}

/// The stages' buffers, kept from frame to frame.
#[derive(Default)]
pub(super) struct Preparer {
    scenes: Vec<SceneExtractor>,
    tiler: TileExtractor,
    cutter: Triangulator,
    lighter: LightExtractor,
    clouds: ParticleBatches,
    /// All but the objects' sprites, which is made while the world is at hand.
    extras: DrawList,
    earlier_extras: DrawList,
    heap: DrawList,
    sorter: RadixSorter,
    unsorted: Vec<Instance>,
    unsorted_values: Vec<[f32; 4]>,
    overlay: Vec<Instance>,
    /// The last frame that differed from the one before.
    made_in: u64,
}

impl Preparer {
    /// Fills `packet`, and hands the worlds to `give_back` as soon as they have been read. If nothing has
    /// changed, the packet is left to inherit the instances of the last.
    pub(super) fn prepare(
        &mut self,
        mut lent: FrameSource,
        request: FrameRequest,
        packet: &mut FramePacket,
        give_back: impl FnOnce(FrameSource),
    ) {
        puffin::profile_scope!("prepare");
        let (start, FrameSource { worlds, assets: art }) = (Instant::now(), &mut lent);
        let mut changed = self.scenes.len() != worlds.len()
            || !self.overlay.is_empty()
            || !self.clouds.is_empty();
        self.begin(art, packet);
        let (front, mut scenes) = (worlds.len().saturating_sub(1), take(&mut self.scenes));
        scenes.resize_with(worlds.len(), SceneExtractor::default);
        for (index, (world, scene)) in worlds.iter_mut().zip(&mut scenes).enumerate() {
            let request = FrameRequest {
                number: request.number << 8 | index as u64,
                alpha: if index == front { request.alpha } else { 1.0 },
                ..request
            };
            self.aim(world, art, scene, &request, packet);
            changed |= scene.read(world, art, &request, &mut packet.stats);
            self.add_specials(world, art, scene, &request);
            scene
                .shots
                .iter()
                .for_each(|shot| self.add_attachments(world, art, shot, &request, packet));
            self.paint(world, art, &scene.shots, &request, packet);
        }
        self.scenes = scenes;
        self.finish(worlds.last(), art, &request, packet);
        packet.uploads.append(&mut art.textures.uploads);
        let any_alone = art.textures.has_standalone();
        give_back(lent);
        if changed
            || !self.overlay.is_empty()
            || !self.clouds.is_empty()
            || self.extras != self.earlier_extras
        {
            self.made_in = request.number;
            self.place(packet);
            self.sort();
            self.pack(packet);
            batch(packet, &self.heap.counts, any_alone || !packet.material_values.is_empty());
        }
        packet.built_in_frame = self.made_in;
        packet.stats.prepare = start.elapsed() - packet.stats.cull;
    }

    fn begin(&mut self, art: &mut RenderAssets, packet: &mut FramePacket) {
        art.glyphs.next_frame();
        (packet.background, packet.margin, packet.stats) =
            (Color::BLACK, Color::BLACK, Default::default());
        packet.passes.clear();
        packet.lights.clear();
        packet.shadow_edges.clear();
        packet.materials.clone_from(&art.materials.programs);
        swap(&mut self.extras, &mut self.earlier_extras);
        self.extras.clear();
        self.clouds.clear();
        self.overlay.clear();
    }

    /// Makes a view of each viewport, and fills in its background.
    fn aim(
        &mut self,
        world: &World,
        art: &RenderAssets,
        scene: &mut SceneExtractor,
        request: &FrameRequest,
        packet: &mut FramePacket,
    ) {
        scene.aim(world, packet.passes.len(), request);
        for shot in &scene.shots {
            let dest = shot.viewport.target.map_or(PassTarget::Frame, |target| {
                match art.textures.region(target.texture).map(|region| region.location) {
                    Some(TextureLocation::Standalone(number)) => PassTarget::Target(number),
                    // It has been unloaded, and no target has this number.
                    _ => PassTarget::Target(u16::MAX),
                }
            });
            shot.enter(dest, world.time_at(request.alpha) as f32, packet, &mut self.extras);
            let (color, whole) = (
                shot.background(&world.render_settings),
                Rect { min: Vec2::ZERO, max: shot.fit.target },
            );
            let is_frame = shot.index == 0
                && dest == PassTarget::Frame
                && shot.view.area.expanded(0.5).encloses(whole);
            if is_frame {
                (packet.background, packet.margin) =
                    (if shot.lit { Color::CLEAR } else { color }, Color::CLEAR);
            }
            if let Some(white) = art
                .textures
                .region(Texture::WHITE)
                .filter(|_| color.a > 0 && (shot.lit || !is_frame))
            {
                self.extras.add(
                    shot,
                    SortKey::FIRST,
                    Instance::solid(white, shot.backdrop, color, SpriteFlags::empty()),
                );
            }
        }
    }

    /// Makes instances and sort keys of the objects' texts and their sprites that have materials, for each view.
    fn add_specials(
        &mut self,
        world: &World,
        art: &mut RenderAssets,
        scene: &mut SceneExtractor,
        request: &FrameRequest,
    ) {
        for (slot, key) in scene.gatherer.specials.drain(..) {
            let Some(shown) = world.drawn_sprite(slot, request.alpha) else { continue };
            for shot in scene.shots.iter().filter(|shot| shot.viewport.shows_layer(key.layer())) {
                let shift = world.render_settings.parallax_offset(key.layer(), &shot.view.camera);
                self.extras.shaded(world.shading(slot), |heap| {
                    if let Some(label) = world.text_object(slot) {
                        let axes = axes_of(
                            world.drawn_transform(slot, request.alpha),
                            world.render_settings.pixel_snap,
                        )
                        .translated(shift);
                        let (typeset, color) = (&label.typeset, shown.sprite.tint);
                        GlyphQuads { typeset, axes, color, style: SpriteFlags::empty(), key }
                            .draw(shot, art, heap);
                    } else if let Some(region) =
                        art.textures.region(world.current_texture(slot, shown.sprite, &art.sheets))
                    {
                        heap.add(
                            shot,
                            key,
                            Instance::new(shown.sprite, region, shown.quad().translated(shift)),
                        );
                    }
                });
            }
        }
    }

    /// Does the same for the tiles and the emitters in one view, and finds its lights.
    fn add_attachments(
        &mut self,
        world: &World,
        art: &RenderAssets,
        shot: &RenderView,
        request: &FrameRequest,
        packet: &mut FramePacket,
    ) {
        let (scene, heap) = ((world, &art.textures), &mut self.extras);
        if world.has_tilemaps() {
            puffin::profile_scope!("tiles");
            packet.stats.entries_tested +=
                self.tiler.draw(scene, shot, (request.alpha, request.culling), heap);
        }
        if world.has_emitters() {
            packet.stats.entries_tested += self.clouds.gather(scene, shot, request.alpha, heap);
        }
        if shot.lit {
            self.lighter.light(world, shot, request.alpha, packet);
        }
    }

    /// Does the same for the canvases. What they have on the screen gets a view of its own, after the effects.
    fn paint(
        &mut self,
        world: &mut World,
        art: &mut RenderAssets,
        shots: &[RenderView],
        request: &FrameRequest,
        packet: &mut FramePacket,
    ) {
        let (stage, fit, time) =
            (&world.render_settings, request.fit, world.time_at(request.alpha) as f32);
        let mut darkroom = PostChain { fit, time, packet, heap: &mut self.extras };
        stage.effects.iter().for_each(|&effect| darkroom.apply(effect));
        if stage.canvases.iter().all(|canvas| canvas.commands.is_empty()) {
            return;
        }
        puffin::profile_scope!("canvas");
        let (screen, mut fault) = (RenderView::of_screen(packet.passes.len(), fit), None);
        screen.enter(PassTarget::Frame, time, packet, &mut self.extras);
        for (shot, on_screen) in shots.iter().map(|shot| (shot, false)).chain([(&screen, true)]) {
            for canvas in &stage.canvases {
                for mark in canvas.commands.iter().filter(|mark| mark.on_screen == on_screen) {
                    let painted = self.extras.shaded(mark.shading, |heap| {
                        let (snap, serial) = (stage.pixel_snap, world.last_serial() + 1);
                        let (stage, cutter) = ((!on_screen).then_some(stage), &mut self.cutter);
                        CanvasExtractor { shot, stage, snap, serial, art, heap, cutter }
                            .paint(mark, canvas)
                    });
                    fault = fault.or(painted.err());
                }
            }
        }
        if let Some(fault) = fault {
            world.warn_once(format_args!("left something on the canvas out: {fault}"));
        }
    }

    /// Adds the views of what lies over all scenes: the fade, and then the debug overlay.
    fn finish(
        &mut self,
        front: Option<&World>,
        art: &RenderAssets,
        request: &FrameRequest,
        packet: &mut FramePacket,
    ) {
        if let Some(white) = art.textures.region(Texture::WHITE).filter(|_| request.fade.a > 0) {
            let screen = RenderView::of_screen(packet.passes.len(), request.fit);
            screen.enter(PassTarget::Frame, 0.0, packet, &mut self.extras);
            self.extras.add(
                &screen,
                SortKey::FIRST,
                Instance::solid(white, screen.backdrop, request.fade, SpriteFlags::empty()),
            );
        }
        if let Some((world, scene)) = front.zip(self.scenes.last()) {
            request.overlay.draw(world, art, request.alpha, &scene.shots[0], &mut self.overlay);
            if !self.overlay.is_empty() {
                RenderView { index: packet.passes.len(), ..scene.shots[0] }.enter(
                    PassTarget::Frame,
                    0.0,
                    packet,
                    &mut self.extras,
                );
            }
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
        let sprites = heap.instances.len();
        heap.keys.extend(&extras.keys);
        heap.instances.extend(&extras.instances);
        scenes.iter().for_each(|scene| scene.light_up(heap));
        packet.material_values.clear();
        packet
            .material_values
            .resize(if extras.values.is_empty() { 0 } else { heap.instances.len() }, [0.0; 4]);
        extras
            .values
            .iter()
            .for_each(|&(place, values)| packet.material_values[sprites + place] = values);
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
        self.sorter.apply(&mut packet.instances, &mut self.unsorted);
        if !packet.material_values.is_empty() {
            self.sorter.apply(&mut packet.material_values, &mut self.unsorted_values);
        }
        if !self.clouds.is_empty() {
            self.clouds.expand(packet, &mut self.heap.counts);
        }
        packet.sprite_count = packet.instances.len();
        packet.instances.extend(&self.overlay);
        self.heap
            .counts
            .last_mut()
            .into_iter()
            .for_each(|count| *count += self.overlay.len() as u32);
    }
}
