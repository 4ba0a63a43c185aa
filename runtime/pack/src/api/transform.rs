crate::lua_table! {
    /// Moving and turning objects that are not static.
    pub enum Transform as "Transform", methods {
        /// Adds `offset` to the position.
        fn Translate(object: "GameObject", offset: "Vector3");
        /// Moves the object along its own axes: `Vector3(0, 0, -1)` is a metre forward.
        fn Move(object: "GameObject", offset: "Vector3");
        /// Turns the object about its own axes.
        fn Rotate(object: "GameObject", degrees: "Vector3");
        /// Turns the object so that it faces a point of the world, and stays level.
        fn LookAt(object: "GameObject", point: "Vector3");
        /// Where a point of the object's space lies in the world.
        fn ToWorld(object: "GameObject", point: "Vector3") -> "Vector3";
        /// Where a point of the world lies in the object's space.
        fn ToLocal(object: "GameObject", point: "Vector3") -> "Vector3";
    }
}
