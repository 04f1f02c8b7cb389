//! From the chunks of tilemaps that are in view to instances.

use super::{ExtractContext, unit_quad};
use crate::assets::{CHUNK_SIDE, Textures, Tile};
use crate::base::math::{Color, IVec2, Quad, Rect, Vec2, ivec2, vec2};
use crate::draw::SpriteFlags;
use crate::quadtree::Lane;
use crate::render::draw_list::DrawList;
use crate::render::sort::SortKey;
use crate::render::view::RenderView;
use crate::render::{Culling, Instance};
use crate::world::{Tilemap, World};

/// The most copies of a repeating picture across a view: if it repeats along one axis, and along
/// both.
const MAX_REPEATS: [i32; 2] = [16_384, 2048];

/// A tile's place in its tilemap's drawing order. Stacked tiles come after the rest.
type TileOrder = (u32, [i32; 2]);

/// Tiles that may overlap, and so must be sorted before they are added.
type OverlappingTiles = Vec<(TileOrder, SortKey, Instance)>;

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(super) struct TileExtractor {
    /// The visible chunks: each one's slot, row and column.
    chunks: Vec<(u32, [i32; 2])>,
    overlapping: OverlappingTiles,
    has_warned: bool,
}

impl TileExtractor {
    /// Adds the tiles that are in one view.
    pub(super) fn extract(&mut self, view: &RenderView, context: &mut ExtractContext<'_>) {
        let (world, textures) = (context.world, &context.assets.textures);
        if !world.has_tilemaps() {
            return;
        }
        puffin::profile_scope!("tiles");
        let (alpha, culling) = (context.request.alpha, context.request.culling);
        context.packet.stats.entries_tested += self.cull(world, view, culling);
        for chunks in self.chunks.chunk_by(|a, b| a.0 == b.0) {
            let Some(tilemap) = TilemapInView::new(world, textures, chunks[0].0, view, alpha)
            else {
                continue;
            };
            if !self.has_warned && tilemap.has_too_many_repeats(view) {
                self.has_warned = true;
                log::warn!(
                    "a repeating picture has more than {} copies across the view; the outer ones are not drawn",
                    tilemap.max_repeats()
                );
            }
            context.list.with_material(world.material(chunks[0].0), |list| {
                tilemap.add_chunks(chunks, view, culling, &mut self.overlapping, list)
            });
        }
    }

    /// Finds the chunks that may be in the view. Returns how many index entries it tested.
    fn cull(&mut self, world: &World, view: &RenderView, culling: Culling) -> usize {
        let (settings, camera) = (&world.render_settings, &view.pass.camera);
        let margin = if culling == Culling::None {
            1e30
        } else {
            f32::from(settings.pixel_snap) + view.pass.snap_unit()
        };
        let (visible, chunks) = (view.pass.visible.expanded(margin), &mut self.chunks);
        chunks.clear();
        let mut search = |offset: Vec2, layer: Option<i16>| {
            world.index.candidates(Lane::Tiles, visible.translated(-offset), |key| {
                let (slot, at) = world.tile_chunk(key);
                if layer
                    .is_none_or(|layer| world.tilemap(slot).is_some_and(|map| map.layer == layer))
                {
                    chunks.push((slot, [at.y, at.x]));
                }
            })
        };
        let offsets = settings
            .parallax
            .iter()
            .map(|&(layer, _)| (settings.parallax_offset(layer, camera), Some(layer)));
        let tested =
            offsets.chain([(Vec2::ZERO, None)]).map(|(offset, layer)| search(offset, layer)).sum();
        chunks.sort_unstable();
        chunks.dedup();
        tested
    }
}

/// One tilemap, as one view sees it.
struct TilemapInView<'a> {
    map: &'a Tilemap,
    textures: &'a Textures,
    /// Its position, and where one pixel along each of its own axes leads.
    axes: Quad,
    snap_unit: f32,
    flags: SpriteFlags,
    serial: u64,
    /// On a y-sorted layer, how far parallax has shifted it down.
    y_sort_offset: Option<f32>,
    seconds: f64,
}

