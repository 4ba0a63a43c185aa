use crate::diagnostic::Spanned;
use crate::document::Reference;
use crate::document::json::{record, within};

record! {
    /// Makes an agent run from something. This comes before a chase.
    pub struct Flee as "flee" {
        /// By default whatever hostile thing its perceiver knows of, or without one the player.
        target: Option<Spanned<Reference>>;
        /// It begins within this many metres.
        range: f32 = 4.0, within(0.01, 1000.0);
        /// It feels safe beyond this many; by default half as far again.
        safe_range: Option<f32>, within(0.01, 2000.0);
        /// Metres a second; by default the agent's.
        speed: Option<f32>, within(0.0, 50.0);
        /// The seconds between plans.
        repath_interval: f32 = 0.5, within(0.05, 60.0);
    }
}
