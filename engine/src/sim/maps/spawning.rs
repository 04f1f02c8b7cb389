//! Spawns a map's prefab as objects, for the first time or after a reload.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::layer_setup::LayerSetup;
use super::{Level, MapObject, Placement};
use crate::api::GameManager;
use crate::assets::server::MapPrefab;
use crate::assets::{LayerContent, ObjectRef};
use crate::base::error::{Error, Result};
use crate::base::math::{Transform, Vec2};
use crate::sim::Object;
use crate::world::ObjectId;

/// The component on a level's root. It has what a reload needs to update the level.
#[derive(Clone)]
pub(super) struct SpawnedMap {
    pub(super) placement: Placement,
    layers: Vec<(String, ObjectId)>,
    /// The parallax that it gave each of its sprite layers.
    parallax: BTreeMap<i16, Vec2>,
    /// The spawned objects that have a name or a class. A reload leaves them alone.
    game_owned: BTreeSet<ObjectRef>,
    /// The objects that a reload destroys and spawns again.
    scenery: Vec<ObjectId>,
}

impl SpawnedMap {
    pub(super) fn new(placement: Placement) -> Self {
        let (layers, parallax, game_owned, scenery) = Default::default();
        Self { placement, layers, parallax, game_owned, scenery }
    }
}

/// Changes nothing if it fails.
pub(super) fn build_map(
    game: &mut GameManager,
    root: ObjectId,
    mut spawned: SpawnedMap,
) -> Result<Level> {
    let placement = spawned.placement.clone();
    let prefab = game.assets.server.map_prefab(placement.map).cloned();
    let prefab =
        prefab.ok_or(Error::Invalid("the map was unloaded, or belongs to another game".into()))?;
    let sprite_layers = placement.sprite_layers(&prefab.layers)?;
    let setups = prefab
        .layers
        .iter()
        .zip(&sprite_layers)
        .map(|(prefab, &sprite_layer)| LayerSetup::new(prefab, sprite_layer, &placement));
    let setups = setups.collect::<Result<Vec<_>>>()?;

    take(&mut spawned.scenery).into_iter().for_each(|id| game.destroy(id));
    if placement.background {
        let behind = sprite_layers.iter().min().map_or(-1, |lowest| lowest.saturating_sub(1));
        spawned.scenery = spawn_map_backdrop(game, root, &prefab, behind);
    }
    let (mut old, game_owned) = (take(&mut spawned.layers), spawned.game_owned.clone());
    spawned.parallax = setups.iter().map(|setup| (setup.sprite_layer, setup.parallax)).collect();
    warn_of_parallax_conflict(game, root, &spawned);
    let bounds = prefab.info.bounds.translated(placement.position);
    let mut level = Level { root, bounds, layers: Vec::new(), objects: Vec::new() };
    for mut setup in setups {
        let kept = old.extract_if(.., |(name, _)| *name == setup.prefab.data.name).next();
        let id = kept.map_or_else(|| game.spawn_child(root, Object::new()), |(_, id)| id);
        set_up_map_layer(game, id, &mut setup, &mut spawned);
        let first = level.objects.len();
        let origin = placement.position + setup.prefab.data.offset;
        level.objects.extend(
            setup
                .prefab
                .objects
                .iter()
                .map(|prefab| setup.map_object(prefab, level.layers.len(), origin, &placement)),
        );
        spawn_map_objects(game, id, &setup, &mut level.objects[first..], &game_owned, &mut spawned);
        level.layers.push(setup.map_layer(id));
    }
    for (_, removed) in old {
        game.children(removed).into_iter().for_each(|child| _ = game.set_parent(child, root));
        game.destroy(removed);
    }
    spawned.layers = level.layers.iter().map(|layer| (layer.name.clone(), layer.id)).collect();
    game.insert(root, spawned);
    Ok(level)
}

fn warn_of_parallax_conflict(game: &mut GameManager, root: ObjectId, spawned: &SpawnedMap) {
    let changes = |(layer, parallax): &(&i16, &Vec2)| {
        game.sim.scene.world.render_settings.parallax_factor(**layer) != **parallax
    };
    let is_used = |layer| {
        let mut others = game
            .ids::<SpawnedMap>()
            .into_iter()
            .filter(|&id| id != root)
            .filter_map(|id| game.get::<SpawnedMap>(id));
        others.any(|other| other.parallax.contains_key(layer))
    };
    if let Some((layer, _)) =
        spawned.parallax.iter().filter(changes).find(|(layer, _)| is_used(layer))
    {
        game.sim.scene.world.warn_once(format_args!(
            "two maps give layer {layer} different parallax; part them with Placement::layer"
        ));
    }
}

fn spawn_map_backdrop(
    game: &mut GameManager,
    root: ObjectId,
    prefab: &MapPrefab,
    layer: i16,
) -> Vec<ObjectId> {
    match prefab.info.background.filter(|_| prefab.backdrop.is_empty()) {
        Some(color) => game.set_background(color),
        None if prefab.backdrop.is_empty() => {}
        None => game.set_parallax(layer, Vec2::ONE),
    }
    prefab
        .backdrop
        .iter()
        .map(|sprite| game.spawn_child(root, Object::new().sprite(sprite.layer(layer))))
        .collect()
}

fn set_up_map_layer(
    game: &mut GameManager,
    id: ObjectId,
    setup: &mut LayerSetup<'_>,
    spawned: &mut SpawnedMap,
) {
    let (data, placement) = (&setup.prefab.data, &spawned.placement);
    game.set_parallax(setup.sprite_layer, setup.parallax);
    // The engine's parallax shifts nothing when the camera is at the world's origin.
    let position =
        data.offset - (1.0 - setup.parallax) * (placement.position + data.parallax_origin);
    let scale = Vec2::splat(if placement.parallax { data.parallax_scale } else { 1.0 });
    game.set_local_transform(id, Transform { position, rotation: 0.0, scale });
    game.sim.scene.world.reset_interpolation(id);
    let mut tilemaps = take(&mut setup.tilemaps).into_iter();
    game.sim.scene.world.set_tilemap(id, tilemaps.next());
    spawned
        .scenery
        .extend(tilemaps.map(|tilemap| game.spawn_child(id, Object::new().tilemap(tilemap))));
}

/// Spawns them in their drawing order, since the order of creation breaks ties between sprites.
fn spawn_map_objects(
    game: &mut GameManager,
    layer: ObjectId,
    setup: &LayerSetup<'_>,
    objects: &mut [MapObject],
    game_owned: &BTreeSet<ObjectRef>,
    spawned: &mut SpawnedMap,
) {
    if spawned.placement.unspawned.contains(&setup.prefab.data.name) {
        return;
    }
    let mut order: Vec<_> = setup.prefab.objects.iter().zip(objects).collect();
    if matches!(setup.prefab.data.content, LayerContent::Objects { by_y: true, .. }) {
        order.sort_by(|a, b| a.0.data.depth.total_cmp(&b.0.data.depth));
    }
    for (prefab, object) in order {
        let is_scenery = object.name.is_empty() && object.class.is_empty();
        if let Some(made) =
            setup.object_to_spawn(prefab, object).filter(|_| !game_owned.contains(&object.id))
        {
            object.spawned = Some(game.spawn_child(layer, made));
            spawned.scenery.extend(object.spawned.filter(|_| is_scenery));
            spawned.game_owned.extend((!is_scenery).then(|| object.id.clone()));
        }
    }
}
