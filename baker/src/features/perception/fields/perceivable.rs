use crate::document::json::{record, within};

record! {
    /// Something for perceivers to see and hear. A player has one even if it is not written.
    pub struct Perceivable as "perceivable" {
        /// A hidden one is neither seen nor heard.
        hidden: bool;
        /// Its side; by default that of its own perceiver, or else `player`.
        faction: Option<String>;
        /// Metres from the object up to the point that must be in sight; by default the middle of its
        /// character or its meshes, or else 0.
        height: Option<f32>, within(-40.0, 40.0);
        /// How many metres its steps carry while it is faster than `noise_speed`.
        noise_range: f32 = 6.0, within(0.0, 500.0);
        /// Metres a second.
        noise_speed: f32 = 4.0, within(0.0, 50.0);
    }
}
