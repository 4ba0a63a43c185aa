//! The `Audio` and `AudioSource` tables.

use greybox_pack::Fixed;
use greybox_pack::api::{Audio, AudioSource};
use greybox_pack::audio::{Reverb, Sound, SoundId};
use greybox_pack::name_hash::NameHash;
use greybox_script::{Result, Value, Vm};
use greybox_sim::audio::Place;

use super::{ranged_argument, vec3_argument};
use crate::game::Game;

/// What a script can change about a sound.
#[derive(Clone, Copy)]
enum Knob {
    Volume,
    Pitch,
    Pan,
}

impl Knob {
    #[inline(never)]
    fn argument(self, vm: &mut Vm, index: u32) -> Result<Fixed> {
        let (least, most) = match self {
            Self::Volume => (0, 1),
            Self::Pitch => (0, 16),
            Self::Pan => (-1, 1),
        };
        ranged_argument(vm, index, least, most)
    }

    fn of(self, sound: &mut Sound) -> &mut Fixed {
        match self {
            Self::Volume => &mut sound.volume,
            Self::Pitch => &mut sound.pitch,
            Self::Pan => &mut sound.pan,
        }
    }
}

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Audio) -> Result<u32> {
    let audio = &mut game.world.audio;
    match function {
        Audio::Play | Audio::PlayAt => return play(game, vm, function == Audio::PlayAt),
        Audio::Stop => audio.voices.stop(id_argument(vm)?),
        Audio::IsPlaying => {
            let id = id_argument(vm)?;
            return vm.give(Value::boolean(audio.voices.is_playing(id)));
        }
        Audio::SetVolume | Audio::SetPitch | Audio::SetPan => {
            let knob = match function {
                Audio::SetVolume => Knob::Volume,
                Audio::SetPitch => Knob::Pitch,
                _ => Knob::Pan,
            };
            let (id, value) = (id_argument(vm)?, knob.argument(vm, 1)?);
            audio.voices.adjust(id, |sound| *knob.of(sound) = value);
        }
        Audio::StopAll => audio.stop_all(),
        Audio::SetMasterVolume => audio.volumes.master = Knob::Volume.argument(vm, 0)?,
        Audio::SetEffectsVolume => audio.volumes.effects = Knob::Volume.argument(vm, 0)?,
        Audio::GetMasterVolume => return vm.give(Value::fraction(audio.volumes.master)),
        Audio::GetEffectsVolume => return vm.give(Value::fraction(audio.volumes.effects)),
        Audio::SetReverb => {
            let name = vm.string_argument(0)?;
            let depth = vm.optional(1, |vm, index| Knob::Volume.argument(vm, index))?;
            let Some(reverb) = vm.bytes(name).and_then(Reverb::named) else {
                return Err(vm.bad_argument(0, "no reverb is named \"{}\"", &[name]));
            };
            if !game.session.sound.set_reverb(reverb, depth) {
                let problem = "too little sound RAM is left: make \"{}\" the scene's reverb";
                return Err(vm.bad_argument(0, problem, &[name]));
            }
        }
    }
    Ok(0)
}

fn play(game: &mut Game, vm: &mut Vm, has_place: bool) -> Result<u32> {
    let Some(mut sound) = game.world.audio.sound(hash_argument(vm, 0)?) else {
        return Err(vm.bad_argument(0, "the scene has no sound named \"{}\"", &[vm.argument(0)]));
    };
    let place = match vm.argument(1).as_handle() {
        _ if !has_place => Place::Nowhere,
        Some(_) => Place::On(game.object_argument(vm, 1)?),
        None => Place::At(vec3_argument(vm, 1)?),
    };
    for (knob, index) in [Knob::Volume, Knob::Pitch].into_iter().zip(1 + u32::from(has_place)..) {
        if !vm.argument(index).is_nil() {
            *knob.of(&mut sound) *= knob.argument(vm, index)?;
        }
    }
    if !has_place && !vm.argument(3).is_nil() {
        sound.pan = Knob::Pan.argument(vm, 3)?;
    }
    let id = game.world.audio.voices.play(sound, place);
    vm.give(id.map_or(Value::NIL, |id| Value::integer(id.0 as i32)))
}

#[inline(never)]
pub fn call_for_source(game: &mut Game, vm: &mut Vm, function: AudioSource) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let Some(source) = game.world.audio.source_of(object) else {
        return Err(game.lacks(vm, object, "audio_source"));
    };
    let audio = &mut game.world.audio;
    match function {
        AudioSource::Play => audio.play_source(source),
        AudioSource::Stop => audio.stop_source(source),
        AudioSource::IsPlaying => return vm.give(Value::boolean(audio.source_is_playing(source))),
        AudioSource::SetVolume | AudioSource::SetPitch | AudioSource::SetPan => {
            let knob = match function {
                AudioSource::SetVolume => Knob::Volume,
                AudioSource::SetPitch => Knob::Pitch,
                _ => Knob::Pan,
            };
            let value = knob.argument(vm, 1)?;
            audio.adjust_source(source, |sound| *knob.of(sound) = value);
        }
    }
    Ok(0)
}

/// Nil is what `Play` gives for a sound that got no voice, so it stands for one that has ended.
#[inline(never)]
fn id_argument(vm: &mut Vm) -> Result<SoundId> {
    vm.any_argument(0)?;
    vm.integer_argument_or(0, SoundId::NONE.0 as i32).map(|id| SoundId(id as u32))
}

/// The name of a sound, a track or a scene.
#[inline(never)]
pub fn hash_argument(vm: &mut Vm, index: u32) -> Result<NameHash> {
    vm.string_argument(index).map(|name| NameHash::of(vm.bytes(name).unwrap_or_default()))
}
