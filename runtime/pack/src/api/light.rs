crate::lua_table! {
    /// Objects that have a `directional_light` or a `point_light`. Baked lighting does not change.
    pub enum Light as "Light" {
        /// Switches the light on or off.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets the light's colour.
        fn SetColor(object: "GameObject", color: "Color");
        /// Sets what multiplies the colour, from 0 to 4.
        fn SetIntensity(object: "GameObject", intensity: "number");
        /// Sets the metres at which nothing is left of a point light.
        fn SetRange(object: "GameObject", range: "number");
        /// Sets the way that a directional light travels, in its object's space.
        fn SetDirection(object: "GameObject", direction: "Vector3");
        /// Sets the light that a directional light adds from all sides.
        fn SetAmbient(object: "GameObject", color: "Color");
    }
}
