crate::lua_table! {
    /// Objects that have an `animator`.
    pub enum Animator as "Animator" {
        /// Plays a clip from its start; by default the present one. `fade` is the seconds of the
        /// cross-fade, and it and `loops` default to what the scene says.
        fn Play(object: "GameObject", clip: "ClipName?", fade: "number?", loops: "boolean?");
        /// The same, but does nothing if that clip is playing, so it can be called every tick.
        fn SetClip(object: "GameObject", clip: "ClipName", fade: "number?", loops: "boolean?");
        /// The name of the present clip.
        fn GetClip(object: "GameObject") -> "string";
        /// Holds the present pose.
        fn Stop(object: "GameObject");
        /// Goes on from where it stopped.
        fn Resume(object: "GameObject");
        /// False once it is stopped, or a clip that does not loop has ended.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// Sets what multiplies time, from −16 to 16.
        fn SetSpeed(object: "GameObject", speed: "number");
        /// What multiplies time.
        fn GetSpeed(object: "GameObject") -> "number";
        /// Goes to this many seconds into the clip, without its events or root motion.
        fn SetTime(object: "GameObject", seconds: "number");
        /// Seconds into the clip.
        fn GetTime(object: "GameObject") -> "number";
        /// The seconds that a clip lasts at a speed of one; by default the present one.
        fn GetLength(object: "GameObject", clip: "ClipName?") -> "number";
        /// A disabled animator stands still, and its mesh is not drawn.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
    }
}

crate::lua_table! {
    /// Objects that have a `transform_animator`.
    pub enum TransformAnimator as "TransformAnimator" {
        /// Plays a state from its start; by default the present one. `fade` is the seconds of the
        /// cross-fade, and it and `loops` default to what the scene says.
        fn Play(object: "GameObject", state: "ClipName?", fade: "number?", loops: "boolean?");
        /// The same, but does nothing if that state is playing, so it can be called every tick.
        fn SetState(object: "GameObject", state: "ClipName", fade: "number?", loops: "boolean?");
        /// The name of the present state.
        fn GetState(object: "GameObject") -> "string";
        /// Leaves the object where it is.
        fn Stop(object: "GameObject");
        /// Goes on from where it stopped.
        fn Resume(object: "GameObject");
        /// False once it is stopped, or a state that does not loop has ended.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// Sets what multiplies time, from −16 to 16.
        fn SetSpeed(object: "GameObject", speed: "number");
        /// What multiplies time.
        fn GetSpeed(object: "GameObject") -> "number";
        /// Moves the object to this many seconds into the state, without its events.
        fn SetTime(object: "GameObject", seconds: "number");
        /// Seconds into the state.
        fn GetTime(object: "GameObject") -> "number";
        /// The seconds that a state lasts at a speed of one; by default the present one.
        fn GetLength(object: "GameObject", state: "ClipName?") -> "number";
        /// A disabled animator stands still.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
    }
}

// One binding serves both tables, by position.
const _: () = assert!(Animator::ALL.len() == TransformAnimator::ALL.len());
