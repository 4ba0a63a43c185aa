use crate::document::json::{record, within};

record! {
    /// Makes the object a player that is seen through its own eyes. It brings a `camera_rig` if no
    /// rig follows it.
    pub struct FirstPersonController as "first_person_controller" {
        /// Metres from the soles to the camera; by default eight ninths of the character's height.
        eye_height: Option<f32>, within(0.0, 40.0);
        /// Accepted for scenes that come from an editor. A console has no cursor.
        lock_cursor_on_play: bool = true;
        /// Whether the camera rises and falls with each pace.
        head_bob: bool;
        /// By how many metres each way.
        head_bob_amount: f32 = 0.04, within(0.0, 1.0);
    }
}
