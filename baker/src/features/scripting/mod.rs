//! Scripts. This comes last, because the program holds the names that all other records use.

pub(crate) mod fields;
mod files;
mod heap;
mod mentions;
mod properties;
mod survey;

use std::collections::{HashMap, HashSet};

use greybox_pack::api::{API, Callback, Save};
use greybox_pack::bytecode::{Held, Value};
use greybox_pack::scene::Run;
use greybox_pack::script::{Behaviour, BehaviourFlags, ScriptSettings, Subscriber};

pub use self::survey::{Survey, survey};
use crate::document::short_name;
use crate::features::players::interaction;
use crate::features::saves as save;
use crate::fit::HeapNeed;
use crate::fixed;
use crate::lua::{self, Compiled, CompiledFile, File, Names, ScriptId};
use crate::pipeline::Bake;
use crate::scene::roster;

/// What the report calls all that is here but the scripts' code.
const RECORDS: &str = "the objects' names, tags and script properties";

/// The heap is left to be sized once all else is known.
pub fn bake(bake: &mut Bake) -> Option<HeapNeed> {
    let has_scripts = bake.hierarchy.with(|it| &it.lua_behaviour).any(|(_, it)| !it.0.is_empty());
    if has_scripts {
        roster::bake(bake);
        bake.sections.actions = bake.actions.records(&mut bake.names);
    }
    let scene_name = Value::name(bake.names.intern(&bake.file.name));
    let scripts = behaviours(bake);
    let modules = files::Modules::new(&bake.project.folder);
    let find_module = |module: &str, from: &File| modules.find(module, from);
    let project = lua::Project { api: &API, scripts: &scripts, find_module: &find_module };
    let names = std::mem::replace(&mut bake.names, Names::new(&API));
    let compiled = lua::compile(&project, names, bake.diagnostics)?;
    mentions::check(bake, &compiled);
    if compiled.api_globals.contains(Save::TABLE.name) {
        save::check(bake.project, bake.diagnostics);
    }
    interaction::check_functions(bake, &|bake, object, name| {
        let behaviours = &bake.sections.behaviours;
        let own = behaviours[behaviours.partition_point(|it| it.object < object)..].iter();
        let own = own.take_while(|it| it.object == object);
        own.flat_map(|it| &compiled.scripts[usize::from(it.script.0)].globals).any(|it| it == name)
    });

    let updates = [Callback::FixedUpdate, Callback::Update, Callback::LateUpdate];
    let [fixed_update, update, late_update] = updates.map(|it| subscribers(bake, &compiled, it));
    for behaviour in &mut bake.sections.behaviours {
        let script = &compiled.scripts[usize::from(behaviour.script.0)];
        let assigned = Callback::ALL.iter().filter(|&&it| slot(&script.globals, it).is_some());
        (behaviour.script, behaviour.callbacks) = (script.id, assigned.map(|it| it.bit()).sum());
    }
    bake.sections.script_settings.push(ScriptSettings {
        heap_words: 0,
        cycle_budget: bake.project.settings.lua.callback_cycles,
        fixed_update,
        update,
        late_update,
        scene_name,
    });
    bake.charge(RECORDS);

    let heap = heap::need(bake, &compiled);
    bake.sections.program = compiled.words;
    let share = |it: &CompiledFile| {
        (format!("the script {}", it.file.name), it.file.source.text.len().max(1))
    };
    bake.charge_shares(&Vec::from_iter(compiled.files.iter().map(share)));
    bake.charge(RECORDS);
    Some(heap)
}

/// False only if no script of the scene can use an API table. It serves what must be decided
/// before the scripts are compiled.
pub fn may_use(bake: &Bake, table: &str) -> bool {
    let behaviours = bake.hierarchy.with(|it| &it.lua_behaviour).flat_map(|(_, it)| &it.0);
    let paths: HashSet<_> = behaviours.map(|behaviour| &behaviour.script.0).collect();
    let mut scripts =
        paths.into_iter().filter_map(|path| files::read(&bake.project.folder, path).ok());
    scripts.any(|file| [table, "require"].iter().any(|word| file.source.text.contains(word)))
}

/// Writes the records, whose `script` is for now an index into the files that it returns.
fn behaviours(bake: &mut Bake) -> Vec<File> {
    let (mut scripts, mut indices) = (Vec::new(), HashMap::new());
    let mut written = properties::Written::default();
    for (entry, behaviours) in bake.hierarchy.with(|it| &it.lua_behaviour) {
        let first = bake.sections.behaviours.len();
        for behaviour in &behaviours.0 {
            let path = &behaviour.script.0;
            let index = *indices.entry(path).or_insert_with(|| {
                scripts.push(bake.diagnostics.take(files::read(&bake.project.folder, path))?);
                Some(scripts.len() as u16 - 1)
            });
            let first_property = written.add(bake, entry, &behaviour.properties);
            bake.sections.behaviours.extend(index.map(|index| Behaviour {
                object: entry.id,
                flags: if behaviour.enabled {
                    BehaviourFlags::ENABLED
                } else {
                    BehaviourFlags::empty()
                },
                script: ScriptId(index),
                name: bake.names.intern(short_name(path)),
                callbacks: 0,
                first_property,
                generation: 0,
                instance: Held::NONE,
                properties: Held::NONE,
                handle: Value::NIL,
            }));
        }
        if let Some(identity) = bake.sections.identities.get_mut(entry.id.index()) {
            identity.behaviours = fixed::run_from(first, &bake.sections.behaviours);
        }
    }
    scripts
}

fn slot(globals: &[String], callback: Callback) -> Option<u16> {
    let name = API.callbacks[callback as usize].name;
    globals.iter().position(|global| global == name).map(|slot| slot as u16)
}

fn subscribers(bake: &mut Bake, compiled: &Compiled, callback: Callback) -> Run {
    let (sections, hierarchy) = (&mut bake.sections, bake.hierarchy);
    let first = sections.subscribers.len();
    for (index, behaviour) in sections.behaviours.iter().enumerate() {
        let is_template = hierarchy.is_in_template(hierarchy.get(behaviour.object));
        let slot = slot(&compiled.scripts[usize::from(behaviour.script.0)].globals, callback);
        let subscriber = |slot| Subscriber { behaviour: index as u16, slot };
        sections.subscribers.extend(slot.filter(|_| !is_template).map(subscriber));
    }
    fixed::run_from(first, &sections.subscribers)
}
