crate::lua_table! {
    /// The two pads. `player` is 1 or 2, and 1 by default.
    pub enum Input as "Input" {
        /// Whether a button of the action is down.
        fn IsHeld(action: "ActionName", player: "integer?") -> "boolean";
        /// Whether the action began in this tick.
        fn WasPressed(action: "ActionName", player: "integer?") -> "boolean";
        /// Whether the action ended in this tick.
        fn WasReleased(action: "ActionName", player: "integer?") -> "boolean";
        /// How far the action is pushed right and up, each from −1 to 1.
        fn Axis(action: "ActionName", player: "integer?") -> "number", "number";
        /// Whether a pad is plugged in.
        fn IsConnected(player: "integer?") -> "boolean";
        /// Whether the pad has sticks.
        fn IsAnalog(player: "integer?") -> "boolean";
        /// Runs a DualShock's large motor at `strength` from 0 to 1, and with `buzz` its small one, for up to 60 `seconds` of real time. Replaces the last vibration.
        fn Vibrate(strength: "number", seconds: "number", buzz: "boolean?", player: "integer?");
    }
}
