//! What the baker stores for sounds and music.

pub mod music;
pub mod sound;

use greybox_pack::sections;

use self::sound::{AudioSettings, AudioSource, NamedSound};

sections! {
    /// A scene's sounds. Their ADPCM follows the sections.
    pub struct AudioSections {
        /// At most one.
        audio_settings: AudioSettings,
        sounds: NamedSound,
        audio_sources: AudioSource,
    }
}
