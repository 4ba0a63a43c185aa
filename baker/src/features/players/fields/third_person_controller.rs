use super::camera_rig::{CAMERA_DISTANCE, CAMERA_HEIGHT};
use crate::diagnostic::Spanned;
use crate::document::json::{choice, record};

record! {
    /// Makes the object a player that is seen from behind. It brings a `camera_rig` if no rig
    /// follows it.
    pub struct ThirdPersonController as "third_person_controller" {
        /// `tank` turns with left and right. `camera_relative` walks the way that is pushed on the
        /// screen, and is the default unless `player_input` says otherwise.
        control_scheme: Option<Spanned<ControlScheme>>;
        /// Level metres from the player back to the camera.
        camera_distance: f32 = 4.0, CAMERA_DISTANCE;
        /// Metres from the player's soles up to the camera.
        camera_height: f32 = 2.2, CAMERA_HEIGHT;
        /// Whether camera zones take over its camera.
        use_camera_zones: bool = true;
    }
}

choice! {
    pub enum ControlScheme {
        CameraRelative = "camera_relative",
        Tank = "tank",
    }
}
