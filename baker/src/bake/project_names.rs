//! Checks the names that scripts use for things that all scenes share.

use greybox_pack::audio::Reverb;

use super::Bake;
use crate::diagnostic::Diagnostic;
use crate::load::{Content, Object, Spanned, short_name};

/// `type_name` is that of the API's parameter.
pub fn check(bake: &mut Bake, type_name: &str, name: &Spanned<String>) {
    let settings = &bake.project.settings;
    let (kind, cure, known): (_, _, Vec<String>) = match type_name {
        "TrackName" => (
            "track",
            "list its file under \"music\" in greybox.json".into(),
            settings.music.iter().map(|track| track.0.name()).collect(),
        ),
        "SceneName" => {
            let listed = settings.scenes.iter().map(|path| short_name(&path.0));
            let cure = "list its file under \"scenes\" in greybox.json";
            ("scene", cure.into(), listed.chain([bake.file.name.clone()]).collect())
        }
        _ => {
            let presets = Reverb::PRESETS.map(|(name, _)| name.to_owned());
            ("reverb", format!("use one of {}", presets.join(", ")), presets.into())
        }
    };
    if !known.contains(name) {
        let message = format!("no {kind} is named \"{}\"", name.value);
        // One scene of a project can be tried on its own.
        let is_alone = settings.scenes.is_empty();
        let problem =
            if is_alone { Diagnostic::warning(message) } else { Diagnostic::error(message) };
        let problem = problem.at(&name.span).cure(cure);
        bake.diagnostics.push(problem.suggest(name, known.iter().map(String::as_str)));
    }
}

/// A game without spawn points may use `spawn` as it likes.
pub fn check_spawn(bake: &mut Bake, name: &Spanned<String>) {
    let Content::Scenes(files) = &bake.project.content else { return };
    let mut known = Vec::new();
    files.iter().for_each(|file| collect_spawns(&file.scene.objects, &mut known));
    if !known.is_empty() && !known.contains(&name.as_str()) {
        let warning = Diagnostic::warning(format!("no spawn point is named \"{}\"", name.value))
            .at(&name.span)
            .cure("give an object a \"spawn_point\" with this \"spawn_id\"");
        bake.diagnostics.push(warning.suggest(name, known));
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
