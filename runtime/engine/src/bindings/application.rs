//! The `Application` table.

use greybox_pack::api::Application;
use greybox_script::{Result, Vm};

use crate::game::Game;

#[inline(never)]
pub fn call(_: &mut Game, vm: &mut Vm, function: Application) -> Result<u32> {
    match function {
        Application::Quit => greybox_hal::quit(vm.integer_argument_or(0, 0)?),
    }
}
