crate::lua_table! {
    /// Objects that have a `player_input`, a `player_motor` or a first- or third-person controller.
    pub enum Player as "Player" {
        /// The first active player that a pad controls, by default pad 1.
        fn Find(pad: "integer?") -> "GameObject?";
        /// Whether it obeys the pad. Without that it stops, still falls, and uses nothing.
        fn SetInputEnabled(object: "GameObject", enabled: "boolean");
        /// Whether it obeys the pad.
        fn IsInputEnabled(object: "GameObject") -> "boolean";
        /// `"first_person"`, `"third_person_tank"` or `"third_person_camera_relative"`.
        fn SetScheme(object: "GameObject", scheme: "string");
        /// Sets the speeds of looking sideways and up, from −10 to 10. A negative one inverts.
        fn SetLookSensitivity(object: "GameObject", x: "number", y: "number");
        /// Sets the share of a stick's travel that does nothing, up to 0.95.
        fn SetDeadZone(object: "GameObject", share: "number");
        /// Sets the metres a second of walking, and perhaps of running.
        fn SetSpeed(object: "GameObject", walk: "number", run: "number?");
        /// Whether the run button works.
        fn SetAllowRun(object: "GameObject", allow: "boolean");
        /// Sets the degrees a second at which it turns.
        fn SetTurnSpeed(object: "GameObject", degrees: "number");
        /// Sets the metres a second squared of starting and stopping; 0 is instant.
        fn SetAcceleration(object: "GameObject", acceleration: "number");
        /// Sets the metres that it jumps; 0 turns jumping off.
        fn SetJumpHeight(object: "GameObject", height: "number");
        /// `"idle"`, `"walk"`, `"run"`, `"jump"` or `"fall"`, and its level speed.
        fn GetState(object: "GameObject") -> "string", "number";
        /// Makes it respawn at a spawn point's id, or where any object is now.
        fn SetSpawn(object: "GameObject", point: "string|GameObject");
        /// Puts it at rest where it respawns, after a `SetSpawn` if `point` is given.
        fn Respawn(object: "GameObject", point: "string|GameObject?");
    }
}
