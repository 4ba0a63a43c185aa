use crate::document::json::{record, within};

record! {
    /// Destroys the object and its children after a time.
    pub struct Lifetime as "lifetime" {
        /// How long the object lasts, in game time. Only the time for which it is active counts.
        seconds: f32 = 1.0, within(0.0, 3600.0);
    }
}
