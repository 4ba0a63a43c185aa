//! The `Animator` and `TransformAnimator` tables.

use greybox_pack::Fixed;
use greybox_pack::animation::AnimatorFlags as Flags;
use greybox_pack::api::{Animator, TransformAnimator};
use greybox_pack::curve::Moment;
use greybox_script::{Result, Value, Vm};

use super::ranged_argument;
use crate::game::Game;

pub fn call(game: &mut Game, vm: &mut Vm, function: Animator) -> Result<u32> {
    serve(game, vm, function, true)
}

pub fn call_for_transform(
    game: &mut Game,
    vm: &mut Vm,
    function: TransformAnimator,
) -> Result<u32> {
    Animator::from_index(function as usize).map_or(Ok(0), |it| serve(game, vm, it, false))
}

#[inline(never)]
fn serve(game: &mut Game, vm: &mut Vm, function: Animator, skeletal: bool) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let Some(index) = game.world.animation.find(object, skeletal) else {
        return Err(game.lacks(
            vm,
            object,
            if skeletal { "animator" } else { "transform_animator" },
        ));
    };
    let present = usize::from(game.world.animation.animators[index].blend.now.clip);
    let mut clip = present;
    let may_name = matches!(function, Animator::Play | Animator::GetLength);
    if function == Animator::SetClip || may_name && !vm.argument(1).is_nil() {
        let name = vm.string_argument(1)?;
        let found = name.as_name().and_then(|name| game.world.animation.clip_named(index, name));
        let values = [game.name_of(object), name];
        clip = found
            .ok_or_else(|| vm.bad_argument(1, "\"{}\" has no clip or state \"{}\"", &values))?;
    }
    let (animation, objects) = (&mut game.world.animation, &mut game.world.objects);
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
        Animator::SetSpeed => animator.speed = ranged_argument(vm, 1, -16, 16)?,
        Animator::SetTime => {
            let (seconds, length) = (vm.fixed_argument(1)?, record.length.seconds());
            // A script's numbers are coarser than the clip's, so its length may come back longer.
            if seconds < 0 || seconds > length + Fixed::from_bits(8) {
                let values = [vm.argument(1), Value::fraction(length)];
                return Err(vm.bad_argument(1, "{} is out of range: use 0 to {}", &values));
            }
            animation.seek(index, Moment::from_seconds(seconds).min(record.length), objects);
        }
        Animator::GetClip => return vm.give(Value::name(record.name)),
        Animator::IsPlaying => return vm.give(Value::boolean(is_playing)),
        Animator::GetSpeed => return vm.give(Value::fraction(animator.speed)),
        Animator::GetTime => return vm.give(Value::fraction(animator.blend.now.time.seconds())),
        Animator::GetLength => return vm.give(Value::fraction(record.length.seconds())),
    }
    Ok(0)
}
