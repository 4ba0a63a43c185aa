//! What a scene's scripts hold, for the parts of the bake that come before them.

use std::collections::HashMap;
use std::path::Path;

use greybox_pack::api::API;
use greybox_pack::object::ObjectId;

use super::fields::{Properties, Property};
use super::files;
use crate::diagnostic::Diagnostics;
use crate::lua::{self, File, Mention, Names};
use crate::scene::hierarchy::Hierarchy;

#[derive(Default)]
pub struct Survey {
    /// There are scripts, or timelines with keys for canvases.
    pub can_change_canvases: bool,
    /// The globals of each script of each object. None if the scripts do not compile.
    pub functions: Option<Vec<(ObjectId, Vec<String>)>>,
    /// The string literals of scripts and modules, and the strings among their properties.
    pub strings: Vec<String>,
    /// What else may be a table's key, and so become a string.
    pub keys: Vec<String>,
    pub mentions: Vec<Mention>,
    /// The scripts and their modules.
    pub files: Vec<File>,
    /// The objects that properties name.
    pub references: Vec<String>,
}

impl Survey {
    /// Whether one of the words is anywhere in a script, a module or a property.
    pub fn says(&self, words: &[&str]) -> bool {
        let sources = self.files.iter().map(|file| &file.source.text);
        sources.chain(&self.strings).any(|text| words.iter().any(|word| text.contains(word)))
    }
}

/// It reports nothing: the scripts' own bake will.
pub fn survey(folder: &Path, hierarchy: &Hierarchy) -> Survey {
    let mut survey = Survey::default();
    let (mut paths, mut indices, mut users) = (Vec::new(), HashMap::new(), Vec::new());
    for (entry, behaviours) in hierarchy.with(|it| &it.lua_behaviour) {
        for behaviour in &behaviours.0 {
            let index = *indices.entry(&behaviour.script.0).or_insert_with_key(|&path| {
                paths.push(path);
                paths.len() - 1
            });
            users.push((entry.id, index));
            gather_table(&behaviour.properties, &mut survey);
        }
    }
    let tracks = hierarchy.with(|it| &it.timeline).flat_map(|(_, it)| &it.tracks);
    let keys: Vec<_> = tracks.flat_map(|track| &track.ui).collect();
    survey.can_change_canvases = !users.is_empty() || !keys.is_empty();
    let scripts: Result<Vec<_>, _> = paths.iter().map(|path| files::read(folder, path)).collect();
    let modules = files::Modules::new(folder);
    let find_module = |module: &str, from: &File| modules.find(module, from);
    let compiled = scripts.ok().and_then(|scripts| {
        let project = lua::Project { api: &API, scripts: &scripts, find_module: &find_module };
        lua::compile(&project, Names::new(&API), &mut Diagnostics::default())
    });
    if let Some(compiled) = compiled {
        let globals =
            |(object, index): (_, usize)| (object, compiled.scripts[index].globals.clone());
        survey.functions = Some(users.into_iter().map(globals).collect());
        survey.strings.extend(compiled.strings);
        survey.keys.extend(compiled.names);
        survey.mentions = compiled.mentions;
        survey.files = compiled.files.into_iter().map(|it| it.file).collect();
    }
    let texts = keys.iter().filter_map(|key| key.text_key.clone());
    survey.mentions.extend(texts.map(|text| Mention { type_name: "KeyName", text }));
    survey
}

fn gather_table(Properties(fields): &Properties, survey: &mut Survey) {
    for (key, value) in fields {
        survey.keys.push(key.clone());
        gather(value, survey);
    }
}

fn gather(property: &Property, survey: &mut Survey) {
    match property {
        Property::Text(text) => survey.strings.push(text.to_string()),
        Property::Object(reference) => survey.references.push(reference.0.clone()),
        Property::List(items) => items.iter().for_each(|item| gather(item, survey)),
        Property::Table(table) => gather_table(table, survey),
        _ => {}
    }
}
