crate::lua_table! {
    /// What finds things to use. `object` has an `interaction_ray`, or is a player.
    pub enum InteractionRay as "InteractionRay" {
        /// Whether it finds anything.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets its reach, and perhaps its sphere's radius, in metres.
        fn SetDistance(object: "GameObject", distance: "number", radius: "number?");
        /// The interactable that it found in the last step.
        fn GetFocus(object: "GameObject") -> "GameObject?";
    }
}
