crate::lua_table! {
    /// Objects that have a `timeline`.
    pub enum Timeline as "Timeline" {
        /// Plays it from its start.
        fn Play(object: "GameObject");
        /// Ends it where it is, without `OnTimelineFinished`.
        fn Stop(object: "GameObject");
        /// Goes to its end in the next step, leaving the scene as playing it out would have.
        fn Skip(object: "GameObject");
        /// Holds it, or lets it go on.
        fn SetPaused(object: "GameObject", paused: "boolean");
        /// True from its start to its end, paused or not.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// Sets what multiplies time, from 0 to 16.
        fn SetSpeed(object: "GameObject", speed: "number");
        /// Seconds since its start.
        fn GetTime(object: "GameObject") -> "number";
        /// The seconds that it lasts at a speed of one.
        fn GetLength(object: "GameObject") -> "number";
    }
}
