use glam::Vec3;

use crate::document::json::{record, within};
use crate::document::values::FRACTION;

record! {
    /// Makes the object fall, slide and bounce. It does not turn. With no `collider` it gets a box
    /// that fits its mesh.
    pub struct RigidBody as "rigid_body" {
        /// In kilograms.
        mass: f32 = 1.0, within(0.01, 10_000.0);
        /// Metres a second as the scene starts, in the world.
        velocity: Vec3, within(-200.0, 200.0);
        /// Whether the scene's gravity pulls it.
        use_gravity: bool = true;
        /// Multiplies that gravity.
        gravity_scale: f32 = 1.0, within(-10.0, 10.0);
        /// The share of its speed into a surface that it leaves with.
        bounce: f32 = 0.2, FRACTION;
        /// The tangent of the steepest slope that it rests on.
        friction: f32 = 0.5, within(0.0, 10.0);
        /// The share of its speed that it loses each second.
        drag: f32, within(0.0, 100.0);
        /// It keeps its velocity, and nothing stops or pushes it: a moving platform, for example.
        is_kinematic: bool;
        /// Whether it stops costing time once it is at rest.
        can_sleep: bool = true;
    }
}
