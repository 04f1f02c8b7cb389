//! From a map's blueprint to objects, for the first time or after a reload.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::{LayerKind, Level, MapLayer, MapObject, Placement};
use crate::assets::{Filling, Font, LayerData, Look, ObjectRef, Shape, TextBox};
use crate::draw::{Align, Blend, Text};
use crate::error::{Error, Result};
use crate::game::{GameManager, Object};
use crate::library::{Blueprint, LayerPlan, ObjectPlan, dressed, is_solid};
use crate::math::{Color, Transform, Vec2, direction};
use crate::world::{Collider, ObjectId, Tilemap};

/// The component of a level's root.
#[derive(Clone)]
pub(super) struct Spawned {
    pub(super) placement: Placement,
    layers: Vec<(String, ObjectId)>,
    /// Its layers of sprites, and their parallax.
    paces: BTreeMap<i16, Vec2>,
    /// The objects that have been made and left to the game.
    given: BTreeSet<ObjectRef>,
    /// What is made afresh by a reload.
    scenery: Vec<ObjectId>,
}

impl Spawned {
    pub(super) fn new(placement: Placement) -> Self {
        let (layers, paces, given, scenery) = Default::default();
        Self { placement, layers, paces, given, scenery }
    }
}

/// How one layer is drawn, and whether it collides.
struct Setting<'a> {
    plan: &'a LayerPlan,
    sprite_layer: i16,
    pace: Vec2,
    /// Whether all that it holds is solid, or with `Some(false)`, nothing.
    solid: Option<bool>,
    tilemaps: Vec<Tilemap>,
}

impl GameManager {
    /// Changes nothing if it fails.
    pub(super) fn lay_map(&mut self, root: ObjectId, mut spawned: Spawned) -> Result<Level> {
        let placement = spawned.placement.clone();
        let blueprint = self.library.blueprint(placement.map).cloned();
        let blueprint = blueprint
            .ok_or(Error::Invalid("the map was unloaded, or belongs to another game".into()))?;
        let numbers = placement.sprite_layers(&blueprint.layers)?;
        let settings = blueprint
            .layers
            .iter()
            .zip(&numbers)
            .map(|(plan, &number)| Setting::new(plan, number, &placement));
        let settings = settings.collect::<Result<Vec<_>>>()?;

        take(&mut spawned.scenery).into_iter().for_each(|id| self.destroy(id));
        if placement.background {
            let behind = numbers.iter().min().map_or(-1, |lowest| lowest.saturating_sub(1));
            spawned.scenery = self.lay_backdrop(root, &blueprint, behind);
        }
        let (mut old, given) = (take(&mut spawned.layers), spawned.given.clone());
        spawned.paces =
            settings.iter().map(|setting| (setting.sprite_layer, setting.pace)).collect();
        self.warn_of_other_paces(root, &spawned);
        let bounds = blueprint.info.bounds.translated(placement.position);
        let mut level = Level { root, bounds, layers: Vec::new(), objects: Vec::new() };
        for mut setting in settings {
            let kept = old.extract_if(.., |(name, _)| *name == setting.plan.data.name).next();
            let id = kept.map_or_else(|| self.spawn_child(root, Object::new()), |(_, id)| id);
            self.lay_layer(id, &mut setting, &mut spawned);
            let first = level.objects.len();
            let origin = placement.position + setting.plan.data.offset;
            level.objects.extend(
                setting
                    .plan
                    .objects
                    .iter()
                    .map(|plan| setting.describe(plan, level.layers.len(), origin, &placement)),
            );
            self.lay_objects(id, &setting, &mut level.objects[first..], &given, &mut spawned);
            level.layers.push(setting.layer(id));
        }
        for (_, gone) in old {
            self.children(gone).into_iter().for_each(|child| _ = self.set_parent(child, root));
            self.destroy(gone);
        }
        spawned.layers = level.layers.iter().map(|layer| (layer.name.clone(), layer.id)).collect();
        self.insert(root, spawned);
        Ok(level)
    }

    fn warn_of_other_paces(&mut self, root: ObjectId, own: &Spawned) {
        let changes = |(layer, pace): &(&i16, &Vec2)| self.world.stage.pace(**layer) != **pace;
        let is_used = |layer| {
            let mut others = self
                .ids::<Spawned>()
                .into_iter()
                .filter(|&id| id != root)
                .filter_map(|id| self.get::<Spawned>(id));
            others.any(|other| other.paces.contains_key(layer))
        };
        if let Some((layer, _)) = own.paces.iter().filter(changes).find(|(layer, _)| is_used(layer))
        {
            self.world.warn_once(format_args!(
                "two maps give layer {layer} different parallax; part them with Placement::layer"
            ));
        }
    }

