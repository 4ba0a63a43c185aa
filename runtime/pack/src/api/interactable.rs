crate::lua_table! {
    /// Objects that have an `interactable`.
    pub enum Interactable as "Interactable" {
        /// Whether it can be used. This also renews one that is not repeatable.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Its switch, which using one that is not repeatable turns off.
        fn IsEnabled(object: "GameObject") -> "boolean";
        /// Sets the text after the button. It must be written out in the call.
        fn SetPrompt(object: "GameObject", prompt: "PromptName");
        /// The seconds until it can be used again.
        fn GetCooldown(object: "GameObject") -> "number";
        /// Sets the seconds until it can be used again, this once.
        fn SetCooldown(object: "GameObject", seconds: "number");
    }
}
