//! Placing a tree of nodes on the screen, and drawing it.

use std::mem::take;

use super::container::{LayoutNode, NodeContent};
use super::taffy_layout::solve;
use super::{Layout, LayoutAlign, Ui};
use crate::base::math::{Rect, Vec2, snap_to_pixel, vec2};
use crate::draw::{Align, Text};

/// A tooltip is no wider than this share of the screen, and is so many layers in front of its widget.
const TOOLTIP_WIDTH: f32 = 0.45;
const TOOLTIP_LAYERS: i16 = 5;

/// Where a node has come to be.
#[derive(Clone, Copy)]
struct PlacedNode {
    area: Rect,
    /// What is seen of its contents.
    clip: Option<Rect>,
    /// How far those are scrolled.
    shift: Vec2,
}

pub(super) fn arrange(ui: &mut Ui<'_>, mut nodes: Vec<LayoutNode>) {
    let screen = Rect { min: Vec2::ZERO, max: ui.input().screen_size().max(Vec2::ZERO) };
    let Ok(boxes) = solve(&nodes, screen.max, &ui.assets.render.typesetter) else { return };
    let (mut placed, mut tooltip) = (Vec::<PlacedNode>::with_capacity(nodes.len()), None);
    for index in 0..nodes.len() {
        let (node, own) = (&nodes[index], boxes[index]);
        let outer = node
            .parent
            .map_or(PlacedNode { area: screen, clip: None, shift: Vec2::ZERO }, |parent| {
                placed[parent]
            });
        let is_mirrored = node.parent.map_or(node.is_mirrored, |parent| nodes[parent].is_mirrored);
        let min = snap_to_pixel(corner(node, own, outer.area, is_mirrored) + outer.shift);
        let mut this = PlacedNode {
            area: Rect { min, max: min + own.size() },
            clip: outer.clip,
            shift: Vec2::ZERO,
        };
        if let Some((place, id)) = node.record
            && let Some(record) = ui.focus().current.get_mut(place).filter(|record| record.id == id)
        {
            (record.area, record.clip) = (this.area, this.clip);
        }
        if let NodeContent::Scroll(id, rows) = node.content
            && let Some(scroll) = ui.focus().scroll_mut(Some(id))
        {
            let inner =
                boxes.get(index + 1).map_or(0.0, |inner| inner.size().dot(scroll.along).abs());
            let [length, first] = rows.unwrap_or([inner.into(), 0.0]);
            (scroll.viewport, scroll.length) = (this.area, length);
            scroll.scroll_by(0.0);
            this.shift = scroll.along * (first - scroll.offset) as f32;
            this.clip = Some(outer.clip.map_or(this.area, |clip| clip.intersection(this.area)));
        }
        let node = &mut nodes[index];
        if outer.clip.is_none_or(|clip| clip.touches(this.area)) {
            tooltip = node.tooltip.take().map(|text| (text, this.area)).or(tooltip);
            draw(ui, node, this.area, outer.clip);
        }
        placed.push(this);
    }
    tooltip.into_iter().for_each(|(text, area)| show_tooltip(ui, *text, area));
}

/// The top left corner of a node that taffy has put at `own` within `outer`.
fn corner(
    LayoutNode { layout, parent, .. }: &LayoutNode,
    own: Rect,
    outer: Rect,
    is_mirrored: bool,
) -> Vec2 {
    let Some(anchor) = layout.anchor.or(parent.is_none().then_some(Vec2::splat(0.5))) else {
        let x = if is_mirrored { outer.size().x - own.max.x } else { own.min.x };
        return outer.min + own.min.with_x(x);
    };
    let (room, anchor) = (
        outer.expanded(-layout.margin),
        if is_mirrored { anchor.with_x(1.0 - anchor.x) } else { anchor },
    );
    let offset = if is_mirrored { layout.offset * vec2(-1.0, 1.0) } else { layout.offset };
    offset
        + match layout.point.filter(|_| parent.is_none()) {
            Some(point) => (point - own.size() * anchor).min(room.max - own.size()).max(room.min),
            None => room.min + ((room.size() - own.size()) * anchor).floor(),
        }
}

fn draw(ui: &mut Ui<'_>, node: &mut LayoutNode, area: Rect, clip: Option<Rect>) {
    let inner = Rect {
        min: area.min + node.layout.padding.unwrap_or_default(),
        max: area.max - node.layout.padding.unwrap_or_default(),
    };
    let mut content = take(&mut node.content);
    if let NodeContent::Label(text, fit) = &mut content {
        text.align = match (node.layout.align, node.is_mirrored) {
            (Some(LayoutAlign::Center), _) => Align::Center,
            (None, _) if text.align == Align::Center => Align::Center,
            (Some(LayoutAlign::End), false)
            | (None | Some(LayoutAlign::Start | LayoutAlign::Stretch), true) => Align::Right,
            _ => Align::Left,
        };
        **text = fit.apply(
            std::mem::replace(text, "".into()),
            inner.size().x,
            &ui.assets.render.typesetter,
        );
    }
    let mut pen = clip.into_iter().fold(ui.pen(), |pen, clip| pen.clip(clip));
    node.layout.backing.into_iter().for_each(|backing| backing.draw(&mut pen, area));
    node.inset.into_iter().for_each(|(inner, border)| inner.draw(&mut pen, area.expanded(-border)));
    match content {
        NodeContent::Label(text, _) => {
            // A text that wraps starts at the top, so that it stays in place as its box grows.
            let pivot = vec2(text.align.fraction(), if text.wrap.is_some() { 0.0 } else { 0.5 });
            pen.text((inner.min + inner.size() * pivot).floor(), text.pivot(pivot));
        }
        NodeContent::Image(sprite, size) => {
            let size = size
                * (inner.size() / size).min_element().min(if node.layout.size == [None; 2] {
                    1.0
                } else {
                    f32::MAX
                });
            if size.min_element() > 0.0 {
                pen.sprite(
                    (inner.center() - size / 2.0).floor(),
                    sprite.size(size).pivot(Vec2::ZERO).layer(0).depth(0.0),
                );
            }
        }
        NodeContent::Painted(paint) => paint(pen, area),
        NodeContent::Nothing | NodeContent::Scroll(..) => {}
    }
}

/// Below its widget, or above one that is low on the screen.
fn show_tooltip(ui: &mut Ui<'_>, text: Text, widget: Rect) {
    let (screen, skin) = (ui.input().screen_size(), ui.skin);
    let (y, anchor) = if widget.center().y < screen.y * 0.6 {
        (widget.max.y + 1.0, 0.0)
    } else {
        (widget.min.y - 1.0, 1.0)
    };
    let layout = Layout::column()
        .at(widget.center().with_y(y))
        .anchor(vec2(0.5, anchor))
        .max_width(screen.x * TOOLTIP_WIDTH);
    let mut ui = Ui {
        game: ui.game,
        skin: skin.layer(skin.layer.saturating_add(TOOLTIP_LAYERS)),
        mouse_only: true,
    };
    ui.layout(layout, |ui| {
        // It is no panel, since it must not keep the cursor from what it covers.
        let padding = Some(Vec2::splat(skin.padding.unwrap_or(skin.gap)));
        let frame =
            Layout { padding, ..Layout::column().backing(skin.tooltip.unwrap_or(skin.panel)) };
        let node = ui.add(frame, NodeContent::Nothing);
        ui.within(node, |ui| ui.label(text));
    });
}
