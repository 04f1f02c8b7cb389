//! From the chunks of tilemaps that are in view to instances.

use super::figures::axes_of;
use super::order::SortKey;
use super::shots::{Heap, Shot};
use super::{Culling, Instance};
use crate::assets::{CHUNK, Textures, Tile};
use crate::base::math::{Color, IVec2, Quad, Rect, Vec2, ivec2, vec2};
use crate::draw::Style;
use crate::quadtree::Lane;
use crate::world::{Tilemap, World};

/// The most copies of a repeating picture across a view, if it repeats one way, and both.
const MOST_REPEATS: [i32; 2] = [16_384, 2048];

/// A tile's place in its tilemap's drawing order: piled ones come after the rest.
type Rank = (u32, [i32; 2]);

/// Tiles that may overlap, and so wait to be put in order.
type Waiting = Vec<(Rank, SortKey, Instance)>;

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(super) struct Tiler {
    /// Each chunk's slot, row and column.
    found: Vec<(u32, [i32; 2])>,
    waiting: Waiting,
}

impl Tiler {
    /// Draws the tilemaps in one view, and returns how many entries it tested.
    pub(super) fn draw(
        &mut self,
        (world, textures): (&World, &Textures),
        shot: &Shot,
        (alpha, culling): (f32, Culling),
        heap: &mut Heap,
    ) -> usize {
        let tested = self.cull(world, shot, culling);
        for chunks in self.found.chunk_by(|a, b| a.0 == b.0) {
            let Some(layer) = Layer::of(world, textures, chunks[0].0, shot, alpha) else {
                continue;
            };
            heap.shaded(world.shading(chunks[0].0), |heap| {
                layer.draw(chunks, shot, culling, &mut self.waiting, heap)
            });
        }
        tested
    }

    fn cull(&mut self, world: &World, shot: &Shot, culling: Culling) -> usize {
        let (stage, camera) = (&world.stage, &shot.view.camera);
        let reach = if culling == Culling::None {
            1e30
        } else {
            f32::from(stage.pixel_snap) + shot.view.grain()
        };
        let (seen, found) = (shot.view.seen.expanded(reach), &mut self.found);
        found.clear();
        let mut look = |shift: Vec2, layer: Option<i16>| {
            world.index.candidates(Lane::Tiles, seen.translated(-shift), |key| {
                let (slot, at) = world.chunk(key);
                if layer
                    .is_none_or(|layer| world.tilemap(slot).is_some_and(|map| map.layer == layer))
                {
                    found.push((slot, [at.y, at.x]));
                }
            })
        };
        let shifted =
            stage.parallax.iter().map(|&(layer, _)| (stage.shift(layer, camera), Some(layer)));
        let tested =
            shifted.chain([(Vec2::ZERO, None)]).map(|(shift, layer)| look(shift, layer)).sum();
        found.sort_unstable();
        found.dedup();
        tested
    }
}

/// One tilemap, as one view sees it.
struct Layer<'a> {
    map: &'a Tilemap,
    textures: &'a Textures,
    /// Its position, and where one pixel along each of its own axes leads.
    axes: Quad,
    grain: f32,
    style: Style,
    serial: u64,
    /// On a y-sorted layer, how far parallax has shifted it down.
    sorted_from: Option<f32>,
    seconds: f64,
}

impl<'a> Layer<'a> {
    fn of(
        world: &'a World,
        textures: &'a Textures,
        slot: u32,
        shot: &Shot,
        alpha: f32,
    ) -> Option<Self> {
        let map =
            world.tilemap(slot).filter(|map| map.visible && shot.viewport.shows(map.layer))?;
        let (stage, id) = (&world.stage, world.id_in(slot).filter(|&id| world.is_enabled(id))?);
        let shift = stage.shift(map.layer, &shot.view.camera);
        let axes = axes_of(world.drawn_pose(slot, alpha), stage.pixel_snap).translated(shift);
        (axes.x.perp_dot(axes.y) != 0.0).then(|| Self {
            map,
            textures,
            axes,
            grain: shot.view.grain(),
            style: Style::of(map.sampling, map.blend),
            serial: id.serial(),
            sorted_from: stage.is_y_sorted(map.layer).then_some(shift.y),
            seconds: (world.time - map.began).max(0.0),
        })
    }

    fn draw(
        &self,
        chunks: &[(u32, [i32; 2])],
        shot: &Shot,
        culling: Culling,
        waiting: &mut Waiting,
        heap: &mut Heap,
    ) {
        let (map, seen) = (self.map, self.cells_seen(shot.view.seen));
        let overlaps = !map.tiling.is_rectangular() || map.overhang() != Rect::default();
        let mut add = |rank: Rank, tile: Option<(SortKey, Instance)>| match tile {
            Some((key, instance)) if overlaps || rank.0 > 0 => waiting.push((rank, key, instance)),
            Some((key, instance)) => heap.add(shot, key, instance),
            None => {}
        };
        if map.repeat == [false; 2] {
            let range = if culling == Culling::None { [IVec2::MIN, IVec2::MAX] } else { seen };
            chunks.iter().for_each(|&(_, [y, x])| self.chunk(ivec2(x, y), range, &mut add));
        } else {
            self.repeats(seen, &mut add);
        }
        waiting.sort_unstable_by_key(|&(rank, ..)| rank);
        waiting.drain(..).for_each(|(_, key, instance)| heap.add(shot, key, instance));
    }

