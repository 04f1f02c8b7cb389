//! From emitters to instances. While the frame is sorted, one placeholder stands for each emitter.
//! Its particles are computed afterwards, when the world has been given back, and take its place.

use std::mem::{replace, swap};
use std::ops::Range;

use super::ExtractContext;
use super::particle_eval::ParticleEval;
use crate::base::math::{Color, Quad, Vec2, direction, vec2};
use crate::draw::SpriteFlags;
use crate::quadtree::Lane;
use crate::render::sort::SortKey;
use crate::render::view::RenderView;
use crate::render::{FramePacket, Instance};
use crate::world::{EmissionRun, EmitterState, TrailSegment};

/// The most particles that a frame evaluates. The rest are left out.
const MAX_PARTICLES: u64 = 1 << 22;

/// One emitter, as one view sees it.
struct ParticleBatch {
    eval: ParticleEval,
    pass_index: usize,
    runs: Range<usize>,
    trail: Range<usize>,
    frames: Range<usize>,
}

#[derive(Default)]
pub(super) struct ParticleBatches {
    batches: Vec<ParticleBatch>,
    /// Each batch has a range of these three. A frame's quad is one pixel along its longer side.
    runs: Vec<EmissionRun>,
    trail: Vec<TrailSegment>,
    frames: Vec<Instance>,
    slots: Vec<u32>,
    /// The packet's lists as they were before the placeholders were expanded.
    sorted: Vec<Instance>,
    sorted_indices: Vec<u16>,
    sorted_values: Vec<[f32; 4]>,
    has_warned: bool,
}

impl ParticleBatches {
    pub(super) fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.batches.clear();
        self.runs.clear();
        self.trail.clear();
        self.frames.clear();
    }

    /// Copies the emitters that have particles in one view, and adds their placeholders.
    pub(super) fn extract(&mut self, view: &RenderView, context: &mut ExtractContext<'_>) {
        let (world, textures, alpha) =
            (context.world, &context.assets.textures, context.request.alpha);
        if !world.has_emitters() {
            return;
        }
        let (settings, time, mut slots) =
            (&world.render_settings, world.time_at(alpha), std::mem::take(&mut self.slots));
        let offsets = settings
            .parallax
            .iter()
            .map(|&(layer, _)| settings.parallax_offset(layer, &view.pass.camera));
        let search = |offset: Vec2| {
            world.index.candidates(Lane::Emitters, view.pass.visible.translated(-offset), |slot| {
                slots.push(slot)
            })
        };
        context.packet.stats.entries_tested +=
            offsets.chain([Vec2::ZERO]).map(search).sum::<usize>();
        slots.sort_unstable();
        slots.dedup();
        for (slot, EmitterState { emitter, runs, trail, placement, .. }) in
            slots.drain(..).filter_map(|slot| Some((slot, world.emitter_state(slot)?)))
        {
            let (def, drawn) = (&emitter.0, world.drawn_transform(slot, alpha));
            let live = runs
                .iter()
                .filter(|run| run.last_birth() + f64::from(def.life.end) > time)
                .copied();
            let runs = append(&mut self.runs, live);
            if runs.is_empty() || !view.viewport.shows_layer(def.layer) {
                continue;
            }
            let frames = def.frames.iter().filter_map(|&texture| {
                let region = textures.region(texture)?;
                let size = vec2(region.size[0].into(), region.size[1].into());
                let quad =
                    Quad::axis_aligned(size / -2.0 / size.max_element(), size / size.max_element());
                Some(Instance::from_frame(
                    region,
                    [0, 0, region.size[0], region.size[1]],
                    quad,
                    Color::WHITE,
                    SpriteFlags::empty(),
                ))
            });
            let depth = if settings.is_y_sorted(def.layer) { drawn.position.y } else { def.depth };
            let key = SortKey::new(def.layer, depth, world.id_in(slot).map_or(0, |id| id.serial()));
            let placeholder = Instance::particle_placeholder(
                self.batches.len(),
                view.outline,
                SpriteFlags::new(def.sampling, def.blend),
            );
            context
                .list
                .with_material(world.material(slot), |list| list.add(view, key, placeholder));
            let eval = ParticleEval {
                emitter: emitter.clone(),
                time,
                placement: if def.following {
                    [drawn.position, direction(drawn.rotation)]
                } else {
                    *placement
                },
                offset: settings.parallax_offset(def.layer, &view.pass.camera),
                snap: settings.pixel_snap,
                cull_bounds: view.pass.visible.expanded(def.particle_radius() + 1.0),
            };
            self.batches.push(ParticleBatch {
                eval,
                pass_index: view.pass_index,
                runs,
                trail: append(&mut self.trail, trail.iter().copied()),
                frames: append(&mut self.frames, frames),
            });
        }
        self.slots = slots;
    }

    /// Replaces each placeholder with its particles, and corrects the passes' `counts`.
    pub(super) fn expand(&mut self, counts: &mut [u32], packet: &mut FramePacket) {
        puffin::profile_scope!("particles");
        let FramePacket { instances, material_indices: indices, material_values: values, .. } =
            packet;
        self.sorted.clone_from(instances);
        swap(values, &mut self.sorted_values);
        swap(indices, &mut self.sorted_indices);
        instances.clear();
        indices.clear();
        values.clear();
        let mut budget = MAX_PARTICLES;
        for (index, instance) in self.sorted.iter().enumerate() {
            if let Some(batch) = instance.particle_batch().map(|batch| &self.batches[batch]) {
                let (frames, first) = (&mut self.frames[batch.frames.clone()], instances.len());
                frames.iter_mut().for_each(|frame| frame.inherit_flags(instance));
                for run in self.runs[batch.runs.clone()].iter().filter(|_| !frames.is_empty()) {
                    let Range { start, end } = batch.eval.live_particles(run);
                    if end > start + budget && !replace(&mut self.has_warned, true) {
                        log::warn!(
                            "a frame has more than {MAX_PARTICLES} particles; the rest are not drawn"
                        );
                    }
                    let end = end.min(start + budget);
                    budget -= end.saturating_sub(start);
                    batch.eval.add_particles(
                        run,
                        start..end,
                        &self.trail[batch.trail.clone()],
                        frames,
                        instances,
                    );
                }
                counts[batch.pass_index] =
                    counts[batch.pass_index] + (instances.len() - first) as u32 - 1;
            } else {
                instances.push(*instance);
            }
            if let Some(&own_values) = self.sorted_values.get(index) {
                indices.resize(instances.len(), self.sorted_indices[index]);
                values.resize(instances.len(), own_values);
            }
        }
    }
}

/// Returns the range of `list` that the items now take up.
fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<usize> {
    let first = list.len();
    list.extend(items);
    first..list.len()
}
