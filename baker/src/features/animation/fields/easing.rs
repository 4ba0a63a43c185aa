//! How a value goes from one key to the next.

use greybox_scene::moment;

use crate::document::json::choice;

choice! {
    pub enum Easing {
        Linear = "linear",
        Step = "step",
        EaseIn = "ease_in",
        EaseOut = "ease_out",
        EaseInOut = "ease_in_out",
    }
}

impl From<Easing> for moment::Easing {
    fn from(easing: Easing) -> Self {
        match easing {
            Easing::Linear => Self::LINEAR,
            Easing::Step => Self::STEP,
            Easing::EaseIn => Self::IN,
            Easing::EaseOut => Self::OUT,
            Easing::EaseInOut => Self::IN_OUT,
        }
    }
}
