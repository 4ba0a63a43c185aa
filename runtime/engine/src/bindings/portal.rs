//! The `Portal` table.

use greybox_pack::api::Portal;
use greybox_pack::room::PortalFlags;
use greybox_script::{Result, Value, Vm};

use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Portal) -> Result<u32> {
    let portal = game.component_argument(vm, "portal", |game| game.world.rooms.portals)?;
    match function {
        Portal::SetOpen => portal.flags.set(PortalFlags::OPEN, vm.boolean_argument(1)?),
        Portal::IsOpen => return vm.give(Value::boolean(portal.flags.contains(PortalFlags::OPEN))),
    }
    Ok(0)
}
