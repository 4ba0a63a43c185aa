//! Scripts. This comes last, because the program holds the names that all other records use.

pub(crate) mod fields;
mod files;
mod heap;
mod mentions;
mod properties;
mod survey;

use std::collections::HashMap;

use greybox_bytecode::{Held, Value};
use greybox_game::api::API;
use greybox_pack::Run;
use greybox_scripting::objects::Callback;
use greybox_scripting::records::{
    Behaviour, BehaviourFlags, ScriptSettings, ScriptingSections, Subscriber,
};

pub(crate) use self::mentions::KnownNames;
pub(crate) use self::survey::{Survey, share_functions, survey};
use crate::diagnostic::{Diagnostics, Spanned};
use crate::document::short_name;
use crate::fit::{HeapNeed, Ledger};
use crate::fixed;
use crate::link::{self, Uses};
use crate::lua::{Compiled, CompiledFile, File, Names, ScriptId};
use crate::scene::Context;
use crate::scene::hierarchy::Hierarchy;
use crate::storage::{Growing, total_bytes};

pub(crate) struct Scripts {
    /// Without the size of the heap, which [`with_heap`] gives them once all else is known.
    pub sections: ScriptingSections<Growing>,
    pub ram: Ledger,
    pub heap: HeapNeed,
    /// The tables whose code they need.
    pub uses: Uses,
}

/// `names` must have every string that the scene's records use. `calls` are the functions that those
/// call, and `known_names` gives the names that other features take for a type of parameter.
pub(crate) fn bake(
    context: Context,
    survey: &Survey,
    mut names: Names,
    calls: Vec<Spanned<String>>,
    known_names: &dyn Fn(&str) -> Option<KnownNames>,
    diagnostics: &mut Diagnostics,
) -> Option<Scripts> {
    let hierarchy = context.hierarchy;
    let mut sections = ScriptingSections::<Growing>::default();
    if hierarchy.with(|it| &it.lua_behaviour).any(|(_, it)| !it.0.is_empty()) {
        sections.actions = context.actions.records(&mut names);
    }
    let scene_name = Value::name(names.intern(&context.file.name));
    let scripts = add_behaviours(context, &mut sections, &mut names, diagnostics);
    let modules = files::Modules::new(&context.project.folder);
    let compiled = modules.compile(&scripts, names, diagnostics)?;
    mentions::check(context, survey, &compiled, calls, known_names, diagnostics);

    let updates = [Callback::FixedUpdate, Callback::Update, Callback::LateUpdate];
    let [fixed_update, update, late_update] =
        updates.map(|it| subscribers(&mut sections, hierarchy, &compiled, it));
    for behaviour in &mut sections.behaviours {
        let script = &compiled.scripts[usize::from(behaviour.script.0)];
        let assigned = Callback::ALL.iter().filter(|&&it| slot(&script.globals, it).is_some());
        (behaviour.script, behaviour.callbacks) = (script.id, assigned.map(|it| it.bit()).sum());
    }
    sections.script_settings.push(ScriptSettings {
        heap_words: 0,
        cycle_budget: context.project.settings.lua.callback_cycles,
        fixed_update,
        update,
        late_update,
        scene_name,
    });

    let heap = heap::need(context, &sections, &compiled);
    let mut ram =
        Ledger::of("the scripts' properties and callbacks", total_bytes(sections.bytes()));
    let share = |it: &CompiledFile| {
        (format!("the script {}", it.file.name), it.file.source.text.len().max(1))
    };
    ram.add_shares(
        size_of_val(&*compiled.words),
        &Vec::from_iter(compiled.files.iter().map(share)),
    );
    let uses = link::uses_of_scripts(&compiled);
    sections.program = compiled.words;
    Some(Scripts { sections, ram, heap, uses })
}

pub(crate) fn with_heap(
    mut sections: ScriptingSections<Growing>,
    bytes: usize,
) -> ScriptingSections<Growing> {
    sections.script_settings[0].heap_words = (bytes / 4) as u32;
    sections
}

/// For each object, where [`bake`] puts its behaviours.
pub(crate) fn behaviour_runs(hierarchy: &Hierarchy) -> Vec<Run> {
    let (mut runs, mut first) = (vec![Run::default(); hierarchy.entries().len()], 0);
    for (entry, behaviours) in hierarchy.with(|it| &it.lua_behaviour) {
        runs[entry.id.index()] = Run { first: first as u16, count: behaviours.0.len() as u16 };
        first += behaviours.0.len();
    }
    runs
}

/// Writes the records, whose `script` is for now an index into the files that it returns.
fn add_behaviours(
    context: Context,
    sections: &mut ScriptingSections<Growing>,
    names: &mut Names,
    diagnostics: &mut Diagnostics,
) -> Vec<File> {
    let (mut scripts, mut indices) = (Vec::new(), HashMap::new());
    let mut written = properties::Written::default();
    for (entry, behaviours) in context.hierarchy.with(|it| &it.lua_behaviour) {
        for behaviour in &behaviours.0 {
            let path = &behaviour.script.0;
            let index = *indices.entry(path).or_insert_with(|| {
                scripts.push(diagnostics.take(files::read(&context.project.folder, path))?);
                Some(scripts.len() as u16 - 1)
            });
            let first_property =
                written.add(&behaviour.properties, entry, context.hierarchy, names, diagnostics);
            sections.behaviours.extend(index.map(|index| Behaviour {
                object: entry.id,
                flags: if behaviour.enabled {
                    BehaviourFlags::ENABLED
                } else {
                    BehaviourFlags::empty()
                },
                script: ScriptId(index),
                name: names.intern(short_name(path)),
                callbacks: 0,
                first_property,
                generation: 0,
                instance: Held::NONE,
                properties: Held::NONE,
                handle: Value::NIL,
            }));
        }
    }
    sections.properties = written.records;
    scripts
}

fn slot(globals: &[String], callback: Callback) -> Option<u16> {
    let name = API.callbacks[callback as usize].name;
    globals.iter().position(|global| global == name).map(|slot| slot as u16)
}

fn subscribers(
    sections: &mut ScriptingSections<Growing>,
    hierarchy: &Hierarchy,
    compiled: &Compiled,
    callback: Callback,
) -> Run {
    let first = sections.subscribers.len();
    for (index, behaviour) in sections.behaviours.iter().enumerate() {
        let is_template = hierarchy.is_in_template(hierarchy.get(behaviour.object));
        let slot = slot(&compiled.scripts[usize::from(behaviour.script.0)].globals, callback);
        let subscriber = |slot| Subscriber { behaviour: index as u16, slot };
        sections.subscribers.extend(slot.filter(|_| !is_template).map(subscriber));
    }
    fixed::run_from(first, &sections.subscribers)
}
