//! The compiler and the VM on the host, where every access to memory is checked.

use std::cell::Cell;
use std::ptr::slice_from_raw_parts_mut;
use std::sync::Arc;

use greybox_baker::diagnostic::{Diagnostic, Diagnostics, Source};
use greybox_baker::lua::{self, Compiled, File, Names};
use greybox_pack::api::API;
use greybox_script::{Config, Handle, Host, Native, Result, Value, Vm};

use crate::{Program, module};

#[derive(Clone, Copy, PartialEq)]
pub enum Collector {
    Usual,
    /// It runs at every allocation.
    Stressed,
}

pub fn compile(program: &Program) -> (Option<Compiled>, Diagnostics) {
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
pub fn output(program: &Program, collector: Collector) -> String {
    let (compiled, diagnostics) = compile(program);
    let compiled = compiled.unwrap_or_else(|| panic!("{diagnostics}"));
    let mut memory = [vec![0xdead_beef_u32; 64 * 1024], vec![0xdead_beef; 256]];
    let [heap, fast_stack] =
        memory.each_mut().map(|it| slice_from_raw_parts_mut(it.as_mut_ptr(), it.len()));
    let config =
        Config { program: &*compiled.words, heap, fast_stack, cycle_budget: u32::MAX, clock };
    // SAFETY: the program and the memory outlive the VM, and nothing else touches them.
    let mut vm = unsafe { Vm::new(config) }.unwrap();
    if collector == Collector::Stressed {
        vm.stress_collector();
    }
    let mut printer = Printer::default();
    let outcome = vm.instantiate(&mut printer, compiled.scripts[0].id);
    let failure = outcome.err().map(|unwind| format!("error: {}\n", vm.report(unwind)));
    String::from_utf8_lossy(&printer.0).into_owned() + &failure.unwrap_or_default()
}

fn clock() -> u32 {
    thread_local!(static NOW: Cell<u32> = const { Cell::new(0) });
    NOW.replace(NOW.get().wrapping_add(1000))
}

/// An embedder with no objects.
#[derive(Default)]
struct Printer(Vec<u8>);

impl Host for Printer {
    fn call(&mut self, vm: &mut Vm, _: Native) -> Result<u32> {
        Err(vm.fail("there is no engine", &[]))
    }

    fn get_field(&mut self, _: &mut Vm, _: Handle, _: Value) -> Result<Value> {
        unreachable!()
    }

    fn set_field(&mut self, _: &mut Vm, _: Handle, _: Value, _: Value) -> Result<()> {
        unreachable!()
    }

    fn is_copied(&self, _: Value) -> bool {
        unreachable!()
    }

    fn describe(&mut self, _: &mut Vm, _: Handle) -> Result<Value> {
        unreachable!()
    }

    fn print(&mut self, line: &[u8]) {
        self.0.extend(line.iter().chain(b"\n"));
    }
}
