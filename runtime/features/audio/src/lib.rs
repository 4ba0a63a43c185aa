//! Which sounds play on which voice, and how loud.
//!
//! Whether a sound is still playing is reckoned in ticks, not asked of the hardware, so that a
//! script's questions get the same answers on every run.

#![no_std]
#![forbid(unsafe_code)]

pub mod lua;
pub mod music;
pub mod records;
mod source;
mod voices;

use greybox_console::sound::Reverb;
use greybox_pack::sections::InPlace;
use greybox_pack::{Fixed, NameHash};
use greybox_scene::camera::Viewpoint;
use greybox_scene::objects::Objects;
use greybox_scene::overflow::Overflows;
use greybox_scene::records::Camera;

use crate::music::Music;
use crate::records::AudioSections;
use crate::records::sound::{AudioSource, NamedSound, Sound};
pub use crate::voices::{Place, Speaker, Voices};

/// What an options screen sets. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volumes {
    /// Multiplies the other two.
    pub master: Fixed,
    /// Of the track that streams from the disc.
    pub music: Fixed,
    pub(crate) effects: Fixed,
}

impl Volumes {
    /// What a game starts with.
    pub const FULL: Self = Self { master: Fixed::ONE, music: Fixed::ONE, effects: Fixed::ONE };
}

/// A scene's sounds, and the state of all that is playing.
pub struct Audio<'a> {
    pub(crate) sounds: &'a [NamedSound],
    pub(crate) sources: &'a mut [AudioSource],
    /// What each of the SPU's voices is playing.
    pub voices: Voices<'a>,
    /// Passed on from scene to scene, as the volumes are.
    pub music: Music,
    /// As scripts have set them.
    pub volumes: Volumes,
    /// The preset that the SPU should have.
    pub reverb: Reverb,
    /// From 0 to 1.
    pub reverb_depth: Fixed,
    /// The length of the scene's ADPCM, which ends its pack.
    pub clip_words: usize,
}

impl<'a> Audio<'a> {
    /// From a loaded pack, with the music and the volumes that the scene before has left.
    pub fn new(
        sections: AudioSections<InPlace<'a>>,
        ticks_per_second: u32,
        mut music: Music,
        volumes: Volumes,
        overflows: &'a dyn Overflows,
    ) -> Self {
        let settings = sections.audio_settings.first();
        if let Some(settings) = settings {
            music.obey(settings.music);
        }
        Self {
            sounds: sections.sounds,
            sources: sections.audio_sources,
            voices: Voices::new(ticks_per_second, overflows),
            music,
            volumes,
            reverb: settings.map_or(Reverb::OFF, |it| it.reverb),
            reverb_depth: settings.map_or(Fixed::ZERO, |it| it.reverb_depth),
            clip_words: settings.map_or(0, |it| it.clip_words as usize),
        }
    }

    /// Says whether the scene's clips leave room for the preset. By default the depth stays.
    pub(crate) fn set_reverb(&mut self, reverb: Reverb, depth: Option<Fixed>) -> bool {
        let fits = self.clip_words * 4 <= reverb.room_for_clips();
        if fits {
            self.reverb = reverb;
            self.reverb_depth = depth.unwrap_or(self.reverb_depth);
        }
        fits
    }

    /// `None` unless the scene has a sound of this name.
    pub fn sound(&self, name: NameHash) -> Option<Sound> {
        self.sounds.iter().find(|it| it.name == name).map(|it| it.sound)
    }

    /// Sound keeps real time, whatever the game's time scale.
    #[inline]
    pub fn tick(&mut self, objects: &mut Objects, cameras: &[Camera]) {
        self.voices.tick(objects);
        self.music.tick();
        if !self.sources.is_empty() {
            self.tick_sources(objects, cameras);
        }
    }

    /// Tells `speaker` what has changed since the last call. `fade` multiplies every volume.
    #[inline]
    pub fn mix(
        &mut self,
        objects: &mut Objects,
        cameras: &[Camera],
        fade: Fixed,
        speaker: &mut impl Speaker,
    ) {
        if !self.voices.are_idle() {
            let listener = Viewpoint::find(cameras, objects);
            self.voices.mix(objects, listener.as_ref(), self.volumes.effects * fade, speaker);
        }
    }
}
