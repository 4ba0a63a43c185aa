//! The `Timeline` table.

use greybox_pack::api::Timeline;
use greybox_pack::timeline::TimelineFlags as Flags;
use greybox_script::{Result, Value, Vm};
use greybox_sim::component;

use super::ranged_argument;
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Timeline) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let Some(index) = component::range_of(game.world.timelines.timelines, object).next() else {
        return Err(game.lacks(vm, object, "timeline"));
    };
    let timelines = &mut game.world.timelines;
    let timeline = &mut timelines.timelines[index];
    let is_playing = timeline.flags.contains(Flags::PLAYING);
    match function {
        Timeline::Play => timelines.play(index),
        Timeline::Stop => timelines.stop(index, game.world.cameras),
        Timeline::Skip => {
            timeline.flags.remove(Flags::PAUSED);
            timeline.flags.set(Flags::SKIPPING, is_playing);
        }
        Timeline::SetPaused => timeline.flags.set(Flags::PAUSED, vm.boolean_argument(1)?),
        Timeline::SetSpeed => timeline.speed = ranged_argument(vm, 1, 0, 16)?,
        Timeline::IsPlaying => return vm.give(Value::boolean(is_playing)),
        Timeline::GetTime => return vm.give(Value::fraction(timeline.time.seconds())),
        Timeline::GetLength => return vm.give(Value::fraction(timeline.length.seconds())),
    }
    Ok(0)
}
