//! The two passes over a file: one learns what it shares with the others, and one lowers it.

use full_moon::ast::Ast;

use super::library;
use super::lower::{Context, Lowerer};
use super::lower_global::initialisation;
use super::parse::parse;
use super::survey::Survey;
use super::tree::{Alias, Chunk, Function, Kind};

/// The first pass, which adds to [`Context::sharing`] and finds the file's modules. `None` means
/// that errors were reported.
pub(crate) fn survey(context: Context) -> Option<(Ast, Survey)> {
    let ast = context.diagnostics.take(parse(&context.file.source))?;
    let mut lowerer = Lowerer::new(context, Survey::default(), true);
    lowerer.main_block(&ast);
    lowerer.survey.modules = lowerer.suggested_modules();
    let Lowerer { context, mut survey, variables, .. } = lowerer;
    let assigned = variables.iter().filter(|it| it.is_assigned);
    survey.assigned = assigned.map(|it| it.bytes.clone()).collect();
    let own = || survey.global_slots.keys();
    survey.wrapped = own().filter(|it| survey.read_early.contains(*it)).cloned().collect();
    if !context.file.is_in_library() {
        let sharing = context.sharing;
        let mut foreign = survey.read.iter().filter(|it| !survey.global_slots.contains_key(*it));
        sharing.wanted.extend(foreign.clone().chain(&survey.wrapped).cloned());
        let (initialised, updated): (Vec<_>, Vec<_>) =
            own().cloned().partition(|name| survey.is_initialised(name));
        sharing.only_updated.extend(updated);
        if context.is_script {
            sharing.set_by_scripts.extend(own().cloned());
        } else {
            own().for_each(|name| *sharing.set_by_modules.entry(name.clone()).or_default() += 1);
            sharing.initialised_by_modules.extend(initialised);
            sharing.inherited_by_modules.extend(survey.wrapped.iter().cloned());
        }
        survey.is_open = survey.open_uses != 0
            || variables.iter().any(|it| it.is_assigned && matches!(it.alias, Some(Alias::Shared)))
            || foreign.any(|name| library::compiles(name));
        sharing.is_open |=
            survey.is_open || sharing.wanted.iter().any(|name| library::compiles(name));
    }
    Some((ast, survey))
}

/// The second pass. `None` means that errors were reported.
pub(crate) fn lower(context: Context, (ast, survey): (Ast, Survey)) -> Option<Chunk> {
    let bytes = 0..context.file.source.text.len();
    let is_closing = context.sharing.has_closing && !context.file.is_in_library();
    let uses_table = survey.open_uses != 0 || is_closing;
    let mut lowerer = Lowerer::new(context, survey, false);
    let statements = lowerer.main_block(&ast);
    let (mut body, mut shared_slot) = (Vec::new(), 0);
    if uses_table || lowerer.uses_shared || lowerer.survey.globals.iter().any(|it| it.is_shared) {
        let Context { environment, sharing, linker, files, .. } = &mut lowerer.context;
        let module = files.id(&library::globals(environment, sharing, &linker.names));
        shared_slot = lowerer.add_slot("_G", &(0..0));
        body.push(initialisation(shared_slot, Kind::Require(module), &(0..0)));
    }
    if let Some(slot) = lowerer.require_slot {
        body.push(initialisation(slot, lowerer.new_require_function(), &(0..0)));
    }
    body.extend(statements);
    let main = Function { name: None, parameters: Vec::new(), is_variadic: true, body, bytes };
    let Lowerer { variables, survey, has_errors, .. } = lowerer;
    (!has_errors).then_some(Chunk { main, variables, globals: survey.globals, shared_slot })
}