impl<'a> TilemapInView<'a> {
    fn new(
        world: &'a World,
        textures: &'a Textures,
        slot: u32,
        view: &RenderView,
        alpha: f32,
    ) -> Option<Self> {
        let map = world
            .tilemap(slot)
            .filter(|map| map.visible && view.viewport.shows_layer(map.layer))?;
        let (settings, id) =
            (&world.render_settings, world.id_in(slot).filter(|&id| world.is_enabled(id))?);
        let offset = settings.parallax_offset(map.layer, &view.pass.camera);
        let axes =
            unit_quad(world.drawn_transform(slot, alpha), settings.pixel_snap).translated(offset);
        (axes.x.perp_dot(axes.y) != 0.0).then(|| Self {
            map,
            textures,
            axes,
            snap_unit: view.pass.snap_unit(),
            flags: SpriteFlags::new(map.sampling, map.blend),
            serial: id.serial(),
            y_sort_offset: settings.is_y_sorted(map.layer).then_some(offset.y),
            seconds: (world.time - map.began).max(0.0),
        })
    }

    fn add_chunks(
        &self,
        chunks: &[(u32, [i32; 2])],
        view: &RenderView,
        culling: Culling,
        overlapping: &mut OverlappingTiles,
        list: &mut DrawList,
    ) {
        let (map, visible) = (self.map, self.visible_cells(view.pass.visible));
        let overlaps = !map.tiling.is_rectangular() || map.overhang() != Rect::default();
        let mut add = |order: TileOrder, tile: Option<(SortKey, Instance)>| match tile {
            Some((key, instance)) if overlaps || order.0 > 0 => {
                overlapping.push((order, key, instance))
            }
            Some((key, instance)) => list.add(view, key, instance),
            None => {}
        };
        if map.repeat == [false; 2] {
            let range = if culling == Culling::None { [IVec2::MIN, IVec2::MAX] } else { visible };
            chunks.iter().for_each(|&(_, [y, x])| self.add_chunk(ivec2(x, y), range, &mut add));
        } else {
            self.add_repeats(visible, &mut add);
        }
        overlapping.sort_unstable_by_key(|&(order, ..)| order);
        overlapping.drain(..).for_each(|(_, key, instance)| list.add(view, key, instance));
    }

    /// The first and last cells whose tiles may reach into `visible`.
    fn visible_cells(&self, visible: Rect) -> [IVec2; 2] {
        // A rotated tile counts as visible if its bounds are, as a sprite does.
        let (overhang, Quad { x, y, .. }) = (self.map.overhang(), self.axes);
        let tile =
            (self.map.tiling.cell_size() + overhang.size()).length() * x.length().max(y.length());
        let rotated = x.y != 0.0 || self.map.tiling.is_hexagonal();
        let corners = visible
            .expanded(if rotated { tile } else { 0.0 } + 2.0 * self.snap_unit)
            .corners()
            .map(|corner| self.axes.uv_of(corner));
        let local =
            corners.into_iter().fold(Rect::EMPTY, |all, at| all.union(Rect { min: at, max: at }));
        self.map.tiling.cells_near(local.swept(Rect { min: -overhang.max, max: -overhang.min }))
    }

    fn add_chunk(
        &self,
        at: IVec2,
        [first, last]: [IVec2; 2],
        add: &mut impl FnMut(TileOrder, Option<(SortKey, Instance)>),
    ) {
        let (Some(chunk), corner) = (self.map.cells.chunk(at), at * CHUNK_SIDE) else { return };
        let (from, to) = (first.max(corner), last.min(corner + CHUNK_SIDE - 1));
        for y in from.y..=to.y {
            for cell in (from.x..=to.x).map(|x| ivec2(x, y)) {
                let index = (cell - corner).dot(ivec2(1, CHUNK_SIDE)) as usize;
                if let Some(tile) = chunk.tiles[index].filter(|tile| !tile.is_stacked()) {
                    add(
                        (0, self.map.tiling.draw_order(cell)),
                        self.tile_instance(cell, tile, Vec2::ZERO, u8::MAX),
                    );
                }
            }
        }
        for stacked in chunk
            .stacked
            .iter()
            .filter(|stacked| stacked.cell.cmpge(from).all() && stacked.cell.cmple(to).all())
        {
            add(
                (stacked.order, self.map.tiling.draw_order(stacked.cell)),
                self.tile_instance(stacked.cell, stacked.tile, stacked.offset, stacked.alpha),
            );
        }
    }

