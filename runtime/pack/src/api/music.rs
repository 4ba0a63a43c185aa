crate::lua_table! {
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
