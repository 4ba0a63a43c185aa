//! The `Animator`, `TransformAnimator` and `PlayerAnimator` tables, and what scripts hear from clips.

use core::iter::successors;

use greybox_gate::gate;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::Scene;
use greybox_scene::moment::Moment;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{ObjectArguments, ranged_argument};
use greybox_scripting::objects::Callback;
use greybox_scripting::{ScriptHost, invoke, notify};

use crate::records::{AnimatorFlags as Flags, PlayerAnimatorFlags};
pub use crate::shape_keys::{ShapeKey, call_shape_key};
use crate::{Animation, Report};

lua_table! {
    /// Objects that have an `animator`.
    pub enum Animator as "Animator" {
        /// Plays a clip from its start; by default the present one. `fade` is the seconds of the
        /// cross-fade, and it and `loops` default to what the scene says.
        fn Play(object: "GameObject", clip: "ClipName?", fade: "number?", loops: "boolean?");
        /// The same, but does nothing if that clip is playing, so it can be called every tick.
        fn SetClip(object: "GameObject", clip: "ClipName", fade: "number?", loops: "boolean?");
        /// The name of the present clip.
        fn GetClip(object: "GameObject") -> "string";
        /// Holds the present pose, until `Resume` or until a script or a player animator plays a clip.
        fn Stop(object: "GameObject");
        /// Goes on from where it stopped.
        fn Resume(object: "GameObject");
        /// False once it is stopped, or a clip that does not loop has ended.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// Sets what multiplies time, from −16 to 16.
        fn SetSpeed(object: "GameObject", speed: "number");
        /// What multiplies time.
        fn GetSpeed(object: "GameObject") -> "number";
        /// Goes to this many seconds into the clip, without its events or root motion.
        fn SetTime(object: "GameObject", seconds: "number");
        /// Seconds into the clip.
        fn GetTime(object: "GameObject") -> "number";
        /// The seconds that a clip lasts at a speed of one; by default the present one.
        fn GetLength(object: "GameObject", clip: "ClipName?") -> "number";
        /// A disabled animator stands still, and its mesh is not drawn.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Whether it runs through a pause, and ignores the time scale.
        fn SetRealTime(object: "GameObject", real_time: "boolean");
    }
}

lua_table! {
    /// Objects that have a `transform_animator`.
    pub enum TransformAnimator as "TransformAnimator" {
        /// Plays a state from its start; by default the present one. `fade` is the seconds of the
        /// cross-fade, and it and `loops` default to what the scene says.
        fn Play(object: "GameObject", state: "ClipName?", fade: "number?", loops: "boolean?");
        /// The same, but does nothing if that state is playing, so it can be called every tick.
        fn SetState(object: "GameObject", state: "ClipName", fade: "number?", loops: "boolean?");
        /// The name of the present state.
        fn GetState(object: "GameObject") -> "string";
        /// Leaves the object where it is.
        fn Stop(object: "GameObject");
        /// Goes on from where it stopped.
        fn Resume(object: "GameObject");
        /// False once it is stopped, or a state that does not loop has ended.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// Sets what multiplies time, from −16 to 16.
        fn SetSpeed(object: "GameObject", speed: "number");
        /// What multiplies time.
        fn GetSpeed(object: "GameObject") -> "number";
        /// Moves the object to this many seconds into the state, without its events.
        fn SetTime(object: "GameObject", seconds: "number");
        /// Seconds into the state.
        fn GetTime(object: "GameObject") -> "number";
        /// The seconds that a state lasts at a speed of one; by default the present one.
        fn GetLength(object: "GameObject", state: "ClipName?") -> "number";
        /// A disabled animator stands still.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Whether it runs through a pause, and ignores the time scale.
        fn SetRealTime(object: "GameObject", real_time: "boolean");
    }
}

lua_table! {
    /// What chooses clips from movement. `object` has the `player_animator`, or the animator that it drives.
    pub enum PlayerAnimator as "PlayerAnimator" {
        /// False leaves the animator to scripts. True hands it back at once, whatever a script has played.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Its switch.
        fn IsEnabled(object: "GameObject") -> "boolean";
    }
}

/// Serves a function of `PlayerAnimator`.
#[gate(animation, PlayerAnimator)]
pub fn call_player_animator(
    animation: &mut Animation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: PlayerAnimator,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let found = animation.player_animators.iter().position(|it| {
        [it.object, it.mover, animation.animators[usize::from(it.animator)].object]
            .contains(&object)
    });
    let index = found.ok_or_else(|| scene.lacks(vm, object, "player_animator"))?;
    let flags = &mut animation.player_animators[index].flags;
    match function {
        PlayerAnimator::IsEnabled => {
            return vm.give(Value::boolean(flags.contains(PlayerAnimatorFlags::ENABLED)));
        }
        PlayerAnimator::SetEnabled => match vm.boolean_argument(1)? {
            true => animation.hand_back(index, &scene.objects),
            false => flags.remove(PlayerAnimatorFlags::ENABLED),
        },
    }
    Ok(0)
}

