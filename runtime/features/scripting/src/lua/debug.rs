//! The `Debug` table.

use greybox_gate::gate;
use greybox_script::{Number, Result, Vm, lua_table};

use crate::Scripts;

lua_table! {
    /// Measuring.
    pub enum Debug as "Debug" {
        /// The CPU's cycle count. It wraps, and the difference of two is right for a minute.
        fn Cycles() -> "integer";
    }
}

/// Serves a function of `Debug`.
#[gate(scripting, Debug)]
pub fn call_debug(scripts: &Scripts, vm: &mut Vm, function: Debug) -> Result<u32> {
    match function {
        Debug::Cycles => vm.give_number(Number::Integer(scripts.console.cycles() as i32)),
    }
}
