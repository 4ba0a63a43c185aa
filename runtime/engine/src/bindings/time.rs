//! The `Time` table, `StartCoroutine` and `Wait`.

use greybox_pack::api::{Coroutines, Time};
use greybox_script::{Result, Value, Vm};
use greybox_sim::time::MOST_SCALE;

use super::{ranged_argument, seconds};
use crate::game::Game;
use crate::script::MOST_ARGUMENTS;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Time) -> Result<u32> {
    let time = &mut game.world.time;
    let result = match function {
        Time::Now | Time::Delta => {
            let real_time = flag_argument(vm, 0)?;
            let clock = if game.scripts.in_fixed_update && !real_time {
                &game.world.time.stepped
            } else {
                game.clock(real_time)
            };
            seconds(if function == Time::Now { clock.now } else { clock.delta })
        }
        Time::Tick => Value::integer(time.ticks as i32 - 1),
        Time::GetScale => Value::fraction(time.scale),
        Time::IsPaused => Value::boolean(time.paused),
        Time::SetScale => {
            return ranged_argument(vm, 0, 0, MOST_SCALE.to_num())
                .map(|it| time.scale = it)
                .map(|()| 0);
        }
        Time::SetPaused => return vm.boolean_argument(0).map(|it| time.paused = it).map(|()| 0),
        Time::After | Time::Every => {
            let (delay, task, real_time) =
                (delay_argument(vm, 0)?, vm.function_argument(1)?, flag_argument(vm, 2)?);
            Value::integer(game.start_timer(vm, task, delay, function == Time::Every, real_time)?)
        }
        Time::Cancel => {
            let id = vm.integer_argument(0)?;
            game.drop_timers(vm, &|timer| timer.id == id);
            return Ok(0);
        }
    };
    vm.give(result)
}

#[inline(never)]
pub fn call_for_coroutine(game: &mut Game, vm: &mut Vm, function: Coroutines) -> Result<u32> {
    match function {
        Coroutines::StartCoroutine => {
            let (body, mut buffer) = (vm.function_argument(0)?, [Value::NIL; MOST_ARGUMENTS]);
            let arguments = vm.copy_arguments(1, &mut buffer)?;
            let coroutine = vm.new_coroutine(body)?;
            vm.push(coroutine)?;
            game.drive(vm, coroutine, arguments).map(|()| 1)
        }
        Coroutines::Wait => {
            let delay = vm.optional(0, delay_argument)?;
            let real_time = flag_argument(vm, 1)? || delay.is_none();
            let Some(coroutine) = vm.yieldable_coroutine() else {
                return Err(vm.fail(
                    "Wait needs a coroutine: put the code in StartCoroutine(function() ... end)",
                    &[],
                ));
            };
            game.start_timer(vm, coroutine, delay.unwrap_or(0), false, real_time)?;
            vm.suspend(0)
        }
    }
}

/// In a clock's counts. A negative delay is none.
#[inline(never)]
fn delay_argument(vm: &mut Vm, index: u32) -> Result<u32> {
    Ok(vm.fixed_argument(index)?.to_bits().max(0) as u32 >> 2)
}

#[inline(never)]
fn flag_argument(vm: &mut Vm, index: u32) -> Result<bool> {
    Ok(vm.optional(index, Vm::boolean_argument)? == Some(true))
}
