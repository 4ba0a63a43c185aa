//! The `Application` table.

use greybox_gate::gate;
use greybox_script::{Result, Vm, lua_table};

use crate::Game;

lua_table! {
    /// The game as a whole.
    pub enum Application as "Application" {
        /// Finishes any writes to the memory card, and ends a headless run with `status` or 0. No
        /// more Lua runs. A console keeps showing the last picture.
        fn Quit(status: "integer?");
    }
}

#[gate(scripting, Application)]
pub(super) fn call(game: &mut Game, vm: &mut Vm, function: Application) -> Result<u32> {
    match function {
        Application::Quit => {
            let status = vm.integer_argument_or(0, 0)?;
            game.saves.finish(vm);
            game.platform.quit(status)
        }
    }
}
