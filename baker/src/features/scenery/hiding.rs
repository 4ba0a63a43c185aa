//! Which objects are ever hidden. The faces of all the others are merged with no owner, and so
//! into far fewer batches.
//!
//! A script can hide only what it can get hold of. Scripts are judged by the words in their text,
//! which errs on the safe side.

use std::collections::HashSet;

use greybox_pack::ObjectId;

use crate::features::Components;
use crate::features::scripting::Survey;
use crate::scene::hierarchy::{Entry, Hierarchy};

const HIDING: [&str; 3] = ["enabled", "Destroy", "SetVisible"];
const HIDING_SELF: [&str; 4] =
    ["self.enabled", "self:Destroy", "Destroy(self)", "SetVisible(self,"];
const BY_TAG: [&str; 2] = ["FindWithTag", "FindAllWithTag"];
const BY_COLLIDER: [&str; 4] = ["Physics", "OnCollision", "OnTrigger", "GetGround"];
/// The other tables that have a `Find`. What they give has a component of their kind.
const OTHER_FINDERS: [&str; 2] = ["Player.", "SpawnPoint."];

/// By object. `cued` are the objects that cues enable and disable.
pub(crate) fn ever_hidden(hierarchy: &Hierarchy, survey: &Survey, cued: &[ObjectId]) -> Vec<bool> {
    let mut switched = match survey.says(&HIDING) {
        true if hides_only_self(survey) => {
            let has_script = |it: &Entry| it.object.components.lua_behaviour.is_some();
            hierarchy.entries().iter().map(has_script).collect()
        }
        true => within_reach(hierarchy, survey),
        false => vec![false; hierarchy.entries().len()],
    };
    for object in cued {
        switched[object.index()] = true;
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

/// Whether scripts hide nothing but their own objects, as a coin's does.
fn hides_only_self(survey: &Survey) -> bool {
    let is_own = |text: &str| {
        let count = |words: &[&str]| words.iter().map(|it| text.matches(it).count()).sum::<usize>();
        let is_object =
            |(at, word): (usize, &str)| is_own_object(text, &text[..at], &text[at + word.len()..]);
        count(&HIDING) == 0
            || count(&HIDING) == count(&HIDING_SELF)
                && text.match_indices("self").all(is_object)
                && !text.lines().any(is_method)
    };
    let is_spelt = |text: &String| HIDING.contains(&text.as_str());
    survey.files.iter().all(|file| is_own(&file.source.text))
        && !survey.strings.iter().any(is_spelt)
}

fn is_method(line: &str) -> bool {
    let name = line.split_once("function ").and_then(|(_, rest)| rest.split_once('('));
    name.is_some_and(|(name, _)| name.contains(':'))
}

/// Whether the `self` between two parts of a text leaves that name meaning the script's object: it
/// is only read, or is the first parameter of a callback that nothing else calls.
fn is_own_object(text: &str, before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before);
    let header = line.rsplit_once("function").map(|it| it.1).filter(|it| !it.contains(')'));
    match header.map(|it| it.trim().strip_suffix('(')) {
        Some(Some(name)) => name.starts_with(char::is_uppercase) && text.matches(name).count() == 1,
        Some(None) => false,
        None => {
            let is_in_word = before.ends_with(|it: char| it.is_alphanumeric() || "_.".contains(it));
            let is_listed = after.trim_start().starts_with(',') && !line.contains('(');
            let is_set =
                after.trim_start().strip_prefix('=').is_some_and(|it| !it.starts_with('='));
            !is_in_word && !is_listed && !is_set && !after.trim_start().starts_with("in ")
        }
    }
}

/// By object, whether a script can get hold of it other than through an ancestor.
fn within_reach(hierarchy: &Hierarchy, survey: &Survey) -> Vec<bool> {
    let entries = hierarchy.entries();
    let Some(mut paths) = sought_paths(survey) else { return vec![true; entries.len()] };
    paths.extend(survey.references.iter().map(String::as_str));
    let names: HashSet<_> = paths.iter().filter_map(|path| path.rsplit('/').next()).collect();
    let (by_tag, by_collider) = (survey.says(&BY_TAG), survey.says(&BY_COLLIDER));
    let is_held = |Entry { object, .. }: &Entry| {
        let others = Components {
            mesh_renderer: None,
            collider: None,
            directional_light: None,
            point_light: None,
            ..*object.components.clone()
        };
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
