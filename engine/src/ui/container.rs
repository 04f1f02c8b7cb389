//! Building a tree of containers and widgets. It is laid out and drawn when its outermost container ends.

use std::mem::replace;
use std::ops::{Deref, DerefMut};

use super::arrange::arrange;
use super::widget::key_of;
use super::{Layout, Ui, Widget};
use crate::api::GameManager;
use crate::base::macros::opaque_debug;
use crate::base::math::{Rect, Vec2};
use crate::draw::{Pen, Sprite, Text};
use crate::text::Fit;
use crate::ui_state::{Backing, Response, Skin, UiFocus, WidgetInput, WidgetRecord};

/// How many of the screen's layers each modal dialog is in front of what is under it.
const LAYERS_PER_MODAL: i16 = 10;
/// Laying out goes one call deeper for each container.
const MAX_DEPTH: u32 = 64;
/// The width of the border that shows the focus on a selected or a disabled widget, as a fraction of a row's height.
const FOCUS_BORDER: f32 = 1.0 / 16.0;

/// A row, a column or a grid that is being filled. Call each widget in every step in which it should be there.
///
/// It dereferences to the [`GameManager`], so the game can be read and changed while its interface is built.
///
/// ```
/// # use quadrille::prelude::*;
/// fn pause_menu(game: &mut GameManager) -> Result {
///     game.ui().layout(Layout::column().panel(), |ui| {
///         ui.label(format!("{} objects", ui.object_count()));
///         if ui.button(ui.tr("resume")) || ui.cancelled() {
///             ui.pop_scene();
///         }
///     });
///     Ok(())
/// }
/// ```
pub struct Container<'a> {
    pub(super) ui: Ui<'a>,
    /// Each comes after its parent.
    pub(super) nodes: Vec<LayoutNode>,
    pub(super) place: NodePlace,
    pub(super) level: u8,
}

opaque_debug!(Container<'_>);

/// What the next node is within.
#[derive(Clone, Copy, Default)]
pub(super) struct NodePlace {
    pub(super) parent: Option<usize>,
    depth: u32,
    /// It is mixed into ids.
    pub(super) scope: u64,
    pub(super) scroll: Option<u64>,
    pub(super) is_mirrored: bool,
}

pub(super) struct LayoutNode {
    pub(super) layout: Layout,
    pub(super) parent: Option<usize>,
    /// Whether its contents run from right to left.
    pub(super) is_mirrored: bool,
    /// A second backing, and the border of the layout's own that shows around it.
    pub(super) inset: Option<(Backing, f32)>,
    pub(super) content: NodeContent,
    /// The place and the id of its [`WidgetRecord`].
    pub(super) record: Option<(usize, u64)>,
    pub(super) tooltip: Option<Box<Text>>,
}

pub(super) type Painter = Box<dyn FnOnce(Pen<'_>, Rect)>;

#[derive(Default)]
pub(super) enum NodeContent {
    #[default]
    Nothing,
    Label(Box<Text>, Fit),
    /// With the size that it has by itself.
    Image(Sprite, Vec2),
    Painted(Painter),
    /// Its first child is moved by the offset of the scroll area with this id. A list has the length of all its rows, and where
    /// among them the first that was made begins.
    Scroll(u64, Option<[f64; 2]>),
}

impl Deref for Container<'_> {
    type Target = GameManager;

    fn deref(&self) -> &GameManager {
        self.ui.game
    }
}

impl DerefMut for Container<'_> {
    fn deref_mut(&mut self) -> &mut GameManager {
        self.ui.game
    }
}

