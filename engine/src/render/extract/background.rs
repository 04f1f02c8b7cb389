//! What fills a whole view: its background, and the fade between scenes.

use super::ExtractContext;
use crate::assets::{Texture, TextureLocation};
use crate::base::math::{Color, Rect, Vec2};
use crate::draw::SpriteFlags;
use crate::render::sort::SortKey;
use crate::render::view::RenderView;
use crate::render::{Instance, PassTarget};

/// Adds a camera's pass, and its background.
pub(super) fn begin_view(view: &RenderView, context: &mut ExtractContext<'_>) {
    let target = view.viewport.target.map_or(PassTarget::Frame, |target| {
        match context.assets.textures.region(target.texture).map(|region| region.location) {
            Some(TextureLocation::Standalone(index)) => PassTarget::Target(index),
            // The target has been unloaded. No target has this index, so the pass is skipped.
            _ => PassTarget::Target(u16::MAX),
        }
    });
    view.add_pass(target, context.shader_time(), context.packet, context.list);

    // Clearing the frame is cheaper than drawing a quad, but a cleared background cannot be lit.
    let color = view.viewport.background.unwrap_or(context.world.render_settings.background);
    let whole_target = Rect { min: Vec2::ZERO, max: view.fit.target };
    let fills_frame = view.pass_index == 0
        && target == PassTarget::Frame
        && view.pass.area.expanded(0.5).encloses(whole_target);
    if fills_frame {
        context.packet.background = if view.lit { Color::CLEAR } else { color };
        context.packet.margin = Color::CLEAR;
    }
    if color.a > 0 && (view.lit || !fills_frame) {
        fill(view, color, context);
    }
}

/// Adds a pass over all scenes, while there is a fade.
pub(super) fn extract_fade(context: &mut ExtractContext<'_>) {
    if context.request.fade.a > 0 {
        let screen = RenderView::for_screen(context.packet.passes.len(), context.request.fit);
        screen.add_pass(PassTarget::Frame, 0.0, context.packet, context.list);
        fill(&screen, context.request.fade, context);
    }
}

fn fill(view: &RenderView, color: Color, context: &mut ExtractContext<'_>) {
    if let Some(white) = context.assets.textures.region(Texture::WHITE) {
        let mut instance = Instance::solid(white, view.backdrop, color, SpriteFlags::empty());
        instance.set_has_opaque_texels(true);
        context.list.add(view, SortKey::FIRST, instance);
    }
}
