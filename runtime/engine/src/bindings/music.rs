//! The `Music` table.

use greybox_pack::Fixed;
use greybox_pack::api::Music;
use greybox_pack::music::{MusicAction, MusicCue};
use greybox_script::{Result, Value, Vm};

use super::audio::hash_argument;
use super::ranged_argument;
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Music) -> Result<u32> {
    let track = match function {
        Music::Play => Some(track_argument(game, vm, 0)?),
        Music::IsPlaying => vm.optional(0, |vm, index| track_argument(game, vm, index))?,
        _ => None,
    };
    let (music, volume) = (&mut game.world.audio.music, &mut game.world.audio.volumes.music);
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
        Music::GetVolume => return vm.give(Value::fraction(*volume)),
    }
    Ok(0)
}

#[inline(never)]
fn track_argument(game: &Game, vm: &mut Vm, index: u32) -> Result<u16> {
    let track = game.world.audio.music.find(hash_argument(vm, index)?);
    track.ok_or_else(|| vm.bad_argument(index, "no track is named \"{}\"", &[vm.argument(index)]))
}

fn fade_argument(vm: &mut Vm, index: u32) -> Result<Fixed> {
    ranged_argument(vm, index, 0, 60)
}
