//! From a map's blueprint to objects, for the first time or after a reload.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::setting::LayerSetup;
use super::{Level, MapObject, Placement};
use crate::api::GameManager;
use crate::assets::server::MapPrefab;
use crate::assets::{LayerContent, ObjectRef};
use crate::base::error::{Error, Result};
use crate::base::math::{Transform, Vec2};
use crate::sim::Object;
use crate::world::ObjectId;

/// The component of a level's root.
#[derive(Clone)]
pub(super) struct SpawnedMap {
    pub(super) placement: Placement,
    layers: Vec<(String, ObjectId)>,
    /// Its layers of sprites, and their parallax.
    parallax: BTreeMap<i16, Vec2>,
    /// The objects that have been made and left to the game.
    game_owned: BTreeSet<ObjectRef>,
    /// What is made afresh by a reload.
    scenery: Vec<ObjectId>,
}

impl SpawnedMap {
    pub(super) fn new(placement: Placement) -> Self {
        let (layers, paces, given, scenery) = Default::default();
        Self { placement, layers, parallax: paces, game_owned: given, scenery }
    }
}

/// Changes nothing if it fails.
pub(super) fn build_map(
    game: &mut GameManager,
    root: ObjectId,
    mut spawned: SpawnedMap,
) -> Result<Level> {
    let placement = spawned.placement.clone();
    let blueprint = game.assets.server.map_prefab(placement.map).cloned();
    let blueprint = blueprint
        .ok_or(Error::Invalid("the map was unloaded, or belongs to another game".into()))?;
    let numbers = placement.sprite_layers(&blueprint.layers)?;
    let settings = blueprint
        .layers
        .iter()
        .zip(&numbers)
        .map(|(plan, &number)| LayerSetup::new(plan, number, &placement));
    let settings = settings.collect::<Result<Vec<_>>>()?;

    take(&mut spawned.scenery).into_iter().for_each(|id| game.destroy(id));
    if placement.background {
        let behind = numbers.iter().min().map_or(-1, |lowest| lowest.saturating_sub(1));
        spawned.scenery = spawn_map_backdrop(game, root, &blueprint, behind);
    }
    let (mut old, given) = (take(&mut spawned.layers), spawned.game_owned.clone());
    spawned.parallax =
        settings.iter().map(|setting| (setting.sprite_layer, setting.parallax)).collect();
    warn_of_parallax_conflict(game, root, &spawned);
    let bounds = blueprint.info.bounds.translated(placement.position);
    let mut level = Level { root, bounds, layers: Vec::new(), objects: Vec::new() };
    for mut setting in settings {
        let kept = old.extract_if(.., |(name, _)| *name == setting.plan.data.name).next();
        let id = kept.map_or_else(|| game.spawn_child(root, Object::new()), |(_, id)| id);
        set_up_map_layer(game, id, &mut setting, &mut spawned);
        let first = level.objects.len();
        let origin = placement.position + setting.plan.data.offset;
        level.objects.extend(
            setting
                .plan
                .objects
                .iter()
                .map(|plan| setting.map_object(plan, level.layers.len(), origin, &placement)),
        );
        spawn_map_objects(game, id, &setting, &mut level.objects[first..], &given, &mut spawned);
        level.layers.push(setting.map_layer(id));
    }
    for (_, gone) in old {
        game.children(gone).into_iter().for_each(|child| _ = game.set_parent(child, root));
        game.destroy(gone);
    }
    spawned.layers = level.layers.iter().map(|layer| (layer.name.clone(), layer.id)).collect();
    game.insert(root, spawned);
    Ok(level)
}

fn warn_of_parallax_conflict(game: &mut GameManager, root: ObjectId, own: &SpawnedMap) {
    let changes = |(layer, pace): &(&i16, &Vec2)| {
        game.sim.scene.world.render_settings.parallax_factor(**layer) != **pace
    };
    let is_used = |layer| {
        let mut others = game
            .ids::<SpawnedMap>()
            .into_iter()
            .filter(|&id| id != root)
            .filter_map(|id| game.get::<SpawnedMap>(id));
        others.any(|other| other.parallax.contains_key(layer))
    };
    if let Some((layer, _)) = own.parallax.iter().filter(changes).find(|(layer, _)| is_used(layer))
    {
        game.sim.scene.world.warn_once(format_args!(
            "two maps give layer {layer} different parallax; part them with Placement::layer"
        ));
    }
}

fn spawn_map_backdrop(
    game: &mut GameManager,
    root: ObjectId,
    blueprint: &MapPrefab,
    layer: i16,
) -> Vec<ObjectId> {
    match blueprint.info.background.filter(|_| blueprint.backdrop.is_empty()) {
        Some(color) => game.set_background(color),
        None if blueprint.backdrop.is_empty() => {}
        None => game.set_parallax(layer, Vec2::ONE),
    }
    blueprint
        .backdrop
        .iter()
        .map(|sprite| game.spawn_child(root, Object::new().sprite(sprite.layer(layer))))
        .collect()
}

fn set_up_map_layer(
    game: &mut GameManager,
    id: ObjectId,
    setting: &mut LayerSetup<'_>,
    spawned: &mut SpawnedMap,
) {
    let (data, placement) = (&setting.plan.data, &spawned.placement);
    game.set_parallax(setting.sprite_layer, setting.parallax);
    // The engine's parallax shifts nothing when the camera is at the world's origin.
    let position =
        data.offset - (1.0 - setting.parallax) * (placement.position + data.parallax_origin);
    let scale = Vec2::splat(if placement.parallax { data.parallax_scale } else { 1.0 });
    game.set_local_transform(id, Transform { position, rotation: 0.0, scale });
    game.sim.scene.world.reset_interpolation(id);
    let mut tilemaps = take(&mut setting.tilemaps).into_iter();
    game.sim.scene.world.set_tilemap(id, tilemaps.next());
    spawned
        .scenery
        .extend(tilemaps.map(|tilemap| game.spawn_child(id, Object::new().tilemap(tilemap))));
}

/// They are made in their drawing order, since that breaks ties between sprites.
fn spawn_map_objects(
    game: &mut GameManager,
    layer: ObjectId,
    setting: &LayerSetup<'_>,
    objects: &mut [MapObject],
    given: &BTreeSet<ObjectRef>,
    spawned: &mut SpawnedMap,
) {
    if spawned.placement.unspawned.contains(&setting.plan.data.name) {
        return;
    }
    let mut order: Vec<_> = setting.plan.objects.iter().zip(objects).collect();
    if matches!(setting.plan.data.content, LayerContent::Objects { by_y: true, .. }) {
        order.sort_by(|a, b| a.0.data.depth.total_cmp(&b.0.data.depth));
    }
    for (plan, object) in order {
        let is_scenery = object.name.is_empty() && object.class.is_empty();
        if let Some(made) =
            setting.object_to_spawn(plan, object).filter(|_| !given.contains(&object.id))
        {
            object.spawned = Some(game.spawn_child(layer, made));
            spawned.scenery.extend(object.spawned.filter(|_| is_scenery));
            spawned.game_owned.extend((!is_scenery).then(|| object.id.clone()));
        }
    }
}
