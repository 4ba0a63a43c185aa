//! How the whole scene looks.

use crate::diagnostic::Diagnostic;
use crate::document::Color;
use crate::document::json::{Node, Reader, choice, record, within};
use crate::document::values::{DISTANCE, LENGTH};

choice! {
    pub enum FrameRate {
        Thirty = "30",
        Sixty = "60",
        Any = "0",
    }
}

record! {
    /// Fog by distance from the camera, computed at each vertex.
    pub struct Fog as "fog" checked by check_fog {
        /// What distant surfaces become.
        color: Color = Color::BLACK;
        /// Metres at which the fog begins.
        start: f32 = 5.0, DISTANCE;
        /// Metres at which only the fog's colour is left.
        end: f32 = 30.0, LENGTH;
    }
}

fn check_fog(fog: &Fog, node: &Node, reader: &mut Reader) {
    if fog.end <= fog.start {
        let problem =
            Diagnostic::error(format!("the fog's \"end\" of {} is out of range", fog.end))
                .cure(format!("make it greater than \"start\", which is {}", fog.start));
        reader.report_member(node, "end", problem);
    }
}

record! {
    /// A gradient behind everything, which follows the camera's pitch.
    pub struct Sky as "sky" {
        /// The colour straight up.
        zenith: Color = Color::from_hex(0x3060c0);
        /// The colour at eye level.
        horizon: Color = Color::from_hex(0xc0d8f0);
        /// The colour straight down.
        ground: Color = Color::from_hex(0x505048);
    }
}

record! {
    /// A fade at the start of a scene.
    pub struct FadeIn as "fade_in" {
        /// The colour that the screen starts as.
        color: Color = Color::BLACK;
        /// How long the fade lasts.
        seconds: f32 = 1.0, within(0.01, 60.0);
    }
}
