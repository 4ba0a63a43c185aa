use crate::document::Color;
use crate::document::json::{record, within};

record! {
    /// Light that spreads from the object's position and fades with distance.
    pub struct PointLight as "point_light" {
        /// Whether it shines.
        enabled: bool = true;
        /// The light's colour.
        color: Color = Color::WHITE;
        /// Multiplies the colour.
        intensity: f32 = 1.0, within(0.0, 4.0);
        /// Metres at which no light is left.
        range: f32 = 5.0, within(0.01, 1000.0);
    }
}
