//! From emitters to instances. One instance stands for each emitter while the frame is sorted, and its
//! particles are worked out in that place once the world has been given back.

use std::mem::swap;
use std::ops::Range;

use super::flight::Flight;
use super::order::SortKey;
use super::shots::{Heap, Shot};
use super::{FramePacket, Instance};
use crate::assets::Textures;
use crate::base::math::{Color, Quad, Vec2, direction, vec2};
use crate::draw::Style;
use crate::quadtree::Lane;
use crate::world::{Emitting, Leg, Run, World};

/// A frame works out no more runs once it has looked at so many.
const MOST_PARTICLES: u64 = 1 << 22;

/// One emitter, as one view sees it.
struct Cloud {
    flight: Flight,
    view: usize,
    runs: Range<usize>,
    legs: Range<usize>,
    frames: Range<usize>,
}

#[derive(Default)]
pub(super) struct Clouds {
    clouds: Vec<Cloud>,
    /// What the clouds have ranges of. Each frame is one pixel along its longer side.
    runs: Vec<Run>,
    legs: Vec<Leg>,
    frames: Vec<Instance>,
    slots: Vec<u32>,
    sorted: Vec<Instance>,
    sorted_values: Vec<[f32; 4]>,
}

impl Clouds {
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
        shot: &Shot,
        alpha: f32,
        heap: &mut Heap,
    ) -> usize {
        let (stage, time, mut slots) =
            (&world.stage, world.time_at(alpha), std::mem::take(&mut self.slots));
        let shifts = stage.parallax.iter().map(|&(layer, _)| stage.shift(layer, &shot.view.camera));
        let look = |shift: Vec2| {
            world.index.candidates(Lane::Emitters, shot.view.seen.translated(-shift), |slot| {
                slots.push(slot)
            })
        };
        let tested = shifts.chain([Vec2::ZERO]).map(look).sum();
        slots.sort_unstable();
        slots.dedup();
        for (slot, Emitting { emitter, runs, legs, pose, .. }) in
            slots.drain(..).filter_map(|slot| Some((slot, world.emitting(slot)?)))
        {
            let (recipe, drawn) = (&emitter.0, world.drawn_pose(slot, alpha));
            let live = runs
                .iter()
                .filter(|run| run.last_birth() + f64::from(recipe.life.end) > time)
                .copied();
            let runs = added(&mut self.runs, live);
            if runs.is_empty() || !shot.viewport.shows(recipe.layer) {
                continue;
            }
            let frames = recipe.frames.iter().filter_map(|&texture| {
                let region = textures.region(texture)?;
                let size = vec2(region.size[0].into(), region.size[1].into());
                let quad =
                    Quad::upright(size / -2.0 / size.max_element(), size / size.max_element());
                Some(Instance::of_frame(
                    region,
                    [0, 0, region.size[0], region.size[1]],
                    quad,
                    Color::WHITE,
                    Style::empty(),
                ))
            });
            let depth =
                if stage.is_y_sorted(recipe.layer) { drawn.position.y } else { recipe.depth };
            let key =
                SortKey::new(recipe.layer, depth, world.id_in(slot).map_or(0, |id| id.serial()));
            let stand_in = Instance::of_cloud(
                self.clouds.len(),
                shot.outline,
                Style::of(recipe.sampling, recipe.blend),
            );
            heap.shaded(world.shading(slot), |heap| heap.add(shot, key, stand_in));
            let flight = Flight {
                emitter: emitter.clone(),
                time,
                pose: if recipe.following {
                    [drawn.position, direction(drawn.rotation)]
                } else {
                    *pose
                },
                shift: stage.shift(recipe.layer, &shot.view.camera),
                snap: stage.pixel_snap,
                limit: shot.view.seen.expanded(recipe.girth() + 1.0),
            };
            self.clouds.push(Cloud {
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
        let FramePacket { instances, values, .. } = packet;
        self.sorted.clone_from(instances);
        swap(values, &mut self.sorted_values);
        instances.clear();
        values.clear();
        let mut budget = MOST_PARTICLES;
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
