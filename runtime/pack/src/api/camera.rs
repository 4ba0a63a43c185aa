crate::lua_table! {
    /// Objects that have a `camera`.
    pub enum Camera as "Camera" {
        /// The camera that the scene is seen through.
        fn GetActive() -> "GameObject?";
        /// Enables this camera and disables all others.
        fn SetActive(object: "GameObject");
        /// The vertical field of view in degrees.
        fn GetFov(object: "GameObject") -> "number";
        /// Sets the vertical field of view, from 10 to 120 degrees.
        fn SetFov(object: "GameObject", degrees: "number");
        /// Where a point shows, in pixels from the screen's top left; nothing if it is behind the camera.
        fn WorldToScreen(point: "Vector3") -> "integer?", "integer?";
    }
}
