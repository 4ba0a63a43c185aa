crate::lua_table! {
    /// The game as a whole.
    pub enum Application as "Application" {
        /// Ends a headless run at once, with `status` or 0. A console keeps showing the last picture.
        fn Quit(status: "integer?");
    }
}
