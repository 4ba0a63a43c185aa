crate::lua_table! {
    /// The game as a whole.
    pub enum Application as "Application" {
        /// Finishes any writes to the memory card, and ends a headless run with `status` or 0. No
        /// more Lua runs. A console keeps showing the last picture.
        fn Quit(status: "integer?");
    }
}
