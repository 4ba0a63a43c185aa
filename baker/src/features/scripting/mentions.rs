//! Checks the names that scripts and records give to the API.

use std::collections::HashMap;

use greybox_pack::audio::Reverb;

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::{Content, Object, short_name};
use crate::features::audio;
use crate::lua::{Compiled, Mention};
use crate::pipeline::Bake;
use crate::spelling::Vocabulary;

pub fn check(bake: &mut Bake, compiled: &Compiled) {
    let called = std::mem::take(&mut bake.functions).into_iter();
    let called = called.map(|text| Mention { type_name: "FunctionName", text });
    let mut kinds = HashMap::new();
    for Mention { type_name, text } in compiled.mentions.iter().cloned().chain(called) {
        if type_name == "ActionName" {
            bake.diagnostics.take(bake.actions.check_for_script(&text));
            continue;
        }
        let kind = kinds.entry(type_name).or_insert_with(|| Kind::of(type_name, bake, compiled));
        if let Some(Kind { lack, is_error, cure, known }) = kind
            && !known.contains(&text)
        {
            let message = format!("{lack} named \"{}\"", text.value);
            let problem =
                if *is_error { Diagnostic::error(message) } else { Diagnostic::warning(message) };
            let problem = problem.at(&text.span).cure(cure.as_str());
            bake.diagnostics.push(problem.suggest(&text, known.near(&text)));
        }
    }
}

/// The names that one type of parameter takes, and what to say of any other.
struct Kind {
    /// Goes before "named …".
    lack: String,
    is_error: bool,
    cure: String,
    known: Vocabulary,
}

impl Kind {
    fn of(type_name: &str, bake: &Bake, compiled: &Compiled) -> Option<Self> {
        let settings = &bake.project.settings;
        // These only get a warning, because a script may serve other scenes too.
        let of_scene = |what: &str, cure: &str, known| Self {
            lack: format!("the scene \"{}\" has no {what}", bake.file.name),
            is_error: false,
            cure: cure.into(),
            known,
        };
        // One scene of a project can be tried on its own.
        let of_project = |what: &str, cure: &str, known| Self {
            lack: format!("no {what} is"),
            is_error: !settings.scenes.is_empty(),
            cure: cure.into(),
            known,
        };
        Some(match type_name {
            "PoolName" => of_scene(
                "pool",
                "add {\"prefab\": ..., \"count\": ...} to the scene's \"pools\"",
                Vocabulary::new(bake.file.scene.pools.iter().map(|pool| pool.name())),
            ),
            "FunctionName" => of_scene(
                "script with a function",
                "define it without `local` in a script of the object",
                Vocabulary::new(compiled.scripts.iter().flat_map(|script| &script.globals)),
            ),
            "ClipName" => of_scene(
                "clip or state",
                "add it to an animator's \"clips\" or \"states\"",
                Vocabulary::new(&bake.clip_names),
            ),
            "SoundName" => of_scene(
                "sound",
                "list its file under \"sounds\" in the scene's \"audio\"",
                Vocabulary::new(audio::names(bake)),
            ),
            "TrackName" => of_project(
                "track",
                "list its file under \"music\" in greybox.json",
                Vocabulary::new(settings.music.iter().map(|track| track.0.name())),
            ),
            "SceneName" => {
                let listed = settings.scenes.iter().map(|path| short_name(&path.0));
                let known = Vocabulary::new(listed.chain([bake.file.name.clone()]));
                of_project("scene", "list its file under \"scenes\" in greybox.json", known)
            }
            "ReverbName" => {
                let presets = Reverb::PRESETS.map(|(name, _)| name);
                let cure = format!("use one of {}", presets.join(", "));
                of_project("reverb", &cure, Vocabulary::new(presets))
            }
            "SpawnName" => {
                let Content::Scenes(files) = &bake.project.content else { return None };
                let mut known = Vec::new();
                files.iter().for_each(|file| collect_spawns(&file.scene.objects, &mut known));
                // A game without spawn points may use `spawn` as it likes.
                if known.is_empty() {
                    return None;
                }
                let cure = "give an object a \"spawn_point\" with this \"spawn_id\"";
                Self { is_error: false, ..of_project("spawn point", cure, Vocabulary::new(known)) }
            }
            _ => return None,
        })
    }
}

fn collect_spawns<'a>(objects: &'a [Spanned<Object>], names: &mut Vec<&'a str>) {
    for object in objects {
        if let Some(point) = &object.components.spawn_point {
            names.push(point.spawn_id.as_deref().unwrap_or(&object.name));
        }
        collect_spawns(&object.children, names);
    }
}
