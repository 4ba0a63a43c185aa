//! The `Timeline` table.

use greybox_gate::gate;
use greybox_scene::{Scene, component};
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{ObjectArguments, ranged_argument};

use crate::Timelines;
use crate::records::TimelineFlags as Flags;

lua_table! {
    /// Objects that have a `timeline`.
    pub enum Timeline as "Timeline" {
        /// Plays it from its start.
        fn Play(object: "GameObject");
        /// Ends it where it is, without `OnTimelineFinished`.
        fn Stop(object: "GameObject");
        /// Goes to its end in the next step, leaving the scene as playing it out would have.
        fn Skip(object: "GameObject");
        /// Holds it, or lets it go on.
        fn SetPaused(object: "GameObject", paused: "boolean");
        /// True from its start to its end, paused or not.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// Sets what multiplies time, from 0 to 16.
        fn SetSpeed(object: "GameObject", speed: "number");
        /// Seconds since its start.
        fn GetTime(object: "GameObject") -> "number";
        /// The seconds that it lasts at a speed of one.
        fn GetLength(object: "GameObject") -> "number";
    }
}

/// Serves a function of `Timeline`.
#[gate(timelines, Timeline)]
pub fn call(
    timelines: &mut Timelines,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Timeline,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let Some(index) = component::range_of(timelines.timelines, object).next() else {
        return Err(scene.lacks(vm, object, "timeline"));
    };
    let timeline = &mut timelines.timelines[index];
    let is_playing = timeline.flags.contains(Flags::PLAYING);
    match function {
        Timeline::Play => timelines.play(index),
        Timeline::Stop => timelines.stop(index, scene.cameras),
        Timeline::Skip => {
            timeline.flags.remove(Flags::PAUSED);
            timeline.flags.set(Flags::SKIPPING, is_playing);
        }
        Timeline::SetPaused => timeline.flags.set(Flags::PAUSED, vm.boolean_argument(1)?),
        Timeline::SetSpeed => timeline.speed = ranged_argument(vm, 1, 0, 16)?,
        Timeline::IsPlaying => return vm.give(Value::boolean(is_playing)),
        Timeline::GetTime => return vm.give(Value::from_fixed(timeline.time.seconds())),
        Timeline::GetLength => return vm.give(Value::from_fixed(timeline.length.seconds())),
    }
    Ok(0)
}