// One binding serves both tables, by position.
const _: () = assert!(Animator::ALL.len() == TransformAnimator::ALL.len());

/// Serves a function of `Animator`.
#[gate(animation, Animator)]
pub fn call_animator(
    animation: &mut Animation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Animator,
) -> Result<u32> {
    serve(animation, scene, vm, function, true)
}

/// Serves a function of `TransformAnimator`.
#[gate(animation, TransformAnimator)]
pub fn call_transform_animator(
    animation: &mut Animation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: TransformAnimator,
) -> Result<u32> {
    Animator::from_index(function as usize)
        .map_or(Ok(0), |it| serve(animation, scene, vm, it, false))
}

#[inline(never)]
fn serve(
    animation: &mut Animation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Animator,
    skeletal: bool,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let Some(index) = animation.find(object, skeletal) else {
        return Err(scene.lacks(
            vm,
            object,
            if skeletal { "animator" } else { "transform_animator" },
        ));
    };
    let present = usize::from(animation.animators[index].blend.now.clip);
    let mut clip = present;
    let may_name = matches!(function, Animator::Play | Animator::GetLength);
    if function == Animator::SetClip || may_name && !vm.argument(1).is_nil() {
        let name = vm.string_argument(1)?;
        let found = name.as_name().and_then(|name| animation.clip_named(index, name));
        let values = [scene.name_of(object), name];
        clip = found
            .ok_or_else(|| vm.bad_argument(1, "\"{}\" has no clip or state \"{}\"", &values))?;
    }
    let objects = &mut scene.objects;
    let (record, animator) = (&animation.clips[clip], &mut animation.animators[index]);
    let is_playing = animator.flags.contains(Flags::PLAYING);
    match function {
        Animator::Play | Animator::SetClip => {
            let fade = vm.optional(2, |vm, index| ranged_argument(vm, index, 0, 60))?;
            let (fade, loops) = (
                fade.map_or(animator.fade, Moment::from_seconds),
                vm.optional(3, Vm::boolean_argument)?,
            );
            if function == Animator::Play || clip != present || !is_playing {
                animation.play(index, clip, fade, loops, objects);
            }
        }
        Animator::Stop | Animator::Resume => {
            animator.flags.set(Flags::PLAYING, function == Animator::Resume);
        }
        Animator::SetEnabled => animator.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        Animator::SetRealTime => animator.flags.set(Flags::REAL_TIME, vm.boolean_argument(1)?),
        Animator::SetSpeed => animator.speed = ranged_argument(vm, 1, -16, 16)?,
        Animator::SetTime => {
            let (seconds, length) = (vm.fixed_argument(1)?, record.length.seconds());
            // A script's numbers are coarser than the clip's, so its length may come back longer.
            if seconds < 0 || seconds > length + Fixed::from_bits(8) {
                let values = [vm.argument(1), Value::from_fixed(length)];
                return Err(vm.bad_argument(1, "{} is out of range: use 0 to {}", &values));
            }
            animation.seek(index, Moment::from_seconds(seconds).min(record.length), objects);
        }
        Animator::GetClip => return vm.give(Value::name(record.name)),
        Animator::IsPlaying => return vm.give(Value::boolean(is_playing)),
        Animator::GetSpeed => return vm.give(Value::from_fixed(animator.speed)),
        Animator::GetTime => return vm.give(Value::from_fixed(animator.blend.now.time.seconds())),
        Animator::GetLength => return vm.give(Value::from_fixed(record.length.seconds())),
    }
    Ok(0)
}

/// Calls the functions of the clip's events that have passed, and `OnAnimationFinished`.
#[inline(never)]
pub fn deliver<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, report: &Report) {
    let (Report { object, events, progress, .. }, clip) = (report, [Value::name(report.clip)]);
    for event in progress.passage.events(events) {
        if let Some(listener) = nearest_scripted(game.scene(), *object) {
            invoke(game, vm, listener, event.function, &clip);
        }
    }
    if progress.has_ended
        && let Some(listener) = nearest_scripted(game.scene(), *object)
    {
        notify(game, vm, listener, Callback::OnAnimationFinished, &clip);
    }
}

/// A character's model is often a child of the object that has its script.
fn nearest_scripted(scene: &Scene, object: ObjectId) -> Option<ObjectId> {
    successors(Some(object), |&it| scene.objects.parent(it))
        .find(|&it| !scene.roster.behaviours_of(it).is_empty())
}