/// Layouts.
impl Ui<'_> {
    /// Lays out the widgets that `fill` calls, and returns what that does. It is mirrored if the [language](GameManager::language)
    /// is written from right to left.
    pub fn layout<R>(&mut self, layout: Layout, fill: impl FnOnce(&mut Container<'_>) -> R) -> R {
        self.build(0, layout, fill)
    }

    /// The same, in front of all other widgets and with the screen dimmed. For as long as it is called, they and the game get
    /// no clicks, and none of the keys that work menus. The focus then goes back to where it was.
    pub fn modal<R>(&mut self, layout: Layout, fill: impl FnOnce(&mut Container<'_>) -> R) -> R {
        self.build_modal(1, layout, fill)
    }

    fn build_modal<R>(
        &mut self,
        level: u8,
        layout: Layout,
        fill: impl FnOnce(&mut Container<'_>) -> R,
    ) -> R {
        let skin = self.skin.layer(self.skin.layer.saturating_add(LAYERS_PER_MODAL));
        let mut ui = Ui { game: self.game, skin, mouse_only: false };
        let screen = Rect { min: Vec2::ZERO, max: ui.input().screen_size() };
        ui.pen().rect(screen, skin.dim);
        ui.focus().add_modal(level);
        ui.build(level, layout, fill)
    }

    fn build<R>(
        &mut self,
        level: u8,
        layout: Layout,
        fill: impl FnOnce(&mut Container<'_>) -> R,
    ) -> R {
        puffin::profile_scope!("interface");
        let place = NodePlace {
            scope: level.into(),
            is_mirrored: self.is_right_to_left(),
            ..NodePlace::default()
        };
        let (timeline, ui) = (self.game.scratch.timeline, Ui { game: self.game, ..*self });
        let mut container = Container { ui, nodes: Vec::new(), place, level };
        let result = container.group(layout, fill);
        let Container { mut ui, nodes, .. } = container;
        // After a load or a restore, these are the widgets of a game that is gone.
        if ui.game.scratch.timeline == timeline {
            arrange(&mut ui, nodes);
        }
        result
    }
}

/// Containers within containers.
impl Container<'_> {
    /// Puts what `fill` calls side by side.
    pub fn row<R>(&mut self, fill: impl FnOnce(&mut Self) -> R) -> R {
        self.group(Layout::row(), fill)
    }

    /// Puts what `fill` calls one below the other.
    pub fn column<R>(&mut self, fill: impl FnOnce(&mut Self) -> R) -> R {
        self.group(Layout::column(), fill)
    }

    /// Puts what `fill` calls in any layout. They can be 64 deep.
    pub fn group<R>(&mut self, mut layout: Layout, fill: impl FnOnce(&mut Self) -> R) -> R {
        let skin = self.ui.skin;
        layout.backing = layout.backing.or(layout.is_panel.then_some(skin.panel));
        let node = self.add(layout, NodeContent::Nothing);
        if layout.backing.is_some() {
            self.nodes[node]
                .layout
                .padding
                .get_or_insert(Vec2::splat(skin.padding.unwrap_or(skin.gap)));
            self.register(
                node,
                key_of("panel"),
                WidgetRecord { accepts: WidgetInput::Panel, ..WidgetRecord::default() },
            );
        }
        self.within(node, fill)
    }

    /// See [`Ui::modal`]. One may be within another.
    pub fn modal<R>(&mut self, layout: Layout, fill: impl FnOnce(&mut Container<'_>) -> R) -> R {
        self.ui.build_modal(self.level.saturating_add(1), layout, fill)
    }

    /// Makes what `fill` calls in another skin.
    pub fn with_skin<R>(&mut self, skin: Skin, fill: impl FnOnce(&mut Self) -> R) -> R {
        let outer = replace(&mut self.ui.skin, skin);
        let result = fill(self);
        self.ui.skin = outer;
        result
    }

    /// Takes the room that its row or column has to spare, which pushes what follows to the end.
    pub fn spacer(&mut self) {
        self.add(Layout::column().grow(), NodeContent::Nothing);
    }

    /// Whether the player has pressed [`UiAction::Cancel`](crate::UiAction::Cancel). Only the first to ask, in the foremost modal
    /// dialog, hears of it, and the game does not.
    pub fn cancelled(&mut self) -> bool {
        let level = self.level;
        self.focus().take_cancel(level)
    }

    /// A widget of one's own. It takes the focus and clicks as a button does, and `draw` is given its area once that is known.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # let mut game = GameManager::new();
    /// game.ui().layout(Layout::row(), |ui| {
    ///     let swatch = Layout::row().size(vec2(24.0, 24.0));
    ///     ui.custom(swatch, |mut pen, area, response| {
    ///         pen.circle(area.center(), if response.focused { 12.0 } else { 9.0 }, Color::RED);
    ///     })
    /// });
    /// ```
    pub fn custom(
        &mut self,
        widget: impl Into<Widget>,
        draw: impl FnOnce(Pen<'_>, Rect, Response) + 'static,
    ) -> Response {
        let mut widget = widget.into();
        let (node, response) = self.add_widget(&mut widget, Layout::row(), WidgetInput::All);
        self.nodes[node].content =
            NodeContent::Painted(Box::new(move |pen, area| draw(pen, area, response)));
        response
    }

    /// The same for a drawing that takes no input.
    pub fn drawing(&mut self, layout: Layout, draw: impl FnOnce(Pen<'_>, Rect) + 'static) {
        self.add(layout, NodeContent::Painted(Box::new(draw)));
    }
}

/// What widgets are made of.
impl Container<'_> {
    pub(super) fn focus(&mut self) -> &mut UiFocus {
        self.ui.focus()
    }

    pub(super) fn add(&mut self, mut layout: Layout, content: NodeContent) -> usize {
        let NodePlace { parent, is_mirrored, .. } = self.place;
        layout.gap.get_or_insert(super::layout::length(self.ui.skin.gap));
        let is_mirrored = is_mirrored && !layout.is_left_to_right;
        self.nodes.push(LayoutNode {
            layout,
            parent,
            is_mirrored,
            inset: None,
            content,
            record: None,
            tooltip: None,
        });
        self.nodes.len() - 1
    }

    pub(super) fn within<R>(&mut self, node: usize, fill: impl FnOnce(&mut Self) -> R) -> R {
        let (outer, own) = (self.place, &self.nodes[node]);
        let scope = own.layout.key.map_or(outer.scope, |key| key_of((outer.scope, key)));
        if outer.depth < MAX_DEPTH {
            self.place = NodePlace {
                parent: Some(node),
                depth: outer.depth + 1,
                scope,
                is_mirrored: own.is_mirrored,
                ..outer
            };
        } else {
            self.sim.scene.world.warn_once(format_args!(
                "layouts are more than {MAX_DEPTH} deep; the deeper ones are merged"
            ));
        }
        let result = fill(self);
        self.place = outer;
        result
    }

    pub(super) fn id_for(&mut self, key: u64) -> u64 {
        let key = key_of((self.place.scope, key));
        self.focus().unique_id(key)
    }

    /// Gives a node a record, with what `wanted` says of its input.
    pub(super) fn register(&mut self, node: usize, key: u64, wanted: WidgetRecord) -> Response {
        let (id, level, scroll) = (self.id_for(key), self.level, self.place.scroll);
        let accepts = if self.ui.mouse_only && wanted.takes_keys() {
            WidgetInput::MouseOnly
        } else {
            wanted.accepts
        };
        let focus = self.ui.focus();
        let WidgetRecord { area, clip, .. } = focus.record(id).unwrap_or_default();
        self.nodes[node].record = Some((focus.current.len(), id));
        focus.add_widget(WidgetRecord { id, area, clip, accepts, level, scroll, ..wanted })
    }

    pub(super) fn id_of(&self, node: usize) -> u64 {
        self.nodes[node].record.map_or(0, |(_, id)| id)
    }

    /// Adds a node that takes input, with the widget's own layout or else `usual`.
    pub(super) fn add_widget(
        &mut self,
        widget: &mut Widget,
        default_layout: Layout,
        accepts: WidgetInput,
    ) -> (usize, Response) {
        let (node, is_enabled) = (
            self.add(widget.layout.unwrap_or(default_layout), NodeContent::Nothing),
            !widget.is_disabled,
        );
        let wanted = WidgetRecord {
            accepts: if is_enabled { accepts } else { WidgetInput::All },
            names: widget.names(),
            is_disabled: !is_enabled,
            payload: widget.payload.filter(|_| is_enabled),
            takes_drops: widget.takes_drops && is_enabled,
            ..WidgetRecord::default()
        };
        let (response, id) = (self.register(node, widget.key(), wanted), self.id_of(node));
        let focus = self.ui.focus();
        if widget.takes_focus && focus.record(id).is_none() {
            focus.set_focused_id(id);
        }
        self.nodes[node].tooltip =
            widget.tooltip.take().filter(|_| focus.shows_tooltip(id)).map(Box::new);
        let Response { area, focused, hovered, .. } = response;
        (
            node,
            if is_enabled {
                response
            } else {
                Response { area, focused, hovered, ..Response::default() }
            },
        )
    }

    /// The same with the skin's backing, and at least a row's height.
    pub(super) fn add_framed(
        &mut self,
        widget: &mut Widget,
        default_layout: Layout,
        accepts: WidgetInput,
    ) -> (usize, Response) {
        let ((node, response), skin) =
            (self.add_widget(widget, default_layout, accepts), self.ui.skin);
        let LayoutNode { layout, inset, .. } = &mut self.nodes[node];
        let at_rest: Backing = match () {
            () if widget.is_selected => skin.selected.unwrap_or(skin.pressed),
            () if widget.is_disabled => skin.disabled.unwrap_or(skin.button),
            () => layout.backing.unwrap_or(skin.button),
        };
        layout.backing = Some(if response.focused || response.held {
            skin.backing_for(&response)
        } else {
            at_rest
        });
        if response.focused && !response.held && widget.shows_focus_as_border() {
            *inset = Some((at_rest, (skin.row.y * FOCUS_BORDER).ceil()));
        }
        layout.padding.get_or_insert(
            Vec2::X
                * if layout.size[0].is_some() && widget.label.is_none() {
                    0.0
                } else {
                    skin.padding.unwrap_or(skin.gap)
                },
        );
        if layout.size[1].is_none() {
            layout.min_size.y = layout.min_size.y.max(super::layout::length(skin.row.y));
        }
        (node, response)
    }

    /// The words of the engine's own widgets: the game's translation of `key`, or else `english`.
    pub(super) fn words(&self, key: &str, english: &str) -> String {
        self.assets.translations.find(key).unwrap_or_else(|| english.into())
    }
}
