//! Which clips a scene names, for the animators that list none.

use std::collections::HashSet;

use crate::features::scripting::fields::Literal;
use crate::pipeline::Bake;

/// The clips that a player animator takes by default, in any letter case.
const USUAL_STATES: [&str; 5] = ["idle", "walk", "run", "jump", "interact"];
/// A shorter string is in too many names to be meant as a part of one.
const SHORTEST_STEM: usize = 3;

#[derive(Default)]
pub struct NamedClips {
    names: HashSet<String>,
    /// Strings to which a script may add the rest of a name, as in `"Attack_" .. number`.
    stems: Vec<String>,
    has_player_animator: bool,
}

impl NamedClips {
    pub fn of_scene(bake: &Bake) -> Self {
        let hierarchy = bake.hierarchy;
        if hierarchy.with(|it| &it.animator).all(|(_, it)| it.clips.is_some()) {
            return Self::default();
        }
        let survey = bake.survey;
        let stems = survey.strings.iter().filter_map(|it| it.split('%').next());
        let mut named = Self {
            stems: stems.filter(|it| it.len() >= SHORTEST_STEM).map(String::from).collect(),
            names: survey.strings.iter().chain(&survey.keys).cloned().collect(),
            has_player_animator: false,
        };
        for (_, it) in hierarchy.with(|it| &it.player_animator) {
            let states =
                [&it.idle_state, &it.walk_state, &it.run_state, &it.jump_state, &it.interact_state];
            named.names.extend(states.into_iter().flatten().map(|name| name.value.clone()));
            named.has_player_animator = true;
        }
        for track in hierarchy.with(|it| &it.timeline).flat_map(|(_, it)| &it.tracks) {
            named.names.extend(track.clips.iter().map(|key| key.clip.value.clone()));
            for call in &track.calls {
                if let Some(Literal::Text(text)) = &call.argument {
                    named.names.insert(text.to_string());
                }
            }
        }
        named
    }

    pub fn contains(&self, clip: &str) -> bool {
        let is_usual = || USUAL_STATES.iter().any(|it| it.eq_ignore_ascii_case(clip));
        self.names.contains(clip)
            || self.has_player_animator && is_usual()
            || self.stems.iter().any(|stem| clip.starts_with(stem) || clip.ends_with(stem))
    }
}
