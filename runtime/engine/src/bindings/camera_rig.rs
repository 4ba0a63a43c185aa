//! The `CameraRig` table.

use greybox_pack::api::CameraRig;
use greybox_pack::math::Angle;
use greybox_pack::player::{RigFlags as Flags, RigMode};
use greybox_script::{Result, Vm};
use greybox_sim::camera_rig;

use super::ranged_argument;
use super::ranges::{optional_ranged, ranged_vector_argument, word_argument};
use crate::game::Game;

const MODES: [RigMode; 4] =
    [RigMode::FIRST_PERSON, RigMode::FOLLOW, RigMode::ORBIT, RigMode::FIXED];
const WORDS: [&str; 4] = ["first_person", "third_person_follow", "third_person_orbit", "fixed"];

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: CameraRig) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let new_target =
        (function == CameraRig::SetTarget).then(|| game.object_argument(vm, 1)).transpose()?;
    let (rigs, step) = (&mut game.world.players.rigs, game.world.physics.step);
    let own = rigs.iter().position(|it| it.object == object);
    let Some(index) =
        own.or_else(|| rigs.iter().position(|it| it.camera == object || it.target == object))
    else {
        return Err(game.lacks(vm, object, "camera_rig"));
    };
    let rig = &mut rigs[index];
    let is_first = rig.mode == RigMode::FIRST_PERSON;
    match function {
        CameraRig::GetMode => {
            let word = WORDS[MODES.iter().position(|&mode| mode == rig.mode).unwrap_or(0)];
            return vm.new_string(word.as_bytes()).and_then(|word| vm.give(word));
        }
        CameraRig::GetZone => {
            let zone = rig.zone.some();
            return game.give_object(vm, zone);
        }
        CameraRig::SetMode | CameraRig::SetTarget => {
            let seconds = optional_ranged(vm, 2, 0, 60)?.unwrap_or_default();
            match new_target {
                Some(target) if game.world.objects.is_within(target, rig.camera) => {
                    return Err(vm.bad_argument(
                        1,
                        "the camera would carry its own target along",
                        &[],
                    ));
                }
                Some(target) => rig.target = target,
                None => (rig.mode, rig.pitch) = (MODES[word_argument(vm, 1, &WORDS)?], Angle(0)),
            }
            camera_rig::restart(rig, seconds, step);
        }
        CameraRig::SetEnabled => rig.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        CameraRig::SetCollides => rig.flags.set(Flags::COLLIDES, vm.boolean_argument(1)?),
        CameraRig::SetDistance => {
            let height = optional_ranged(vm, 2, -200, 200)?.unwrap_or(rig.height);
            (rig.distance, rig.height) = (ranged_argument(vm, 1, 0, 200)?, height);
        }
        CameraRig::SetEyeHeight => {
            let height = if is_first { &mut rig.eye_height } else { &mut rig.aim_height };
            *height = ranged_argument(vm, 1, -200, 200)?;
        }
        CameraRig::SetOffset => rig.offset = ranged_vector_argument(vm, 1, -200, 200)?,
        CameraRig::SetSmoothing => {
            rig.smoothing[usize::from(!is_first)] = ranged_argument(vm, 1, 0, 10)?
        }
        CameraRig::SetHeadBob => rig.head_bob = ranged_argument(vm, 1, 0, 1)?,
        CameraRig::Turn => {
            let (yaw, pitch) =
                (ranged_argument(vm, 1, -360, 360)?, ranged_argument(vm, 2, -90, 90)?);
            rig.yaw = rig.yaw + Angle::from_degrees(yaw);
            rig.pitch = Angle(rig.pitch.0.saturating_add(Angle::from_degrees(pitch).0));
        }
    }
    Ok(0)
}
