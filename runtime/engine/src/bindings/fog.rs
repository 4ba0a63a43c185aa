//! The `Fog` table.

use greybox_pack::api::Fog;
use greybox_pack::scene;
use greybox_script::{Result, Vm};

use super::{color_argument, ranged_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Fog) -> Result<u32> {
    game.world.settings.fog = match function {
        Fog::Clear => scene::Fog::default(),
        Fog::Set => {
            let color = color_argument(vm, 0)?;
            let (start, end) =
                (ranged_argument(vm, 1, 0, 10_000)?, ranged_argument(vm, 2, 0, 10_000)?);
            if end <= start {
                return Err(vm.bad_argument(2, "the fog must finish beyond its start", &[]));
            }
            scene::Fog { color, start, end }
        }
    };
    Ok(0)
}
