//! From a map's blueprint to objects, for the first time or after a reload.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::setting::Setting;
use super::{Level, MapObject, Placement};
use crate::api::GameManager;
use crate::assets::server::Blueprint;
use crate::assets::{Filling, ObjectRef};
use crate::base::error::{Error, Result};
use crate::base::math::{Transform, Vec2};
use crate::sim::Object;
use crate::world::ObjectId;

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
