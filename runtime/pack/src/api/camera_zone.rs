crate::lua_table! {
    /// Objects that have a `camera_zone`.
    pub enum CameraZone as "CameraZone" {
        /// Whether it takes part.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets its priority, from −1000 to 1000.
        fn SetPriority(object: "GameObject", priority: "integer");
        /// Sets the seconds that its blend takes; 0 cuts.
        fn SetBlendTime(object: "GameObject", seconds: "number");
    }
}
