//! Checks what a game needs once its scripts use `Save`.

pub(crate) mod fields;

use greybox_saves::lua::Save;
use serde_json::Value;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::{NamedBy, Project};
use crate::features::scripting::Survey;
use crate::output::SaveTitle;

/// Every scene that saves says the same, which is reported once.
pub(crate) fn check(project: &Project, survey: &Survey, diagnostics: &mut Diagnostics) {
    if !survey.api_globals.contains(Save::TABLE.name) {
        return;
    }
    let problems = [borrowed_name(project), SaveTitle::of(&project.settings).doubt()];
    problems.into_iter().flatten().for_each(|problem| diagnostics.push(problem));
}

/// Saves that are named after a folder are lost when it is renamed, and shared with any other game
/// in a folder of that name.
fn borrowed_name(Project { settings, named_by, .. }: &Project) -> Option<Diagnostic> {
    let line = format!("\"name\": {},", Value::from(settings.name.as_str()));
    match named_by {
        NamedBy::Folder(project_file) if settings.serial.is_none() => Some(
            Diagnostic::error("a game that uses `Save` needs a name or a serial of its own")
                .in_file(project_file)
                .cure(format!(
                    "to keep the saves made so far, add this line after the opening brace:\n\
                     {line}\n\
                     if there are none to keep, choose a name and a serial that no other game has"
                )),
        ),
        // One scene of a project can be tried on its own.
        NamedBy::File => Some(
            Diagnostic::warning("a scene on its own shares its saves with any scene of its name")
                .cure(format!(
                    "bake its project; this line in greybox.json keeps these saves:\n{line}"
                )),
        ),
        _ => None,
    }
}
