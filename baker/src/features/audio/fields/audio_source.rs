use super::settings::{EARSHOT, PAN, PITCH, PRIORITY, SAMPLE_RATE, check_earshot};
use crate::diagnostic::Spanned;
use crate::document::FilePath;
use crate::document::json::{Node, REQUIRED, Reader, record};
use crate::document::values::FRACTION;

record! {
    /// A sound that belongs to the object. It plays only while the object is active.
    pub struct AudioSource as "audio_source" checked by check {
        /// A WAV, Ogg Vorbis, FLAC, MP3 or VAG file.
        audio_clip: Spanned<FilePath>, REQUIRED;
        /// Multiplies the loudness.
        volume: f32 = 1.0, FRACTION;
        /// Repeats until it is stopped: between the file's loop points, or else as a whole.
        r#loop: bool;
        /// Plays when the scene starts, and whenever the object becomes active.
        play_on_start: bool = true;
        /// Multiplies the speed.
        pitch: f32 = 1.0, PITCH;
        /// From −1, left, to 1, right.
        pan: f32, PAN;
        /// Fades with distance from the camera, and comes from the object's side.
        spatial: bool;
        /// Metres within which a spatial sound is at full volume. By default 2, or half of
        /// `max_distance` if that is less.
        min_distance: Option<f32>, EARSHOT;
        /// Metres from which a spatial sound is silent. By default 25, or twice `min_distance` if
        /// that is more.
        max_distance: Option<f32>, EARSHOT;
        /// With all voices busy, a sound takes the voice of one whose priority is no higher.
        priority: u32 = 128, PRIORITY;
        /// In Hz, in place of the scene's.
        sample_rate: Option<u32>, SAMPLE_RATE;
    }
}

fn check(source: &AudioSource, node: &Node, reader: &mut Reader) {
    check_earshot(source.min_distance, source.max_distance, node, reader);
}
