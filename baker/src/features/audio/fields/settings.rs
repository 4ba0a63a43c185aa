//! Sounds and music, as projects and scenes declare them.

use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::FilePath;
use crate::document::json::{
    Catalog, Choice, Field, Node, REQUIRED, Reader, Rules, Slot, choice, record, within,
};
use crate::document::values::FRACTION;

pub(super) const SAMPLE_RATE: Rules = within(1000.0, 44_100.0);
pub(super) const PITCH: Rules = within(0.05, 16.0);
pub(super) const PAN: Rules = within(-1.0, 1.0);
pub(super) const PRIORITY: Rules = within(0.0, 255.0);
pub(super) const EARSHOT: Rules = within(0.01, 1000.0);

record! {
    /// What a scene sounds like, apart from its objects.
    pub struct SceneAudio as "audio" {
        /// Sounds that this scene's scripts and timelines play by name.
        sounds: Vec<Spanned<PathOr<NamedSound>>>;
        /// Sounds recorded at a higher rate are reduced to this one, in Hz.
        sample_rate: u32 = 22_050, SAMPLE_RATE;
        /// The echo of the place. Its preset takes up to 96 KiB of sound RAM.
        reverb: ReverbPreset;
        /// How loud the echo is.
        reverb_depth: f32 = 0.35, FRACTION;
        /// The project's track that loops from the scene's start, or `"none"` for silence. By
        /// default the music of the scene before goes on.
        music: Option<Spanned<String>>;
        /// How long that track takes to reach its volume.
        music_fade_seconds: f32, within(0.0, 60.0);
    }
}

choice! {
    pub enum ReverbPreset {
        Off = "off",
        Room = "room",
        StudioSmall = "studio_small",
        StudioMedium = "studio_medium",
        StudioLarge = "studio_large",
        Hall = "hall",
        Pipe = "pipe",
        Space = "space",
        Echo = "echo",
        Delay = "delay",
    }
}

impl ReverbPreset {
    pub(crate) fn name(self) -> &'static str {
        self.word()
    }
}

record! {
    /// A sound effect that is played by name.
    pub struct NamedSound as "sound" checked by check_sound {
        /// A WAV, Ogg Vorbis, FLAC, MP3 or VAG file.
        file: FilePath, REQUIRED;
        /// What scripts call it; the file's name without its extension by default.
        name: Option<String>;
        /// Repeats until it is stopped: between the file's loop points, or else as a whole.
        r#loop: bool;
        /// Multiplies the loudness.
        volume: f32 = 1.0, FRACTION;
        /// Multiplies the speed.
        pitch: f32 = 1.0, PITCH;
        /// With all voices busy, a sound takes the voice of one whose priority is no higher.
        priority: u32 = 128, PRIORITY;
        /// When played at a place: metres within which it is at full volume. By default 2, or half
        /// of `max_distance` if that is less.
        min_distance: Option<f32>, EARSHOT;
        /// When played at a place: metres from which it is silent. By default 25, or twice
        /// `min_distance` if that is more.
        max_distance: Option<f32>, EARSHOT;
        /// In Hz, in place of the scene's.
        sample_rate: Option<u32>, SAMPLE_RATE;
    }
}

fn check_sound(sound: &NamedSound, node: &Node, reader: &mut Reader) {
    check_earshot(sound.min_distance, sound.max_distance, node, reader);
}

/// `min_distance` and `max_distance`, with their defaults.
pub(crate) fn earshot(least: Option<f32>, most: Option<f32>) -> [f32; 2] {
    let least = least.unwrap_or(most.map_or(2.0, |most| (most / 2.0).min(2.0)));
    [least, most.unwrap_or((2.0 * least).max(25.0))]
}

pub(super) fn check_earshot(
    least: Option<f32>,
    most: Option<f32>,
    node: &Node,
    reader: &mut Reader,
) {
    let [least, most] = earshot(least, most);
    if most < least + 0.001 {
        let problem = Diagnostic::error(format!("the \"max_distance\" of {most} is out of range"))
            .cure(format!("make it greater than \"min_distance\", which is {least}"));
        reader.report_member(node, "max_distance", problem);
    }
}

record! {
    /// Music that is streamed from the disc.
    pub struct MusicTrack as "music_track" {
        /// A WAV, Ogg Vorbis, FLAC, MP3 or XA file.
        file: FilePath, REQUIRED;
        /// What scenes and scripts call it; the file's name without its extension by default.
        name: Option<String>;
        /// Multiplies the loudness.
        volume: f32 = 1.0, FRACTION;
        /// Seconds into the track that a loop goes back to; by default the file's loop point, or 0.
        loop_start: Option<Spanned<f32>>, within(0.0, 2160.0);
    }
}

macro_rules! named_after_file {
    ($($record:ty),*) => {$(
        impl From<FilePath> for $record {
            fn from(file: FilePath) -> Self {
                Self { file, ..Self::default() }
            }
        }

        impl $record {
            pub(crate) fn name(&self) -> String {
                self.name.clone().unwrap_or_else(|| self.file.stem())
            }
        }
    )*};
}

named_after_file!(NamedSound, MusicTrack);

/// A record that may be written as its file's path alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathOr<T>(pub T);

impl<T: Field + From<FilePath>> Field for PathOr<T> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(_) => FilePath::read(node, slot, reader).map(T::from).map(Self),
            Node::Object(_) => T::read(node, slot, reader).map(Self),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        format!("a path or {}", T::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [FilePath::schema(rules, catalog), T::schema(rules, catalog)]})
    }
}
