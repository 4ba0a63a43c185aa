crate::lua_table! {
    /// Measuring.
    pub enum Debug as "Debug" {
        /// The CPU's cycle count. It wraps, and the difference of two is right for 31 seconds.
        fn Cycles() -> "integer";
    }
}
