//! The `Application` table.

use greybox_pack::api::Application;
use greybox_script::{Result, Vm};

use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Application) -> Result<u32> {
    match function {
        Application::Quit => {
            let status = vm.integer_argument_or(0, 0)?;
            game.saves.finish(vm);
            greybox_hal::quit(status)
        }
    }
}
