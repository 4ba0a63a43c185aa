//! The compiler and the VM on the host.

use std::sync::Arc;

use emu_tests::host_vm;
pub(crate) use emu_tests::host_vm::Collector;
use greybox_baker::diagnostic::{Diagnostic, Diagnostics, Source};
use greybox_baker::lua::{self, Compiled, File, Names};
use greybox_game::api::API;

use crate::{Program, module};

pub(crate) fn compile(program: &Program) -> (Option<Compiled>, Diagnostics) {
    compile_with(program, &[module()])
}

pub(crate) fn compile_with(
    script: &Program,
    modules: &[Program],
) -> (Option<Compiled>, Diagnostics) {
    let file = |Program { name, text }| File {
        source: Arc::new(Source { path: (&name).into(), text }),
        name,
    };
    let find_module = |name: &str, _: &File| {
        let path = name.replace('.', "/") + ".lua";
        let found = modules.iter().find(|module| module.name == path);
        found.cloned().map(file).ok_or(Diagnostic::error("no such module").cure("add it"))
    };
    let project = lua::Project {
        api: &API,
        scripts: &[file(script.clone())],
        find_module: &find_module,
        list_modules: &|_, _| Vec::new(),
    };
    let mut diagnostics = Diagnostics::default();
    (lua::compile(&project, Names::new(&API), &mut diagnostics), diagnostics)
}

/// What the program prints, and then the report of its failure if it fails.
pub(crate) fn output(program: &Program, collector: Collector) -> String {
    let (compiled, diagnostics) = compile(program);
    let compiled = compiled.unwrap_or_else(|| panic!("{diagnostics}"));
    host_vm::run(&compiled, collector, u32::MAX)
}
