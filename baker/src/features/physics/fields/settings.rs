//! What holds for all the colliders of a scene.

use glam::Vec3;

use crate::document::json::{record, within};
use crate::document::values::COORDINATE;

/// They take 8 bytes each.
pub(crate) const MOST_CONTACTS: usize = 32_768;

record! {
    /// Settings for collision and rigid bodies.
    pub struct Physics as "physics" {
        /// Metres a second squared, for rigid bodies and for characters that are not players.
        gravity: Vec3 = Vec3::new(0.0, -9.81, 0.0), within(-200.0, 200.0);
        /// Below this y players respawn and bodies stop; by default 30 m under the lowest collider.
        kill_height: Option<f32>, COORDINATE;
        /// The most contacts that scripts can be hearing of at once; sized from the scene by
        /// default. A further one is reported as a warning, and begins when another has ended.
        max_contacts: Option<u32>, within(1.0, MOST_CONTACTS as f64);
        /// The most live dynamic colliders that the broad phase sorts; by default all. With more, it
        /// tries every pair.
        sweep_capacity: Option<u32>, within(0.0, 16_384.0);
    }
}
