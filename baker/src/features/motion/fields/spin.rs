use glam::Vec3;

use crate::document::json::{record, within};

record! {
    /// Turns the object steadily about its own axes.
    pub struct Spin as "spin" {
        /// The speed about x, y and z.
        degrees_per_second: Vec3 = Vec3::new(0.0, 45.0, 0.0), within(-3600.0, 3600.0);
        /// It runs through a pause, and ignores the time scale.
        real_time: bool;
    }
}
