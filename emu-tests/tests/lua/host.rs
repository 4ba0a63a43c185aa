//! The compiler and the VM on the host.

use std::sync::Arc;

use emu_tests::host_vm;
pub(crate) use emu_tests::host_vm::Collector;
use greybox_baker::diagnostic::{Diagnostic, Diagnostics, Source};
use greybox_baker::lua::{self, Compiled, File, Names};
use greybox_game::api::API;

use crate::{Program, module};

pub(crate) fn compile(program: &Program) -> (Option<Compiled>, Diagnostics) {
    let file = |Program { name, text }| File {
        source: Arc::new(Source { path: (&name).into(), text }),
        name,
    };
    let find_module = |name: &str, _: &File| match name {
        "lib.shapes" => Ok(file(module())),
        _ => Err(Diagnostic::error("no such module")),
    };
    let project =
        lua::Project { api: &API, scripts: &[file(program.clone())], find_module: &find_module };
    let mut diagnostics = Diagnostics::default();
    (lua::compile(&project, Names::new(&API), &mut diagnostics), diagnostics)
}

/// What the program prints, and then the report of its failure if it fails.
pub(crate) fn output(program: &Program, collector: Collector) -> String {
    let (compiled, diagnostics) = compile(program);
    let compiled = compiled.unwrap_or_else(|| panic!("{diagnostics}"));
    host_vm::run(&compiled, collector, u32::MAX)
}
