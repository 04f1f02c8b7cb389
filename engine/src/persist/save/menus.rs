//! Which scenes are menus, and which have rules that no save can hold.

use super::SaveFormat;
use crate::base::error::Unstorable;
use crate::base::type_info::TypeInfo;
use crate::persist::TypeRole;
use crate::sim::{RulesType, Scene, SceneChange, SceneRequest, StackOperation};

impl SaveFormat {
    /// The name of the set-up that makes a scene again.
    pub(super) fn name_of_scene<'a>(&'a self, scene: &'a Scene) -> Option<&'a str> {
        let record = &scene.set_up;
        let own = record.set_up.as_deref().and_then(|set_up| self.scenes.name_of(set_up));
        let as_first = || self.scenes.name_by_type_name(record.first_set_up?);
        own.or_else(as_first).or(record.saved_name.as_deref())
    }

    pub(super) fn names_rules(&self, rules: Option<RulesType>) -> bool {
        rules.is_some_and(|rules| self.types.name_of(TypeRole::Rules, rules.id).is_some())
    }

    /// A menu is no part of a saved game, and stays on top of one that is loaded.
    pub(crate) fn is_menu(&self, scene: &Scene) -> bool {
        let is_named =
            || self.name_of_scene(scene).is_some() || self.names_rules(scene.set_up.rules);
        scene.is_transient || scene.is_overlay && !is_named()
    }

    /// Whether a change of scene begins a menu, or has been marked as transient.
    pub(super) fn leaves_out(&self, request: &SceneRequest) -> bool {
        request.is_transient
            || matches!(&request.change, SceneChange::Begin { operation: StackOperation::Overlay, set_up, .. }
                if self.scenes.name_of(&**set_up).is_none() && !self.names_rules(Some(set_up.rules_type())))
    }

    /// What is lost of rules that hold data. Those of the first scene are their caller's, and so cannot be named.
    pub(super) fn unstorable_rules(&self, rules: RulesType, is_first: bool) -> Option<Unstorable> {
        let RulesType { id, name, has_fields, .. } = rules;
        let remedy = "keep what changes of their fields in game state, and then mark them with SaveFormat::transient";
        match () {
            () if !has_fields || self.types.is_transient(id) => None,
            () if is_first => Some(Unstorable { noun: "the first scene's rules", name, remedy }),
            () => self.types.unnamed(TypeRole::Rules, TypeInfo { id, name }),
        }
    }

    /// Whether a scene is one that is likely never to be saved, as a title screen is: the format names others, and not this one.
    pub(super) fn is_likely_unsaved(&self, name: Option<&str>) -> bool {
        name.is_none() && !self.scenes.is_empty()
    }

    /// What is worth a warning of the rules of the scene that a change will begin.
    pub(crate) fn unstorable_rules_of(&self, request: &SceneRequest) -> Option<Unstorable> {
        match &request.change {
            SceneChange::Begin { set_up, .. }
                if !self.leaves_out(request)
                    && !self.is_likely_unsaved(self.scenes.name_of(&**set_up)) =>
            {
                self.unstorable_rules(set_up.rules_type(), false)
            }
            _ => None,
        }
    }
}
