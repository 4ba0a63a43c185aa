crate::lua_table! {
    /// Camera rigs. `object` is the rig's own, its camera or its target.
    pub enum CameraRig as "CameraRig" {
        /// A rig that is off leaves its camera to scripts.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// `"first_person"`, `"third_person_follow"`, `"third_person_orbit"` or `"fixed"`, with a blend of some seconds.
        fn SetMode(object: "GameObject", mode: "string", seconds: "number?");
        /// Its own mode, whatever a zone shows.
        fn GetMode(object: "GameObject") -> "string";
        /// Follows another object, with a blend of some seconds.
        fn SetTarget(object: "GameObject", target: "GameObject", seconds: "number?");
        /// Sets the level metres back from the target, and perhaps the metres up from its base.
        fn SetDistance(object: "GameObject", distance: "number", height: "number?");
        /// Sets the metres from the target's base to the point that the present mode looks from or at.
        fn SetEyeHeight(object: "GameObject", height: "number");
        /// Moves the camera right, up and back from the way that it faces.
        fn SetOffset(object: "GameObject", offset: "Vector3");
        /// Sets the seconds by which the present mode lags.
        fn SetSmoothing(object: "GameObject", seconds: "number");
        /// Sets the metres that the head bobs each way; 0 is none.
        fn SetHeadBob(object: "GameObject", amount: "number");
        /// Whether it comes nearer rather than pass through colliders.
        fn SetCollides(object: "GameObject", collides: "boolean");
        /// Turns it by degrees to the left and up. The first person takes only the pitch.
        fn Turn(object: "GameObject", yaw: "number", pitch: "number");
        /// The camera zone that has taken over.
        fn GetZone(object: "GameObject") -> "GameObject?";
    }
}
