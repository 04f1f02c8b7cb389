//! Finding the sprite that is drawn at a point of the screen.

use crate::base::math::{Rect, Vec2, uvec2, vec_in_range};
use crate::quadtree::Lane;
use crate::render::RenderAssets;
use crate::world::{ObjectId, Viewport, World};

impl World {
    pub(crate) fn pick(
        &self,
        point: Vec2,
        screen_size: Vec2,
        alpha: f32,
        art: &RenderAssets,
    ) -> Option<ObjectId> {
        let viewports = self
            .render_settings
            .cameras()
            .rev()
            .filter(|lens| lens.viewport.target.is_none())
            .map(|lens| lens.interpolated(alpha, screen_size, self.render_settings.pixel_snap));
        for viewport in
            viewports.filter(|viewport| viewport.screen_area(screen_size).contains(point))
        {
            let at = Some(viewport.screen_to_world(point, screen_size))
                .filter(|&at| vec_in_range(at))?;
            let found = self.pick_in(&viewport, at, alpha, art);
            if found.is_some()
                || viewport.background.unwrap_or(self.render_settings.background).a == u8::MAX
            {
                return found;
            }
        }
        None
    }

    fn pick_in(
        &self,
        viewport: &Viewport,
        at: Vec2,
        alpha: f32,
        art: &RenderAssets,
    ) -> Option<ObjectId> {
        let around = |point: Vec2| Rect::from_center_size(point, Vec2::splat(2.0));
        let mut best = None;
        let mut consider = |slot| {
            let rank = self.draw_order_at(slot, at, viewport, alpha, art);
            if rank > best {
                best = rank;
            }
        };
        self.index.candidates(Lane::Sprites, around(at), &mut consider);
        for &(layer, _) in &self.render_settings.parallax {
            self.parallax_candidates(
                layer,
                around(at - self.render_settings.parallax_offset(layer, &viewport.camera)),
                &mut consider,
            );
        }
        best.map(|(.., id)| id)
    }

    /// Its place in the drawing order, if the sprite in `slot` has a pixel at `point`.
    fn draw_order_at(
        &self,
        slot: u32,
        point: Vec2,
        viewport: &Viewport,
        alpha: f32,
        art: &RenderAssets,
    ) -> Option<(i16, f32, ObjectId)> {
        let shown = self
            .drawn_sprite(slot, alpha)
            .filter(|shown| viewport.shows_layer(shown.sprite.layer) && shown.sprite.tint.a > 0)?;
        let sprite = shown.sprite;
        let shares = shown
            .quad()
            .uv_of(point - self.render_settings.parallax_offset(sprite.layer, &viewport.camera));
        let inside = shares.cmpge(Vec2::ZERO).all() && shares.cmplt(Vec2::ONE).all();
        let covers = || match self.text_object(slot) {
            Some(label) => label.typeset.area().contains(sprite.quad().point_at(shares)),
            None => {
                let [x, y, width, height] = sprite.frame.map(u32::from);
                let texel = uvec2(x, y) + (shares * uvec2(width, height).as_vec2()).as_uvec2();
                art.textures
                    .is_texel_visible(self.current_texture(slot, sprite, &art.sheets), texel)
            }
        };
        let depth = if self.render_settings.is_y_sorted(sprite.layer) {
            shown.position.y
        } else {
            sprite.depth
        };
        (inside && covers()).then_some((sprite.layer, depth, shown.id))
    }
}
