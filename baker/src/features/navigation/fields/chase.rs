use crate::diagnostic::Spanned;
use crate::document::Reference;
use crate::document::json::{record, within};

record! {
    /// Makes an agent go after something. With a `perceiver`, it goes to where it last sensed that.
    pub struct Chase as "chase" {
        /// By default whatever hostile thing its perceiver knows of, or without one the player.
        target: Option<Spanned<Reference>>;
        /// It begins within this many metres; by default 8, or with a perceiver any.
        range: Option<f32>, within(0.01, 1000.0);
        /// It gives up beyond this many; by default half as far again.
        give_up_range: Option<f32>, within(0.01, 2000.0);
        /// Within this many metres it stands, and `OnCatch` runs.
        catch_distance: f32 = 1.0, within(0.0, 100.0);
        /// Metres a second; by default the agent's.
        speed: Option<f32>, within(0.0, 50.0);
        /// The seconds between plans.
        repath_interval: f32 = 0.5, within(0.05, 60.0);
    }
}
