crate::lua_table! {
    /// Objects that have a `character_controller`, players included. Assigning a position puts one
    /// there at once, through any wall.
    pub enum CharacterController as "CharacterController" {
        /// Adds metres to the move that it makes in the next step, up to 16 along each axis.
        fn Move(object: "GameObject", motion: "Vector3");
        /// Launches it upwards in metres a second, from the ground or not.
        fn Jump(object: "GameObject", speed: "number");
        /// Whether it stands on something.
        fn IsGrounded(object: "GameObject") -> "boolean";
        /// What it stands on, and the normal there.
        fn GetGround(object: "GameObject") -> "GameObject?", "Vector3?";
        /// Metres a second in the last step, without what a platform carried it.
        fn GetVelocity(object: "GameObject") -> "Vector3";
        /// Whether a wall, and whether a ceiling, held it back in the last step.
        fn GetBlocked(object: "GameObject") -> "boolean", "boolean";
        /// Sets what pulls it down, in metres a second squared. With 0 it flies.
        fn SetGravity(object: "GameObject", gravity: "number");
        /// Changes its height and keeps its soles in place. It gives false, and does nothing, if there is no room.
        fn SetHeight(object: "GameObject", height: "number") -> "boolean";
        /// Sets the highest step that it walks up, at most 0.4 of its height.
        fn SetStepOffset(object: "GameObject", height: "number");
        /// Sets the steepest slope that it walks up, from 0 to 80 degrees.
        fn SetSlopeLimit(object: "GameObject", degrees: "number");
    }
}
