//! Which sounds play on which voice, and how loud.
//!
//! Whether a sound is still playing is reckoned in ticks, not asked of the hardware, so that a
//! script's questions get the same answers on every run.

mod source;
mod voices;

use greybox_pack::Fixed;
use greybox_pack::audio::{AudioSource, NamedSound, Sound};
use greybox_pack::name_hash::NameHash;
use greybox_pack::object::Camera;

pub use voices::{Place, Speaker, Voices};

use crate::camera::Viewpoint;
use crate::music::Music;
use crate::objects::Objects;

/// What an options screen sets. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volumes {
    pub master: Fixed,
    pub music: Fixed,
    pub effects: Fixed,
}

impl Volumes {
    pub const FULL: Self = Self { master: Fixed::ONE, music: Fixed::ONE, effects: Fixed::ONE };
}

pub struct Audio<'a> {
    pub sounds: &'a [NamedSound],
    pub sources: &'a mut [AudioSource],
    pub voices: Voices,
    /// Passed on from scene to scene, as the volumes are.
    pub music: Music,
    pub volumes: Volumes,
}

impl<'a> Audio<'a> {
    pub fn new(
        sounds: &'a [NamedSound],
        sources: &'a mut [AudioSource],
        ticks_per_second: u32,
    ) -> Self {
        let (voices, music) = (Voices::new(ticks_per_second), Music::default());
        Self { sounds, sources, voices, music, volumes: Volumes::FULL }
    }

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
