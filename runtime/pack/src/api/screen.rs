crate::lua_table! {
    /// The picture as a whole.
    pub enum Screen as "Screen" {
        /// Sets what shows where nothing is drawn.
        fn SetBackground(color: "Color");
        /// Fades to a colour, black by default, over `seconds` of real time.
        fn FadeOut(seconds: "number", color: "Color?");
        /// Fades back from the colour.
        fn FadeIn(seconds: "number");
    }
}
