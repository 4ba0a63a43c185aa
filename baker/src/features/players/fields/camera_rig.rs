use glam::Vec3;

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Reference;
use crate::document::json::{Node, Reader, Rules, choice, record, within};

pub(super) const CAMERA_DISTANCE: Rules = within(0.0, 200.0);
pub(super) const CAMERA_HEIGHT: Rules = within(-200.0, 200.0);

record! {
    /// Moves a camera with a target. It may be on the camera, on the target or on another object.
    /// What it leaves out comes from the target's first- or third-person controller.
    pub struct CameraRig as "camera_rig" checked by check {
        /// Whether it moves the camera.
        enabled: bool = true;
        /// By default `first_person` for a first-person player, and otherwise `third_person_follow`.
        mode: Option<RigMode>;
        /// What it follows: by default the player that it is on or below, or else the first player, or
        /// else its own object.
        target: Option<Spanned<Reference>>;
        /// The camera that it moves: by default its object's own, one below that, or the scene's first.
        camera: Option<Spanned<Reference>>;
        /// Moves the camera right, up and back from the way that it faces.
        offset: Vec3, CAMERA_HEIGHT;
        /// Metres from the target's base to the point that it looks from or at. A character's base is
        /// its soles.
        eye_height: Option<f32>, CAMERA_HEIGHT;
        /// Level metres from the target back to the camera; 4 by default.
        distance: Option<f32>, CAMERA_DISTANCE;
        /// Metres from the target's base up to the camera; 2.2 by default.
        height: Option<f32>, CAMERA_HEIGHT;
        /// The seconds by which it lags; by default 0 in the first person and otherwise 0.12.
        follow_smooth: Option<f32>, within(0.0, 10.0);
        /// Whether it comes nearer rather than pass through colliders.
        collide_with_world: bool = true;
        /// The farthest that it looks down, in degrees.
        pitch_min: f32 = -70.0, within(-89.0, 89.0);
        /// The farthest that it looks up.
        pitch_max: f32 = 70.0, within(-89.0, 89.0);
        /// The input action that turns an orbit whose target is no player; by default the look action
        /// of the player that it first follows, or else `look`.
        look_action: Option<Spanned<String>>;
        /// The pad for `look_action`; by default that player's, or else 1.
        pad: Option<u32>, within(1.0, 2.0);
        /// Whether the `fixed` mode turns to the target.
        look_at_target: bool = true;
    }
}

choice! {
    pub enum RigMode {
        FirstPerson = "first_person",
        Follow = "third_person_follow",
        Orbit = "third_person_orbit",
        Fixed = "fixed",
    }
}

fn check(rig: &CameraRig, node: &Node, reader: &mut Reader) {
    if rig.pitch_min > rig.pitch_max {
        let problem = Diagnostic::error("\"pitch_min\" is out of range")
            .cure(format!("make it at most \"pitch_max\", which is {}", rig.pitch_max));
        reader.report_member(node, "pitch_min", problem);
    }
}
