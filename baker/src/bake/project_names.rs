//! Checks the names that scripts use for things that all scenes share.

use greybox_pack::audio::Reverb;

use super::Bake;
use crate::diagnostic::Diagnostic;
use crate::load::{Spanned, short_name};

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
