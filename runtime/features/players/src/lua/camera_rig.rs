//! The `CameraRig` table.

use greybox_gate::gate;
use greybox_pack::math::Angle;
use greybox_physics::Physics;
use greybox_scene::Scene;
use greybox_script::{Result, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, degrees_argument, optional_ranged, ranged_argument, ranged_vector_argument,
    word_argument,
};

use crate::records::{RigFlags as Flags, RigMode};
use crate::{Players, camera_rig};

lua_table! {
    /// Camera rigs. `object` is the rig's own, its camera or its target.
    pub enum CameraRig as "CameraRig" {
        /// A rig that is off leaves its camera to scripts.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// `"first_person"`, `"third_person_follow"`, `"third_person_orbit"` or `"fixed"`, with a blend of some seconds.
        fn SetMode(object: "GameObject", mode: "string", seconds: "number?");
        /// Its own mode, whatever a zone shows.
        fn GetMode(object: "GameObject") -> "string";
        /// Follows another object, with a blend of some seconds.
        fn SetTarget(object: "GameObject", target: "GameObject", seconds: "number?");
        /// Sets the level metres back from the target, and perhaps the metres up from its base.
        fn SetDistance(object: "GameObject", distance: "number", height: "number?");
        /// Sets the metres from the target's base to the point that the present mode looks from or at.
        fn SetEyeHeight(object: "GameObject", height: "number");
        /// Moves the camera right, up and back from the way that it faces.
        fn SetOffset(object: "GameObject", offset: "Vector3");
        /// Sets the seconds by which the present mode lags.
        fn SetSmoothing(object: "GameObject", seconds: "number");
        /// Sets the metres that the head bobs each way; 0 is none.
        fn SetHeadBob(object: "GameObject", amount: "number");
        /// Whether it comes nearer rather than pass through colliders.
        fn SetCollides(object: "GameObject", collides: "boolean");
        /// Turns it by degrees to the left and up. The first person takes only the pitch.
        fn Turn(object: "GameObject", yaw: "number", pitch: "number");
        /// The camera zone that has taken over.
        fn GetZone(object: "GameObject") -> "GameObject?";
    }
}

const MODES: [RigMode; 4] =
    [RigMode::FIRST_PERSON, RigMode::FOLLOW, RigMode::ORBIT, RigMode::FIXED];
const WORDS: [&str; 4] = ["first_person", "third_person_follow", "third_person_orbit", "fixed"];

/// Serves a function of `CameraRig`.
#[gate(players, CameraRig)]
pub fn call_camera_rig(
    players: &mut Players,
    physics: &mut Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: CameraRig,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let new_target =
        (function == CameraRig::SetTarget).then(|| scene.object_argument(vm, 1)).transpose()?;
    let (rigs, step) = (&mut players.rigs, physics.step);
    let own = rigs.iter().position(|it| it.object == object);
    let Some(index) =
        own.or_else(|| rigs.iter().position(|it| it.camera == object || it.target == object))
    else {
        return Err(scene.lacks(vm, object, "camera_rig"));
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
            return scene.give_object(vm, zone);
        }
        CameraRig::SetMode | CameraRig::SetTarget => {
            let seconds = optional_ranged(vm, 2, 0, 60)?.unwrap_or_default();
            match new_target {
                Some(target) if scene.objects.is_within(target, rig.camera) => {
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
            let (yaw, pitch) = (degrees_argument(vm, 1)?, degrees_argument(vm, 2)?);
            rig.turn = rig.turn + Angle::from_degrees(yaw);
            rig.pitch = Angle(rig.pitch.0.saturating_add(Angle::from_degrees(pitch).0));
        }
    }
    Ok(0)
}
