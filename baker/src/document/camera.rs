use super::json::{record, within};

record! {
    /// A viewpoint that looks along its object's −Z.
    pub struct Camera as "camera" {
        /// Whether the scene can be seen through it.
        enabled: bool = true;
        /// The vertical field of view in degrees.
        fov: f32 = 60.0, within(10.0, 120.0);
        /// Anything nearer than this many metres is clipped.
        near: f32 = 0.02, within(0.01, 100.0);
    }
}
