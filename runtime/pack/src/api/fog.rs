crate::lua_table! {
    /// Fog by distance from the camera.
    pub enum Fog as "Fog" {
        /// Begins the fog at `start` metres, and leaves only its colour at `finish`.
        fn Set(color: "Color", start: "number", finish: "number");
        /// Removes the fog.
        fn Clear();
    }
}
