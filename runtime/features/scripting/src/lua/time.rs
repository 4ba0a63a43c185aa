//! The `Time` table, `StartCoroutine` and `Wait`.

use greybox_float::{from_integer, order, scale, to_wide_fixed};
use greybox_gate::gate;
use greybox_scene::time::{self, MOST_SCALE};
use greybox_script::{Float, Number, Result, Value, Vm, lua_table};

use crate::arguments::ranged_argument;
use crate::timers::drive;
use crate::{MOST_ARGUMENTS, ScriptHost, Scripts};

lua_table! {
    /// Game time and timers. With `real_time`, pause and scale do not count.
    pub enum Time as "Time" {
        /// Seconds since the scene began.
        fn Now(real_time: "boolean?") -> "number";
        /// Seconds since the last tick.
        fn Delta(real_time: "boolean?") -> "number";
        /// The running tick's number in this scene, from 0.
        fn Tick() -> "integer";
        /// Sets how fast game time runs, from 0 to 4.
        fn SetScale(scale: "number");
        /// How fast game time runs when it is not paused.
        fn GetScale() -> "number";
        /// Stops or restarts game time, and keeps the scale.
        fn SetPaused(paused: "boolean");
        /// Whether game time is paused.
        fn IsPaused() -> "boolean";
        /// Calls `f` once, after `seconds`. Gives the timer's id.
        fn After(seconds: "number", f: "function", real_time: "boolean?") -> "integer";
        /// Calls `f` every `seconds`, and at most once a tick. Gives the timer's id.
        fn Every(seconds: "number", f: "function", real_time: "boolean?") -> "integer";
        /// Stops a timer, if it is still running.
        fn Cancel(id: "integer");
    }
}

lua_table! {
    /// Functions that span several ticks.
    pub enum Coroutines as "_G" {
        /// Runs `f` as a coroutine, at once and up to its first `Wait`, with up to 8 arguments. `coroutine.close` stops it.
        fn StartCoroutine(f: "function", ...: "any") -> "thread";
        /// Suspends the running coroutine for `seconds`, or until the next tick.
        fn Wait(seconds: "number?", real_time: "boolean?");
    }
}

/// Serves a function of `Time`.
#[gate(scripting, Time)]
pub fn call_time(
    scripts: &mut Scripts,
    time: &mut time::Time,
    vm: &mut Vm,
    function: Time,
) -> Result<u32> {
    let result = match function {
        Time::Now | Time::Delta => {
            let real_time = flag_argument(vm, 0)?;
            let clock = if scripts.in_fixed_update && !real_time {
                &time.stepped
            } else {
                time.clock(real_time)
            };
            let counts = if function == Time::Now { clock.now } else { clock.delta.into() };
            return vm.give_number(Number::Float(seconds(time, counts)));
        }
        Time::Tick => Value::integer(time.ticks as i32 - 1),
        Time::GetScale => Value::from_fixed(time.scale),
        Time::IsPaused => Value::boolean(time.paused),
        Time::SetScale => {
            return ranged_argument(vm, 0, 0, MOST_SCALE.to_num())
                .map(|it| time.scale = it)
                .map(|()| 0);
        }
        Time::SetPaused => return vm.boolean_argument(0).map(|it| time.paused = it).map(|()| 0),
        Time::After | Time::Every => {
            let (delay, task, real_time) =
                (delay_argument(time, vm, 0)?, vm.function_argument(1)?, flag_argument(vm, 2)?);
            Value::integer(scripts.start_timer(
                time,
                vm,
                task,
                delay,
                function == Time::Every,
                real_time,
            )?)
        }
        Time::Cancel => {
            let id = vm.integer_argument(0)?;
            scripts.drop_timers(vm, &|timer| timer.id == id);
            return Ok(0);
        }
    };
    vm.give(result)
}

/// Serves a function of `Coroutines`.
#[gate(scripting, behaviours)]
pub fn call_coroutines<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    function: Coroutines,
) -> Result<u32> {
    match function {
        Coroutines::StartCoroutine => {
            let (body, mut buffer) = (vm.function_argument(0)?, [Value::NIL; MOST_ARGUMENTS]);
            let arguments = vm.copy_arguments(1, &mut buffer)?;
            let coroutine = vm.new_coroutine(body)?;
            vm.push(coroutine)?;
            drive(game, vm, coroutine, arguments).map(|()| 1)
        }
        Coroutines::Wait => {
            let delay =
                vm.optional(0, |vm, index| delay_argument(&game.scene().time, vm, index))?;
            let real_time = flag_argument(vm, 1)? || delay.is_none();
            let Some(coroutine) = vm.yieldable_coroutine() else {
                return Err(vm.fail(
                    "Wait needs a coroutine: put the code in StartCoroutine(function() ... end)",
                    &[],
                ));
            };
            let (scripts, scene) = game.parts();
            scripts.start_timer(
                &scene.time,
                vm,
                coroutine,
                delay.unwrap_or(0),
                false,
                real_time,
            )?;
            vm.suspend(0)
        }
    }
}

/// A clock's counts in seconds.
#[inline(never)]
pub(crate) fn seconds(time: &time::Time, counts: u64) -> f32 {
    let excess = 32 - ((counts >> 31) as u32).leading_zeros();
    let counts = scale(from_integer((counts >> excess) as i32), excess as i32);
    (Float(counts) / Float(from_integer((time.ticks_per_second << 16) as i32))).0
}

/// In a clock's counts. A negative delay is none, and `math.huge` never ends.
#[inline(never)]
fn delay_argument(time: &time::Time, vm: &mut Vm, index: u32) -> Result<u64> {
    /// Over 30 years, in seconds.
    const FOR_EVER: f32 = 1e9;
    let delay = vm.float_argument(index)?;
    if greybox_float::is_nan(delay) {
        return Err(vm.bad_argument(index, "a delay cannot be NaN", &[]));
    }
    let delay = f32::from_bits(order(delay).clamp(0, order(FOR_EVER)) as u32);
    let fine = to_wide_fixed(delay).unwrap_or_default() as u64 >> 8;
    Ok((fine * u64::from(time.ticks_per_second) + 0x80) >> 8)
}

#[inline(never)]
fn flag_argument(vm: &mut Vm, index: u32) -> Result<bool> {
    Ok(vm.optional(index, Vm::boolean_argument)? == Some(true))
}
