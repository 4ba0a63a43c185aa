//! What a scene's scripts hold, for the parts of the bake that come before them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::Vec3;
use greybox_game::api::API;
use greybox_pack::ObjectId;
use greybox_scripting::objects::Callback;

use super::fields::{Properties, Property};
use super::{files, slot};
use crate::diagnostic::Diagnostics;
use crate::lua::{File, Mention, Names};
use crate::scene::hierarchy::Hierarchy;

#[derive(Default)]
pub(crate) struct Survey {
    pub has_scripts: bool,
    /// The tables and functions of the API and the library that scripts and modules name.
    pub api_globals: HashSet<&'static str>,
    /// The globals of each script of each object, in order of object.
    /// None if the scripts do not compile.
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
    /// The vectors among the properties.
    pub points: Vec<Vec3>,
    /// The functions that a file calls by name and another scene that has the file defines, each
    /// after the file's name.
    functions_elsewhere: HashSet<(String, String)>,
}

impl Survey {
    /// Whether one of the words is anywhere in a script, a module or a property.
    pub(crate) fn says(&self, words: &[&str]) -> bool {
        let sources = self.files.iter().map(|file| &file.source.text);
        sources.chain(&self.strings).any(|text| words.iter().any(|word| text.contains(word)))
    }

    /// False only if no script can use an API table. A scene with modules counts as using them all.
    pub(crate) fn may_use(&self, table: &str) -> bool {
        self.files
            .iter()
            .any(|file| [table, "require"].iter().any(|it| file.source.text.contains(it)))
    }

    /// Whether a script of the object has this global. Scripts that do not compile might have any.
    pub(crate) fn may_define(&self, object: ObjectId, name: &str) -> bool {
        let Some(functions) = &self.functions else { return true };
        let from_own = &functions[functions.partition_point(|it| it.0 < object)..];
        from_own.iter().take_while(|it| it.0 == object).flat_map(|it| &it.1).any(|it| it == name)
    }

    /// Whether a script that other scenes share names a function that one of those has.
    pub(crate) fn is_defined_elsewhere(&self, mention: &Mention) -> bool {
        self.call_of(mention).is_some_and(|call| self.functions_elsewhere.contains(&call))
    }

    /// The file and the function, if that is what the mention names.
    fn call_of(&self, Mention { type_name, text }: &Mention) -> Option<(String, String)> {
        let is_own = |it: &&File| it.source.path == text.span.source.path;
        let file = self.files.iter().find(is_own).filter(|_| *type_name == "FunctionName")?;
        Some((file.name.clone(), text.value.clone()))
    }

    /// The objects that have a script with this callback.
    pub(crate) fn objects_with(&self, callback: Callback) -> impl Iterator<Item = ObjectId> {
        let scripts = self.functions.iter().flatten();
        scripts.filter(move |(_, globals)| slot(globals, callback).is_some()).map(|it| it.0)
    }
}

/// It reports nothing: the scripts' own bake will.
pub(crate) fn survey(folder: &Path, hierarchy: &Hierarchy) -> Survey {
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
    survey.has_scripts = !users.is_empty();
    let scripts: Result<Vec<_>, _> = paths.iter().map(|path| files::read(folder, path)).collect();
    let modules = files::Modules::new(folder);
    let compiled = scripts.ok().and_then(|scripts| {
        modules.compile(&scripts, Names::new(&API), &mut Diagnostics::default())
    });
    if let Some(compiled) = compiled {
        let globals =
            |(object, index): (_, usize)| (object, compiled.scripts[index].globals.clone());
        survey.functions = Some(users.into_iter().map(globals).collect());
        survey.strings.extend(compiled.strings);
        survey.keys.extend(compiled.names);
        survey.mentions = compiled.mentions;
        survey.api_globals = compiled.api_globals;
        let files = compiled.files.into_iter().map(|it| it.file);
        survey.files = files.filter(|file| !file.is_in_library()).collect();
    }
    survey
}

/// Tells each scene which of the functions that its scripts call are defined where they also run.
pub(crate) fn share_functions(surveys: Vec<&mut Survey>) {
    let mut answered = HashSet::new();
    for survey in &surveys {
        let defined: HashSet<_> = survey.functions.iter().flatten().flat_map(|it| &it.1).collect();
        let own = survey.mentions.iter().filter(|it| defined.contains(&it.text.value));
        answered.extend(own.filter_map(|it| survey.call_of(it)));
    }
    for survey in surveys {
        survey.functions_elsewhere.clone_from(&answered);
    }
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
        Property::Vector(point) => survey.points.push(*point),
        Property::List(items) => items.iter().for_each(|item| gather(item, survey)),
        Property::Table(table) => gather_table(table, survey),
        Property::Plain(_) | Property::Number(_) => {}
    }
}
