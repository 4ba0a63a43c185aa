//! The `Audio` and `AudioSource` tables.

use greybox_console::sound::Reverb;
use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_scene::Scene;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, hash_argument, ranged_argument, vec3_argument,
};

use crate::Place;
use crate::records::sound::{Sound, SoundId};

lua_table! {
    /// Sound effects. A sound's id means nothing once it has ended, and may then still be passed.
    pub enum Audio as "Audio" {
        /// Plays one of the scene's or project's `sounds`. `volume` and `pitch` multiply the sound's
        /// own. Gives its id, or nil if every voice has something more important to play.
        fn Play(sound: "SoundName", volume: "number?", pitch: "number?", pan: "number?") -> "integer?";
        /// Plays a sound at a point in the world, or on an object, which it follows.
        fn PlayAt(sound: "SoundName", place: "Vector3|GameObject", volume: "number?", pitch: "number?") -> "integer?";
        /// Ends a sound.
        fn Stop(id: "integer?");
        /// Whether a sound has yet to end.
        fn IsPlaying(id: "integer?") -> "boolean";
        /// Sets a sound's volume, from 0 to 1.
        fn SetVolume(id: "integer?", volume: "number");
        /// Sets what multiplies a sound's speed, from 0 to 16.
        fn SetPitch(id: "integer?", pitch: "number");
        /// Moves a sound between left, −1, and right, 1.
        fn SetPan(id: "integer?", pan: "number");
        /// Ends every sound, those of audio sources included. The music goes on.
        fn StopAll();
        /// Sets the volume of everything, from 0 to 1, for all scenes.
        fn SetMasterVolume(volume: "number");
        /// The volume of everything.
        fn GetMasterVolume() -> "number";
        /// Sets the volume of all sound effects, from 0 to 1, for all scenes.
        fn SetEffectsVolume(volume: "number");
        /// The volume of all sound effects.
        fn GetEffectsVolume() -> "number";
        /// Changes the scene's reverb. `depth` is from 0 to 1, and by default the scene's. It is an
        /// error if the scene's clips leave too little sound RAM for the preset.
        fn SetReverb(preset: "ReverbName", depth: "number?");
    }
}

lua_table! {
    /// Objects that have an `audio_source`.
    pub enum AudioSource as "AudioSource" {
        /// Plays the clip from its beginning.
        fn Play(object: "GameObject");
        /// Ends the clip.
        fn Stop(object: "GameObject");
        /// Whether the clip is playing. A loop that is out of earshot counts.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// Sets the volume, from 0 to 1.
        fn SetVolume(object: "GameObject", volume: "number");
        /// Sets what multiplies the speed, from 0 to 16.
        fn SetPitch(object: "GameObject", pitch: "number");
        /// Moves the sound between left, −1, and right, 1.
        fn SetPan(object: "GameObject", pan: "number");
    }
}

/// What a script can change about a sound.
#[derive(Clone, Copy)]
enum Parameter {
    Volume,
    Pitch,
    Pan,
}

impl Parameter {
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

/// Serves a function of `Audio`.
#[gate(audio, Audio)]
pub fn call_audio(
    audio: &mut crate::Audio,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Audio,
) -> Result<u32> {
    match function {
        Audio::Play | Audio::PlayAt => return play(audio, scene, vm, function == Audio::PlayAt),
        Audio::Stop => audio.voices.stop(id_argument(vm)?),
        Audio::IsPlaying => {
            let id = id_argument(vm)?;
            return vm.give(Value::boolean(audio.voices.is_playing(id)));
        }
        Audio::SetVolume | Audio::SetPitch | Audio::SetPan => {
            let parameter = match function {
                Audio::SetVolume => Parameter::Volume,
                Audio::SetPitch => Parameter::Pitch,
                _ => Parameter::Pan,
            };
            let (id, value) = (id_argument(vm)?, parameter.argument(vm, 1)?);
            audio.voices.adjust(id, |sound| *parameter.of(sound) = value);
        }
        Audio::StopAll => audio.stop_all(),
        Audio::SetMasterVolume => audio.volumes.master = Parameter::Volume.argument(vm, 0)?,
        Audio::SetEffectsVolume => audio.volumes.effects = Parameter::Volume.argument(vm, 0)?,
        Audio::GetMasterVolume => return vm.give(Value::from_fixed(audio.volumes.master)),
        Audio::GetEffectsVolume => return vm.give(Value::from_fixed(audio.volumes.effects)),
        Audio::SetReverb => {
            let name = vm.string_argument(0)?;
            let depth = vm.optional(1, |vm, index| Parameter::Volume.argument(vm, index))?;
            let Some(reverb) = vm.bytes(name).and_then(Reverb::named) else {
                return Err(vm.bad_argument(0, "no reverb is named \"{}\"", &[name]));
            };
            if !audio.set_reverb(reverb, depth) {
                let problem = "too little sound RAM is left: make \"{}\" the scene's reverb";
                return Err(vm.bad_argument(0, problem, &[name]));
            }
        }
    }
    Ok(0)
}

fn play(audio: &mut crate::Audio, scene: &mut Scene, vm: &mut Vm, has_place: bool) -> Result<u32> {
    let Some(mut sound) = audio.sound(hash_argument(vm, 0)?) else {
        return Err(vm.bad_argument(0, "the scene has no sound named \"{}\"", &[vm.argument(0)]));
    };
    let place = match vm.argument(1).as_handle() {
        _ if !has_place => Place::Nowhere,
        Some(_) => Place::On(scene.object_argument(vm, 1)?),
        None => Place::At(vec3_argument(vm, 1)?),
    };
    for (parameter, index) in
        [Parameter::Volume, Parameter::Pitch].into_iter().zip(1 + u32::from(has_place)..)
    {
        if !vm.argument(index).is_nil() {
            *parameter.of(&mut sound) *= parameter.argument(vm, index)?;
        }
    }
    if !has_place && !vm.argument(3).is_nil() {
        sound.pan = Parameter::Pan.argument(vm, 3)?;
    }
    let id = audio.voices.play(sound, place);
    vm.give(id.map_or(Value::NIL, |id| Value::integer(id.0 as i32)))
}

/// Serves a function of `AudioSource`.
#[gate(audio, AudioSource)]
pub fn call_audio_source(
    audio: &mut crate::Audio,
    scene: &mut Scene,
    vm: &mut Vm,
    function: AudioSource,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let Some(source) = audio.source_of(object) else {
        return Err(scene.lacks(vm, object, "audio_source"));
    };
    match function {
        AudioSource::Play => audio.play_source(source),
        AudioSource::Stop => audio.stop_source(source),
        AudioSource::IsPlaying => return vm.give(Value::boolean(audio.source_is_playing(source))),
        AudioSource::SetVolume | AudioSource::SetPitch | AudioSource::SetPan => {
            let parameter = match function {
                AudioSource::SetVolume => Parameter::Volume,
                AudioSource::SetPitch => Parameter::Pitch,
                _ => Parameter::Pan,
            };
            let value = parameter.argument(vm, 1)?;
            audio.adjust_source(source, |sound| *parameter.of(sound) = value);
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
