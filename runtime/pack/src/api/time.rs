crate::lua_table! {
    /// Game time and timers. With `real_time`, pause and scale do not count.
    pub enum Time as "Time" {
        /// Seconds since the scene began.
        fn Now(real_time: "boolean?") -> "number";
        /// Seconds since the last tick.
        fn Delta(real_time: "boolean?") -> "number";
        /// The running tick's number in this scene, from 0.
        fn Tick() -> "integer";
        /// Sets how fast game time runs, from 0 to 4.
        fn SetScale(scale: "number");
        /// How fast game time runs when it is not paused.
        fn GetScale() -> "number";
        /// Stops or restarts game time, and keeps the scale.
        fn SetPaused(paused: "boolean");
        /// Whether game time is paused.
        fn IsPaused() -> "boolean";
        /// Calls `f` once, after `seconds`. Gives the timer's id.
        fn After(seconds: "number", f: "function", real_time: "boolean?") -> "integer";
        /// Calls `f` every `seconds`, and at most once a tick. Gives the timer's id.
        fn Every(seconds: "number", f: "function", real_time: "boolean?") -> "integer";
        /// Stops a timer, if it is still running.
        fn Cancel(id: "integer");
    }
}

crate::lua_table! {
    /// Functions that span several ticks.
    pub enum Coroutines as "_G" {
        /// Runs `f` as a coroutine, at once and up to its first `Wait`, with up to 8 arguments. `coroutine.close` stops it.
        fn StartCoroutine(f: "function", ...: "any") -> "thread";
        /// Suspends the running coroutine for `seconds`, or until the next tick.
        fn Wait(seconds: "number?", real_time: "boolean?");
    }
}
