//! The VM on the host, where every access to memory is checked.

use std::cell::Cell;
use std::ptr::slice_from_raw_parts_mut;

use greybox_baker::lua::Compiled;
use greybox_script::{Config, Handle, Host, Native, Result, Value, Vm};

/// How often garbage is collected.
#[derive(Clone, Copy, PartialEq)]
pub enum Collector {
    /// As on the console.
    Usual,
    /// It runs at every allocation.
    Stressed,
}

/// What the first script prints, and then the report of its failure if it fails.
pub fn run(compiled: &Compiled, collector: Collector, cycle_budget: u32) -> String {
    with_vm(compiled, cycle_budget, |vm| {
        if collector == Collector::Stressed {
            vm.stress_collector();
        }
        let mut printer = Printer::default();
        let outcome = vm.instantiate(&mut printer, compiled.scripts[0].id);
        let failure = outcome.err().map(|unwind| format!("error: {}\n", vm.report(unwind)));
        String::from_utf8_lossy(&printer.0).into_owned() + &failure.unwrap_or_default()
    })
}

/// Runs `body` with a new VM for the program, which has a heap of 512 KiB.
pub fn with_vm<T>(compiled: &Compiled, cycle_budget: u32, body: impl FnOnce(&mut Vm) -> T) -> T {
    let mut memory = [vec![0xdead_beef_u32; 128 * 1024], vec![0xdead_beef; 256]];
    let [heap, fast_stack] =
        memory.each_mut().map(|it| slice_from_raw_parts_mut(it.as_mut_ptr(), it.len()));
    let config = Config {
        program: &*compiled.words,
        heap,
        fast_stack,
        cycle_budget,
        clock,
        fields: Default::default(),
    };
    // SAFETY: the program and the memory outlive the VM, and nothing else touches them. No host
    // in these tests has a VM of its own.
    let mut vm = unsafe { Vm::new(config) }.unwrap();
    body(&mut vm)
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
