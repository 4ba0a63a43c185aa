use crate::diagnostic::Spanned;
use crate::document::Reference;
use crate::document::json::{record, within};

record! {
    /// Walks the object over a surface. Any parent must be static and at the origin. With a `character_controller`, it moves through that.
    pub struct NavMeshAgent as "nav_mesh_agent" {
        /// A disabled agent leaves its object alone.
        enabled: bool = true;
        /// The surface that it walks on; by default the scene's first.
        surface: Option<Spanned<Reference>>;
        /// Metres a second.
        speed: f32 = 3.0, within(0.0, 50.0);
        /// Metres a second squared, for starting and stopping; 0 is instant.
        acceleration: f32 = 12.0, within(0.0, 1000.0);
        /// How many metres short of its destination it stops.
        stopping_distance: f32 = 0.05, within(0.0, 100.0);
        /// Whether it turns its −Z the way that it goes.
        rotate_to_velocity: bool = true;
        /// Degrees a second.
        turn_speed: f32 = 540.0, within(1.0, 3600.0);
        /// The room that it keeps from other agents; by default the surface's `agent_radius`.
        radius: Option<f32>, within(0.0, 16.0);
        /// Metres from the ground up to the object; by default as it stands.
        base_offset: Option<f32>, within(-40.0, 40.0);
    }
}
