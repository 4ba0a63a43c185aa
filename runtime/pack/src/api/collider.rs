crate::lua_table! {
    /// Objects that have a `collider`, a `rigid_body` or a `character_controller`.
    pub enum Collider as "Collider" {
        /// Switches it on or off. A character that is off does not move either.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Its own switch.
        fn IsEnabled(object: "GameObject") -> "boolean";
        /// Makes a box, sphere or capsule a trigger, or solid.
        fn SetTrigger(object: "GameObject", trigger: "boolean");
        /// Whether it is a trigger.
        fn IsTrigger(object: "GameObject") -> "boolean";
        /// Moves it to a layer from 0 to 15.
        fn SetLayer(object: "GameObject", layer: "integer");
        /// Its layer.
        fn GetLayer(object: "GameObject") -> "integer";
        /// Sets the layers that it meets.
        fn SetCollidesWith(object: "GameObject", layers: "integer[]");
        /// Resizes a dynamic box, in its object's space.
        fn SetSize(object: "GameObject", size: "Vector3");
        /// Resizes a dynamic sphere or capsule. With a `height` it is a capsule.
        fn SetRadius(object: "GameObject", radius: "number", height: "number?");
        /// Moves a dynamic collider within its object's space.
        fn SetOffset(object: "GameObject", offset: "Vector3");
        /// The centre and size of the axis-aligned box around it, in the world.
        fn GetBounds(object: "GameObject") -> "Vector3", "Vector3";
    }
}
