//! Which clips a scene names, for the animators that list none, and which shape keys.

use std::collections::HashSet;

use greybox_animation::lua::ShapeKey;

use super::player_animator::BACK_STATES;
use crate::features::scripting::Survey;
use crate::scene::hierarchy::Hierarchy;

/// The clips that a player animator takes by default, in any letter case.
const USUAL_STATES: [&str; 6] = ["idle", "walk", "run", "jump", "interact", "quick_turn"];
/// A shorter string is in too many names to be meant as a part of one.
const SHORTEST_STEM: usize = 3;

#[derive(Default)]
pub(crate) struct NamedClips {
    names: HashSet<String>,
    /// Strings to which a script may add the rest of a name, as in `"Attack_" .. number`.
    stems: Vec<String>,
    has_player_animator: bool,
    sets_shape_keys: bool,
}

impl NamedClips {
    /// `cued` are the names that cues give.
    pub(crate) fn of_scene(hierarchy: &Hierarchy, survey: &Survey, cued: Vec<String>) -> Self {
        let sets_shape_keys = survey.api_globals.contains(ShapeKey::TABLE.name);
        if !sets_shape_keys && hierarchy.with(|it| &it.animator).all(|(_, it)| it.clips.is_some()) {
            return Self::default();
        }
        let stems = survey.strings.iter().filter_map(|it| it.split('%').next());
        let mut named = Self {
            stems: stems.filter(|it| it.len() >= SHORTEST_STEM).map(String::from).collect(),
            names: survey.strings.iter().chain(&survey.keys).cloned().collect(),
            has_player_animator: false,
            sets_shape_keys,
        };
        for (_, it) in hierarchy.with(|it| &it.player_animator) {
            let states = [
                &it.idle_state,
                &it.walk_state,
                &it.run_state,
                &it.back_state,
                &it.quick_turn_state,
                &it.jump_state,
                &it.interact_state,
            ];
            named.names.extend(states.into_iter().flatten().map(|name| name.value.clone()));
            named.has_player_animator = true;
        }
        named.names.extend(cued);
        named
    }

    pub(super) fn contains(&self, clip: &str) -> bool {
        let is_usual =
            || USUAL_STATES.iter().chain(&BACK_STATES).any(|it| it.eq_ignore_ascii_case(clip));
        self.is_spelt(clip) || self.has_player_animator && is_usual()
    }

    /// Whether a script may use the shape key of this name.
    pub(super) fn may_set(&self, shape_key: &str) -> bool {
        self.sets_shape_keys && self.is_spelt(shape_key)
    }

    fn is_spelt(&self, name: &str) -> bool {
        self.names.contains(name)
            || self.stems.iter().any(|stem| name.starts_with(stem) || name.ends_with(stem))
    }
}
