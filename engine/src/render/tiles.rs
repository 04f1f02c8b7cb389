//! From the chunks of tilemaps that are in view to instances.

use super::figures::axes_of;
use super::order::SortKey;
use super::shots::{DrawList, RenderView};
use super::{Culling, Instance};
use crate::assets::{CHUNK_SIDE, Textures, Tile};
use crate::base::math::{Color, IVec2, Quad, Rect, Vec2, ivec2, vec2};
use crate::draw::SpriteFlags;
use crate::quadtree::Lane;
use crate::world::{Tilemap, World};

/// The most copies of a repeating picture across a view, if it repeats one way, and both.
const MAX_REPEATS: [i32; 2] = [16_384, 2048];

/// A tile's place in its tilemap's drawing order: piled ones come after the rest.
type TileOrder = (u32, [i32; 2]);

/// Tiles that may overlap, and so wait to be put in order.
type OverlappingTiles = Vec<(TileOrder, SortKey, Instance)>;

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(super) struct TileExtractor {
    /// Each chunk's slot, row and column.
    found: Vec<(u32, [i32; 2])>,
    waiting: OverlappingTiles,
}

impl TileExtractor {
    /// Draws the tilemaps in one view, and returns how many entries it tested.
    pub(super) fn draw(
        &mut self,
        (world, textures): (&World, &Textures),
        shot: &RenderView,
        (alpha, culling): (f32, Culling),
        heap: &mut DrawList,
    ) -> usize {
        let tested = self.cull(world, shot, culling);
        for chunks in self.found.chunk_by(|a, b| a.0 == b.0) {
            let Some(layer) = TilemapInView::of(world, textures, chunks[0].0, shot, alpha) else {
                continue;
            };
            heap.shaded(world.shading(chunks[0].0), |heap| {
                layer.draw(chunks, shot, culling, &mut self.waiting, heap)
            });
        }
        tested
    }

    fn cull(&mut self, world: &World, shot: &RenderView, culling: Culling) -> usize {
        let (stage, camera) = (&world.render_settings, &shot.view.camera);
        let reach = if culling == Culling::None {
            1e30
        } else {
            f32::from(stage.pixel_snap) + shot.view.snap_unit()
        };
        let (seen, found) = (shot.view.visible.expanded(reach), &mut self.found);
        found.clear();
        let mut look = |shift: Vec2, layer: Option<i16>| {
            world.index.candidates(Lane::Tiles, seen.translated(-shift), |key| {
                let (slot, at) = world.tile_chunk(key);
                if layer
                    .is_none_or(|layer| world.tilemap(slot).is_some_and(|map| map.layer == layer))
                {
                    found.push((slot, [at.y, at.x]));
                }
            })
        };
        let shifted = stage
            .parallax
            .iter()
            .map(|&(layer, _)| (stage.parallax_offset(layer, camera), Some(layer)));
        let tested =
            shifted.chain([(Vec2::ZERO, None)]).map(|(shift, layer)| look(shift, layer)).sum();
        found.sort_unstable();
        found.dedup();
        tested
    }
}

/// One tilemap, as one view sees it.
struct TilemapInView<'a> {
    map: &'a Tilemap,
    textures: &'a Textures,
    /// Its position, and where one pixel along each of its own axes leads.
    axes: Quad,
    grain: f32,
    style: SpriteFlags,
    serial: u64,
    /// On a y-sorted layer, how far parallax has shifted it down.
    sorted_from: Option<f32>,
    seconds: f64,
}

impl<'a> TilemapInView<'a> {
    fn of(
        world: &'a World,
        textures: &'a Textures,
        slot: u32,
        shot: &RenderView,
        alpha: f32,
    ) -> Option<Self> {
        let map = world
            .tilemap(slot)
            .filter(|map| map.visible && shot.viewport.shows_layer(map.layer))?;
        let (stage, id) =
            (&world.render_settings, world.id_in(slot).filter(|&id| world.is_enabled(id))?);
        let shift = stage.parallax_offset(map.layer, &shot.view.camera);
        let axes = axes_of(world.drawn_transform(slot, alpha), stage.pixel_snap).translated(shift);
        (axes.x.perp_dot(axes.y) != 0.0).then(|| Self {
            map,
            textures,
            axes,
            grain: shot.view.snap_unit(),
            style: SpriteFlags::new(map.sampling, map.blend),
            serial: id.serial(),
            sorted_from: stage.is_y_sorted(map.layer).then_some(shift.y),
            seconds: (world.time - map.began).max(0.0),
        })
    }

    fn draw(
        &self,
        chunks: &[(u32, [i32; 2])],
        shot: &RenderView,
        culling: Culling,
        waiting: &mut OverlappingTiles,
        heap: &mut DrawList,
    ) {
        let (map, seen) = (self.map, self.cells_seen(shot.view.visible));
        let overlaps = !map.tiling.is_rectangular() || map.overhang() != Rect::default();
        let mut add = |rank: TileOrder, tile: Option<(SortKey, Instance)>| match tile {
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
            .map(|corner| self.axes.uv_of(corner));
        let own =
            corners.into_iter().fold(Rect::EMPTY, |all, at| all.union(Rect { min: at, max: at }));
        self.map.tiling.cells_near(own.swept(Rect { min: -overhang.max, max: -overhang.min }))
    }

    fn chunk(
        &self,
        at: IVec2,
        [first, last]: [IVec2; 2],
        add: &mut impl FnMut(TileOrder, Option<(SortKey, Instance)>),
    ) {
        let (Some(chunk), corner) = (self.map.cells.chunk(at), at * CHUNK_SIDE) else { return };
        let (from, to) = (first.max(corner), last.min(corner + CHUNK_SIDE - 1));
        for y in from.y..=to.y {
            for cell in (from.x..=to.x).map(|x| ivec2(x, y)) {
                let place = (cell - corner).dot(ivec2(1, CHUNK_SIDE)) as usize;
                if let Some(tile) = chunk.tiles[place].filter(|tile| !tile.is_stacked()) {
                    add(
                        (0, self.map.tiling.draw_order(cell)),
                        self.tile(cell, tile, Vec2::ZERO, u8::MAX),
                    );
                }
            }
        }
        for piled in chunk
            .stacked
            .iter()
            .filter(|piled| piled.cell.cmpge(from).all() && piled.cell.cmple(to).all())
        {
            add(
                (piled.order, self.map.tiling.draw_order(piled.cell)),
                self.tile(piled.cell, piled.tile, piled.offset, piled.alpha),
            );
        }
    }

    fn repeats(
        &self,
        [first, last]: [IVec2; 2],
        add: &mut impl FnMut(TileOrder, Option<(SortKey, Instance)>),
    ) {
        let Some(tile) = self.map.get(IVec2::ZERO) else { return };
        let (along, middle) = (IVec2::from(self.map.repeat.map(i32::from)), (first + last) / 2);
        let most = MAX_REPEATS[usize::from(along == IVec2::ONE)];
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
        let (face, details) = (tileset.sprite(tile.index())?, tileset.details(tile.index()));
        let picture = match details.and_then(|details| details.clip.as_ref()) {
            Some(reel) => tileset.sprite(reel.frame_at(self.seconds).frame)?,
            None => face,
        };
        let (room, [x, y]) = (tiling.bounds(cell), tile.axes(tiling.is_hexagonal()));
        let (middle, x, y) = (
            vec2(room.min.x, room.max.y) + face.center(x) + offset,
            x * face.half_size.x,
            y * face.half_size.y,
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
        let instance = Instance::from_frame(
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
