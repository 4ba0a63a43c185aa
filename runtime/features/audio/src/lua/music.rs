//! The `Music` table.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{hash_argument, ranged_argument};

use crate::Audio;
use crate::records::music::{MusicAction, MusicCue};

lua_table! {
    /// The project's `music`, which streams from the disc and goes on from scene to scene.
    pub enum Music as "Music" {
        /// Plays a track from its beginning, in place of any other. It loops unless `loops` is
        /// false. Asking for the loop that is already playing lets it go on.
        fn Play(track: "TrackName", loops: "boolean?", fade_seconds: "number?");
        /// Ends the music, at once or after a fade.
        fn Stop(fade_seconds: "number?");
        /// Holds the music where it is.
        fn Pause();
        /// Goes on after `Pause`.
        fn Resume();
        /// Fades the track to a level from 0 to 1, where it stays until the next `Play`.
        fn FadeTo(level: "number", seconds: "number");
        /// Whether this track, or else any, is playing and not paused.
        fn IsPlaying(track: "TrackName?") -> "boolean";
        /// Sets the volume of all music, from 0 to 1, for all scenes.
        fn SetVolume(volume: "number");
        /// The volume of all music.
        fn GetVolume() -> "number";
    }
}

/// Serves a function of `Music`.
#[gate(audio, Music)]
pub fn call_music(audio: &mut Audio, vm: &mut Vm, function: Music) -> Result<u32> {
    let track = match function {
        Music::Play => Some(track_argument(audio, vm, 0)?),
        Music::IsPlaying => vm.optional(0, |vm, index| track_argument(audio, vm, index))?,
        _ => None,
    };
    let (music, volume) = (&mut audio.music, &mut audio.volumes.music);
    match function {
        Music::Play | Music::Stop => {
            let (action, fade_index) = match track {
                None => (MusicAction::STOP, 0),
                Some(_) if vm.optional(1, Vm::boolean_argument)? == Some(false) => {
                    (MusicAction::PLAY_ONCE, 2)
                }
                Some(_) => (MusicAction::LOOP, 2),
            };
            let fade_seconds = vm.optional(fade_index, fade_argument)?.unwrap_or(Fixed::ZERO);
            music.obey(MusicCue { action, track: track.unwrap_or(0), fade_seconds });
        }
        Music::Pause | Music::Resume => music.set_paused(function == Music::Pause),
        Music::FadeTo => music.fade_to(ranged_argument(vm, 0, 0, 1)?, fade_argument(vm, 1)?),
        Music::IsPlaying => {
            let is_meant = track.is_none() || track == music.take().map(|take| take.track);
            return vm.give(Value::boolean(is_meant && music.is_playing()));
        }
        Music::SetVolume => *volume = ranged_argument(vm, 0, 0, 1)?,
        Music::GetVolume => return vm.give(Value::from_fixed(*volume)),
    }
    Ok(0)
}

#[inline(never)]
fn track_argument(audio: &Audio, vm: &mut Vm, index: u32) -> Result<u16> {
    let track = audio.music.find(hash_argument(vm, index)?);
    track.ok_or_else(|| vm.bad_argument(index, "no track is named \"{}\"", &[vm.argument(index)]))
}

fn fade_argument(vm: &mut Vm, index: u32) -> Result<Fixed> {
    ranged_argument(vm, index, 0, 60)
}
