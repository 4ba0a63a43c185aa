//! The Lua compiler: scripts in, one program for the console's VM out.
//!
//! `lower` turns `full_moon`'s syntax tree into a `tree` in which every name is resolved,
//! `generate` turns that into instructions, and `link` lays the program out. `lower` first surveys
//! every file, since what a global means in one depends on the others.

mod appetite;
mod conditions;
mod environment;
mod generate;
mod library;
mod link;
mod lint;
mod literal;
mod lower;
mod lower_close;
mod lower_expression;
mod lower_global;
mod lower_member;
mod lower_require;
mod names;
mod nesting;
mod parse;
mod passes;
mod reference;
mod sharing;
mod survey;
mod tree;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use appetite::Appetite;
pub use conditions::all_conditions;
use environment::Environment;
pub use greybox_bytecode::ScriptId;
use greybox_bytecode::api::Api;
use link::Linker;
pub use names::Names;
pub use reference::{definitions, reference_page};

use crate::diagnostic::{Diagnostic, Diagnostics, Source, Spanned};
use crate::document::Sources;

/// The parser and the compiler recurse as deeply as the source nests.
const COMPILER_STACK_BYTES: usize = 256 << 20;

/// A source file, and what run-time errors call it.
#[derive(Clone, Debug)]
pub struct File {
    /// Its path from the project's folder, if it has one. Files with the same name are the same
    /// file.
    pub name: String,
    /// Its text, which diagnostics quote.
    pub source: Arc<Source>,
}

/// Finds the file for `require("a.b")`, given `"a.b"` and the file that requires it. The error
/// needs no place: the compiler points it at the call.
pub type FindModule<'a> = dyn Fn(&str, &File) -> Result<File, Diagnostic> + Sync + 'a;

/// Gives the names of the modules in a folder, such as `"levels.one"` for `"levels"`.
pub type ListModules<'a> = dyn Fn(&str, &File) -> Vec<String> + Sync + 'a;

/// What one Lua program is compiled from.
pub struct Project<'a> {
    /// What the scripts can use besides Lua's own library.
    pub api: &'a Api,
    /// The scripts that objects run.
    pub scripts: &'a [File],
    /// Called for each `require`.
    pub find_module: &'a FindModule<'a>,
    /// Called for a `require` of a name that is worked out as the game runs.
    pub list_modules: &'a ListModules<'a>,
}

/// A program, and what the bake needs to know of its text.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// What the VM runs.
    pub words: Vec<u32>,
    /// One for each of [`Project::scripts`].
    pub scripts: Vec<CompiledScript>,
    /// From all its files.
    pub mentions: Vec<Mention>,
    /// The tables and functions of the API and the library that the files name.
    pub api_globals: HashSet<&'static str>,
    /// For linking the optional parts of the VM.
    pub conditions: Vec<String>,
    /// The string literals, and the names that it was given.
    pub strings: Vec<String>,
    /// Those, and the names of fields and globals.
    pub names: Vec<String>,
    /// The scripts and their modules, by [`ScriptId`].
    pub files: Vec<CompiledFile>,
}

/// A script or a module of a program.
#[derive(Clone, Debug)]
pub struct CompiledFile {
    /// As the compiler was given it.
    pub file: File,
    /// For sizing the Lua heap.
    pub appetite: Appetite,
}

/// A constant string that is passed to a function of the API, for the bake to check.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The parameter's type, without a `?`.
    pub type_name: &'static str,
    /// The string, with its place in the script.
    pub text: Spanned<String>,
}

/// A script that objects can run.
#[derive(Clone, Debug)]
pub struct CompiledScript {
    /// Its number in the program, by which the VM starts it.
    pub id: ScriptId,
    /// The globals that it assigns, callbacks included, by slot.
    pub globals: Vec<String>,
}

