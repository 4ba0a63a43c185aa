crate::lua_table! {
    /// Objects that have a `lua_behaviour`. `script` is a file's name up to the first dot.
    pub enum Script as "Script" {
        /// Switches one of the object's scripts on or off, or all of them.
        fn SetEnabled(object: "GameObject", enabled: "boolean", script: "string?");
        /// Whether that script, or any, is switched on and has not failed.
        fn IsEnabled(object: "GameObject", script: "string?") -> "boolean";
    }
}
