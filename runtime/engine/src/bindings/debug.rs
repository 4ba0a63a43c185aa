//! The `Debug` table.

use greybox_hal::timer;
use greybox_pack::api::Debug;
use greybox_script::{Result, Value, Vm};

use crate::game::Game;

#[inline(never)]
pub fn call(_: &mut Game, vm: &mut Vm, function: Debug) -> Result<u32> {
    match function {
        Debug::Cycles => vm.give(Value::integer(timer::cycles() as i32)),
    }
}
