crate::lua_table! {
    /// One-shot particles, and objects that have a `particle_system`.
    pub enum ParticleSystem as "ParticleSystem" {
        /// Throws particles from a point, and says how many were born. `effect` is `"dust"`,
        /// `"sparks"`, `"steam"` or an object whose particle system to copy, which is neither
        /// started nor stopped. `count` is 16 by default. The effect's +Y is turned to `direction`.
        fn Emit(effect: "string|GameObject", position: "Vector3", count: "integer?", direction: "Vector3?") -> "integer";
        /// Starts the emitter from its delay and its seed.
        fn Play(object: "GameObject");
        /// Ends its births. The living live on.
        fn Stop(object: "GameObject");
        /// Removes its particles at once.
        fn Clear(object: "GameObject");
        /// Throws particles from the emitter, playing or not, and says how many were born.
        fn Burst(object: "GameObject", count: "integer") -> "integer";
        /// False once it is stopped, or a duration that does not loop has passed.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// A disabled emitter bears nothing, and its time stands still.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets the particles a second, from 0 to 10,000.
        fn SetRate(object: "GameObject", rate: "number");
        /// Sets the height in the world at which its particles bounce; nil for none.
        fn SetGround(object: "GameObject", height: "number?");
        /// The living particles of an emitter, or without one of the whole scene.
        fn GetCount(object: "GameObject?") -> "integer";
    }
}
