//! The Lua tables for sounds and music.

mod audio;
mod music;

pub use self::audio::{Audio, AudioSource, call_audio, call_audio_source};
pub use self::music::{Music, call_music};
