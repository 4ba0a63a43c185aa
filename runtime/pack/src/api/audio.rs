crate::lua_table! {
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

crate::lua_table! {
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
