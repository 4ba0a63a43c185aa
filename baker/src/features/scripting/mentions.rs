//! Checks the names that scripts and records give to the API.

use std::collections::HashMap;

use super::Survey;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::short_name;
use crate::lua::{Compiled, Mention};
use crate::scene::Context;
use crate::spelling::Vocabulary;

/// `calls` are the functions that records call. `known_names` answers for the types of parameter
/// that other features own.
pub(crate) fn check(
    context: Context,
    survey: &Survey,
    compiled: &Compiled,
    calls: Vec<Spanned<String>>,
    known_names: &dyn Fn(&str) -> Option<KnownNames>,
    diagnostics: &mut Diagnostics,
) {
    let calls = calls.into_iter().map(|text| Mention { type_name: "FunctionName", text });
    let mut kinds = HashMap::new();
    let of_scripts = compiled.mentions.iter().filter(|it| !survey.is_defined_elsewhere(it));
    for Mention { type_name, text } in of_scripts.cloned().chain(calls) {
        if type_name == "ActionName" {
            diagnostics.take(context.actions.check_for_script(&text));
            continue;
        }
        let kind = kinds.entry(type_name).or_insert_with(|| {
            own_names(type_name, context, compiled).or_else(|| known_names(type_name))
        });
        if let Some(KnownNames { lack, is_error, cure, known }) = kind
            && !known.contains(&text)
        {
            let message = format!("{lack} named \"{}\"", text.value);
            let problem =
                if *is_error { Diagnostic::error(message) } else { Diagnostic::warning(message) };
            let problem = problem.at(&text.span).cure(cure.as_str());
            diagnostics.push(problem.suggest(&text, known.near(&text)));
        }
    }
}

/// The names that one type of parameter takes, and what to say of any other.
pub(crate) struct KnownNames {
    /// Goes before "named …".
    lack: String,
    is_error: bool,
    cure: String,
    known: Vocabulary,
}

impl KnownNames {
    /// Another name gets only a warning, because a script may serve other scenes too.
    pub(crate) fn of_scene(context: Context, what: &str, cure: &str, known: Vocabulary) -> Self {
        let lack = format!("the scene \"{}\" has no {what}", context.file.name);
        Self { lack, is_error: false, cure: cure.into(), known }
    }

    /// Another name is an error, unless one scene of the project is being tried on its own.
    pub(crate) fn of_project(context: Context, what: &str, cure: &str, known: Vocabulary) -> Self {
        let is_error = !context.project.settings.scenes.is_empty();
        Self { lack: format!("no {what} is"), is_error, cure: cure.into(), known }
    }

    pub(crate) fn only_warns(self) -> Self {
        Self { is_error: false, ..self }
    }
}

fn own_names(type_name: &str, context: Context, compiled: &Compiled) -> Option<KnownNames> {
    Some(match type_name {
        "PoolName" => KnownNames::of_scene(
            context,
            "pool",
            "add {\"prefab\": ..., \"count\": ...} to the scene's \"pools\"",
            Vocabulary::new(context.file.scene.pools.iter().map(|pool| pool.name())),
        ),
        "FunctionName" => KnownNames::of_scene(
            context,
            "script with a function",
            "define it without `local` in a script of the object",
            Vocabulary::new(compiled.scripts.iter().flat_map(|script| &script.globals)),
        ),
        "SceneName" => {
            let listed = context.project.settings.scenes.iter().map(|path| short_name(&path.0));
            let known = Vocabulary::new(listed.chain([context.file.name.clone()]));
            KnownNames::of_project(
                context,
                "scene",
                "list its file under \"scenes\" in greybox.json",
                known,
            )
        }
        _ => return None,
    })
}
