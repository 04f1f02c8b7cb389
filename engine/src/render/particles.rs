//! From emitters to instances. One instance stands for each emitter while the frame is sorted, and its
//! particles are worked out in that place once the world has been given back.

use std::mem::swap;
use std::ops::Range;

use super::flight::ParticleEval;
use super::order::SortKey;
use super::shots::{DrawList, RenderView};
use super::{FramePacket, Instance};
use crate::assets::Textures;
use crate::base::math::{Color, Quad, Vec2, direction, vec2};
use crate::draw::SpriteFlags;
use crate::quadtree::Lane;
use crate::world::{EmissionRun, EmitterState, TrailSegment, World};

/// A frame works out no more runs once it has looked at so many.
const MAX_PARTICLES: u64 = 1 << 22;

/// One emitter, as one view sees it.
struct ParticleBatch {
    flight: ParticleEval,
    view: usize,
    runs: Range<usize>,
    legs: Range<usize>,
    frames: Range<usize>,
}

#[derive(Default)]
pub(super) struct ParticleBatches {
    clouds: Vec<ParticleBatch>,
    /// What the clouds have ranges of. Each frame is one pixel along its longer side.
    runs: Vec<EmissionRun>,
    legs: Vec<TrailSegment>,
    frames: Vec<Instance>,
    slots: Vec<u32>,
    sorted: Vec<Instance>,
    sorted_values: Vec<[f32; 4]>,
}

impl ParticleBatches {
    pub(super) fn is_empty(&self) -> bool {
        self.clouds.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.clouds.clear();
        self.runs.clear();
        self.legs.clear();
        self.frames.clear();
    }

    /// Reads the emitters that have particles in one view, and returns how many entries it tested.
    pub(super) fn gather(
        &mut self,
        (world, textures): (&World, &Textures),
        shot: &RenderView,
        alpha: f32,
        heap: &mut DrawList,
    ) -> usize {
        let (stage, time, mut slots) =
            (&world.render_settings, world.time_at(alpha), std::mem::take(&mut self.slots));
        let shifts = stage
            .parallax
            .iter()
            .map(|&(layer, _)| stage.parallax_offset(layer, &shot.view.camera));
        let look = |shift: Vec2| {
            world.index.candidates(Lane::Emitters, shot.view.visible.translated(-shift), |slot| {
                slots.push(slot)
            })
        };
        let tested = shifts.chain([Vec2::ZERO]).map(look).sum();
        slots.sort_unstable();
        slots.dedup();
        for (slot, EmitterState { emitter, runs, trail: legs, placement: pose, .. }) in
            slots.drain(..).filter_map(|slot| Some((slot, world.emitter_state(slot)?)))
        {
            let (recipe, drawn) = (&emitter.0, world.drawn_transform(slot, alpha));
            let live = runs
                .iter()
                .filter(|run| run.last_birth() + f64::from(recipe.life.end) > time)
                .copied();
            let runs = added(&mut self.runs, live);
            if runs.is_empty() || !shot.viewport.shows_layer(recipe.layer) {
                continue;
            }
            let frames = recipe.frames.iter().filter_map(|&texture| {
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
            let depth =
                if stage.is_y_sorted(recipe.layer) { drawn.position.y } else { recipe.depth };
            let key =
                SortKey::new(recipe.layer, depth, world.id_in(slot).map_or(0, |id| id.serial()));
            let stand_in = Instance::of_cloud(
                self.clouds.len(),
                shot.outline,
                SpriteFlags::new(recipe.sampling, recipe.blend),
            );
            heap.shaded(world.shading(slot), |heap| heap.add(shot, key, stand_in));
            let flight = ParticleEval {
                emitter: emitter.clone(),
                time,
                pose: if recipe.following {
                    [drawn.position, direction(drawn.rotation)]
                } else {
                    *pose
                },
                shift: stage.parallax_offset(recipe.layer, &shot.view.camera),
                snap: stage.pixel_snap,
                limit: shot.view.visible.expanded(recipe.particle_radius() + 1.0),
            };
            self.clouds.push(ParticleBatch {
                flight,
                view: shot.index,
                runs,
                legs: added(&mut self.legs, legs.iter().copied()),
                frames: added(&mut self.frames, frames),
            });
        }
        self.slots = slots;
        tested
    }

    /// Puts the particles in the places of their stand-ins, and corrects how many instances each view has.
    pub(super) fn expand(&mut self, packet: &mut FramePacket, counts: &mut [u32]) {
        puffin::profile_scope!("particles");
        let FramePacket { instances, material_values: values, .. } = packet;
        self.sorted.clone_from(instances);
        swap(values, &mut self.sorted_values);
        instances.clear();
        values.clear();
        let mut budget = MAX_PARTICLES;
        for (place, instance) in self.sorted.iter().enumerate() {
            if let Some(cloud) = instance.cloud().map(|number| &self.clouds[number]) {
                let (frames, before) = (&mut self.frames[cloud.frames.clone()], instances.len());
                frames.iter_mut().for_each(|frame| *frame = frame.in_cloud(instance));
                for run in self.runs[cloud.runs.clone()].iter().filter(|_| !frames.is_empty()) {
                    let Range { start, end } = cloud.flight.alive(run);
                    let end = end.min(start + budget);
                    budget -= end.saturating_sub(start);
                    cloud.flight.draw(
                        run,
                        start..end,
                        &self.legs[cloud.legs.clone()],
                        frames,
                        instances,
                    );
                }
                counts[cloud.view] = counts[cloud.view] + (instances.len() - before) as u32 - 1;
            } else {
                instances.push(*instance);
            }
            if let Some(&own) = self.sorted_values.get(place) {
                values.resize(instances.len(), own);
            }
        }
    }
}

/// Returns where they have gone.
fn added<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<usize> {
    let first = list.len();
    list.extend(items);
    first..list.len()
}
