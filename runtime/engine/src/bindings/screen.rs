//! The `Screen` table.

use greybox_pack::Fixed;
use greybox_pack::api::Screen;
use greybox_script::{Result, Vm};

use super::{color_argument, ranged_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Screen) -> Result<u32> {
    let settings = &mut game.world.settings;
    if function == Screen::SetBackground {
        settings.background = color_argument(vm, 0)?;
        return Ok(0);
    }
    let (length, tick) = (ranged_argument(vm, 0, 0, 60)?.to_bits() as u32, game.world.tick_length);
    let step = Fixed::from_bits(tick.div_ceil(length.max(tick >> 16)).min(1 << 16) as i32);
    if function == Screen::FadeOut {
        settings.fade.color = vm.optional(1, color_argument)?.unwrap_or_default();
    }
    settings.fade.step = if function == Screen::FadeOut { step } else { -step };
    Ok(0)
}
