crate::lua_table! {
    /// Objects that have a `portal`.
    pub enum Portal as "Portal" {
        /// Opens or closes the portal. A closed one hides the room behind it.
        fn SetOpen(object: "GameObject", open: "boolean");
        /// Whether the portal is open.
        fn IsOpen(object: "GameObject") -> "boolean";
    }
}