    fn lay_backdrop(&mut self, root: ObjectId, blueprint: &Blueprint, layer: i16) -> Vec<ObjectId> {
        match blueprint.info.background.filter(|_| blueprint.backdrop.is_empty()) {
            Some(color) => self.set_background(color),
            None if blueprint.backdrop.is_empty() => {}
            None => self.set_parallax(layer, Vec2::ONE),
        }
        blueprint
            .backdrop
            .iter()
            .map(|sprite| self.spawn_child(root, Object::new().sprite(sprite.layer(layer))))
            .collect()
    }

    fn lay_layer(&mut self, id: ObjectId, setting: &mut Setting<'_>, spawned: &mut Spawned) {
        let (data, placement) = (&setting.plan.data, &spawned.placement);
        self.set_parallax(setting.sprite_layer, setting.pace);
        // The engine's parallax shifts nothing when the camera is at the world's origin.
        let position =
            data.offset - (1.0 - setting.pace) * (placement.position + data.parallax_origin);
        let scale = Vec2::splat(if placement.parallax { data.parallax_scale } else { 1.0 });
        self.set_local_transform(id, Transform { position, rotation: 0.0, scale });
        self.world.forget_previous_pose(id);
        let mut tilemaps = take(&mut setting.tilemaps).into_iter();
        self.world.set_tilemap(id, tilemaps.next());
        spawned
            .scenery
            .extend(tilemaps.map(|tilemap| self.spawn_child(id, Object::new().tilemap(tilemap))));
    }

    /// They are made in their drawing order, since that breaks ties between sprites.
    fn lay_objects(
        &mut self,
        layer: ObjectId,
        setting: &Setting<'_>,
        objects: &mut [MapObject],
        given: &BTreeSet<ObjectRef>,
        spawned: &mut Spawned,
    ) {
        if spawned.placement.unspawned.contains(&setting.plan.data.name) {
            return;
        }
        let mut order: Vec<_> = setting.plan.objects.iter().zip(objects).collect();
        if matches!(setting.plan.data.filling, Filling::Objects { by_y: true, .. }) {
            order.sort_by(|a, b| a.0.data.depth.total_cmp(&b.0.data.depth));
        }
        for (plan, object) in order {
            let is_scenery = object.name.is_empty() && object.class.is_empty();
            if let Some(made) = setting.object(plan, object).filter(|_| !given.contains(&object.id))
            {
                object.spawned = Some(self.spawn_child(layer, made));
                spawned.scenery.extend(object.spawned.filter(|_| is_scenery));
                spawned.given.extend((!is_scenery).then(|| object.id.clone()));
            }
        }
    }
}

impl<'a> Setting<'a> {
    fn new(plan: &'a LayerPlan, sprite_layer: i16, placement: &Placement) -> Result<Self> {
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
        let mut setting = Self { plan, sprite_layer, pace, solid, tilemaps: Vec::new() };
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
                map.solid = (solid == Some(true)).then(|| dressed(Collider::cell(), properties));
                for (_, tiles, collider) in
                    placement.tile_colliders.iter().filter(|(own, ..)| own == name)
                {
                    map.tileset = map.tileset.collider(tiles.iter().copied(), collider.clone());
                }
            }
            if let Some(fault) = map.fault() {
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

    fn layer(&self, id: ObjectId) -> MapLayer {
        let LayerData { name, class, groups, properties, visible, filling, .. } =
            self.plan.data.clone();
        let kind = match filling {
            Filling::Tiles { .. } => LayerKind::Tiles,
            Filling::Values { .. } => LayerKind::Values,
            Filling::Objects { .. } => LayerKind::Objects,
            Filling::Image { .. } => LayerKind::Image,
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

    fn describe(
        &self,
        plan: &ObjectPlan,
        layer: usize,
        origin: Vec2,
        placement: &Placement,
    ) -> MapObject {
        let data = plan.data.clone();
        let (visible, mut properties) = (self.plan.data.visible && !data.hidden, data.properties);
        properties.move_points(placement.position);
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
    fn object(&self, plan: &ObjectPlan, object: &MapObject) -> Option<Object> {
        let placed = Object::at(plan.data.position).rotation(object.rotation);
        let drawn = match (&object.shape, plan.data.look) {
            (_, Some(Look::Tile { .. })) => Some(Object::from(object).position(plan.data.position)),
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
            dressed(dressed(collider, &self.plan.data.properties), &object.properties)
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
