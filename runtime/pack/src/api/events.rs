crate::lua_table! {
    /// Named messages between scripts.
    pub enum Events as "Events" {
        /// Calls `listener` for each event of this name, until the running script's object is destroyed.
        fn On(name: "string", listener: "function") -> "integer";
        /// Removes the listener for which `On` gave `id`.
        fn Off(id: "integer");
        /// Calls the listeners at once, oldest first, with up to 8 arguments.
        fn Emit(name: "string", ...: "any");
    }
}
