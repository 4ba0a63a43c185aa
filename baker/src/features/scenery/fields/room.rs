use glam::Vec3;

use crate::document::json::{record, within};
use crate::document::values::{COORDINATE, LENGTH};

record! {
    /// An axis-aligned volume whose contents are drawn only from inside it or through portals.
    pub struct Room as "room" {
        /// Width, height and depth in metres.
        size: Vec3 = Vec3::new(8.0, 4.0, 8.0), LENGTH;
        /// From the object to the volume's centre.
        offset: Vec3, COORDINATE;
        /// Where rooms overlap, the highest wins.
        priority: i32, within(-1000.0, 1000.0);
    }
}
