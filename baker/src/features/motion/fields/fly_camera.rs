use crate::document::json::{record, within};

record! {
    /// Lets the pad fly the object, through walls too.
    pub struct FlyCamera as "fly_camera" {
        /// Metres a second.
        speed: f32 = 4.0, within(0.0, 200.0);
        /// Degrees a second.
        turn_speed: f32 = 90.0, within(0.0, 720.0);
    }
}
