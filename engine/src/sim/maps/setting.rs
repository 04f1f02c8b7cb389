//! What a placement makes of one layer and its objects.

use super::{LayerKind, MapLayer, MapObject, Placement};
use crate::assets::server::{LayerPrefab, ObjectPrefab, is_solid, with_properties};
use crate::assets::{Font, LayerContent, LayerData, MapVisual, Shape, TextBox};
use crate::base::error::{Error, Result};
use crate::base::math::{Color, Vec2, direction};
use crate::draw::{Align, Blend, Text};
use crate::sim::Object;
use crate::world::{Collider, ObjectId, Tilemap};

/// How one layer is drawn, and whether it collides.
pub(super) struct LayerSetup<'a> {
    pub(super) plan: &'a LayerPrefab,
    pub(super) sprite_layer: i16,
    pub(super) parallax: Vec2,
    /// Whether all that it holds is solid, or with `Some(false)`, nothing.
    solid: Option<bool>,
    pub(super) tilemaps: Vec<Tilemap>,
}

impl<'a> LayerSetup<'a> {
    pub(super) fn new(
        plan: &'a LayerPrefab,
        sprite_layer: i16,
        placement: &Placement,
    ) -> Result<Self> {
        let LayerData { name, properties, parallax, .. } = &plan.data;
        let solid = match () {
            () if !placement.colliders => Some(false),
            () if placement.solid.contains(name) => Some(true),
            // What scrolls at its own pace is not where it is seen.
            () => is_solid(properties).or((*parallax != Vec2::ONE).then_some(false)),
        };
        let pace = if placement.parallax {
            parallax.clamp(Vec2::splat(-1e3), Vec2::splat(1e3))
        } else {
            Vec2::ONE
        };
        let mut setting = Self { plan, sprite_layer, parallax: pace, solid, tilemaps: Vec::new() };
        for (number, map) in plan.tilemaps.iter().enumerate() {
            let (visible, collides) =
                (map.visible && plan.data.visible, map.collides && solid != Some(false));
            let mut map = map
                .clone()
                .layer(sprite_layer)
                .tint(setting.tint(0.0))
                .blend(setting.blend())
                .visible(visible)
                .collides(collides);
            if number == 0 {
                map.solid =
                    (solid == Some(true)).then(|| with_properties(Collider::cell(), properties));
                for (_, tiles, collider) in
                    placement.tile_colliders.iter().filter(|(own, ..)| own == name)
                {
                    map.tileset = map.tileset.collider(tiles.iter().copied(), collider.clone());
                }
            }
            if let Some(fault) = map.validate() {
                return Err(Error::Invalid(format!("cannot spawn the layer {name:?}: {fault}")));
            }
            setting.tilemaps.push(map);
        }
        Ok(setting)
    }

    fn tint(&self, transparency: f32) -> Color {
        let [r, g, b, a] = self.plan.data.tint;
        bytemuck::cast(
            [r, g, b, a * (1.0 - transparency)].map(|channel| (channel * 255.0).round() as u8),
        )
    }

    fn blend(&self) -> Blend {
        if self.plan.data.additive { Blend::Additive } else { Blend::Alpha }
    }

    pub(super) fn map_layer(&self, id: ObjectId) -> MapLayer {
        let LayerData { name, class, groups, properties, visible, content: filling, .. } =
            self.plan.data.clone();
        let kind = match filling {
            LayerContent::Tiles { .. } => LayerKind::Tiles,
            LayerContent::IntGrid { .. } => LayerKind::Values,
            LayerContent::Objects { .. } => LayerKind::Objects,
            LayerContent::Image { .. } => LayerKind::Image,
        };
        MapLayer {
            id,
            name,
            class,
            kind,
            groups,
            sprite_layer: self.sprite_layer,
            visible,
            properties,
        }
    }

    pub(super) fn map_object(
        &self,
        plan: &ObjectPrefab,
        layer: usize,
        origin: Vec2,
        placement: &Placement,
    ) -> MapObject {
        let data = plan.data.clone();
        let (visible, mut properties) = (self.plan.data.visible && !data.hidden, data.properties);
        properties.translate_points(placement.position);
        let tint = self.tint(data.transparency);
        MapObject {
            id: data.id,
            name: data.name,
            class: data.class,
            tags: data.tags,
            layer,
            position: origin + data.position,
            rotation: data.rotation,
            shape: data.shape,
            visible,
            properties,
            sprite: plan.sprite.map(|sprite| {
                sprite.layer(self.sprite_layer).tint(tint).blend(self.blend()).visible(visible)
            }),
            clip: plan.clip,
            spawned: None,
        }
    }

    /// What is made for an object, within its layer.
    pub(super) fn object_to_spawn(
        &self,
        plan: &ObjectPrefab,
        object: &MapObject,
    ) -> Option<Object> {
        let placed = Object::at(plan.data.position).rotation(object.rotation);
        let drawn = match (&object.shape, plan.data.visual) {
            (_, Some(MapVisual::Tile { .. })) => {
                Some(Object::from(object).position(plan.data.position))
            }
            (Shape::Text(text), _) if object.visible => {
                let offset = text.area.min + text.area.size() * text.anchor;
                let at = plan.data.position + direction(object.rotation).rotate(offset);
                return Some(placed.position(at).text(self.text(text, plan.data.transparency)));
            }
            _ => None,
        };
        // A tile's shapes make scenery solid. What has a class is the game's to decide on.
        let by_default =
            self.solid.unwrap_or(object.class.is_empty() && !plan.colliders.is_empty());
        if self.solid == Some(false) || !is_solid(&object.properties).unwrap_or(by_default) {
            return drawn;
        }
        let own = plan.colliders.is_empty().then(|| object.collider()).flatten();
        let colliders = plan.colliders.iter().cloned().chain(own);
        let colliders = colliders.map(|collider| {
            with_properties(
                with_properties(collider, &self.plan.data.properties),
                &object.properties,
            )
        });
        colliders.fold(drawn, |made, collider| {
            Some(made.unwrap_or_else(|| placed.clone()).collider(collider))
        })
    }

    fn text(&self, text: &TextBox, transparency: f32) -> Text {
        let align = match text.anchor.x {
            0.0 => Align::Left,
            1.0 => Align::Right,
            _ => Align::Center,
        };
        let color = text.color.tinted(Color { a: self.tint(transparency).a, ..Color::WHITE });
        let mut shown =
            Text::new(&text.string).size(text.size).color(color).align(align).pivot(text.anchor);
        shown.wrap = Some(text.area.size().x).filter(|&width| text.wrap && width > 0.0);
        shown.font(if text.bold { Font::BOLD } else { Font::DEFAULT }).layer(self.sprite_layer)
    }
}
