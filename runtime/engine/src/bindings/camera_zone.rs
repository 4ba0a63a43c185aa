//! The `CameraZone` table.

use greybox_pack::api::CameraZone;
use greybox_script::{Result, Vm};

use super::ranged_argument;
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: CameraZone) -> Result<u32> {
    let zone = game.component_argument(vm, "camera_zone", |game| game.world.players.zones)?;
    match function {
        CameraZone::SetEnabled => zone.enabled = vm.boolean_argument(1)?.into(),
        CameraZone::SetPriority => {
            ranged_argument(vm, 1, -1000, 1000)?;
            zone.priority = vm.integer_argument(1)? as i16;
        }
        CameraZone::SetBlendTime => zone.blend_time = ranged_argument(vm, 1, 0, 60)?,
    }
    Ok(0)
}
