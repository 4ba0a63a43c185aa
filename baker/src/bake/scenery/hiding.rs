//! Which objects are ever hidden. The faces of all the others are merged with no owner, and so
//! into far fewer batches.
//!
//! A script can hide only what it can get hold of. Scripts are judged by the words in their text,
//! which errs on the safe side.

use std::collections::HashSet;

use greybox_pack::timeline::CueKind;

use crate::bake::Bake;
use crate::bake::hierarchy::{Entry, Hierarchy};
use crate::bake::script::Survey;
use crate::load::Components;

const HIDING: [&str; 3] = ["enabled", "Destroy", "SetVisible"];
const BY_TAG: [&str; 2] = ["FindWithTag", "FindAllWithTag"];
const BY_COLLIDER: [&str; 4] = ["Physics", "OnCollision", "OnTrigger", "GetGround"];
/// The other tables that have a `Find`. What they give has a component of their kind.
const OTHER_FINDERS: [&str; 2] = ["Player.", "SpawnPoint."];

/// By object.
pub fn ever_hidden(bake: &Bake, survey: &Survey) -> Vec<bool> {
    let hierarchy = bake.hierarchy;
    let mut switched = match survey.says(&HIDING) {
        true => within_reach(hierarchy, survey),
        false => vec![false; hierarchy.entries().len()],
    };
    for cue in bake.sections.cues.iter().filter(|cue| cue.kind == CueKind::ACTIVE) {
        switched[cue.object.index()] = true;
    }
    let is_hidden = |entry: &Entry| {
        let renderer = entry.object.components.mesh_renderer.as_ref();
        !entry.is_active
            || renderer.is_some_and(|it| !it.enabled)
            || is_at_or_below(hierarchy, entry, &switched)
    };
    hierarchy.entries().iter().map(is_hidden).collect()
}

fn is_at_or_below(hierarchy: &Hierarchy, entry: &Entry, marked: &[bool]) -> bool {
    hierarchy.lineage(hierarchy.get(entry.id)).any(|it| marked[it.id.index()])
}

/// By object, whether a script can get hold of it other than through an ancestor.
fn within_reach(hierarchy: &Hierarchy, survey: &Survey) -> Vec<bool> {
    let entries = hierarchy.entries();
    let Some(mut paths) = sought_paths(survey) else { return vec![true; entries.len()] };
    paths.extend(survey.references.iter().map(String::as_str));
    let names: HashSet<_> = paths.iter().filter_map(|path| path.rsplit('/').next()).collect();
    let (by_tag, by_collider) = (survey.says(&BY_TAG), survey.says(&BY_COLLIDER));
    let is_held = |Entry { object, .. }: &Entry| {
        let others =
            Components { mesh_renderer: None, collider: None, ..*object.components.clone() };
        names.contains(object.name.as_str())
            || by_tag && !object.tags.is_empty()
            || by_collider && object.components.collider.is_some()
            || others != Components::default()
    };
    let mut held: Vec<_> = entries.iter().map(is_held).collect();
    if survey.says(&["parent"]) {
        for entry in entries {
            if held[entry.id.index()] {
                hierarchy.lineage(entry).for_each(|above| held[above.id.index()] = true);
            }
        }
    }
    held
}

/// What scripts give to `GameObject.Find`. `None` if that is ever more than a plain string.
fn sought_paths(survey: &Survey) -> Option<Vec<&str>> {
    let mut paths = Vec::new();
    for text in survey.files.iter().map(|file| &file.source.text) {
        for (start, word) in text.match_indices("Find") {
            let (before, after) = (&text[..start], &text[start + word.len()..]);
            let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            let line = before.rsplit('\n').next().unwrap_or(before).trim_start();
            let is_other_table = |table: &&str| {
                before.strip_suffix(table).is_some_and(|rest| !rest.ends_with(is_in_word))
            };
            let is_no_search = before.ends_with(is_in_word)
                || after.starts_with(is_in_word)
                || line.starts_with("-- ") && !line.contains("]]")
                || OTHER_FINDERS.iter().any(is_other_table);
            if !is_no_search {
                paths.push(plain_argument(after)?);
            }
        }
    }
    Some(paths)
}

/// The string in `("text")` at the start of `call`.
fn plain_argument(call: &str) -> Option<&str> {
    let argument = call.trim_start().strip_prefix('(')?.trim_start();
    let quote = argument.chars().next().filter(|it| ['"', '\''].contains(it))?;
    let (text, rest) = argument[1..].split_once(quote)?;
    (!text.contains('\\') && rest.trim_start().starts_with(')')).then_some(text)
}