    fn max_repeats(&self) -> i32 {
        MAX_REPEATS[usize::from(self.map.repeat == [true; 2])]
    }

    /// Those of the visible cells that get a copy of a repeating picture.
    fn limit_repeats(&self, [first, last]: [IVec2; 2]) -> [IVec2; 2] {
        let (middle, reach) = ((first + last) / 2, self.max_repeats() / 2);
        [first.max(middle - reach), last.min(middle + reach)]
    }

    fn has_too_many_repeats(&self, view: &RenderView) -> bool {
        let is_cut = |axis: usize| {
            let visible = self.visible_cells(view.pass.visible);
            self.limit_repeats(visible).map(|cell| cell[axis]) != visible.map(|cell| cell[axis])
        };
        (0..2).any(|axis| self.map.repeat[axis] && is_cut(axis))
    }

    fn add_repeats(
        &self,
        visible: [IVec2; 2],
        add: &mut impl FnMut(TileOrder, Option<(SortKey, Instance)>),
    ) {
        let Some(tile) = self.map.get(IVec2::ZERO) else { return };
        let along = IVec2::from(self.map.repeat.map(i32::from));
        let [first, last] = self.limit_repeats(visible).map(|cell| cell * along);
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
            add((0, [cell.y, cell.x]), self.tile_instance(cell, tile, Vec2::ZERO, u8::MAX));
        }
    }

    #[inline]
    fn tile_instance(
        &self,
        cell: IVec2,
        tile: Tile,
        offset: Vec2,
        alpha: u8,
    ) -> Option<(SortKey, Instance)> {
        let Tilemap { tileset, tiling, .. } = self.map;
        let (sprite, details) = (tileset.sprite(tile.index())?, tileset.details(tile.index()));
        let frame_sprite = match details.and_then(|details| details.clip.as_ref()) {
            Some(clip) => tileset.sprite(clip.frame_at(self.seconds).frame)?,
            None => sprite,
        };
        let (cell_bounds, [x, y]) = (tiling.bounds(cell), tile.axes(tiling.is_hexagonal()));
        let (middle, x, y) = (
            vec2(cell_bounds.min.x, cell_bounds.max.y) + sprite.center(x) + offset,
            x * sprite.half_size.x,
            y * sprite.half_size.y,
        );
        let [origin, right, below] =
            [-x - y, x - y, y - x].map(|corner| self.snapped_point(middle + corner));
        let depth = self.y_sort_offset.map_or(self.map.depth, |offset| {
            let foot = if tiling.is_rectangular() {
                cell_bounds.center().with_y(cell_bounds.max.y)
            } else {
                cell_bounds.center()
            };
            self.axes
                .point_at(foot + Vec2::Y * details.map_or(0.0, |details| details.sort_offset))
                .y
                - offset
        });
        let tint = match (Color { a: alpha, ..Color::WHITE }, frame_sprite.tint) {
            (Color::WHITE, Color::WHITE) => self.map.tint,
            (faded, tint) => self.map.tint.tinted(tint).tinted(faded),
        };
        let quad = Quad { origin, x: right - origin, y: below - origin };
        let instance = Instance::from_frame(
            self.textures.region(frame_sprite.texture)?,
            frame_sprite.frame,
            quad,
            tint,
            self.flags,
        );
        Some((SortKey::new(self.map.layer, depth, self.serial), instance))
    }

    /// A point of the tilemap in the world, as a multiple of the view's snap unit. Sums of those
    /// are exact, so a corner that two tiles share lands in one place and no seam opens.
    #[inline]
    fn snapped_point(&self, local: Vec2) -> Vec2 {
        let units = self.axes.point_at(local) / self.snap_unit;
        vec2(units.x as i64 as f32, units.y as i64 as f32) * self.snap_unit
    }
}