/// Compiles the scripts and the modules that they require. `None` means that errors were added.
pub fn compile(project: &Project, names: Names, diagnostics: &mut Diagnostics) -> Option<Compiled> {
    let mut found = Diagnostics::default();
    let sources = Sources::of_this_thread();
    let compiled = std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(COMPILER_STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || {
            sources.follow_this_thread();
            compile_files(project, names, &mut found)
        });
        let thread =
            thread.map_err(|error| Diagnostic::error(format!("cannot compile Lua: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    let compiled = found.take(compiled).filter(|_| !found.has_errors());
    found.iter().for_each(|diagnostic| diagnostics.push(diagnostic.clone()));
    compiled
}

/// The files of a program, by [`ScriptId`].
#[derive(Default)]
struct Files {
    in_order: Vec<File>,
    by_name: HashMap<String, usize>,
    requires: Vec<nesting::Require>,
}

impl Files {
    fn id(&mut self, file: &File) -> ScriptId {
        let index = *self.by_name.entry(file.name.clone()).or_insert_with(|| {
            self.in_order.push(file.clone());
            self.in_order.len() - 1
        });
        ScriptId(index as u16)
    }
}

fn compile_files(
    project: &Project,
    names: Names,
    diagnostics: &mut Diagnostics,
) -> Result<Compiled, Diagnostic> {
    let environment = Environment::new(project.api);
    let mut linker = Linker::new(project.api, names);
    let mut files = Files::default();
    let ids: Vec<_> = project.scripts.iter().map(|file| files.id(file)).collect();
    let script_count = files.in_order.len();
    let (mut globals, mut compiled_files) = (Vec::new(), Vec::new());
    let (mut suspects, mut usage) = (Vec::new(), lint::Usage::default());
    let (mut sharing, mut surveys) = (sharing::Sharing::default(), Vec::new());
    // The surveys find the project's modules, and lowering then adds those of the library.
    while let Some(file) = files.in_order.get(globals.len()).cloned() {
        let unsurveyed = files.in_order.get(surveys.len()).cloned();
        let index = if unsurveyed.is_some() { surveys.len() } else { globals.len() };
        let is_script = index < script_count;
        let context = lower::Context {
            file: unsurveyed.as_ref().unwrap_or(&file),
            is_script,
            environment: &environment,
            find_module: project.find_module,
            list_modules: project.list_modules,
            files: &mut files,
            linker: &mut linker,
            sharing: &mut sharing,
            usage: &mut usage,
            diagnostics,
        };
        if unsurveyed.is_some() {
            surveys.push(passes::survey(context));
            continue;
        }
        let Some(chunk) = surveys[index].take().and_then(|it| passes::lower(context, it)) else {
            globals.push(Vec::new());
            continue;
        };
        if is_script {
            suspects.extend(lint::misspelt_callbacks(&chunk, &file, project.api));
        }
        diagnostics.take(generate::script(&chunk, &file, &mut linker));
        let text = |name| String::from_utf8_lossy(linker.text(name)).into_owned();
        compiled_files.push(CompiledFile { file, appetite: appetite::appetite(&chunk, &text) });
        globals.push(chunk.globals.into_iter().map(|global| global.name).collect());
    }
    diagnostics.take(nesting::check(&files, script_count));
    suspects.extend(usage.misspelt_members(project.api));
    for suspect in suspects {
        // A function that some string names may be meant for `Invoke`.
        if suspect.is_certain || !linker.names.is_quoted(&suspect.name) {
            diagnostics.push(suspect.diagnostic);
        }
    }
    let script =
        |&id: &ScriptId| CompiledScript { id, globals: globals[usize::from(id.0)].clone() };
    let scripts = ids.iter().map(script).collect();
    let strings = linker.names.quoted();
    let names = linker.names.texts().iter().map(|it| String::from_utf8_lossy(it).into()).collect();
    let (words, conditions) = linker.finish(&environment)?;
    let lint::Usage { mentions, api_globals, .. } = usage;
    let files = compiled_files;
    Ok(Compiled { words, scripts, mentions, api_globals, conditions, strings, names, files })
}