    /// The first and last cells whose tiles may reach into `seen`.
    fn cells_seen(&self, seen: Rect) -> [IVec2; 2] {
        // A turned tile counts as seen if its bounds are, as a sprite does.
        let (overhang, Quad { x, y, .. }) = (self.map.overhang(), self.axes);
        let tile =
            (self.map.tiling.cell_size() + overhang.size()).length() * x.length().max(y.length());
        let turned = x.y != 0.0 || self.map.tiling.is_hexagonal();
        let corners = seen
            .expanded(if turned { tile } else { 0.0 } + 2.0 * self.grain)
            .corners()
            .map(|corner| self.axes.shares_of(corner));
        let own =
            corners.into_iter().fold(Rect::NOTHING, |all, at| all.union(Rect { min: at, max: at }));
        self.map.tiling.cells_near(own.swept(Rect { min: -overhang.max, max: -overhang.min }))
    }

    fn chunk(
        &self,
        at: IVec2,
        [first, last]: [IVec2; 2],
        add: &mut impl FnMut(Rank, Option<(SortKey, Instance)>),
    ) {
        let (Some(chunk), corner) = (self.map.cells.chunk(at), at * CHUNK) else { return };
        let (from, to) = (first.max(corner), last.min(corner + CHUNK - 1));
        for y in from.y..=to.y {
            for cell in (from.x..=to.x).map(|x| ivec2(x, y)) {
                let place = (cell - corner).dot(ivec2(1, CHUNK)) as usize;
                if let Some(tile) = chunk.tiles[place].filter(|tile| !tile.is_piled()) {
                    add(
                        (0, self.map.tiling.rank(cell)),
                        self.tile(cell, tile, Vec2::ZERO, u8::MAX),
                    );
                }
            }
        }
        for piled in chunk
            .pile
            .iter()
            .filter(|piled| piled.cell.cmpge(from).all() && piled.cell.cmple(to).all())
        {
            add(
                (piled.order, self.map.tiling.rank(piled.cell)),
                self.tile(piled.cell, piled.tile, piled.offset, piled.alpha),
            );
        }
    }

    fn repeats(
        &self,
        [first, last]: [IVec2; 2],
        add: &mut impl FnMut(Rank, Option<(SortKey, Instance)>),
    ) {
        let Some(tile) = self.map.get(IVec2::ZERO) else { return };
        let (along, middle) = (IVec2::from(self.map.repeat.map(i32::from)), (first + last) / 2);
        let most = MOST_REPEATS[usize::from(along == IVec2::ONE)];
        let (first, last) =
            (first.max(middle - most / 2) * along, last.min(middle + most / 2) * along);
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
            add((0, [cell.y, cell.x]), self.tile(cell, tile, Vec2::ZERO, u8::MAX));
        }
    }

    #[inline]
    fn tile(
        &self,
        cell: IVec2,
        tile: Tile,
        offset: Vec2,
        alpha: u8,
    ) -> Option<(SortKey, Instance)> {
        let Tilemap { tileset, tiling, .. } = self.map;
        let (face, details) = (tileset.face(tile.index())?, tileset.details(tile.index()));
        let picture = match details.and_then(|details| details.reel.as_ref()) {
            Some(reel) => tileset.face(reel.at(self.seconds).frame)?,
            None => face,
        };
        let (room, [x, y]) = (tiling.bounds(cell), tile.axes(tiling.is_hexagonal()));
        let (middle, x, y) = (
            vec2(room.min.x, room.max.y) + face.center(x) + offset,
            x * face.half.x,
            y * face.half.y,
        );
        let [origin, right, below] =
            [-x - y, x - y, y - x].map(|corner| self.on_grain(middle + corner));
        let depth = self.sorted_from.map_or(self.map.depth, |shift| {
            let foot = if tiling.is_rectangular() {
                room.center().with_y(room.max.y)
            } else {
                room.center()
            };
            self.axes
                .point_at(foot + Vec2::Y * details.map_or(0.0, |details| details.sort_offset))
                .y
                - shift
        });
        let tint = match (Color { a: alpha, ..Color::WHITE }, picture.tint) {
            (Color::WHITE, Color::WHITE) => self.map.tint,
            (faded, own) => self.map.tint.tinted(own).tinted(faded),
        };
        let quad = Quad { origin, x: right - origin, y: below - origin };
        let instance = Instance::of_frame(
            self.textures.region(picture.texture)?,
            picture.frame,
            quad,
            tint,
            self.style,
        );
        Some((SortKey::new(self.map.layer, depth, self.serial), instance))
    }

    /// A point of the tilemap in the world, as a multiple of the view's grain. Sums of those are
    /// exact, so two tiles' shared corner lands in one place and no seam opens.
    #[inline]
    fn on_grain(&self, own: Vec2) -> Vec2 {
        let grains = self.axes.point_at(own) / self.grain;
        vec2(grains.x as i64 as f32, grains.y as i64 as f32) * self.grain
    }
}
