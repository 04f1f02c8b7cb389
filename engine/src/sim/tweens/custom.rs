//! The game's own code in tweens.

use std::any::type_name;
use std::sync::Arc;

use dyn_clone::DynClone;
use rustc_hash::FxHashMap;

use crate::api::GameManager;
use crate::base::error::{IntoResult, Result};
use crate::world::ObjectId;

pub(crate) trait TweenFn: DynClone + Send + Sync {
    fn apply(&mut self, id: ObjectId, game: &mut GameManager, fraction: f32) -> Result;
    fn name(&self) -> &'static str;
}

impl<R, F> TweenFn for F
where
    R: IntoResult,
    F: FnMut(ObjectId, &mut GameManager, f32) -> R + Clone + Send + Sync,
{
    fn apply(&mut self, id: ObjectId, game: &mut GameManager, fraction: f32) -> Result {
        self(id, game, fraction).into_result()
    }

    fn name(&self) -> &'static str {
        type_name::<F>()
    }
}

dyn_clone::clone_trait_object!(TweenFn);

#[derive(Clone)]
pub(crate) struct CustomTween {
    pub(crate) function: Box<dyn TweenFn>,
    /// If the scene's set-up started it: its index among the custom tweens of that.
    pub(crate) set_up_index: Option<usize>,
}

type SharedTweenFn = Arc<dyn Fn(ObjectId, &mut GameManager, f32) -> Result + Send + Sync>;

/// The functions that `Tween::registered` refers to.
#[derive(Clone, Default)]
pub(crate) struct NamedTweens(FxHashMap<String, SharedTweenFn>);

impl NamedTweens {
    pub(crate) fn add<R: IntoResult>(
        &mut self,
        name: &str,
        apply: impl Fn(ObjectId, &mut GameManager, f32) -> R + Send + Sync + 'static,
    ) {
        self.0.insert(name.into(), Arc::new(move |id, game, at| apply(id, game, at).into_result()));
    }

    pub(crate) fn get(&self, name: &str) -> Option<&SharedTweenFn> {
        self.0.get(name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
